"""The SQLite database, and the record of what was forgotten."""
