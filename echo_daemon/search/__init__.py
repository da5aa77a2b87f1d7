"""Answer "what did I say?". `lookup.py` is the way in."""
