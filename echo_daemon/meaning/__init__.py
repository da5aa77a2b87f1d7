"""Search by meaning: a small multilingual model, run on this machine.

Only `model.py` can be imported without the extra `meaning`, and only `fetching.py` uses the network.
"""
