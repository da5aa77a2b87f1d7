"""`echod serve`.

One event loop owns one connection to the store. It answers lookups and reads small appends itself, so they need no
locks and no hand-over. Nothing of unknown cost runs on it: each piece of work has a budget, and what proves too large
is done again by another process. A thread would not do, since long calls into C hold the GIL.
"""
