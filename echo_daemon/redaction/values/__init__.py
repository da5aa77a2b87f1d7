"""What a value is, whatever stands around it: where it ends, and what it looks like. No rules are here."""
