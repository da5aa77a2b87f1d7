"""forget and secrets."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from echo_daemon.doors.cli.answers import heading, print_message
from echo_daemon.doors.cli.terminal import DryRun, Json, Yes, call, confirm, project_filter, report, say, write_json
from echo_daemon.errors import BadRequest
from echo_daemon.text.display import counted, one_line

if TYPE_CHECKING:
    from echo_daemon.operations.privacy import Forgetting, Redacted

_PLACES = {
    "logs": "DSH's own logs still hold the words; echod never changes those:",
    "recovery": "These recovery records still hold them (`echod recovery delete CODE`):",
    "excerpts": "These excerpts still hold them (`echod recall delete ID`):",
    "memories": "These long-term memories still hold them (`echod memory delete ID`):",
}
_NAMED = 20


def _outcome(result: "Forgetting") -> str:
    if not result["count"]:
        return f"Nothing stored matches, so nothing was forgotten. {result['note'] or ''}".strip()
    lines = [f"{'Would forget' if result['dryRun'] else 'Forgot and erased'} {counted(result['count'], 'message')}."]
    lines += [f"Deleted the backup {path}, which could hold them too." for path in result["deletedBackups"]]
    for place, copies in result["stillIn"].items():
        if isinstance(copies, list) and copies:
            lines += _PLACES[place], *(f"  {copy}" for copy in copies[:_NAMED])
            lines += [f"  and {len(copies) - _NAMED:,} more (--json lists all)"] if len(copies) > _NAMED else []
    return "\n".join(filter(None, (*lines, result["note"])))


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
        raise BadRequest("--session, --project and --before need a value")
    chosen = {"ids": ids, "match": match, "session": session, "project": project_filter(project), "before": before}
    result: Forgetting = call("forget", **chosen, expired=expired, dryRun=True)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        for said in result["preview"] if not (yes or (as_json and dry_run)) else ():
            print_message({**said, "text": one_line(said["text"], 200)})
    if result["count"] and not dry_run:
        if not yes:
            confirm(f"Forget {counted(result['count'], 'message')}? This cannot be undone.")
        result = call("forget", ids=result["ids"], match=match)  # exactly those that were counted
    report(result, as_json, _outcome)
    raise typer.Exit(0 if result["count"] else 1)


def secrets(
    apply: Annotated[bool, Option("--apply", help="Redact stored rows with the config's own patterns.")] = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """When and where you pasted a credential, by kind and never by value.

    Example: echod secrets
    """
    if apply:
        _apply_patterns(yes=yes, dry_run=dry_run, as_json=as_json)
        return
    result = call("secrets")
    if as_json:
        write_json(result)
        return
    for pasted in result["secrets"]:
        kinds = ", ".join(kind if count == 1 else f"{kind} ×{count}" for kind, count in pasted["kinds"].items())
        print(heading(pasted, pasted["sessionId"]), kinds, sep="  ")
    say(result["note"])


def _apply_patterns(*, yes: bool, dry_run: bool, as_json: bool) -> None:
    def words(result: "Redacted") -> str:
        verb = "would change" if result["dryRun"] else "changed"
        return f"Redaction {verb} {counted(result['count'], 'row')}; {counted(result['of'], 'message')} stored."

    result = call("redact_stored", dryRun=True)
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        say(*(f"  {line}" for line in result["preview"]))
    if result["count"] and not dry_run:
        if not yes:
            confirm(f"{words(result)} Go ahead? This cannot be undone.")
        result = call("redact_stored")
    report(result, as_json, words)
