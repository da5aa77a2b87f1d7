"""Sessions, and the families that forks make of them."""

from echo_daemon.messages import Session
from echo_daemon.store.database import Store


def session_id(store: Store, session: Session) -> int:
    return int(
        store.value(
            """INSERT INTO sessions (name, project, parent) VALUES (?, ?, ?)
               ON CONFLICT DO UPDATE SET parent = coalesce(excluded.parent, parent) RETURNING id""",
            *session,
        )
    )


def lineage(store: Store, name: str) -> set[str]:
    """The session and those that it was forked from."""
    return set(
        store.column(
            """WITH RECURSIVE line(name) AS (
                   VALUES (?) UNION SELECT parent FROM sessions JOIN line USING (name) WHERE parent IS NOT NULL
               ) SELECT name FROM line""",
            name,
        )
    )


def are_related(store: Store, one: str, other: str) -> bool:
    return not lineage(store, one).isdisjoint(lineage(store, other))


def families(store: Store, names: set[str]) -> set[str]:
    """Every session that could hold a copy of a message of these sessions."""
    links = store.rows("SELECT name, parent FROM sessions WHERE parent IS NOT NULL")
    family = set(names)
    while joined := {name for link in links if not family.isdisjoint(link) for name in link} - family:
        family |= joined
    return family


def set_title(store: Store, session: Session, title: str) -> None:
    """A title may quote its conversation, so none is kept where a message has been forgotten."""
    if store.forgotten.refreshed().sessions.isdisjoint(lineage(store, session.name)):
        store.run("UPDATE sessions SET title = ? WHERE id = ?", title, session_id(store, session))
