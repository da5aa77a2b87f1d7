"""Rules for credentials in what people write: believed if announced, and otherwise weighed."""
