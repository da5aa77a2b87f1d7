"""Rules for credentials that have a known shape, or a fixed place in a format. Each decides alone."""
