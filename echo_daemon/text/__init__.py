"""Pure functions of text: folding, tokens, dates, and what is safe to show."""
