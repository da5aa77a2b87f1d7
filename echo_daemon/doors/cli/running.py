"""scan, status, and the commands that keep running: serve, mcp and ui."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from echo_daemon import __version__
from echo_daemon.config import load_config
from echo_daemon.doors.cli.terminal import Json, call, local_time, report, say
from echo_daemon.errors import Unavailable
from echo_daemon.text.display import counted

if TYPE_CHECKING:
    from echo_daemon.operations.echo import Scanned, Status, Unreadable


def _unreadable(logs: list["Unreadable"]) -> list[str]:
    return [f"Unreadable  {log['path']}: {log['reason']}" for log in logs]


def scan(as_json: Json = False) -> None:
    """Read whatever is new in DSH's logs, once.

    Example: echod scan
    """

    def words(result: "Scanned") -> str:
        added, logs = counted(result["added"], "new message"), counted(result["logs"], "log")
        totals = f"{added}; {result['messages']:,} stored, from {logs}."
        return "\n".join((totals, *_unreadable(result["unreadable"])))

    report(call("scan"), as_json, words)


def _status_in_words(status: "Status") -> str:
    daemon = "not running; lookups read the logs themselves"
    if status["running"]:
        manner = {"events": ", watching for changes", "polling": ", polling for changes"}.get(
            status["watching"] or "", ""
        )
        daemon = f"running (pid {status['pid']}){manner}"
    if status["version"] != __version__:
        daemon += f"; it is version {status['version']} and this is {__version__}, so run `echod setup` to restart it"
    newest = f", the newest from {local_time(status['newest'])}" if status["newest"] is not None else ""
    lines = [
        f"Daemon      {daemon}",
        f"Socket      {status['socket']}",
        f"Store       {status['dataDir']}",
        f"Messages    {status['problem'] or format(status['messages'], ',') + newest}",
        f"Logs        {status['logs']:,} in {status['sessionsRoot']}, {status['pendingLogs']:,} pending",
        *([] if status["enabled"] else ["Turned off  `enabled` is false in the config"]),
        *_unreadable(status["unreadable"]),
        *(
            f"New format  {path}: newer than this echod knows; read as far as it parses"
            for path in status["newerFormat"]
        ),
    ]
    return "\n".join(lines)


def status(as_json: Json = False) -> None:
    """What is stored, how fresh it is, and which logs are unreadable.

    Example: echod status --json
    """
    result = call("status")
    report(result, as_json, _status_in_words)
    raise typer.Exit(Unavailable.exit_status if result["problem"] else 0)


def serve(detach: Annotated[bool, Option("--detach", help="Start it in the background, and return.")] = False) -> None:
    """Run the daemon: follow the logs and answer on the socket.

    Example: echod serve
    """
    if detach:
        from echo_daemon.doors.install.process import start_detached

        say(f"The daemon is running (pid {start_detached(load_config())}).")
    else:
        from echo_daemon.doors import daemon

        daemon.serve(load_config())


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

    load_config()
    page.serve(open_browser=open_it)
