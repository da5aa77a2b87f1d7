"""What Linux says of processes."""

from contextlib import suppress
from pathlib import Path


def _status(pid):
    """Its state and its parent, or None if it is gone."""
    with suppress(OSError):
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return state, int(parent)
    return None


def is_running(pid):
    """An orphan stays a zombie in a container whose first process reaps none."""
    return bool(status := _status(pid)) and status[0] != "Z"


def descendants(pid):
    every = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    children = [other for other in every if (status := _status(other)) and status[1] == pid]
    return children + [grandchild for child in children for grandchild in descendants(child)]
