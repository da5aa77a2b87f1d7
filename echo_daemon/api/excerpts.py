"""Project excerpts."""

import uuid
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon.api.context import Context
from echo_daemon.core.errors import BadRequest, Conflict, NotFound
from echo_daemon.core.messages import well_formed
from echo_daemon.core.requests import Request, Text
from echo_daemon.features.excerpts import Record, Shelf
from echo_daemon.text.folding import contains_all, pieces_of

_MAX_TEXT_BYTES = 50_000


class _InProject(Request):
    root: Text = Field("", description="The project's folder, as an absolute path. Give it with every call.")

    def shelf(self, context: Context) -> Shelf:
        if not (root := self.root or context.config.settings.recall.root or self.caller.cwd):
            raise BadRequest("root-missing")
        if self.root and not self.root.startswith(("/", "~")):
            raise BadRequest("root-not-absolute")
        return Shelf(context.config.resolve(root), context.config.settings.recall)


class SaveRequest(_InProject):
    role: Literal["user", "assistant", "tool", "system"] = Field(description="Who said it.")
    text: Text = Field(description="The excerpt, word for word.", min_length=1)
    session_id: Text = Field("", description="Where it was said; this conversation by default.", max_length=200)


class SearchRequest(_InProject):
    query: Text = Field("", description="Words that must all occur, taken literally.", max_length=500)
    limit: int = Field(10, ge=1, le=50)
    ids: list[Text] = Field([], description="Only these excerpts.")
    cursor: Text = Field("", description="To read on in an excerpt that was cut.", pattern="^(@[0-9]{1,9})?$")


class DeleteRequest(_InProject):
    id: Text
    expected_revision: int | Text


class Excerpt(TypedDict):
    id: str
    revision: int | str
    role: str
    text: str
    sessionId: str
    savedAt: str | int


class Found(TypedDict):
    records: list[Excerpt]


class Deleted(TypedDict):
    deleted: str


def _excerpt(context: Context, record: Record) -> Excerpt:
    """Redacts again, since the record may be the old plugin's, which did not."""
    return Excerpt(
        id=well_formed(str(record["id"])),
        revision=record.get("revision", 1),
        role=well_formed(str(record.get("role", "user"))),
        text=context.intake.redact(record["text"]),
        sessionId=well_formed(str(record.get("sessionId", "manual"))),
        savedAt=record.get("savedAt", ""),
    )


def _saved_at(record: Record) -> float:
    with suppress(ValueError, TypeError):
        saved = record.get("savedAt", 0)
        return datetime.fromisoformat(saved).timestamp() if isinstance(saved, str) else saved / 1000
    return 0


def save(context: Context, request: SaveRequest) -> Excerpt:
    if not request.text.strip() or len(request.text.encode()) > _MAX_TEXT_BYTES:
        raise BadRequest("excerpt-size", bytes=_MAX_TEXT_BYTES)
    content = {
        "role": request.role,
        "text": context.intake.redact(request.text),
        "sessionId": context.intake.redact.field(request.session_id) or request.caller.session_id or "manual",
    }
    with request.shelf(context).changing() as records:
        record = next((record for record in records if content.items() <= record.items()), None)
        if record is None:
            now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
            records.append(record := {"id": str(uuid.uuid4()), "revision": 1, **content, "savedAt": now})
    return _excerpt(context, record)


def search(context: Context, request: SearchRequest) -> Found:
    pieces = pieces_of(request.query)
    matching = [
        record
        for record in reversed(request.shelf(context).read())
        if contains_all(record["text"], pieces) and (not request.ids or str(record["id"]) in request.ids)
    ]
    newest = sorted(matching, key=_saved_at, reverse=True)[: request.limit]
    return Found(records=[_excerpt(context, record) for record in newest])


def delete(context: Context, request: DeleteRequest) -> Deleted:
    shelf = request.shelf(context)

    def find(records: list[Record]) -> Record:
        for record in records:
            if str(record["id"]) == request.id:
                return record
        raise NotFound("no-such-excerpt", id=request.id[:60], path=shelf.path)

    find(shelf.read())  # before changing(), which would create the folder
    with shelf.changing() as records:
        if str(revision := (record := find(records)).get("revision", 1)) != str(request.expected_revision):
            raise Conflict("revision-stale", revision=revision)
        records.remove(record)
    return Deleted(deleted=request.id)
