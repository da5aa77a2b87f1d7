"""Local memory for DeepSeek Harness. docs/architecture.md is the map."""

__version__ = "0.2.0"
