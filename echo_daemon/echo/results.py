"""What lookups return. docs/protocol.md describes each field."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

QUOTED_ID = 12
"""How much of an id a cursor or a tool's reply gives."""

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


class Hit(Said):
    match: Match
    highlights: list[tuple[int, int]]
    sessionTitle: NotRequired[str]
    before: NotRequired[list[Said]]
    after: NotRequired[list[Said]]


Bucket = TypedDict("Bucket", {"from": int, "to": int, "count": int, "samples": list[str]})


class Answer(TypedDict):
    note: str
    miss: Miss | None
    total: int
    totalIsExact: bool
    expired: int
    hits: list[Hit]
    nearest: list[Hit]
    buckets: list[Bucket]
    cursor: str | None


def answer(note: str, miss: Miss | None = None) -> Answer:
    return Answer(
        note=note, miss=miss, total=0, totalIsExact=True, expired=0, hits=[], nearest=[], buckets=[], cursor=None
    )
