"""Echo: what the human said, taken in from logs and exports, found again, and forgotten."""
