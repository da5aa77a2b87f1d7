"""Load messages by key, in the form that users see."""

import json
from collections.abc import Iterator
from typing import cast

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
    found = [
        cast(Hit, {**said, "match": match, "highlights": locate(marked, said["text"], most=20) if marked else []})
        for said in load(store, keys)
    ]
    if context is not None:
        for key, hit in zip(keys, found, strict=True):
            _add_context(store, key, hit, context, since)
    return found


def _add_context(store: Store, key: int, hit: Hit, turns: int, since: int) -> None:
    session, title = store.value(
        "SELECT session, title FROM messages JOIN sessions ON sessions.id = session WHERE key = ?", key
    )

    def next_to(said_at: int, key: int, count: int, *, earlier: bool) -> list[Said]:
        side, order = ("<", "DESC") if earlier else (">", "ASC")
        sql = f"""SELECT key FROM messages WHERE session = ? AND said_at >= ? AND (said_at, key) {side} (?, ?)
                  ORDER BY said_at {order}, key {order} LIMIT ?"""
        return list(load(store, store.column(sql, session, since, said_at, key, count)))

    hit["before"] = next_to(hit["saidAt"], key, turns, earlier=True)[::-1]
    hit["after"] = next_to(hit["saidAt"], key, turns, earlier=False)
    hit["sessionTitle"] = title or one_line(next_to(-1, 0, 1, earlier=False)[0]["text"], _TITLE_WIDTH)
