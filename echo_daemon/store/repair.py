"""Check a store, and copy what can still be read out of a damaged one. The damaged file is kept beside the new."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from echo_daemon.config import Settings
from echo_daemon.messages import Message, Session, plausible_time
from echo_daemon.redaction import Redactor
from echo_daemon.store.database import BACKUPS, FILE_NAME, Store
from echo_daemon.store.sessions import set_title
from echo_daemon.store.upkeep import keep_up
from echo_daemon.store.writing import add_messages, prepare

_DAMAGE = (apsw.Error, UnicodeDecodeError)
# The start of every store: SQLite's name, 4 KB pages, WAL. SQLite opens no file in which it is damaged.
_HEADER = b"SQLite format 3\0\x10\0\2\2\0\x40\x20\x20"
_FILES = ("", "-wal", "-shm")


class Repair(NamedTuple):
    messages: int
    memories: int
    backup: Path


def verify(store: Store) -> None:
    if (verdict := store.column("PRAGMA integrity_check(1)")[0]) != "ok":
        raise apsw.CorruptError(verdict.splitlines()[-1])
    store.run("SELECT count(*) FROM state, sessions, messages, logs, memories, export_jobs, terms WHERE 0")


def _readable_rows(db: apsw.Connection, table: str, columns: str) -> Iterator[Any]:
    """Every row that can be reached. A bad page is leapt over, in steps that grow until one lands beyond it."""
    position, leap = 0, 1
    while position < 2**63:
        try:
            for rowid, *row in db.execute(f"SELECT rowid, {columns} FROM {table} WHERE rowid >= ?", (position,)):
                position, leap = max(position, int(rowid or 0)) + 1, 1
                yield row
            return
        except _DAMAGE:
            position, leap = position + leap, leap + leap // 16 + 1


def _salvage(old: apsw.Connection, new: Store) -> None:
    sessions, redact = {}, Redactor()
    for id, name, project, parent, title in _readable_rows(old, "sessions", "id, name, project, parent, title"):
        if isinstance(name, str) and isinstance(project, str):
            sessions[id] = Session(name, project, parent)
            if isinstance(title, str):
                set_title(new, sessions[id], redact(title))
    # All are provisional, so that the logs can correct a session that was lost.
    messages = (
        Message(id, source, sessions.get(session, Session("unknown")), said_at, text, provisional=True)
        for id, source, session, said_at, text in _readable_rows(old, "messages", "id, source, session, said_at, text")
        if (type(id), type(source), type(said_at), type(text)) == (bytes, str, int, str)
        and plausible_time(said_at) is not None
    )
    add_messages(new, (prepare(message, redact) for message in messages))
    for row in _readable_rows(old, "memories", "id, key, value, origin, updated_at"):
        with suppress(apsw.ConstraintError):
            new.run("INSERT INTO memories VALUES (?, ?, ?, ?, ?)", *row)
    with suppress(*_DAMAGE):
        new.run_many("INSERT INTO state VALUES (?, ?)", old.execute("SELECT * FROM state WHERE name LIKE 'memory%'"))


def repair(folder: Path, settings: Settings) -> Repair:
    path, draft = folder / FILE_NAME, f"{FILE_NAME}.new"
    backup = folder / BACKUPS.replace("*", time.strftime("%Y%m%d-%H%M%S"))
    for suffix in _FILES:
        Path(f"{folder / draft}{suffix}").unlink(missing_ok=True)
    with closing(Store(folder, file_name=draft)) as new:
        keep_up(new, settings)  # before the backup is made: it may erase, and erasing deletes backups
        for suffix in _FILES[:2]:
            with suppress(FileNotFoundError):
                shutil.copy(f"{path}{suffix}", f"{backup}{suffix}")
        with backup.open("r+b") as file:
            file.write(_HEADER)
        with closing(apsw.Connection(str(backup))) as old, new.writing():
            old.execute("PRAGMA writable_schema = ON")  # tolerates a file that is shorter than its header says
            _salvage(old, new)
        saved = new.value("SELECT (SELECT count(*) FROM messages), (SELECT count(*) FROM memories)")
    for suffix in _FILES[1:]:
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    os.replace(folder / draft, path)
    return Repair(saved[0], saved[1], backup)
