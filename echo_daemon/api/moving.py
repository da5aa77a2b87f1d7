"""Moving messages in and out."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from typing_extensions import TypedDict

from echo_daemon.api.context import Context
from echo_daemon.core.errors import BadRequest, Failure, Unavailable
from echo_daemon.core.messages import OLD_PLUGIN, Message, Tombstone
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.core.requests import Request, Text
from echo_daemon.features import forgetting
from echo_daemon.features.memory import entries
from echo_daemon.ingest.importing import Tally, import_messages, new_in_old_plugin
from echo_daemon.search.hits import said
from echo_daemon.sources.imports import old_plugin, own_export
from echo_daemon.sources.imports.chats import Export
from echo_daemon.store import forgotten, memories, messages

_HEAD_BYTES = 2**20


class ImportRequest(Request):
    file: Text = old_plugin.DEFAULT_PATH


class Imported(TypedDict):
    format: str
    read: int
    added: int
    expired: int
    excluded: int
    forgotten: int
    memories: int
    unreadable: int
    problems: list[Prose]


def export(context: Context, *, everything: bool) -> Iterator[Mapping[str, object]]:
    """A stream, so it is not in the table: only the command line offers it."""
    behind, store = context.catch_up(), context.store
    forgotten.ensure_reconciled(store)
    if everything:
        yield from (tombstone.to_json() for tombstone in forgotten.every(store))
    for stored in messages.oldest_first(store):
        yield {**said(stored, context.config.settings.retention_days), "match": "exact"}
    for entry in memories.newest_first(store) if everything else ():
        yield {"memoryKey": entry["key"], "value": entry["value"], "origin": entry["origin"]}
    if behind:
        raise Unavailable("exported-but", reason=behind)


def import_file(context: Context, request: ImportRequest) -> Imported:
    path, tally = context.config.resolve(request.file), Tally()
    head = _head(path)
    context.scan()  # the logs' copy of a message is the better one, so it goes in first
    store, intake = context.store, context.intake
    tombstones: list[Tombstone] = []
    pairs: list[entries.Pair] = []
    if head.startswith(old_plugin.SQLITE_MAGIC):
        format = OLD_PLUGIN
        import_messages(store, intake, new_in_old_plugin(store, path, tally), tally)
    elif own_export.is_ours(head) or (path.is_file() and not head.strip()):
        format = "echo-daemon"
        import_messages(store, intake, _own_messages(context, path, tally, tombstones, pairs), tally)
    else:
        chats = Export(path, context.progress, tally.report)
        import_messages(store, intake, (one for chat in chats.conversations() for one in chat.typed()), tally)
        format = ", ".join(sorted(chats.vendors))
    if not (tally.read or tombstones or pairs):
        raise Failure("clauses", clauses=[Notice("nothing-typed-in", path=path), *tally.problems[:3]])
    return Imported(
        format=format,
        read=tally.read,
        added=tally.added,
        expired=tally.expired,
        excluded=tally.excluded,
        memories=entries.add(store, pairs) if pairs else 0,
        forgotten=forgetting.forget(store, context.config, tombstones)[0] if tombstones else 0,
        unreadable=tally.unreadable,
        problems=[*tally.problems],
    )


def _head(path: Path) -> bytes:
    if path.is_dir():
        return b""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _own_messages(
    context: Context, path: Path, tally: Tally, tombstones: list[Tombstone], pairs: list[entries.Pair]
) -> Iterator[Message]:
    """The file's other records are added to the two lists on the way."""
    for record in own_export.read_lines(path, tally.report):
        if isinstance(record, Message):
            yield record
        elif isinstance(record, Tombstone):
            tombstones.append(record)
        else:
            try:
                pair = entries.Pair(record.key, record.value, entries.origin(record.origin))
                pairs.append(pair.cleaned(context.intake.redact))
            except BadRequest as error:
                tally.report(Notice("at-line", line=record.number, problem=error.notice))
