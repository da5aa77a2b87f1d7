"""Long-term memories. Callers that change them hold the write transaction."""

import json
from collections.abc import Iterable
from typing import Literal

from typing_extensions import TypedDict

from echo_daemon.core.messages import now_ms
from echo_daemon.store import erasure, index, memory_keys
from echo_daemon.store.database import Store

Origin = Literal["manual", "migrated"]

_ROW_CHARACTERS = 100  # what a row costs to load and send, besides its text
_WITH_IDS = "id IN (SELECT each.value FROM json_each(?) AS each)"


class Entry(TypedDict):
    id: int
    key: str
    value: str
    origin: Origin
    updatedAt: int


def _entries(store: Store, condition: str, *arguments: object, page: str = "") -> list[Entry]:
    found = []
    sql = f"SELECT id, key, value, origin, updated_at FROM memories WHERE {condition} ORDER BY id DESC {page}"
    for id, key, value, origin, updated_at in store.each(sql, *arguments):
        store.budget.spend(len(key) + len(value) + _ROW_CHARACTERS)
        found.append(Entry(id=id, key=key, value=value, origin=origin, updatedAt=updated_at))
    return found


def newest_first(store: Store, *, skip: int = 0, most: int = -1) -> list[Entry]:
    return _entries(store, "1", skip, most, page="LIMIT ?2 OFFSET ?1")


def under(store: Store, key: str, most: int = -1) -> list[Entry]:
    return _entries(store, "key = ?", key, most, page="LIMIT ?")


def with_ids(store: Store, ids: list[int]) -> list[Entry]:
    return _entries(store, _WITH_IDS, json.dumps(ids))


def count(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM memories"))


def add(store: Store, rows: Iterable[tuple[str, str, Origin]]) -> int:
    """Each a key, a value and an origin. Returns how many were new."""
    index.ensure(store)
    before = count(store)
    store.run_many(
        """INSERT INTO memories (key, value, origin, updated_at) SELECT ?1, ?2, ?3, ?4
           WHERE NOT EXISTS (SELECT 1 FROM memories WHERE key = ?1 AND value = ?2)""",
        [(*row, now_ms()) for row in rows],
    )
    memory_keys.update(store)
    return count(store) - before


def change(store: Store, id: int, key: str, value: str) -> None:
    erasure.owe(store)
    store.run("UPDATE memories SET key = ?, value = ?, updated_at = ? WHERE id = ?", key, value, now_ms(), id)
    memory_keys.update(store)


def delete(store: Store, ids: list[int]) -> int:
    erasure.owe(store)
    deleted = store.run(f"DELETE FROM memories WHERE {_WITH_IDS}", json.dumps(ids))
    memory_keys.update(store)
    return deleted


def is_on(store: Store) -> bool:
    return not store.state("memory_off")


def turn(store: Store, *, on: bool) -> None:
    store.set_state("memory_off", not on)
