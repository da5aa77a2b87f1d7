"""Long-term memory."""

from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon.api.context import Context
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.notices import Prose
from echo_daemon.core.requests import MAX_QUERY_CHARACTERS, Request, Text
from echo_daemon.features.memory import entries, matching
from echo_daemon.features.memory.entries import Pair
from echo_daemon.store import memories
from echo_daemon.store.memories import Entry
from echo_daemon.text.folding import contains_all, pieces_of

Id = Annotated[int, Field(ge=0, lt=2**62)]


class MatchRequest(Request):
    text: Text = Field(description="The user's message.")


class ListRequest(Request):
    search: Text = Field("", max_length=MAX_QUERY_CHARACTERS)
    page: int = Field(1, ge=1)
    page_size: int = Field(20, ge=1)


class AddRequest(Request):
    key: Text
    value: Text


class EditRequest(Request):
    id: Id
    key: Text | None = None
    value: Text | None = None


class DeleteRequest(Request):
    ids: list[Id] = Field(min_length=1)


class SwitchRequest(Request):
    on: bool


class ImportRequest(Request):
    file: Text


class Matched(TypedDict):
    entries: list[Entry]


class Switched(TypedDict):
    on: bool


class Page(Matched, Switched):
    total: int
    page: int
    pages: int


class Deleted(TypedDict):
    deleted: int


class Imported(TypedDict):
    read: int
    added: int
    problems: list[Prose]


def match(context: Context, request: MatchRequest) -> Matched:
    is_recalling = context.config.settings.enabled and memories.is_on(context.store)
    return Matched(entries=matching.fitting(context.store, request.text) if is_recalling else [])


def page(context: Context, request: ListRequest) -> Page:
    store, start, size = context.store, (request.page - 1) * request.page_size, request.page_size
    if pieces := pieces_of(request.search):
        found = [one for one in memories.newest_first(store) if contains_all(f"{one['key']} {one['value']}", pieces)]
        total, shown = len(found), found[start : start + size]
    else:
        total = memories.count(store)
        shown = memories.newest_first(store, skip=min(start, total), most=min(size, total))
    return Page(
        entries=shown, total=total, page=request.page, pages=max(1, -(-total // size)), on=memories.is_on(store)
    )


def add(context: Context, request: AddRequest) -> Entry:
    pair = Pair(request.key, request.value).cleaned(context.intake.redact)
    entries.add(context.store, [pair])
    return next(entry for entry in memories.under(context.store, pair.key) if entry["value"] == pair.value)


def edit(context: Context, request: EditRequest) -> Entry:
    if request.key is None and request.value is None:
        raise BadRequest("nothing-to-edit")
    return entries.edit(context.store, context.intake.redact, request.id, request.key, request.value)


def delete(context: Context, request: DeleteRequest) -> Deleted:
    return Deleted(deleted=entries.delete(context.store, request.ids))


def switch(context: Context, request: SwitchRequest) -> Switched:
    with context.store.writing():
        memories.turn(context.store, on=request.on)
    return Switched(on=request.on)


def import_file(context: Context, request: ImportRequest) -> Imported:
    pairs, problems = entries.read_file(context.config.resolve(request.file), context.intake.redact)
    return Imported(read=len(pairs), added=entries.add(context.store, pairs), problems=[*problems])
