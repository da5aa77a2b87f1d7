"""The keys and their values. They are redacted before they are written, and never fade."""

import json
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from echo_daemon.errors import BadRequest, NotFound
from echo_daemon.messages import now_ms
from echo_daemon.store.database import Store

LONGEST_KEY, LONGEST_VALUE = 200, 4_000

Origin = Literal["manual", "migrated"]
Redact = Callable[[str], str]


class Entry(TypedDict):
    id: int
    key: str
    value: str
    origin: Origin
    updatedAt: int


class Pair(NamedTuple):
    key: str
    value: str
    origin: Origin = "manual"

    def cleaned(self, redact: Redact) -> "Pair":
        key, value = " ".join(self.key.split()), self.value.strip()
        if not (0 < len(key) <= LONGEST_KEY and 0 < len(value) <= LONGEST_VALUE):
            raise BadRequest(f"a key has 1 to {LONGEST_KEY} characters, and a value 1 to {LONGEST_VALUE:,}")
        # "数据库密码" and its value are a credential only when read together.
        key, lead = redact(key), f"{redact(key)}: "
        together = redact(lead + value)
        return Pair(key, redact(together.removeprefix(lead) if together.startswith(lead) else value), self.origin)


def origin(claimed: object) -> Origin:
    return "migrated" if claimed == "migrated" else "manual"


def _entries(store: Store, condition: str = "1", *arguments: object) -> list[Entry]:
    sql = f"SELECT id, key, value, origin, updated_at FROM memories WHERE {condition} ORDER BY id DESC"
    return [
        Entry(id=row[0], key=row[1], value=row[2], origin=row[3], updatedAt=row[4])
        for row in store.each(sql, *arguments)
    ]


def listed(store: Store) -> list[Entry]:
    """Newest first."""
    return _entries(store)


def under(store: Store, key: str) -> list[Entry]:
    return _entries(store, "key = ?", key)


def add(store: Store, redact: Redact, pairs: Iterable[Pair]) -> list[Entry]:
    """Returns those that were new."""
    cleaned = [pair.cleaned(redact) for pair in pairs]
    with store.writing():
        last = store.value("SELECT coalesce(max(id), 0) FROM memories")
        store.run_many(
            """INSERT INTO memories (key, value, origin, updated_at) SELECT ?1, ?2, ?3, ?4
               WHERE NOT EXISTS (SELECT 1 FROM memories WHERE key = ?1 AND value = ?2)""",
            [(*pair, now_ms()) for pair in cleaned],
        )
        return _entries(store, "id > ?", last)[::-1]


def edit(store: Store, redact: Redact, id: int, key: str | None, value: str | None) -> Entry:
    with store.writing():
        (old,) = _existing(store, [id])
        new = Pair(old["key"] if key is None else key, old["value"] if value is None else value).cleaned(redact)
        store.run(
            "UPDATE memories SET key = ?, value = ?, updated_at = ? WHERE id = ?", new.key, new.value, now_ms(), id
        )
        return _existing(store, [id])[0]


def delete(store: Store, ids: list[int]) -> int:
    with store.writing():
        _existing(store, ids)
        return store.run("DELETE FROM memories WHERE id IN (SELECT value FROM json_each(?))", json.dumps(ids))


def _existing(store: Store, ids: list[int]) -> list[Entry]:
    found = _entries(store, "id IN (SELECT each.value FROM json_each(?) AS each)", json.dumps(ids))
    if missing := set(ids) - {entry["id"] for entry in found}:
        raise NotFound(f"there is no memory with the id {min(missing)}")
    return found


def is_on(store: Store) -> bool:
    return not store.state("memory_off")


def turn(store: Store, *, on: bool) -> None:
    with store.writing():
        store.set_state("memory_off", not on)
