"""Put results and notices into words: for a person, in English or Chinese, and for a model."""
