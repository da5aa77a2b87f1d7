"""export and import."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from echo_daemon.api import moving, table
from echo_daemon.api.context import Context
from echo_daemon.core.config import load_config
from echo_daemon.core.errors import BadRequest
from echo_daemon.doors.cli.terminal import (
    Json,
    absolute,
    call,
    local_time,
    report,
    voice,
    warn,
    write_exactly,
    write_json,
)
from echo_daemon.render import reports
from echo_daemon.render.voice import Voice
from echo_daemon.text.display import inert, one_line


def export(
    everything: Annotated[bool, Option("--all", help="Also forgotten ids and long-term memory, for moving.")] = False,
    format: Annotated[Literal["jsonl", "md"], Option(help="JSON Lines to import, or Markdown to read.")] = "jsonl",
) -> None:
    """Print every stored message, faded ones too, oldest first.

    Example: echod export --all > echo.jsonl
    """
    if everything and format == "md":
        raise BadRequest("all-needs-jsonl")
    with closing(Context(load_config(), may_fork=True)) as context, context.explained():
        records = moving.export(context, everything=everything)
        if format == "md":
            _write_markdown(records)
        else:
            for record in records:
                write_json(record)


def _write_markdown(messages: Iterable[Mapping[str, Any]]) -> None:
    """Messages are indented as code, so that markup in them stays text."""
    write_exactly(f"# {voice('markdown-title')}\n")
    current_day = None
    for said in messages:
        if (day := local_time(said["saidAt"], "%Y-%m-%d")) != current_day:
            write_exactly(f"\n## {(current_day := day)}\n")
        place = one_line(os.path.basename(said["project"] or said["source"])).replace("`", "'")
        body = inert(said["text"]).replace("\n", "\n    ")
        write_exactly(f"\n**{local_time(said['saidAt'], '%H:%M')}** `{inert(place)}`\n\n    {body}\n")


def _outcome(voice: Voice, result: moving.Imported) -> str:
    lines = [voice("imported", added=result["added"], read=result["read"], format=result["format"])]
    if result["expired"]:
        lines.append(voice("imported-faded", count=result["expired"]))
    if result["excluded"]:
        lines.append(voice("imported-excluded", count=result["excluded"]))
    if result["forgotten"] or result["memories"]:
        lines.append(voice("imported-others", forgotten=result["forgotten"], memories=result["memories"]))
    return "\n".join(lines)


def import_file(
    file: Annotated[Path | None, Argument(help="By default, the dsh-memory-echo plugin's database.")] = None,
    as_json: Json = False,
) -> None:
    """Add your messages from `echod export`, dsh-memory-echo, ChatGPT, Claude, Gemini or DeepSeek.

    Example: echod import ~/Downloads/chatgpt-export.zip
    """
    result = call(table.IMPORT, file=file and absolute(file))
    report(result, as_json, _outcome)
    if result["unreadable"]:
        warn(voice("imported-unreadable", count=result["unreadable"]), *reports.skipped(voice, result["problems"]))
