"""Files that are read once: vendors' chat exports, the old plugin's database, and our own export."""
