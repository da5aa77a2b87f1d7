"""Take deleted text out of our files.

Deleting a row leaves its bytes in free pages, in index segments and in the WAL. `secure_delete` misses the copies
that page splits leave behind, so the index is merged and the whole file rewritten.

- An erasure is owed from before the deletion commits. The debt is a file, so it survives a crash and a repair.
- Rewriting puts a copy of the store into the WAL, so it starts only once the WAL could be emptied. A reader that
  will not leave therefore costs time, and never space.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

import apsw

from echo_daemon.core.errors import Damaged, Unavailable
from echo_daemon.core.files import locked, private_opener
from echo_daemon.core.notices import Notice, cause_of
from echo_daemon.store import index
from echo_daemon.store.database import FILE_NAME, Store, explanation

DEBT_NAME = "unerased"
BACKUP_PREFIX, DRAFT_NAME = f"{FILE_NAME}.damaged-", f"{FILE_NAME}.new"
_READER_PATIENCE_MS, _READER_POLL_SECONDS = 10_000, 0.05
_TRUNCATE_PATIENCE_MS = 1_000  # every writer waits while we do


def owe(store: Store) -> None:
    """The caller holds the write transaction. The debt grows, so that an erasure under way does not settle it."""
    with open(store.folder / DEBT_NAME, "ab", buffering=0, opener=private_opener) as debt:
        debt.write(b".")
        os.fsync(debt.fileno())


def is_owed(store: Store) -> bool:
    return (store.folder / DEBT_NAME).exists() or bool(store.state("unerased"))  # format 1 kept it in a row


def copies_of_the_store(folder: Path) -> list[Path]:
    """What a repair leaves, finished or not. Text cannot be picked out of a damaged file, so erasing deletes them."""
    return sorted((*folder.glob(f"{BACKUP_PREFIX}*"), *folder.glob(f"{DRAFT_NAME}*")))


def erase(store: Store, *, wait: bool = True) -> list[Path]:
    """Returns the copies that it deleted. One erasure runs at a time: `wait` is for another that is under way."""
    debt, copies = store.folder / DEBT_NAME, copies_of_the_store(store.folder)
    try:
        for copy in copies:
            copy.unlink(missing_ok=True)
        os.close(private_opener(str(debt), os.O_CREAT | os.O_RDONLY))
        with suppress(FileNotFoundError), locked(debt, wait=wait):  # not found, since the other one settled it
            _settle(store, debt)
    except OSError as error:
        raise Unavailable("not-yet-erased", path=store.path, cause=cause_of(error)) from None
    except apsw.Error as error:
        if (failure := explanation(error, store.folder)) is None or isinstance(failure, Damaged):
            raise
        cause = Notice("store-in-use") if isinstance(error, apsw.BusyError) else failure.notice
        raise Unavailable("not-yet-erased", path=store.path, cause=cause) from None
    return copies


def _settle(store: Store, debt: Path) -> None:
    _empty_wal(store)
    with store.writing():
        owed = debt.stat().st_size
        index.drop_unused_words(store)
    compact(store)
    with store.writing():
        store.run("DELETE FROM state WHERE name = 'unerased'")
        if debt.stat().st_size == owed:
            debt.unlink()


def compact(store: Store) -> None:
    """Merge the index into one segment and rewrite the file without its free space. Lookups are faster for it too."""
    _empty_wal(store)
    with store.writing():
        index.merge(store)
    store.run("VACUUM")
    _empty_wal(store)


def _empty_wal(store: Store) -> None:
    deadline = time.monotonic() + min(store.patience_ms, _READER_PATIENCE_MS) / 1000
    while not _is_wal_emptied(store):
        if time.monotonic() > deadline:
            raise apsw.BusyError("another process is still reading the store")
        time.sleep(_READER_POLL_SECONDS)


def _is_wal_emptied(store: Store) -> bool:
    _, frames, copied = store.value("PRAGMA wal_checkpoint(PASSIVE)")  # unlike TRUNCATE, it holds no writer up
    if copied < frames:
        return False
    with store.with_patience(_TRUNCATE_PATIENCE_MS):
        is_blocked, *_ = store.value("PRAGMA wal_checkpoint(TRUNCATE)")
    return not is_blocked
