"""Moving messages in and out."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from typing_extensions import TypedDict

from echo_daemon.echo import forgetting, old_plugin, transfer
from echo_daemon.echo.importing import Tally, import_messages
from echo_daemon.errors import BadRequest, Failure, Unavailable
from echo_daemon.exports import Export
from echo_daemon.memory import entries
from echo_daemon.messages import Message
from echo_daemon.operations.context import Context
from echo_daemon.requests import Request, Text
from echo_daemon.store.erasing import erase
from echo_daemon.store.forgotten import Tombstone

_OLD_PLUGIN_DATABASE = "data/dsh-memory-echo/echo.db"


class ImportRequest(Request):
    file: Text = _OLD_PLUGIN_DATABASE


class Imported(TypedDict):
    format: str
    read: int
    added: int
    expired: int
    excluded: int
    forgotten: int
    memories: int
    unreadable: int
    problems: list[str]


def export(context: Context, *, everything: bool) -> Iterator[Mapping[str, object]]:
    """A stream, so it is not in the table: only the command line offers it."""
    behind = context.catch_up("")
    if everything:
        yield from (tombstone.to_json() for tombstone in context.store.forgotten.refreshed().by_id.values())
    yield from ({**said, "match": "exact"} for said in transfer.every_message(context.store))
    for entry in entries.listed(context.store) if everything else ():
        yield {"memoryKey": entry["key"], "value": entry["value"], "origin": entry["origin"]}
    if behind:
        raise Unavailable(f"all that is stored was exported, but {behind}")


def import_file(context: Context, request: ImportRequest) -> Imported:
    path, tally = context.config.resolve(request.file), Tally()
    head = b""
    if not path.is_dir():
        with path.open("rb") as file:
            head = file.read(2**20)
    context.scan()  # the logs' copy of a message is the better one, so it goes in first
    forgotten = memories = 0
    if head.startswith(old_plugin.SQLITE_MAGIC):
        format = "dsh-memory-echo"
        import_messages(context.store, context.intake, old_plugin.read_old_plugin(context.store, path, tally), tally)
    elif transfer.is_ours(head) or (path.is_file() and not head.strip()):
        format = "echo-daemon"
        forgotten, memories = _import_ours(context, path, tally)
    else:
        export = Export(path, context.progress, tally.report)
        typed = (message for conversation in export.conversations() for message in conversation.typed())
        import_messages(context.store, context.intake, typed, tally)
        format = ", ".join(sorted(export.vendors))
    if not (tally.read or tally.had_other_records):
        raise Failure("; ".join((f"{path} holds no message that you typed", *tally.problems[:3])))
    return Imported(
        format=format,
        read=tally.read,
        added=tally.added,
        expired=tally.expired,
        excluded=tally.excluded,
        forgotten=forgotten,
        memories=memories,
        unreadable=tally.unreadable,
        problems=tally.problems,
    )


def _import_ours(context: Context, path: Path, tally: Tally) -> tuple[int, int]:
    store, tombstones, pairs = context.store, [], []

    def messages() -> Iterator[Message]:
        for record in transfer.read_lines(path, tally):
            if isinstance(record, Message):
                yield record
            elif isinstance(record, Tombstone):
                tombstones.append(record)
            else:
                try:
                    pair = entries.Pair(record["key"], record["value"], entries.origin(record["origin"]))
                    pairs.append(pair.cleaned(context.intake.redact))
                except BadRequest as error:
                    tally.report(f"line {record['line']}: {error}")

    import_messages(store, context.intake, messages(), tally)
    tally.had_other_records = bool(tombstones or pairs)
    memories = len(entries.add(store, context.intake.redact, pairs))
    if forgotten := forgetting.bury(store, tombstones) if tombstones else 0:
        erase(store)
    return forgotten, memories
