"""What the store knows of each log. A row changes in the same transaction as the messages read from that log."""

import os
from typing import NamedTuple

from echo_daemon.messages import Bookmark
from echo_daemon.store.database import Store


class LogState(NamedTuple):
    stamp: str = ""
    """The file's size, inode and ctime before it was last read."""
    narrowed_by: str | None = None
    """The settings under which some of it was skipped. Under any others it is read again."""
    problem: str | None = None
    bookmark: Bookmark = Bookmark()

    def is_widened_by(self, narrowing: str) -> bool:
        return self.narrowed_by not in (None, narrowing)


def state_of(store: Store, path: str) -> LogState:
    row = store.value(
        "SELECT stamp, narrowed_by, problem, offset, seal, header, flaw FROM logs WHERE path = ?", os.fsencode(path)
    )
    return LogState(row[0], row[1], row[2], Bookmark(*row[3:])) if row else LogState()


def stamps(store: Store, narrowing: str) -> dict[str, str]:
    """Each known log's stamp, or "" for one that other settings narrowed."""
    rows = store.each("SELECT path, iif(coalesce(narrowed_by, ?1) = ?1, stamp, '') FROM logs", narrowing)
    return {os.fsdecode(path): stamp for path, stamp in rows}


def save(store: Store, path: str, session: int | None, state: LogState) -> None:
    store.run(
        """INSERT OR REPLACE INTO logs
           VALUES (?1, coalesce(?2, (SELECT session FROM logs WHERE path = ?1)), ?3, ?4, ?5, ?6, ?7, ?8, ?9)""",
        *(os.fsencode(path), session, state.stamp, state.narrowed_by, state.problem, *state.bookmark),
    )


def drop(store: Store, paths: list[str]) -> None:
    store.run_many("DELETE FROM logs WHERE path = ?", [(os.fsencode(path),) for path in paths])


def problems(store: Store) -> dict[str, str]:
    rows = store.each("SELECT path, problem FROM logs WHERE problem IS NOT NULL")
    return {os.fsdecode(path): problem for path, problem in rows}


def of_session(store: Store, name: str) -> list[str]:
    rows = store.column("SELECT path FROM logs WHERE session IN (SELECT id FROM sessions WHERE name = ?)", name)
    return list(map(os.fsdecode, rows))
