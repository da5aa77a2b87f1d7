"""Keep a WAL away from any database but its own.

SQLite pairs the two files by name alone. So a backup that is moved over `echo.db` while the daemon runs, or after it
was killed, would be overwritten with pages of the database that it replaced. A note beside them says whose the WAL is.
Callers hold the folder's lock.
"""

import json
import time
from contextlib import suppress
from pathlib import Path

from echo_daemon.core.files import identity, private_opener

# A copy of the whole folder can land on the inodes that its note names, in another order. The copy's ctime is later.
_SECONDS_TO_WRITE = 2


def discard_if_orphaned(database: Path) -> None:
    match _owners(database):
        case (owner, log) if owner != identity(database):
            Path(f"{database}-shm").unlink(missing_ok=True)
            if log == identity(_wal(database)):  # otherwise it was moved in along with the database
                _wal(database).unlink(missing_ok=True)


def record_owner(database: Path) -> None:
    owners = identity(database), identity(_wal(database))
    if _owners(database) != owners:
        # On a full disk, lookups matter more than this note.
        with suppress(OSError), open(_note(database), "w", encoding="ascii", opener=private_opener) as note:
            json.dump([time.time(), *owners], note)


def _owners(database: Path) -> tuple[object, object] | None:
    with suppress(OSError, ValueError, TypeError):
        written, owner, log = json.loads(_note(database).read_bytes())
        if abs(_note(database).stat().st_ctime - written) < _SECONDS_TO_WRITE:
            return tuple(owner), tuple(log)
    return None


def _wal(database: Path) -> Path:
    return Path(f"{database}-wal")


def _note(database: Path) -> Path:
    return Path(f"{database}-owner")
