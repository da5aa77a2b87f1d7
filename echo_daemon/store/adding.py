"""Add messages, each once, keeping the index in step. The caller holds the write transaction.

- A message is known by its id. Met again in another session, it is a copy, and that session is noted as holding one.
- The old plugin gave DSH's messages other ids. Its copy is known by time and family, and gives way to the log's.
- What was forgotten is never added, under either id.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

from echo_daemon.core.errors import Unavailable
from echo_daemon.core.messages import DAY_MS, OLD_PLUGIN, Message
from echo_daemon.store import forgotten, index, keys, messages, rewriting, sessions
from echo_daemon.store.database import Store
from echo_daemon.text.tokens import index_tokens

_TWINS_EXAMINED = 16  # a bulk import can stamp thousands of messages with one moment


class Prepared(NamedTuple):
    """A redacted message with its tokens: the slow part of a write, which needs no transaction."""

    message: Message
    tokens: bytes


class _Twin(NamedTuple):
    key: int
    source: str


def prepare(message: Message, redact: Callable[[str], str]) -> Prepared:
    text = redact(message.text)
    return Prepared(message if text is message.text else message._replace(text=text), index_tokens(text))


def add_messages(store: Store, batch: Iterable[Prepared]) -> list[Message]:
    """Returns those that were neither stored nor forgotten."""
    in_time_order = sorted(batch, key=lambda prepared: prepared.message.said_at)  # fills pages better
    if not in_time_order:
        return []
    if rewriting.has_newer_rules(store):
        raise Unavailable("store-is-newer")
    index.ensure(store)
    forgotten.reconcile(store)
    adder, added = _Adder(store), []
    for message, tokens in in_time_order:
        if adder.add(message, tokens):
            added.append(message)
    index.add(store, adder.unindexed)
    forgotten.clear_titles_near(store, adder.met_again_in)
    messages.adjust_count(store, len(added))
    return added


class _Adder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_any_forgotten = forgotten.is_any(store)
        self._retention = (messages.stamped_retention(store) or 0) * DAY_MS
        self._id_of_session = cache(partial(sessions.id_of, store))
        self.unindexed: dict[int, bytes] = {}
        self.met_again_in: set[str] = set()
        """The sessions in which another session's message was met."""

    def add(self, message: Message, tokens: bytes) -> bool:
        if self._is_any_forgotten and forgotten.covers(self._store, message):
            tombstone = forgotten.with_id(self._store, message.id)
            if tombstone and tombstone.session != message.session.name:
                self._note_copy(self._id_of_session(message.session), message)
            return False
        # Nearly always both the id and the second are free, so that is tried first.
        if not self._insert(key := keys.first_choice(message.said_at), message):
            if self._is_stored(message) or not self._displaces_any_twin(message):
                return False
            self._insert(key := keys.free_key(self._store, message.said_at), message)
        self.unindexed[key] = tokens
        return True

    def _insert(self, key: int, message: Message) -> bool:
        id, source, session, said_at, text, provisional, kind, log_offset = message
        valid_until = said_at + self._retention if self._retention else None
        row = key, id, source, self._id_of_session(session), said_at, valid_until, provisional, text, kind, log_offset
        return bool(self._store.run("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row))

    def _is_stored(self, message: Message) -> bool:
        """If it is, credit it to the session that it was typed in, and note the other as holding a copy."""
        stored = self._store.value("SELECT session, provisional FROM messages WHERE id = ?", message.id)
        if stored is None:
            return False
        credited, is_provisional = stored
        session = self._id_of_session(message.session)
        is_the_original = is_provisional and not message.provisional
        if is_the_original:
            sql = "UPDATE messages SET session = ?, provisional = 0, log_offset = ? WHERE id = ?"
            self._store.run(sql, session, message.log_offset, message.id)
        if session != credited:
            self._note_copy(credited if is_the_original else session, message)
        return True

    def _note_copy(self, holder: int, message: Message) -> None:
        sessions.note_copy(self._store, holder, message.id)
        self.met_again_in.add(message.session.name)

    def _displaces_any_twin(self, message: Message) -> bool:
        """False if another source's copy of it is stored, and stays."""
        if (twin := self._twin_of(message)) is None:
            return True
        if twin.source != OLD_PLUGIN or twin.key in self.unindexed:
            return False
        messages.delete(self._store, [twin.key])
        return True

    def _twin_of(self, message: Message) -> _Twin | None:
        first_crowded = keys.crowded(message.said_at, message.said_at + 1).first
        same_moment = self._store.rows(
            """SELECT key, source, name, text FROM messages JOIN sessions ON sessions.id = session
               WHERE (key = ?1 OR key BETWEEN ?2 AND ?3) AND said_at = ?4 AND source != ?5""",
            *(keys.first_choice(message.said_at), first_crowded, first_crowded + _TWINS_EXAMINED - 1),
            *(message.said_at, message.source),
        )
        for key, source, session, text in same_moment:
            # The old plugin redacted in its own way, so its text need not be the same.
            if OLD_PLUGIN in (source, message.source) and (
                text == message.text or session in sessions.family(self._store, {message.session.name})
            ):
                return _Twin(key, source)
        return None
