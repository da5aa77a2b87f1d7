"""scan, status, and the commands that keep running: serve, mcp and ui."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from echo_daemon import __version__
from echo_daemon.api import table
from echo_daemon.core.config import load_config
from echo_daemon.core.errors import Unavailable
from echo_daemon.core.notices import Notice
from echo_daemon.doors.cli.terminal import Json, call, local_time, report, say, voice, warn
from echo_daemon.render import reports
from echo_daemon.render.voice import Voice

if TYPE_CHECKING:
    from echo_daemon.api.lookups import Scanned, Status, Unreadable


def _unreadable(logs: list["Unreadable"]) -> list[str]:
    return [voice("status-unreadable", path=log["path"], reason=log["reason"]) for log in logs]


def scan(as_json: Json = False) -> None:
    """Read whatever is new in DSH's logs, once.

    Example: echod scan
    """

    def words(voice: Voice, result: "Scanned") -> str:
        totals = voice("scanned", added=result["added"], messages=result["messages"], logs=result["logs"])
        return "\n".join((totals, *_unreadable(result["unreadable"])))

    report(call(table.SCAN), as_json, words)


def _daemon_state(status: "Status") -> list[Notice]:
    if not status["running"]:
        return [Notice("daemon-not-running")]
    pid = status["pid"]
    if status["version"] != __version__:
        return [
            Notice("daemon-running", pid=pid),
            Notice("daemon-outdated", theirs=status["version"], ours=__version__),
        ]
    manners = {"events": Notice("daemon-watching", pid=pid), "polling": Notice("daemon-polling", pid=pid)}
    return [manners.get(status["watching"] or "", Notice("daemon-running", pid=pid))]


def _messages_line(status: "Status") -> str:
    if status["problem"]:
        return voice("status-problem", problem=status["problem"])
    if status["newest"] is None:
        return voice("status-no-messages")
    return voice("status-messages", count=status["messages"], newest=local_time(status["newest"]))


def _status_in_words(voice: Voice, status: "Status") -> str:
    lines = [
        voice("status-daemon", state=_daemon_state(status)),
        voice("status-socket", path=status["socket"]),
        voice("status-store", path=status["dataDir"]),
        _messages_line(status),
        voice("status-logs", count=status["logs"], folder=status["sessionsRoot"], pending=status["pendingLogs"]),
        voice("status-meaning", state=reports.meaning_state(voice, status["meaning"])),
        *([] if status["enabled"] else [voice("status-off")]),
        *_unreadable(status["unreadable"]),
        *(voice("status-newer", path=path) for path in status["newerFormat"]),
    ]
    return "\n".join(lines)


def status(as_json: Json = False) -> None:
    """What is stored, how fresh it is, and which logs are unreadable.

    Example: echod status --json
    """
    result = call(table.STATUS)
    report(result, as_json, _status_in_words)
    raise typer.Exit(Unavailable.exit_status if result["problem"] else 0)


def serve(detach: Annotated[bool, Option("--detach", help="Start it in the background, and return.")] = False) -> None:
    """Run the daemon: follow the logs and answer on the socket.

    Example: echod serve
    """
    if detach:
        from echo_daemon.install.process import start_detached

        say(voice("daemon-started", pid=start_detached(load_config())))
    else:
        from echo_daemon.doors.daemon import server

        server.serve(load_config())


def mcp() -> None:
    """Offer the tools to Claude Code, Codex, Cursor and others, over stdio.

    Example: claude mcp add echo -- echod mcp
    """
    from echo_daemon.doors import mcp

    mcp.serve()


def ui(
    open_it: Annotated[bool, Option("--open/--no-open", help="Open a browser, or only print the URL.")] = True,
) -> None:
    """Browse and manage it all on a local page.

    Example: echod ui
    """
    from echo_daemon.doors import page

    def announce(url: str) -> None:
        print(url, flush=True)
        warn(voice("page-open"))

    page.serve(load_config(), announce, open_browser=open_it)
