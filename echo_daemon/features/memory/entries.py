"""The keys and their values. They are redacted before they are written, and never fade."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from echo_daemon.core.errors import BadRequest, Failure, NotFound
from echo_daemon.core.notices import Notice
from echo_daemon.redaction import Redactor
from echo_daemon.store import erasure, memories
from echo_daemon.store.database import Store
from echo_daemon.store.memories import Entry, Origin

LONGEST_KEY, LONGEST_VALUE = 200, 4_000
_LARGEST_IMPORT = 64 * 2**20


class Pair(NamedTuple):
    key: str
    value: str
    origin: Origin = "manual"

    def cleaned(self, redact: Redactor) -> "Pair":
        key, value = " ".join(self.key.split()), self.value.strip()
        if not (0 < len(key) <= LONGEST_KEY and 0 < len(value) <= LONGEST_VALUE):
            raise BadRequest("memory-size", key=LONGEST_KEY, value=LONGEST_VALUE)
        # "数据库密码" and its value are a credential only when read together.
        key = redact.field(key)
        together = redact.field(f"{key}: {value}")
        if together.startswith(f"{key}: "):
            value = together.removeprefix(f"{key}: ")
        return Pair(key, redact.field(value), self.origin)


def origin(claimed: object) -> Origin:
    return "migrated" if claimed == "migrated" else "manual"


def add(store: Store, cleaned: Iterable[Pair]) -> int:
    """Returns how many were new."""
    with store.writing():
        return memories.add(store, cleaned)


def edit(store: Store, redact: Redactor, id: int, key: str | None, value: str | None) -> Entry:
    with store.writing():
        (old,) = _existing(store, [id])
        new = Pair(old["key"] if key is None else key, old["value"] if value is None else value).cleaned(redact)
        memories.change(store, id, new.key, new.value)
        (changed,) = _existing(store, [id])
    erasure.erase(store)
    return changed


def delete(store: Store, ids: list[int]) -> int:
    with store.writing():
        _existing(store, ids)
        deleted = memories.delete(store, ids)
    erasure.erase(store)
    return deleted


def _existing(store: Store, ids: list[int]) -> list[Entry]:
    found = memories.with_ids(store, ids)
    if missing := set(ids) - {entry["id"] for entry in found}:
        raise NotFound("no-such-memory", id=min(missing))
    return found


def read_file(path: Path, redact: Redactor) -> tuple[list[Pair], list[Notice]]:
    """The cleaned pairs of a JSON list of {key, value}, and what was wrong with its other items."""
    if path.stat().st_size > _LARGEST_IMPORT:
        raise Failure("memories-too-large", path=path)
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Failure("file-not-json", path=path, detail=str(error)) from None
    items = document.get("entries") if isinstance(document, dict) else document
    pairs, problems = [], []
    for number, item in enumerate(items if isinstance(items, list) else [], 1):
        try:
            pairs += [pair.cleaned(redact) for pair in _pairs_of(item)]
        except BadRequest as error:
            problems.append(Notice("at-item", item=number, problem=error.notice))
    if not pairs:
        raise Failure("clauses", clauses=[Notice("no-memories-in", path=path), *problems[:3]])
    return pairs, problems


def _pairs_of(item: object) -> list[Pair]:
    """A value may be a text, a number, or a list of those."""
    if isinstance(item, dict) and isinstance(item.get("key"), str) and "value" in item:
        values = item["value"] if isinstance(item["value"], list) else [item["value"]]
        if values and all(isinstance(value, str | int | float) for value in values):
            texts = (value if isinstance(value, str) else json.dumps(value) for value in values)
            return [Pair(item["key"], text, origin(item.get("origin"))) for text in texts]
    raise BadRequest("not-a-key-and-value")
