"""The ids of forgotten messages, without their text.

They are kept twice: in a table, and in a file that outlasts a rebuilt or restored database. Either record alone keeps
a message out, and restores the other. The file is only appended to, and only inside a write transaction, which is
what orders its writers and its readers.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress

from echo_daemon.core.files import private_opener, revision
from echo_daemon.core.messages import DSH, NO_TIME, OLD_PLUGIN, Message, Tombstone, message_id
from echo_daemon.store import erasure, messages, sessions
from echo_daemon.store.database import Store

FILE_NAME = "forgotten.jsonl"
_TITLE = "title"


def title_tombstone(session: str) -> Tombstone:
    """Stands for no message. Any tombstone in a family of sessions keeps their titles out."""
    return Tombstone(message_id(_TITLE, session), _TITLE, session, NO_TIME)


def every(store: Store) -> list[Tombstone]:
    return [Tombstone(*row) for row in store.each("SELECT id, source, session, said_at FROM forgotten")]


def is_any(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM forgotten LIMIT 1"))


def with_id(store: Store, id: bytes) -> Tombstone | None:
    row = store.value("SELECT id, source, session, said_at FROM forgotten WHERE id = ?", id)
    return Tombstone(*row) if row else None


def has_id_beginning(store: Store, prefix: bytes) -> bool:
    return bool(store.value("SELECT 1 FROM forgotten WHERE id BETWEEN ? AND ? LIMIT 1", prefix, prefix + b"\xff" * 12))


def said_at(store: Store, moment: int) -> list[Tombstone]:
    rows = store.each("SELECT id, source, session, said_at FROM forgotten WHERE said_at = ?", moment)
    return [Tombstone(*row) for row in rows]


def covers(store: Store, message: Message) -> bool:
    """Whether this message was forgotten, under its own id or as the old plugin's copy of it, or the other way."""
    if with_id(store, message.id):
        return True
    # A fork may not name its parent, but what it inherited is a copy whoever that was. An import or a repair calls
    # every message provisional, so only a log can show that.
    is_inherited = message.source == DSH and message.provisional and message.log_offset is not None
    return any(
        {tombstone.source, message.source} == {DSH, OLD_PLUGIN}
        and (is_inherited or tombstone.session in sessions.family(store, {message.session.name}))
        for tombstone in said_at(store, message.said_at)
    )


def touches_family_of(store: Store, session: str, *, titles_too: bool = False) -> bool:
    """Whether this session could hold a copy of something that was forgotten."""
    if not is_any(store):
        return False
    return bool(
        store.value(
            """SELECT 1 FROM forgotten WHERE session IN (SELECT value FROM json_each(?)) AND (? OR source != ?)
               LIMIT 1""",
            *(json.dumps(list(sessions.family(store, {session}))), titles_too, _TITLE),
        )
    )


def bury(store: Store, tombstones: Iterable[Tombstone]) -> int:
    """Record them and delete their messages. Returns how many were new. Erasing is left to the caller."""
    with store.writing():
        reconcile(store)
        new = [tombstone for tombstone in dict.fromkeys(tombstones) if not with_id(store, tombstone.id)]
        if new:
            erasure.owe(store)
            _append(store, new)  # first, so that no crash lets a rescan bring a message back
            _apply(store, new)
    return len(new)


def clear_titles_near(store: Store, names: set[str]) -> None:
    """For sessions that have just turned out to be kin of others. The caller holds the write transaction."""
    tainted = {name for name in names if touches_family_of(store, name, titles_too=True)}
    _clear_titles_of_families(store, tainted)


def _clear_titles_of_families(store: Store, names: set[str]) -> None:
    if sessions.clear_titles(store, sessions.family(store, names)):
        erasure.owe(store)


def is_reconciled(store: Store) -> bool:
    return bool((store.state("forgotten_file") or str(None)) == str(revision(f"{store.folder}/{FILE_NAME}")))


def ensure_reconciled(store: Store) -> None:
    """For a reader. It takes the write lock only if there is something to do."""
    if not is_reconciled(store):
        with store.writing():
            reconcile(store)


def reconcile(store: Store) -> None:
    """Give each record what only the other has. The caller holds the write transaction."""
    if is_reconciled(store):
        return
    store.budget.require_unlimited()
    in_file, in_table = _read(store), {tombstone.id: tombstone for tombstone in every(store)}
    _append(store, [tombstone for id, tombstone in in_table.items() if id not in in_file])
    _apply(store, [tombstone for id, tombstone in in_file.items() if id not in in_table])


def not_yet_deleted(store: Store) -> list[int]:
    """The keys of messages that only the file says are forgotten, as after a backup was restored."""
    if is_reconciled(store):
        return []
    store.budget.require_unlimited()
    return messages.keys_of(store, _read(store))


def _apply(store: Store, tombstones: list[Tombstone]) -> None:
    store.run_many("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?, ?)", tombstones)
    messages.delete(store, messages.keys_of(store, (tombstone.id for tombstone in tombstones)))
    _clear_titles_of_families(store, {tombstone.session for tombstone in tombstones})
    store.set_state("forgotten_file", str(revision(store.folder / FILE_NAME)))


def _read(store: Store) -> dict[bytes, Tombstone]:
    found = {}
    with suppress(FileNotFoundError):
        for line in (store.folder / FILE_NAME).read_bytes().splitlines():
            with suppress(ValueError, KeyError, TypeError, OverflowError):  # torn by a crash, before its message went
                tombstone = Tombstone.from_json(json.loads(line))
                found[tombstone.id] = tombstone
    return found


def _append(store: Store, tombstones: list[Tombstone]) -> None:
    if not tombstones:
        return
    lines = "\n".join(json.dumps(tombstone.to_json()) for tombstone in tombstones)
    with open(store.folder / FILE_NAME, "a", encoding="ascii", opener=private_opener) as file:
        file.write(f"\n{lines}\n")  # the first line end closes a torn line
        file.flush()
        os.fsync(file.fileno())
