"""A place in a list of results: after a message in time order, or so far down a ranking."""

import re

from echo_daemon.core.errors import BadRequest
from echo_daemon.search.results import QUOTED_ID, Answer
from echo_daemon.search.scope import key_of
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Position

_IN_TIME = re.compile(r"([0-9]{1,13})-([0-9a-f]+)")
_IN_A_RANKING = re.compile(r"\+([0-9]{1,9})")
_IN_A_TEXT = re.compile(r"@[0-9]{1,9}")  # for the door that cuts a long message


def check(cursor: str) -> None:
    if cursor and not any(form.fullmatch(cursor) for form in (_IN_TIME, _IN_A_RANKING, _IN_A_TEXT)):
        raise BadRequest("cursor-invalid")


def position(store: Store, cursor: str) -> Position | None:
    place = _IN_TIME.fullmatch(cursor)
    return Position(int(place[1]), key_of(store, place[2]) or 0) if place else None


def offset(cursor: str) -> int:
    place = _IN_A_RANKING.fullmatch(cursor)
    return int(place[1]) if place else 0


def after(result: Answer, shown: int, previous: str) -> str:
    """To read on after the first `shown` hits of a page, which was asked for with the `previous` cursor."""
    if result["ranked"]:
        return f"+{offset(previous) + shown}"
    last = result["hits"][shown - 1]
    return f"{last['saidAt']}-{last['id'][:QUOTED_ID]}"
