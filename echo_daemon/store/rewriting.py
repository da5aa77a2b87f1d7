"""Redact stored text again."""

from typing import NamedTuple

from echo_daemon.redaction import RULES_VERSION, Redactor
from echo_daemon.store import erasure, memory_keys, messages
from echo_daemon.store.database import Store

_TEXT_COLUMNS = (("messages", "text"), ("sessions", "title"), ("memories", "key"), ("memories", "value"))


class Rewrite(NamedTuple):
    table: str
    column: str
    row: int
    old: str
    new: str


def has_older_rules(store: Store) -> bool:
    return (store.state("rules") or 0) < RULES_VERSION


def has_newer_rules(store: Store) -> bool:
    return (store.state("rules") or 0) > RULES_VERSION


def note_rules_applied(store: Store) -> None:
    store.set_state("rules", RULES_VERSION)


def plan(store: Store, redactor: Redactor) -> list[Rewrite]:
    """The slow part, which needs no write transaction."""
    if messages.count(store):
        store.budget.require_unlimited()
    found = []
    for table, column in _TEXT_COLUMNS:
        redact = redactor if table == "messages" else redactor.field
        for row, old in store.each(f"SELECT rowid, {column} FROM {table} WHERE {column} IS NOT NULL"):
            store.budget.spend(len(old))
            if (new := redact(old)) != old:
                found.append(Rewrite(table, column, row, old, new))
    return found


def apply(store: Store, rewrites: list[Rewrite]) -> None:
    """The caller holds the write transaction."""
    if not rewrites:
        return
    erasure.owe(store)
    for table, column, row, old, new in rewrites:
        if table == "messages":
            messages.replace_text(store, row, old, new)
        else:
            store.run(f"UPDATE {table} SET {column} = ? WHERE rowid = ? AND {column} = ?", new, row, old)
    memory_keys.update(store)
