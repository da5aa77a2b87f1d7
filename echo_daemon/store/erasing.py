"""Take deleted text out of the files.

Deleting a row leaves its bytes in free pages, in index segments and in the WAL. `secure_delete` misses the copies
that page splits leave behind, so the index is merged and the whole file rewritten. A deletion raises the `unerased`
flag in its own transaction, and an erasure that is cut short is therefore taken up again.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import apsw

from echo_daemon.errors import Failure
from echo_daemon.store.database import BACKUPS, Store
from echo_daemon.store.sessions import families
from echo_daemon.store.writing import delete_messages, replace_text


class Rewrite(NamedTuple):
    table: str
    column: str
    row: int
    old: str
    new: str


def delete_forgotten(store: Store) -> None:
    """Make the database agree with the record of what was forgotten. The caller holds the write transaction."""
    forgotten = store.forgotten.refreshed()
    found = (store.value("SELECT key FROM messages WHERE id = ?", id) for id in forgotten.by_id)
    delete_messages(store, [key for key in found if key is not None])
    touched = json.dumps(list(families(store, forgotten.sessions)))
    store.run("UPDATE sessions SET title = NULL WHERE name IN (SELECT value FROM json_each(?))", touched)
    store.set_state("forgotten_size", forgotten.size)


def plan_rewrites(store: Store, redact: Callable[[str], str]) -> list[Rewrite]:
    return [
        Rewrite(table, column, row, old, new)
        for table, column in (("messages", "text"), ("sessions", "title"), ("memories", "key"), ("memories", "value"))
        for row, old in store.each(f"SELECT rowid, {column} FROM {table} WHERE {column} IS NOT NULL")
        if (new := redact(old)) != old
    ]


def apply_rewrites(store: Store, rewrites: list[Rewrite]) -> None:
    """The caller holds the write transaction."""
    for table, column, row, old, new in rewrites:
        if table == "messages":
            replace_text(store, row, old, new)
        else:
            store.run(f"UPDATE {table} SET {column} = ? WHERE rowid = ? AND {column} = ?", new, row, old)
            store.set_state("unerased", 1)


def compact(store: Store) -> None:
    """Merge the index into one segment and rewrite the file without its free space. Lookups are faster for it too."""
    with store.writing():
        store.run("INSERT INTO terms (terms) VALUES ('optimize')")
    store.run("VACUUM")
    is_blocked, *_ = store.value("PRAGMA wal_checkpoint(TRUNCATE)")
    if is_blocked:
        raise apsw.BusyError("another process is still reading the store")


def erase(store: Store) -> list[Path]:
    """Returns the backups that it deleted: they are damaged, so the text cannot be picked out of them."""
    backups = sorted(store.path.parent.glob(BACKUPS))
    try:
        for backup in backups:
            backup.unlink(missing_ok=True)
        with store.writing():
            store.set_state("unerased", 2)  # a deletion from now on sets it back to 1, and so is not taken for done
        compact(store)
        with store.writing():
            store.run("DELETE FROM state WHERE name = 'unerased' AND value = 2")
    except (apsw.BusyError, apsw.FullError, apsw.IOError, OSError) as error:
        raise Failure(
            f"the text is deleted, but its bytes are not yet erased from {store.path} ({error}); "
            "run `echod scan` to finish"
        ) from None
    return backups
