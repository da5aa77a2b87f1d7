"""What the tests share: scratch homes, logs as DSH writes them, and the real DSH with a mock model."""
