"""Add, change and remove messages, keeping the index in step. Callers hold the write transaction."""

import json
from collections.abc import Callable, Container, Iterable
from functools import cache, partial
from typing import NamedTuple

from echo_daemon.errors import Unavailable
from echo_daemon.messages import DAY_MS, OLD_PLUGIN, Message
from echo_daemon.redaction import RULES_VERSION
from echo_daemon.store import keys
from echo_daemon.store.database import TOO_OLD, Store
from echo_daemon.store.sessions import are_related, session_id
from echo_daemon.text.tokens import fingerprint, index_tokens

_INSERT = "INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_INDEX = "INSERT INTO terms (rowid, tokens) VALUES (?, ?)"


class Prepared(NamedTuple):
    """A redacted message with its tokens: the slow part of a write, done outside the transaction."""

    message: Message
    tokens: str


def prepare(message: Message, redact: Callable[[str], str]) -> Prepared:
    text = redact(message.text)
    return Prepared(message if text is message.text else message._replace(text=text), index_tokens(text))


def add_messages(store: Store, batch: Iterable[Prepared]) -> list[Message]:
    """Store those that are neither stored nor forgotten, and return them."""
    if (store.state("rules") or 0) > RULES_VERSION:
        raise Unavailable(TOO_OLD)
    ensure_index(store)
    forgotten = store.forgotten.refreshed()
    retention = (store.state("retention_days") or 0) * DAY_MS
    id_of_session = cache(partial(session_id, store))
    added, postings = list[Message](), dict[int, str]()
    for message, tokens in sorted(batch, key=lambda prepared: prepared.message.said_at):  # fills pages better
        if message.id in forgotten.by_id or (message.said_at in forgotten.by_time and _twin_forgotten(store, message)):
            continue
        session, valid_until = id_of_session(message.session), message.said_at + retention if retention else None
        row = (message.id, message.source, session, message.said_at, valid_until, message.provisional, message.text)
        if not store.run(_INSERT, key := keys.first_choice(message.said_at), *row):
            if (other := _other_key(store, message, session, postings)) is None:
                continue
            store.run(_INSERT, key := other, *row)
        added.append(message)
        postings[key] = tokens
    store.run_many(_INDEX, sorted(postings.items()))  # FTS5 starts a new segment whenever a rowid goes down
    _count(store, len(added))
    return added


def _count(store: Store, change: int) -> None:
    store.run("UPDATE state SET value = value + ? WHERE name = 'messages'", change)


def _other_key(store: Store, message: Message, session: int, unindexed: Container[int]) -> int | None:
    """For a message whose id or second is taken: its key, or None if it is stored already."""
    if store.value("SELECT 1 FROM messages WHERE id = ?", message.id):
        if not message.provisional:
            store.run(
                "UPDATE messages SET session = ?, provisional = 0 WHERE id = ? AND provisional", session, message.id
            )
        return None
    same_moment = keys.crowded(message.said_at, message.said_at + 1)
    for key, source, name, text in store.rows(
        """SELECT key, source, name, text FROM messages JOIN sessions ON sessions.id = session
           WHERE (key = ?1 OR key BETWEEN ?2 AND ?2 + 15) AND said_at = ?3 AND source != ?4""",
        *(keys.first_choice(message.said_at), same_moment.first, message.said_at, message.source),
    ):
        # Two sources can hold the same message under different ids. The old plugin's copy is the poorer one.
        is_plugins = OLD_PLUGIN in (source, message.source) and are_related(store, name, message.session.name)
        if is_plugins or text == message.text:
            if source != OLD_PLUGIN or key in unindexed:
                return None
            delete_messages(store, [key])
            return int(key)
    latest = store.value("SELECT max(key) FROM messages WHERE key BETWEEN ? AND ?", *same_moment)
    return same_moment.first if latest is None else int(latest) + 1


def _twin_forgotten(store: Store, message: Message) -> bool:
    return any(
        tombstone.source != message.source
        and (message.source != OLD_PLUGIN or are_related(store, tombstone.session, message.session.name))
        for tombstone in store.forgotten.by_time[message.said_at]
    )


def delete_messages(store: Store, doomed: list[int]) -> None:
    """The bytes stay in the files until `erasing.erase` has run."""
    ensure_index(store)
    chosen = "FROM messages WHERE key IN (SELECT value FROM json_each(?))"
    store.run_many(
        "INSERT INTO terms (terms, rowid, tokens) VALUES ('delete', ?, ?)",
        ((key, index_tokens(text)) for key, text in store.each(f"SELECT key, text {chosen}", json.dumps(doomed))),
    )
    _count(store, -store.run(f"DELETE {chosen}", json.dumps(doomed)))
    store.set_state("unerased", 1)


def replace_text(store: Store, key: int, old: str, new: str) -> None:
    ensure_index(store)
    if store.run("UPDATE messages SET text = ? WHERE key = ? AND text = ?", new, key, old):
        store.run("INSERT INTO terms (terms, rowid, tokens) VALUES ('delete', ?, ?)", key, index_tokens(old))
        store.run(_INDEX, key, index_tokens(new))
        store.set_state("unerased", 1)


def ensure_index(store: Store) -> None:
    """The index holds no text, so a row can only be removed with the very tokens that it went in with."""
    if store.state("index") != fingerprint():
        store.run("INSERT INTO terms (terms) VALUES ('delete-all')")
        store.run_many(
            _INDEX, ((key, index_tokens(text)) for key, text in store.each("SELECT key, text FROM messages"))
        )
        store.set_state("index", fingerprint())
