"""What lookups return. docs/protocol.md describes each field."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from echo_daemon.core.messages import Kind
from echo_daemon.core.notices import Notice, Prose

QUOTED_ID = 10
"""How much of an id a cursor or a tool's reply gives."""

COUNTED = 1_000
"""Totals are exact up to here."""

Miss = Literal["not-found", "expired", "empty-db", "unavailable"]
Match = Literal["exact", "related"]


class Said(TypedDict):
    id: str
    text: str
    saidAt: int
    sessionId: str
    project: str | None
    validUntil: int | None
    source: str
    kind: Kind


class Hit(Said):
    match: Match
    highlights: list[tuple[int, int]]
    sessionTitle: NotRequired[str]
    before: NotRequired[list[Said]]
    after: NotRequired[list[Said]]


Bucket = TypedDict("Bucket", {"from": int, "to": int, "count": int, "samples": list[str]})


class Answer(TypedDict):
    note: Prose
    miss: Miss | None
    complete: bool
    total: int
    totalIsExact: bool
    expired: int
    ranked: bool
    hits: list[Hit]
    nearest: list[Hit]
    buckets: list[Bucket]
    cursor: str | None


def answer(miss: Miss | None = None, note: Notice | None = None) -> Answer:
    return Answer(
        note=note or "",
        miss=miss,
        complete=miss != "unavailable",
        total=0,
        totalIsExact=True,
        expired=0,
        ranked=False,
        hits=[],
        nearest=[],
        buckets=[],
        cursor=None,
    )
