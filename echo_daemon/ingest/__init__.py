"""Bring messages into the store, and keep what is stored in line with this program and its config."""
