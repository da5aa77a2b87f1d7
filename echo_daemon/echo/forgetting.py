"""Forget messages for good: record their ids, delete them, erase their bytes, and say where copies remain."""

import json
from collections.abc import Iterable

from echo_daemon.dsh.reading import read_log
from echo_daemon.messages import Bookmark, message_id
from echo_daemon.store import logs
from echo_daemon.store.database import Store
from echo_daemon.store.erasing import delete_forgotten
from echo_daemon.store.forgotten import Tombstone
from echo_daemon.store.sessions import families


def tombstones_for(store: Store, keys: list[int]) -> list[Tombstone]:
    rows = store.each(
        """SELECT messages.id, source, name, said_at FROM messages JOIN sessions ON sessions.id = session
           WHERE key IN (SELECT value FROM json_each(?))""",
        json.dumps(keys),
    )
    return [Tombstone(*row) for row in rows]


def title_tombstone(session: str) -> Tombstone:
    """Stands for no message. Any tombstone in a session keeps its title out."""
    return Tombstone(message_id("title", session), "title", session, -1)


def bury(store: Store, tombstones: Iterable[Tombstone]) -> int:
    """The record comes first, so no crash lets a rescan bring a message back. Erasing is left to the caller."""
    with store.writing():
        added = store.forgotten.add(tombstones)
        delete_forgotten(store)
    return added


def words_in_logs(store: Store) -> list[str]:
    """The forgotten texts, as far as DSH's logs still have them. We keep no copy to recognise a quotation by."""
    forgotten = store.forgotten.refreshed()
    paths = (path for session in forgotten.sessions for path in logs.of_session(store, session))
    return [
        message.text
        for path in paths
        for message in read_log(path, Bookmark()).messages
        if message.id in forgotten.by_id
    ]


def logs_holding(store: Store, tombstones: list[Tombstone]) -> list[str]:
    """The logs of their own sessions, and those of forks that copied them."""
    ids, own = {tombstone.id for tombstone in tombstones}, {tombstone.session for tombstone in tombstones}
    return sorted(
        path
        for session in families(store, own)
        for path in logs.of_session(store, session)
        if session in own or any(message.id in ids for message in read_log(path, Bookmark()).messages)
    )
