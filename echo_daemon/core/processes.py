import os
import socket
import sys
from pathlib import Path

PYTHON = [sys.executable, "-P"]
"""Absolute, since a service has no PATH. -P keeps the working folder's own Python files from being imported."""


def is_alive(pid: int) -> bool:
    """A process of ours. Another user's has only taken over its number."""
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return True


def is_listening(path: Path) -> bool:
    """A killed daemon leaves its socket behind."""
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(bytes(path))
        except OSError as error:
            return isinstance(error, BlockingIOError)  # its queue is full
    return True
