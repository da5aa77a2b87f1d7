"""Load messages by key, in the form that users see."""

import json
from collections.abc import Iterator

from echo_daemon.echo.results import Hit, Match, Said
from echo_daemon.store.database import Store
from echo_daemon.text.display import one_line
from echo_daemon.text.folding import locate

_COLUMNS = "messages.id, text, said_at, name, project, valid_until, source"
_TITLE_WIDTH = 48


def load(store: Store, keys: list[int]) -> Iterator[Said]:
    for id, text, said_at, session, project, valid_until, source in store.each(
        f"""SELECT {_COLUMNS} FROM json_each(?) AS chosen
            CROSS JOIN messages ON messages.key = chosen.value CROSS JOIN sessions ON sessions.id = session""",
        json.dumps(keys),
    ):
        yield Said(
            id=id.hex(),
            text=text,
            saidAt=said_at,
            sessionId=session,
            project=project or None,
            validUntil=valid_until,
            source=source,
        )


def hits(store: Store, keys: list[int], match: Match, marked: list[str], context: int | None, since: int) -> list[Hit]:
    """`marked` is the folded pieces to highlight. Neighbours said before `since` have faded, and are left out."""
    found: list[Hit] = [
        {**said, "match": match, "highlights": locate(marked, said["text"], most=20) if marked else []}
        for said in load(store, keys)
    ]
    for key, hit in zip(keys, found, strict=True) if context is not None else ():
        session, title = store.value(
            "SELECT session, title FROM messages JOIN sessions ON sessions.id = session WHERE key = ?", key
        )
        turns = "SELECT {} FROM messages WHERE session = ?1 AND said_at >= ?2 {} ORDER BY said_at {order}, key {order} LIMIT ?3"
        around = (session, since, context, hit["saidAt"], key)
        earlier = store.column(turns.format("key", "AND (said_at, key) < (?4, ?5)", order="DESC"), *around)
        later = store.column(turns.format("key", "AND (said_at, key) > (?4, ?5)", order="ASC"), *around)
        hit["before"], hit["after"] = list(load(store, earlier[::-1])), list(load(store, later))
        hit["sessionTitle"] = title or one_line(
            store.value(turns.format("text", "", order="ASC"), session, since, 1), _TITLE_WIDTH
        )
    return found
