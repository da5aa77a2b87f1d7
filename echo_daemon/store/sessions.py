"""Sessions, and the families that forks make of them.

A fork need not name its parent, so two sessions are also of one family when one holds a copy of the other's message.
"""

import json
from typing import NamedTuple

from echo_daemon.core.messages import Session
from echo_daemon.store.database import Store

UNKNOWN = Session("unknown")
"""Where a repair puts the messages whose session was lost."""

_NAMED = "name IN (SELECT value FROM json_each(?1))"
# Each gives the sessions one step away from those named: parents, children, and the same two by copied messages.
_NEXT_OF_KIN = f"""
    SELECT parent FROM sessions WHERE {_NAMED} AND parent IS NOT NULL
    UNION SELECT name FROM sessions WHERE parent IN (SELECT value FROM json_each(?1))
    UNION SELECT original FROM copy_links WHERE holder IN (SELECT value FROM json_each(?1))
    UNION SELECT holder FROM copy_links WHERE original IN (SELECT value FROM json_each(?1))"""


class Place(NamedTuple):
    project: str
    repository: str | None


def id_of(store: Store, session: Session) -> int:
    """Adds it if it is new. A repository that was once known stays so, for the folder may since have gone."""
    return int(
        store.value(
            """INSERT INTO sessions (name, project, parent, repository) VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET parent = coalesce(excluded.parent, parent),
                   repository = coalesce(nullif(repository, ''), excluded.repository, repository)
               RETURNING id""",
            *session,
        )
    )


def with_id(store: Store, id: int) -> Session:
    return Session(*store.value("SELECT name, project, parent, repository FROM sessions WHERE id = ?", id))


def named(store: Store, name: str) -> list[int]:
    return store.column("SELECT id FROM sessions WHERE name = ? ORDER BY project DESC", name)


def beginning_with(store: Store, prefix: str) -> dict[int, str]:
    """DSH's leading `session-` may be left out."""
    sql = "SELECT id, name FROM sessions WHERE instr(name, ?1) = 1 OR instr(name, 'session-' || ?1) = 1"
    return dict(store.rows(sql, prefix))


def names(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT name FROM sessions")


def places(store: Store) -> list[Place]:
    """Each distinct one, found by leaping through the index rather than by reading every session."""
    rows = store.each(
        """WITH RECURSIVE leap(project) AS (
               SELECT min(project) FROM sessions
               UNION ALL SELECT (SELECT min(project) FROM sessions WHERE project > leap.project)
               FROM leap WHERE project IS NOT NULL
           )
           SELECT project, (SELECT max(repository) FROM sessions WHERE project = leap.project)
           FROM leap WHERE project != ''"""
    )
    return list(map(Place._make, rows))


def recorded_repository(store: Store, project: str) -> str | None:
    repository: str | None = store.value("SELECT max(repository) FROM sessions WHERE project = ?", project)
    return repository


def in_projects(store: Store, projects: list[str]) -> list[int]:
    sql = "SELECT id FROM sessions WHERE project IN (SELECT value FROM json_each(?))"
    return store.column(sql, json.dumps(projects))


def messages_by_project(store: Store) -> list[tuple[str, int]]:
    """Most first."""
    return store.rows(
        """SELECT project, sum(said) FROM (SELECT session, count(*) AS said FROM messages GROUP BY session)
           JOIN sessions ON sessions.id = session GROUP BY project ORDER BY 2 DESC"""
    )


def note_copy(store: Store, holder: int, message: bytes) -> None:
    """That a session's log holds a message that is credited to another, or was until it was forgotten."""
    name = with_id(store, holder).name
    if name == UNKNOWN.name:
        return
    store.run("INSERT OR IGNORE INTO copies VALUES (?, ?)", holder, message)
    store.run(
        """INSERT OR IGNORE INTO copy_links
           SELECT ?1, name FROM messages JOIN sessions ON sessions.id = session WHERE messages.id = ?2 AND name != ?3
           UNION SELECT ?1, session FROM forgotten WHERE id = ?2""",
        *(name, message, UNKNOWN.name),
    )


def holding_copies(store: Store, ids: list[bytes]) -> set[str]:
    sql = "SELECT name FROM copies JOIN sessions ON sessions.id = session WHERE message = ?"
    return {name for id in ids for name in store.column(sql, id)}


def have_copies(store: Store, ids: list[int]) -> bool:
    sql = "SELECT 1 FROM copies WHERE session IN (SELECT value FROM json_each(?)) LIMIT 1"
    return bool(store.value(sql, json.dumps(ids)))


def family(store: Store, names: set[str]) -> set[str]:
    """These sessions, and every other that could hold a copy of their messages."""
    found, newest = set(names), names
    while newest := set(store.column(_NEXT_OF_KIN, json.dumps(list(newest)))) - found:
        found |= newest
    return found


def title_of(store: Store, id: int) -> str | None:
    title: str | None = store.value("SELECT title FROM sessions WHERE id = ?", id)
    return title


def titles(store: Store) -> list[tuple[int, str, str]]:
    """The id, the name and the title of each that has one."""
    return store.rows("SELECT id, name, title FROM sessions WHERE title IS NOT NULL")


def set_title(store: Store, session: Session, title: str) -> None:
    store.run("UPDATE sessions SET title = ? WHERE id = ?", title, id_of(store, session))


def clear_titles(store: Store, names: set[str]) -> int:
    sql = f"UPDATE sessions SET title = NULL WHERE {_NAMED} AND title IS NOT NULL"
    return store.run(sql, json.dumps(list(names)))
