"""Check a store, and copy what can still be read out of a damaged one.

The damaged file is kept beside the new one, unless it holds text that was to be erased.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from echo_daemon.core.messages import Message, Session, Tombstone, plausible_time
from echo_daemon.redaction import Redactor
from echo_daemon.store import erasure, forgotten, index, memories, memory_keys, messages, rewriting, sessions
from echo_daemon.store.adding import add_messages, prepare
from echo_daemon.store.database import FILE_NAME, Store, has_its_tables

_DAMAGE = (apsw.Error, UnicodeDecodeError)
# The start of every store: SQLite's name, 4 KB pages, WAL. SQLite opens no file in which it is damaged.
_HEADER = b"SQLite format 3\0\x10\0\2\2\0\x40\x20\x20"
_LAST_ROWID = 2**63 - 1

Row = dict[str, Any]


class Repair(NamedTuple):
    messages: int
    memories: int
    backup: Path


def verify(store: Store) -> None:
    if (verdict := store.column("PRAGMA integrity_check(1)")[0]) != "ok":
        raise apsw.CorruptError(verdict.splitlines()[-1])
    if not has_its_tables(store.path):
        raise apsw.CorruptError("missing table")


def repair(folder: Path, redact: Redactor) -> Repair:
    """It may leave an erasure owing."""
    path, backup = folder / FILE_NAME, folder / f"{erasure.BACKUP_PREFIX}{time.strftime('%Y%m%d-%H%M%S')}"
    for leftover in folder.glob(f"{erasure.DRAFT_NAME}*"):
        leftover.unlink()
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copy(f"{path}{suffix}", f"{backup}{suffix}")
    with backup.open("r+b") as file:
        file.write(_HEADER)
    with closing(Store(folder, file_name=erasure.DRAFT_NAME)) as new, closing(apsw.Connection(str(backup))) as old:
        old.execute("PRAGMA writable_schema = ON")  # tolerates a file that is shorter than its header says
        with new.writing():
            _salvage(old, new, redact)
        saved = Repair(messages.count(new), memories.count(new), backup)
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    os.replace(new.path, path)
    Path(f"{new.path}-owner").unlink(missing_ok=True)
    return saved


def _salvage(old: apsw.Connection, new: Store, redact: Redactor) -> None:
    index.ensure(new)
    rewriting.note_rules_applied(new)
    _salvage_kinship(old, new)
    _salvage_tombstones(old, new)
    _salvage_messages(old, new, _salvage_sessions(old, new, redact), redact)
    _salvage_memories(old, new, redact)
    with suppress(*_DAMAGE):
        kept = "SELECT * FROM state WHERE name IN ('memory_off', 'unerased', 'exclusions', 'meaning_model')"
        new.run_many("INSERT INTO state VALUES (?, ?)", old.execute(kept))


def _salvage_kinship(old: apsw.Connection, new: Store) -> None:
    """The logs would show it again, but some may be gone."""
    with suppress(*_DAMAGE):
        new.run_many("INSERT INTO copy_links VALUES (?, ?)", old.execute("SELECT holder, original FROM copy_links"))


def _salvage_tombstones(old: apsw.Connection, new: Store) -> None:
    """The file has them too, unless it was lost along with the database."""
    for row in _readable_rows(old, "forgotten"):
        with suppress(apsw.ConstraintError, KeyError):
            new.run("INSERT INTO forgotten VALUES (?, ?, ?, ?)", *map(row.__getitem__, Tombstone._fields))
    new.set_state("forgotten_file", "unknown")
    forgotten.reconcile(new)


def _salvage_sessions(old: apsw.Connection, new: Store, redact: Redactor) -> dict[int, Session]:
    found = {}
    for row in _readable_rows(old, "sessions"):
        if not (isinstance(row.get("name"), str) and isinstance(row.get("project"), str)):
            continue
        found[row["id"]] = session = Session(row["name"], row["project"], row.get("parent"), row.get("repository"))
        sessions.id_of(new, session)
        if not isinstance(row.get("title"), str):
            continue
        if forgotten.touches_family_of(new, session.name, titles_too=True):
            erasure.owe(new)
        else:
            sessions.set_title(new, session, redact.field(row["title"]))
    return found


def _salvage_messages(old: apsw.Connection, new: Store, session_by_id: dict[int, Session], redact: Redactor) -> None:
    salvaged, is_any_forgotten = [], False
    for row in _readable_rows(old, "messages"):
        match row:
            case {"id": bytes(id), "source": str(source), "said_at": int(said_at), "text": str(text)} if (
                plausible_time(said_at) is not None
            ):
                session = session_by_id.get(row.get("session", 0), sessions.UNKNOWN)
                # All are provisional, so that the logs can correct a session that was lost.
                message = Message(id, source, session, said_at, text, True, row.get("kind") or "prompt")
                salvaged.append(prepare(message, redact))
                is_any_forgotten = is_any_forgotten or forgotten.with_id(new, id) is not None
    add_messages(new, salvaged)
    if is_any_forgotten:
        erasure.owe(new)


def _salvage_memories(old: apsw.Connection, new: Store, redact: Redactor) -> None:
    for row in _readable_rows(old, "memories"):
        with suppress(apsw.ConstraintError, KeyError, TypeError, AttributeError):
            key, value = redact.field(row["key"]), redact.field(row["value"])
            plain = row["id"], key, value, row["origin"], row["updated_at"]
            scope = row.get("project"), row.get("always") or 0
            new.run("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?)", *plain, *scope)
    memory_keys.update(new)


def _readable_rows(db: apsw.Connection, table: str) -> Iterator[Row]:
    """Every row that can be reached, by column, for the store may be of any format.

    A bad page is leapt over, in steps that grow until one lands beyond it.
    """
    position, leap = 0, 1
    while position <= _LAST_ROWID:
        try:
            columns = [str(name) for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            for rowid, *row in db.execute(f"SELECT rowid, * FROM {table} WHERE rowid >= ?", (position,)):
                position, leap = max(position, int(rowid or 0)) + 1, 1
                yield dict(zip(columns, row, strict=True))
            return
        except _DAMAGE:
            position, leap = position + leap, leap + leap // 16 + 1
