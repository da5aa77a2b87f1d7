"""query, day, bucket and show."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from echo_daemon.api import table
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.notices import Notice
from echo_daemon.doors.cli.answers import EXIT_STATUS, print_answer, print_message
from echo_daemon.doors.cli.terminal import Json, call, project_filter, say, voice, warn, write_exactly, write_json

if TYPE_CHECKING:
    from echo_daemon.search.results import Answer

Words = Annotated[list[str] | None, Argument(metavar="[TEXT]...", help="Keywords, or a whole question.")]
Also = Annotated[list[str] | None, Option(metavar="TEXT", help="Another way in which you may have put it. Up to five.")]
Exact = Annotated[bool, Option("--exact", help="Only messages that contain every word; no related ones.")]
Days = Annotated[float | None, Option(metavar="N", help="Only the last N x 24 hours.")]
Since = Annotated[str | None, Option(metavar="DATE", help="From this date on: 2027-01-02, 1月2日, yesterday, 3d.")]
Until = Annotated[str | None, Option(metavar="DATE", help="Up to and including this date.")]
Project = Annotated[str | None, Option(metavar="DIR", help="Only this project, by folder or by name.")]
Here = Annotated[bool, Option("--here", help="Only this repository, with its worktrees.")]
Session = Annotated[str | None, Option(metavar="ID", help="Only this session; `last` is the one last typed in.")]
Limit = Annotated[int | None, Option(metavar="N", help="At most this many.")]
Expired = Annotated[bool, Option("--include-expired", help="Also the messages that have faded.")]

_A_WHOLE_DAY = 1_000_000


def _ask(project: str | None, here: bool, **arguments: object) -> "Answer":
    if project and here:
        raise BadRequest("project-or-here")
    return call(table.MEMORY_ECHO, project="current" if here else project_filter(project), **arguments)


def _finish(answer: "Answer", as_json: bool) -> None:
    (write_json if as_json else print_answer)(answer)
    raise typer.Exit(EXIT_STATUS[answer["miss"]])


def query(
    text: Words = None,
    also: Also = None,
    exact: Exact = False,
    days: Days = None,
    since: Since = None,
    until: Until = None,
    project: Project = None,
    here: Here = False,
    session: Session = None,
    limit: Limit = None,
    include_expired: Expired = False,
    order: Annotated[Literal["newest", "oldest"] | None, Option(help="Which come first.")] = None,
    cursor: Annotated[str | None, Option(help="Read on from an earlier page.")] = None,
    as_json: Json = False,
) -> None:
    """Find what you said. With no text, list the newest.

    Example: echod query 硬盘 --days 7

    Text that begins with a dash goes after two: echod query -- --no-verify
    """
    filters = {"days": days, "since": since, "until": until, "session": session, "includeExpired": include_expired}
    answer = _ask(
        project,
        here,
        query=" ".join(text or ()),
        also=also,
        exact=exact,
        limit=limit,
        order=order,
        cursor=cursor,
        **filters,
    )
    if answer["cursor"] and not as_json and (order or cursor or limit):
        answer["note"] = voice("next-page", note=answer["note"], cursor=answer["cursor"])
    _finish(answer, as_json)


def day(
    date: Annotated[str, Argument(help="today, yesterday, 昨天, 2027-01-02")] = "today",
    days: Days = None,
    since: Since = None,
    until: Until = None,
    project: Project = None,
    here: Here = False,
    session: Session = None,
    limit: Limit = None,
    include_expired: Expired = False,
    as_json: Json = False,
) -> None:
    """Everything that you said on one day, oldest first.

    Example: echod day yesterday --here
    """
    filters = {"days": days, "since": since, "until": until, "session": session, "includeExpired": include_expired}
    _finish(
        _ask(project, here, day=date or "today", limit=_A_WHOLE_DAY if limit is None else limit, **filters), as_json
    )


def bucket(
    text: Words = None,
    also: Also = None,
    exact: Exact = False,
    by: Annotated[Literal["day", "week", "month"], Option(help="The calendar period.")] = "day",
    days: Days = None,
    since: Since = None,
    until: Until = None,
    project: Project = None,
    here: Here = False,
    session: Session = None,
    limit: Limit = None,
    include_expired: Expired = False,
    as_json: Json = False,
) -> None:
    """How many messages in each period, with samples.

    Example: echod bucket redis --by week
    """
    filters = {"days": days, "since": since, "until": until, "session": session, "includeExpired": include_expired}
    wordings = {"query": " ".join(text or ()), "also": also, "exact": exact}
    _finish(_ask(project, here, **wordings, mode="bucket", by=by, limit=limit, **filters), as_json)


def show(
    id: Annotated[str, Argument(help="A message's id, or its start.")],
    context: Annotated[int, Option("--context", "-C", metavar="N", help="Also N of your messages on each side.")] = 0,
    raw: Annotated[bool, Option("--raw", help="Only the exact text.")] = False,
    as_json: Json = False,
) -> None:
    """One whole message, with its session and folder.

    Example: echod show 3fa9c2d1 -C 2
    """
    answer = _ask(None, False, ids=[id], context=context, includeExpired=True)
    if answer["miss"] == "not-found":
        answer["note"] = Notice("sentence", clauses=[Notice("no-such-message", id=id)])
    if answer["miss"] and raw:
        warn(answer["note"])
        raise typer.Exit(EXIT_STATUS[answer["miss"]])
    if as_json or answer["miss"]:
        _finish(answer, as_json)
    (hit,) = answer["hits"]
    if raw:
        write_exactly(hit["text"] + ("\n" if sys.stdout.isatty() else ""))
        return
    say(voice("shown-session", id=hit["sessionId"], title=hit["sessionTitle"]))
    say(voice("shown-folder", folder=hit["project"] or Notice("none")), "")
    for said in (*hit["before"], hit, *hit["after"]):
        print_message(said, *(["◀"] if said is hit and context else []), whole=True)
