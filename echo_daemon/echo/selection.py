"""Which messages a lookup may see."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from echo_daemon.echo.projects import is_within
from echo_daemon.errors import BadRequest
from echo_daemon.messages import DAY_MS, END_OF_TIME, ID_BYTES
from echo_daemon.store.database import Store
from echo_daemon.store.keys import ranges
from echo_daemon.text.folding import fold
from echo_daemon.text.questions import is_question

SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class Selection:
    since: int = 0
    until: int = END_OF_TIME
    sessions: list[int] | None = None
    keys: list[int] | None = None
    except_keys: tuple[int, ...] = ()
    except_text: str | None = None

    def between(self, since: int = 0, until: int = END_OF_TIME) -> "Selection":
        return replace(self, since=max(self.since, since), until=min(self.until, until))

    def unfiltered(self) -> "Selection":
        return Selection(except_keys=self.except_keys, except_text=self.except_text)

    def conditions(self) -> list[tuple[str, object]]:
        """SQL on `messages` for all but the period, which becomes ranges of keys."""
        every = (
            (
                "session IN (SELECT value FROM json_each(?))",
                None if self.sessions is None else json.dumps(self.sessions),
            ),
            ("key IN (SELECT value FROM json_each(?))", None if self.keys is None else json.dumps(self.keys)),
            ("key NOT IN (SELECT value FROM json_each(?))", json.dumps(self.except_keys) if self.except_keys else None),
            ("text != ?", self.except_text),
        )
        return [(sql, argument) for sql, argument in every if argument is not None]

    def admitting(self, store: Store) -> Callable[[int], bool] | None:
        """A test for keys, or None if it would admit none."""
        runs = ranges(store, self.since, self.until)
        listed = None if self.keys is None else set(self.keys)
        if self.sessions is not None:
            sql = "SELECT key FROM messages WHERE session IN (SELECT value FROM json_each(?))"
            in_sessions = set(store.column(sql, json.dumps(self.sessions)))
            listed = in_sessions if listed is None else listed & in_sessions
        if not runs or listed == set():
            return None
        (first, last), (other_first, other_last) = runs[0], runs[-1]
        return lambda key: (
            (first <= key <= last or other_first <= key <= other_last)
            and (listed is None or key in listed)
            and key not in self.except_keys
        )


def live_since(store: Store, now: int) -> int:
    """`valid_until` is a fixed time after `said_at`, so the faded messages are those said before this."""
    days = store.state("retention_days")
    return max(0, now - days * DAY_MS) if days else 0


def without_present_question(store: Store, selection: Selection, session: str) -> Selection:
    """DSH logs a prompt before the model sees it, so the calling session's newest message is what is being asked."""
    newest = store.value(
        """SELECT key, text FROM messages WHERE session IN (SELECT id FROM sessions WHERE name = ?)
           ORDER BY said_at DESC, key DESC LIMIT 1""",
        session,
    )
    if newest is None:
        return selection
    key, text = newest
    return replace(
        selection, except_keys=(key,), except_text=text if len(text) < 500 and is_question(fold(text)) else None
    )


def sessions_named(store: Store, name: str) -> list[int]:
    """By its whole id, or by a prefix that only it has. DSH's leading `session-` may be left out."""
    if exact := store.column("SELECT id FROM sessions WHERE name = ?", name):
        return exact
    found = store.rows(
        "SELECT id, name FROM sessions WHERE instr(name, ?1) = 1 OR instr(name, 'session-' || ?1) = 1", name
    )
    if len({name for _, name in found}) > 1:
        raise BadRequest(f"more than one session begins with {name!r}; give more of its id")
    return [id for id, _ in found]


def sessions_within(store: Store, folders: list[str]) -> list[int]:
    projects = [
        project for project in store.column("SELECT DISTINCT project FROM sessions") if is_within(project, folders)
    ]
    return store.column(
        "SELECT id FROM sessions WHERE project IN (SELECT value FROM json_each(?))", json.dumps(projects)
    )


def key_of(store: Store, prefix: str) -> int | None:
    try:
        if not SHORTEST_PREFIX <= len(prefix) <= 2 * ID_BYTES:
            raise ValueError
        bounds = [bytes.fromhex(prefix.ljust(2 * ID_BYTES, digit)) for digit in "0f"]
    except ValueError:
        raise BadRequest(
            f"{prefix[:40]!r} is not a message id: give at least {SHORTEST_PREFIX} of its hex digits"
        ) from None
    found = store.column("SELECT key FROM messages WHERE id BETWEEN ? AND ? LIMIT 2", *bounds)
    if len(found) > 1:
        raise BadRequest(f"more than one message id begins with {prefix}; give more of it")
    return found[0] if found else None
