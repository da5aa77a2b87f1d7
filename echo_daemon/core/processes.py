import os
import sys

PYTHON = [sys.executable, "-P"]
"""Absolute, since a service has no PATH. -P keeps the working folder's own Python files from being imported."""


def is_alive(pid: int) -> bool:
    """A process of ours. Another user's has only taken over its number."""
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True
