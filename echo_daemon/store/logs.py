"""What the store knows of each log. A row changes in the same transaction as the messages read from that log."""

import errno
import json
import os
from typing import NamedTuple

from echo_daemon.core.messages import Bookmark, now_ms
from echo_daemon.core.notices import Notice
from echo_daemon.store.database import Store

_LASTING_ERRORS = (errno.EACCES, errno.EPERM)  # these take a person to mend; any other may pass by itself
_OF_SESSION = "session IN (SELECT id FROM sessions WHERE name = ?)"


class LogState(NamedTuple):
    stamp: str = ""
    """The file's size, inode and ctime before it was last read."""
    parser_version: int = 0
    narrowed_by: str | None = None
    """The settings under which some of it was skipped. Under any others it is read again."""
    error: int | None = None
    """The errno, if the last read failed."""
    reread_because: str | None = None
    """Why it was last read again from its start."""
    last_message: bytes | None = None
    """The last that was typed in it, by the order of the log: a clock can be wrong."""
    last_typed_at: int | None = None
    problem: Notice | None = None
    bookmark: Bookmark = Bookmark()


class Known(NamedTuple):
    """Enough to tell whether a log needs reading."""

    stamp: str
    parser_version: int
    narrowed_by: str | None
    error: int | None


class Location(NamedTuple):
    source: str
    path: str


class Trouble(NamedTuple):
    unreadable: int
    passing: int
    """Those among them that failed for a reason that may pass."""


_COLUMNS = """stamp, parser_version, narrowed_by, error, reread_because, last_message, last_typed_at, problem,
              offset, seal, reader_state, flaw"""


def _notice(stored: str | None) -> Notice | None:
    return Notice.from_stored(stored) if stored else None


def state_of(store: Store, path: str) -> LogState:
    if not (row := store.value(f"SELECT {_COLUMNS} FROM logs WHERE path = ?", os.fsencode(path))):
        return LogState()
    *plain, problem, offset, seal, reader_state, flaw = row
    return LogState._make((*plain, _notice(problem), Bookmark(offset, seal, reader_state, _notice(flaw))))


def known(store: Store) -> dict[str, Known]:
    rows = store.each("SELECT path, stamp, parser_version, narrowed_by, error FROM logs")
    return {os.fsdecode(row[0]): Known._make(row[1:]) for row in rows}


def save(store: Store, location: Location, session: int | None, state: LogState) -> None:
    *plain, problem, (offset, seal, reader_state, flaw) = state
    store.run(
        f"""INSERT OR REPLACE INTO logs (path, session, source, read_at, {_COLUMNS})
            VALUES (?1, coalesce(?2, (SELECT session FROM logs WHERE path = ?1)), ?, ?{", ?" * 12})""",
        *(os.fsencode(location.path), session, location.source, now_ms(), *plain),
        *(problem and problem.stored(), offset, seal, reader_state, flaw and flaw.stored()),
    )


def drop(store: Store, paths: list[str]) -> None:
    store.run_many("DELETE FROM logs WHERE path = ?", [(os.fsencode(path),) for path in paths])


def count(store: Store, *, read_since: int = 0) -> int:
    return int(store.value("SELECT count(*) FROM logs WHERE read_at >= ?", read_since))


def problems(store: Store) -> dict[str, Notice]:
    rows = store.rows("SELECT path, problem FROM logs WHERE problem IS NOT NULL")
    store.budget.spend(sum(len(path) + len(problem) for path, problem in rows))
    return {os.fsdecode(path): Notice.from_stored(problem) for path, problem in rows}


def trouble(store: Store) -> Trouble:
    sql = "SELECT count(*), count(*) FILTER (WHERE error NOT IN (?, ?)) FROM logs WHERE problem IS NOT NULL"
    return Trouble(*store.value(sql, *_LASTING_ERRORS))


def of_session(store: Store, name: str) -> list[Location]:
    rows = store.each(f"SELECT source, path FROM logs WHERE {_OF_SESSION}", name)
    return [Location(source, os.fsdecode(path)) for source, path in rows]


def repository_of_session(store: Store, path: str) -> str | None:
    sql = "SELECT repository FROM logs JOIN sessions ON sessions.id = session WHERE path = ?"
    repository: str | None = store.value(sql, os.fsencode(path))
    return repository


def last_message_of(store: Store, session: str) -> bytes | None:
    sql = f"SELECT last_message FROM logs WHERE {_OF_SESSION} ORDER BY last_typed_at DESC, path DESC LIMIT 1"
    id: bytes | None = store.value(sql, session)
    return id


def last_typed_in(store: Store, other_than: str = "") -> str | None:
    """The name of a session that has a log here, which one that was imported from another machine has not."""
    name: str | None = store.value(
        """SELECT name FROM logs JOIN sessions ON sessions.id = session
           WHERE last_typed_at IS NOT NULL AND name != ? ORDER BY last_typed_at DESC LIMIT 1""",
        other_than,
    )
    return name


class Exclusions(NamedTuple):
    """The `exclude` that logs were last read under, and the config file that it came from."""

    file: str
    patterns: list[str]


def exclusions(store: Store) -> Exclusions:
    return Exclusions(*json.loads(store.state("exclusions") or '["", []]'))


def record_exclusions(store: Store, in_force: Exclusions) -> None:
    store.set_state("exclusions", json.dumps(in_force))
