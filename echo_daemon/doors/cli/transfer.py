"""export and import."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from echo_daemon.config import load_config
from echo_daemon.doors.cli.terminal import Json, absolute, call, local_time, report, write_exactly, write_json
from echo_daemon.errors import BadRequest
from echo_daemon.operations import reports, transfer
from echo_daemon.operations.context import Context
from echo_daemon.store.database import explained
from echo_daemon.text.display import counted, inert, one_line


def export(
    everything: Annotated[bool, Option("--all", help="Also forgotten ids and long-term memory, for moving.")] = False,
    format: Annotated[Literal["jsonl", "md"], Option(help="JSON Lines to import, or Markdown to read.")] = "jsonl",
) -> None:
    """Print every stored message, faded ones too, oldest first.

    Example: echod export --all > echo.jsonl
    """
    if everything and format == "md":
        raise BadRequest("--all is for importing again, which needs --format jsonl")
    with closing(Context(load_config(), may_fork=True)) as context, explained(context.config.data_dir):
        records = transfer.export(context, everything=everything)
        if format == "md":
            _write_markdown(records)
        else:
            for record in records:
                write_json(record)


def _write_markdown(messages: Iterable[Mapping[str, Any]]) -> None:
    """Messages are indented as code, so that markup in them stays text."""
    write_exactly("# What I said\n")
    current_day = None
    for said in messages:
        if (day := local_time(said["saidAt"], "%Y-%m-%d")) != current_day:
            write_exactly(f"\n## {(current_day := day)}\n")
        place = one_line(os.path.basename(said["project"] or said["source"])).replace("`", "'")
        body = inert(said["text"]).replace("\n", "\n    ")
        write_exactly(f"\n**{local_time(said['saidAt'], '%H:%M')}** `{inert(place)}`\n\n    {body}\n")


def _outcome(result: transfer.Imported) -> str:
    lines = [f"Added {result['added']:,} of {counted(result['read'], 'message')} from {result['format']}."]
    if result["expired"]:
        lines.append(
            f"{result['expired']:,} of them are past valid_until and have faded already: "
            "search with --include-expired, or set retention_days = 0."
        )
    if result["excluded"]:
        lines.append(f"{result['excluded']:,} belong to excluded projects.")
    if result["forgotten"] or result["memories"]:
        lines.append(
            f"Also {counted(result['forgotten'], 'forgotten id')} "
            f"and {counted(result['memories'], 'memory', 'memories')}."
        )
    if result["unreadable"]:
        lines += f"{result['unreadable']:,} could not be read.", *reports.skipped(result["problems"])
    return "\n".join(lines)


def import_file(
    file: Annotated[Path | None, Argument(help="By default, the dsh-memory-echo plugin's database.")] = None,
    as_json: Json = False,
) -> None:
    """Add your messages from `echod export`, dsh-memory-echo, ChatGPT, Claude, Gemini or DeepSeek.

    Example: echod import ~/Downloads/chatgpt-export.zip
    """
    report(call("import", file=file and absolute(file)), as_json, _outcome)
