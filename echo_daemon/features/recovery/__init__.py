"""Recovery codes: a conversation packed into a file, to be continued in another."""
