"""Stored messages, by key. `adding.py` adds them. Callers that change them hold the write transaction."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from echo_daemon.core.batches import batched
from echo_daemon.core.messages import DAY_MS, Kind, Tombstone
from echo_daemon.store import erasure, index, vectors
from echo_daemon.store.database import Store
from echo_daemon.text.tokens import index_tokens

_CHOSEN = "key IN (SELECT value FROM json_each(?))"
_ROW_CHARACTERS = 200  # what a row costs to load and send, besides its text
_STREAMED_BYTES = 2**20


class Stored(NamedTuple):
    id: bytes
    text: str
    said_at: int
    session: str
    project: str
    source: str
    kind: Kind


class Opening(NamedTuple):
    key: int
    text: str
    said_at: int
    size: int
    """Of the whole message, in bytes."""


class Surroundings(NamedTuple):
    key: int
    session: int
    before: list[int]
    """Nearest first, as is `after`."""
    after: list[int]


def count(store: Store) -> int:
    return int(store.state("messages"))


def count_before(store: Store, moment: int) -> int:
    return int(store.value("SELECT count(*) FROM messages WHERE said_at < ?", moment))


def keys_of(store: Store, ids: Iterable[bytes]) -> list[int]:
    found = (store.value("SELECT key FROM messages WHERE id = ?", id) for id in ids)
    return [key for key in found if key is not None]


def keys_between_ids(store: Store, lowest: bytes, highest: bytes, most: int) -> list[int]:
    return store.column("SELECT key FROM messages WHERE id BETWEEN ? AND ? LIMIT ?", lowest, highest, most)


def load(store: Store, keys: list[int]) -> Iterator[Stored]:
    """In the order of the keys."""
    store.budget.spend(_ROW_CHARACTERS * len(keys))
    rows = store.each(
        """SELECT messages.id, text, said_at, name, project, source, kind FROM json_each(?) AS chosen
           CROSS JOIN messages ON messages.key = chosen.value CROSS JOIN sessions ON sessions.id = session
           WHERE afford(octet_length(text))""",
        json.dumps(keys),
    )
    return map(Stored._make, rows)


def oldest_first(store: Store) -> Iterator[Stored]:
    """A few at a time, so that no transaction is open while the reader of the output dawdles."""
    rows = store.rows("SELECT key, octet_length(text) + ? FROM messages ORDER BY said_at, key", _ROW_CHARACTERS)
    for batch in batched(rows, lambda row: row[1], _STREAMED_BYTES):
        yield from list(load(store, [key for key, _ in batch]))


def openings(store: Store, keys: list[int], characters: int) -> list[Opening]:
    """In no order. SQLite reads the whole of a text to give its start, though at a fraction of the cost of using it."""
    rows = store.each(
        f"""SELECT key, substr(text, 1, {characters:d}), said_at, octet_length(text) FROM messages
            WHERE {_CHOSEN} AND (octet_length(text) < 4096 OR afford({characters:d} + octet_length(text) / 64))""",
        json.dumps(keys),
    )
    return list(map(Opening._make, rows))


def tombstones_for(store: Store, keys: list[int]) -> list[Tombstone]:
    rows = store.each(
        f"""SELECT messages.id, source, name, said_at FROM messages JOIN sessions ON sessions.id = session
            WHERE {_CHOSEN}""",
        json.dumps(keys),
    )
    return list(map(Tombstone._make, rows))


def surroundings(store: Store, keys: list[int], turns: int, since: int = 0) -> list[Surroundings]:
    """The messages next to each in its session, leaving out those said before `since`."""
    rows = store.value(
        """SELECT json_group_array(json_array(seed.key, seed.session,
               json((SELECT json_group_array(key) FROM (
                   SELECT key FROM messages WHERE session = seed.session AND said_at >= ?3
                   AND (said_at, key) < (seed.said_at, seed.key) ORDER BY said_at DESC, key DESC LIMIT ?2))),
               json((SELECT json_group_array(key) FROM (
                   SELECT key FROM messages WHERE session = seed.session
                   AND (said_at, key) > (seed.said_at, seed.key) ORDER BY said_at, key LIMIT ?2)))))
           FROM json_each(?1) AS chosen CROSS JOIN messages AS seed ON seed.key = chosen.value""",
        *(json.dumps(keys), turns, since),
    )
    return list(map(Surroundings._make, json.loads(rows)))


def first_of_session(store: Store, session: int, since: int) -> list[int]:
    sql = "SELECT key FROM messages WHERE session = ? AND said_at >= ? ORDER BY said_at, key LIMIT 1"
    return store.column(sql, session, since)


def delete(store: Store, keys: list[int]) -> None:
    """With all that was derived from them. The bytes stay in the files until `erasure.erase` has run."""
    if not keys:
        return
    erasure.owe(store)
    index.ensure(store)
    index.remove(store, keys)
    vectors.remove(store, keys)
    adjust_count(store, -store.run(f"DELETE FROM messages WHERE {_CHOSEN}", json.dumps(keys)))


def replace_text(store: Store, key: int, old: str, new: str) -> None:
    """The caller owes an erasure."""
    index.ensure(store)
    if store.run("UPDATE messages SET text = ? WHERE key = ? AND text = ?", new, key, old):
        index.remove(store, [key])
        index.add(store, {key: index_tokens(new)})
        vectors.remove(store, [key])


def adjust_count(store: Store, change: int) -> None:
    store.run("UPDATE state SET value = value + ? WHERE name = 'messages'", change)


def stamped_retention(store: Store) -> int | None:
    """The days that `valid_until` was worked out with. It serves those who read the database, not lookups."""
    days: int | None = store.state("retention_days")
    return days


def stamp_retention(store: Store, days: int) -> None:
    store.run("UPDATE messages SET valid_until = said_at + ?", days * DAY_MS or None)
    store.set_state("retention_days", days)
