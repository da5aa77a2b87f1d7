"""The vectors of messages, for search by meaning. One goes whenever its message goes or changes.

Callers that change them hold the write transaction.
"""

import json
import secrets
from collections.abc import Iterable
from typing import NamedTuple

from echo_daemon.core.messages import END_OF_TIME
from echo_daemon.store.database import Store
from echo_daemon.store.keys import ranges, time_of


class Text(NamedTuple):
    key: int
    edition: str | None
    words: str


def model_name(store: Store) -> str | None:
    """Of the model that they are made with. None while search by meaning is off."""
    name: str | None = store.state("meaning_model")
    return name


def count(store: Store) -> int:
    return int(store.state("vectors") or 0)


def pending(store: Store) -> int:
    return int(store.state("messages")) - count(store) if model_name(store) else 0


def edition(store: Store) -> str | None:
    """Changes whenever a message is removed or rewritten. A repaired store has none until then."""
    current: str | None = store.state("vectors_edition")
    return current


def start_over(store: Store, model: str | None) -> None:
    store.run("DELETE FROM vectors")
    store.set_state("meaning_model", model)
    _recount(store, 0)


def remove(store: Store, keys: list[int]) -> None:
    if model_name(store):
        removed = store.run("DELETE FROM vectors WHERE key IN (SELECT value FROM json_each(?))", json.dumps(keys))
        _recount(store, count(store) - removed)


def _recount(store: Store, left: int) -> None:
    store.set_state("vectors", left)
    store.set_state("vectors_edition", secrets.token_hex(8))


def waiting(store: Store, most: int) -> list[int]:
    """The keys of the newest messages that have none."""
    most, found = min(most, pending(store)), []
    for run in ranges(store, 0, END_OF_TIME):
        found += store.column(
            """SELECT key FROM messages WHERE key BETWEEN ? AND ?
               AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.key = messages.key) ORDER BY key DESC LIMIT ?""",
            *(*run, most),
        )
    return sorted(found, key=time_of, reverse=True)[:most]


def texts(store: Store, keys: list[int], start: int, end: int) -> list[Text]:
    """Of a long message, only so many characters at its start and at its end."""
    rows = store.each(
        """SELECT key, (SELECT value FROM state WHERE name = 'vectors_edition'),
               iif(length(text) > ?2 + ?3, substr(text, 1, ?2) || char(10) || substr(text, -?3), text)
           FROM messages WHERE key IN (SELECT value FROM json_each(?1))""",
        *(json.dumps(keys), start, end),
    )
    return list(map(Text._make, rows))


def save(store: Store, embedded: Iterable[tuple[Text, bytes]]) -> None:
    """Not those whose text may have been forgotten or redacted again since it was read. They wait once more."""
    current, sql = edition(store), "INSERT OR IGNORE INTO vectors (key, vector) VALUES (?, ?)"
    saved = sum(store.run(sql, text.key, vector) for text, vector in embedded if text.edition == current)
    store.set_state("vectors", count(store) + saved)


def added_since(store: Store, serial: int) -> list[tuple[int, int, bytes]]:
    """Each with its serial number and its message's key, in the order in which they were saved."""
    return store.rows("SELECT serial, key, vector FROM vectors WHERE serial > ? ORDER BY serial", serial)
