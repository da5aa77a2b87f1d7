"""Looking up what was said, and the state of the store."""

import os

from typing_extensions import TypedDict

from echo_daemon import __version__
from echo_daemon.dsh.finding import NEWEST_KNOWN_GENERATION, generation
from echo_daemon.echo.keywords import Exact
from echo_daemon.echo.lookup import look_up
from echo_daemon.echo.notes import Coverage
from echo_daemon.echo.request import EchoRequest
from echo_daemon.echo.results import Answer, answer
from echo_daemon.echo.selection import Selection, live_since
from echo_daemon.errors import Unavailable
from echo_daemon.messages import now_ms
from echo_daemon.operations.context import Context
from echo_daemon.requests import Request
from echo_daemon.store import logs
from echo_daemon.store.database import explained


class Unreadable(TypedDict):
    path: str
    reason: str


class Status(TypedDict):
    socket: str
    running: bool
    pid: int | None
    version: str
    enabled: bool
    watching: str | None
    dataDir: str
    sessionsRoot: str
    retentionDays: int
    problem: str | None
    messages: int
    newest: int | None
    logs: int
    pendingLogs: int
    unreadable: list[Unreadable]
    newerFormat: list[str]


class Project(TypedDict):
    path: str
    messages: int


class Overview(TypedDict):
    projects: list[Project]
    oldest: int | None
    newest: int | None
    live: int
    expired: int


class Scanned(TypedDict):
    added: int
    messages: int
    logs: int
    unreadable: list[Unreadable]


def memory_echo(context: Context, request: EchoRequest) -> Answer:
    try:
        with explained(context.config.data_dir):
            behind = context.catch_up(request.caller.session_id)
            context.require_enabled()
            coverage = Coverage(behind, len(_unreadable(context)))
            return look_up(context.store, context.config, request, coverage)
    except Unavailable as error:
        return answer(f"Could not look: {error}.", "unavailable")


def status(context: Context, request: Request) -> Status:
    config = context.config
    result = Status(
        socket=str(config.socket),
        running=context.is_daemon,
        pid=os.getpid() if context.is_daemon else None,
        version=__version__,
        enabled=config.settings.enabled,
        watching=None,
        dataDir=str(config.data_dir),
        sessionsRoot=str(config.sessions_root),
        retentionDays=config.settings.retention_days,
        problem=None,
        messages=0,
        newest=None,
        logs=0,
        pendingLogs=0,
        unreadable=[],
        newerFormat=[],
    )
    try:
        with explained(config.data_dir):
            fresh, store = context.freshness(), context.store
            result |= {
                "watching": fresh.watching,
                "messages": store.state("messages"),
                "newest": _edge(context, newest=True),
                "logs": len(fresh.logs),
                "pendingLogs": fresh.pending,
                "unreadable": _unreadable(context),
                "newerFormat": [path for path in fresh.logs if (generation(path) or 0) > NEWEST_KNOWN_GENERATION],
            }
    except Unavailable as error:
        result["problem"] = str(error)
    return result


def overview(context: Context, request: Request) -> Overview:
    store = context.store
    projects = store.rows(
        """SELECT project, sum(said) FROM (SELECT session, count(*) AS said FROM messages GROUP BY session)
           JOIN sessions ON sessions.id = session GROUP BY project ORDER BY 2 DESC"""
    )
    expired = store.value("SELECT count(*) FROM messages WHERE said_at < ?", live_since(store, now_ms()))
    return Overview(
        projects=[Project(path=path, messages=count) for path, count in projects if path],
        oldest=_edge(context, newest=False),
        newest=_edge(context, newest=True),
        live=sum(count for _, count in projects) - expired,
        expired=expired,
    )


def scan(context: Context, request: Request) -> Scanned:
    added = context.scan()
    context.require_enabled()
    messages, known = context.store.state("messages"), context.store.value("SELECT count(*) FROM logs")
    return Scanned(added=added, messages=messages, logs=known, unreadable=_unreadable(context))


def _unreadable(context: Context) -> list[Unreadable]:
    problems = context.closed_folders | logs.problems(context.store)
    return [Unreadable(path=path, reason=reason) for path, reason in sorted(problems.items())]


def _edge(context: Context, *, newest: bool) -> int | None:
    return next((said_at for said_at, _ in Exact(context.store, [], Selection()).page(1, newest_first=newest)), None)
