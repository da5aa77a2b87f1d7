"""forget and secrets."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from echo_daemon.api import table
from echo_daemon.core.config import load_config
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.messages import MAX_MESSAGE_BYTES
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.doors.cli.answers import heading, print_message
from echo_daemon.doors.cli.terminal import (
    DryRun,
    Json,
    Yes,
    call,
    confirm,
    project_filter,
    report,
    say,
    voice,
    write_exactly,
    write_json,
)
from echo_daemon.render.voice import Voice
from echo_daemon.text.display import inert, one_line

if TYPE_CHECKING:
    from echo_daemon.api.privacy import Forgetting, Redacted

_NAMED = 20


def _what_goes(result: "Forgetting") -> Notice:
    messages, titles = Notice("messages", count=result["count"]), Notice("titles", count=len(result["titles"]))
    if result["count"] and result["titles"]:
        return Notice("both", one=messages, other=titles)
    return titles if result["titles"] else messages


def _listed(heading: str, copies: Sequence[Prose]) -> list[str]:
    more = [Notice("and-more", count=len(copies) - _NAMED)] if len(copies) > _NAMED else []
    return [heading, *(f"  {voice.say(copy)}" for copy in (*copies[:_NAMED], *more))] if copies else []


def _outcome(voice: Voice, result: "Forgetting") -> str:
    note = [voice.say(result["note"])] if result["note"] else []
    if not result["count"] and not result["titles"]:
        return " ".join((voice("forget-nothing"), *note))
    what, copies = _what_goes(result), result["stillIn"]
    lines = [
        voice("forget-would", what=what) if result["dryRun"] else voice("forget-done", what=what),
        *(voice("backup-deleted", path=path) for path in result["deletedBackups"]),
        *_listed(voice("still-in-logs"), copies["logs"]),
        *_listed(voice("still-in-recovery"), copies["recovery"]),
        *_listed(voice("still-in-excerpts"), copies["excerpts"]),
        *_listed(voice("still-in-memories"), copies["memories"]),
    ]
    return "\n".join((*lines, *note))


def forget(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Messages, by id.")] = None,
    match: Annotated[str | None, Option(metavar="TEXT", help="Those that contain every word of this.")] = None,
    session: Annotated[str | None, Option(metavar="ID", help="Those of this session.")] = None,
    project: Annotated[str | None, Option(metavar="DIR", help="Those of this project.")] = None,
    before: Annotated[str | None, Option(metavar="DATE", help="Those said before this date.")] = None,
    expired: Annotated[bool, Option("--expired", help="Those that have faded.")] = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Erase messages for good. Several conditions must all hold.

    Example: echod forget --match "my old address"
    """
    if "" in (session, project, before):  # an unset shell variable must not widen what goes
        raise BadRequest("forget-needs-values")
    chosen = {"ids": ids, "match": match, "session": session, "project": project_filter(project), "before": before}
    result = call(table.FORGET, **chosen, expired=expired, dryRun=True)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        for said in result["preview"] if not (yes or (as_json and dry_run)) else ():
            print_message({**said, "text": one_line(said["text"], 200)})
    is_anything = bool(result["count"] or result["titles"])
    if is_anything and not dry_run:
        if not yes:
            confirm(voice("forget-question", what=_what_goes(result)))
        result = call(table.FORGET, ids=result["ids"], titles=result["titles"], match=match)
    report(result, as_json, _outcome)
    raise typer.Exit(0 if is_anything else 1)


def secrets(
    apply: Annotated[bool, Option("--apply", help="Redact stored rows with the config's own patterns.")] = False,
    try_it: Annotated[bool, Option("--try", help="Print what would be stored of the text on standard input.")] = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """When and where you pasted a credential, by kind and never by value.

    Example: echod secrets
    """
    if try_it:
        _try_redacting(as_json=as_json)
        return
    if apply:
        _apply_patterns(yes=yes, dry_run=dry_run, as_json=as_json)
        return
    result = call(table.SECRETS)
    if as_json:
        write_json(result)
        return
    for pasted in result["secrets"]:
        kinds = ", ".join(kind if count == 1 else f"{kind} ×{count}" for kind, count in pasted["kinds"].items())
        print(heading(pasted, pasted["sessionId"]), kinds, sep="  ")
    say(result["note"])


def _try_redacting(*, as_json: bool) -> None:
    """With the config's own patterns too. Nothing is stored, and the store is not opened."""
    from echo_daemon.ingest.intake import Intake

    if len(typed := sys.stdin.buffer.read(MAX_MESSAGE_BYTES + 1)) > MAX_MESSAGE_BYTES:
        raise BadRequest("too-long-to-store")
    text = Intake(load_config().settings).redact(typed.decode("utf-8-sig", "replace"))
    if as_json:
        write_json({"text": text})
    else:
        write_exactly(inert(text) if sys.stdout.isatty() else text)


def _apply_patterns(*, yes: bool, dry_run: bool, as_json: bool) -> None:
    def words(voice: Voice, result: "Redacted") -> str:
        if result["dryRun"]:
            return voice("redaction-would", count=result["count"], of=result["of"])
        return voice("redaction-done", count=result["count"], of=result["of"])

    result = call(table.REDACT_STORED, dryRun=True)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        say(*(f"  {line}" for line in result["preview"]))
    if result["count"] and not dry_run:
        if not yes:
            confirm(voice("go-ahead", plan=words(voice, result)))
        result = call(table.REDACT_STORED)
    report(result, as_json, words)
