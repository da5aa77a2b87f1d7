"""Long-term memory."""

import json
from functools import lru_cache
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon.errors import BadRequest, Failure
from echo_daemon.memory import entries
from echo_daemon.memory.entries import Entry, Pair
from echo_daemon.memory.matching import MOST_ENTRIES, MOST_KEYS, KeyIndex
from echo_daemon.operations.context import Context
from echo_daemon.requests import MAX_QUERY_CHARACTERS, Request, Text
from echo_daemon.store.erasing import erase
from echo_daemon.text.folding import contains_all, pieces_of

_SCORED_CHARACTERS = 20_000
_LARGEST_IMPORT = 64 * 2**20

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
    problems: list[str]


@lru_cache(maxsize=1)
def _index(keys: str) -> KeyIndex:
    return KeyIndex(json.loads(keys))


def match(context: Context, request: MatchRequest) -> Matched:
    store, found = context.store, list[Entry]()
    if context.config.settings.enabled and entries.is_on(store):
        keys = store.value("SELECT json_group_array(key) FROM (SELECT DISTINCT key FROM memories)")
        half = _SCORED_CHARACTERS // 2  # in a long paste, the request is at one end or the other
        text = request.text if len(request.text) <= 2 * half else f"{request.text[:half]}\n{request.text[-half:]}"
        for key in _index(keys).fitting(text)[:MOST_KEYS]:
            found += entries.under(store, key)
    return Matched(entries=found[:MOST_ENTRIES])


def page(context: Context, request: ListRequest) -> Page:
    pieces, size = pieces_of(request.search), request.page_size
    found = [
        entry for entry in entries.listed(context.store) if contains_all(f"{entry['key']} {entry['value']}", pieces)
    ]
    pages = max(1, -(-len(found) // size))
    start = (request.page - 1) * size
    return Page(
        entries=found[start : start + size],
        total=len(found),
        page=request.page,
        pages=pages,
        on=entries.is_on(context.store),
    )


def add(context: Context, request: AddRequest) -> Entry:
    pair = Pair(request.key, request.value).cleaned(context.intake.redact)
    entries.add(context.store, context.intake.redact, [pair])
    return next(entry for entry in entries.under(context.store, pair.key) if entry["value"] == pair.value)


def edit(context: Context, request: EditRequest) -> Entry:
    if request.key is None and request.value is None:
        raise BadRequest("give a new key, a new value, or both")
    return entries.edit(context.store, context.intake.redact, request.id, request.key, request.value)


def delete(context: Context, request: DeleteRequest) -> Deleted:
    deleted = entries.delete(context.store, request.ids)
    erase(context.store)
    return Deleted(deleted=deleted)


def switch(context: Context, request: SwitchRequest) -> Switched:
    entries.turn(context.store, on=request.on)
    return Switched(on=request.on)


def _plain_values(given: object) -> list[str]:
    """From a text, a number or a list of those. Empty for anything else."""
    values = given if isinstance(given, list) else [given]
    is_plain = all(isinstance(value, str | int | float) for value in values)
    return [value if isinstance(value, str) else json.dumps(value) for value in values] if is_plain else []


def import_file(context: Context, request: ImportRequest) -> Imported:
    path = context.config.resolve(request.file)
    if path.stat().st_size > _LARGEST_IMPORT:
        raise Failure(f"{path} is over 64 MB; for a chat export, use `echod memory migrate`")
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is not JSON ({error})") from None
    items = document.get("entries") if isinstance(document, dict) else document
    pairs, problems = [], []
    for number, item in enumerate(items if isinstance(items, list) else [], 1):
        match item:
            case {"key": str(key), "value": given} if values := _plain_values(given):
                try:
                    origin = entries.origin(item.get("origin"))
                    pairs += [Pair(key, value, origin).cleaned(context.intake.redact) for value in values]
                except BadRequest as error:
                    problems.append(f"item {number}: {error}")
            case _:
                problems.append(f'item {number}: expected {{"key": …, "value": …}}')
    if not pairs:
        raise Failure("; ".join((f"{path} holds no JSON list of {{key, value}}", *problems[:3])))
    return Imported(
        read=len(pairs), added=len(entries.add(context.store, context.intake.redact, pairs)), problems=problems
    )
