"""Looking up what was said, and the state of the store."""

from contextlib import suppress

from typing_extensions import TypedDict

from echo_daemon import __version__
from echo_daemon.api.context import Context
from echo_daemon.api.meaning import MeaningState, state
from echo_daemon.core.errors import Unavailable
from echo_daemon.core.messages import now_ms
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.core.requests import Request
from echo_daemon.features import meaning
from echo_daemon.search import by_meaning
from echo_daemon.search.by_meaning import NeedsModel
from echo_daemon.search.exact import Exact
from echo_daemon.search.lookup import look_up
from echo_daemon.search.notes import Coverage, sentence
from echo_daemon.search.query import EchoRequest
from echo_daemon.search.results import Answer, answer
from echo_daemon.store import erasure, logs, messages, sessions, vectors
from echo_daemon.store.selection import Selection

_EMBEDDED_BESIDE_A_DAEMON, _EMBEDDED_BY_A_LOOKUP = 8, 256
_EMBEDDING_PATIENCE_MS = 100


class Unreadable(TypedDict):
    path: str
    reason: Prose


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
    problem: Prose | None
    messages: int
    newest: int | None
    logs: int
    pendingLogs: int
    unreadable: list[Unreadable]
    newerFormat: list[str]
    meaning: MeaningState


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
        with context.explained():
            context.require_enabled()
            return _by_the_cheapest_means(context, request, context.coverage())
    except Unavailable as error:
        return answer("unavailable", sentence(Notice("could-not-look", cause=error.notice)))


def _by_the_cheapest_means(context: Context, request: EchoRequest, coverage: Coverage) -> Answer:
    store, settings, following = context.store, context.config.settings, context.following
    if not vectors.model_name(store):
        return look_up(store, request, settings, coverage)
    if following and following.model != "elsewhere":  # the daemon has tried without it
        return _with_meaning(context, request, coverage)
    try:
        return look_up(store, request, settings, coverage, by_meaning.without_model)
    except NeedsModel:
        if following:
            raise  # for the daemon to hand to its worker
    return _with_meaning(context, request, coverage)


def _with_meaning(context: Context, request: EchoRequest, coverage: Coverage) -> Answer:
    store, settings = context.store, context.config.settings
    try:
        if context.following and isinstance(context.following.model, Notice):
            raise Unavailable.of(context.following.model)
        engine = meaning.engine(store, context.config)
    except Unavailable as error:
        return look_up(store, request, settings, coverage.with_gap(Notice("meaning-not-used", cause=error.notice)))
    # What was just typed should be findable. With no daemon, nothing else would embed the rest.
    if 0 < vectors.pending(store) <= _EMBEDDED_BESIDE_A_DAEMON or not context.following:
        with suppress(Unavailable), context.explained(), store.with_patience(_EMBEDDING_PATIENCE_MS):
            engine.embed(store, _EMBEDDED_BY_A_LOOKUP)
    if pending := vectors.pending(store):
        coverage = coverage.with_gap(Notice("meaning-pending", count=pending))
    return look_up(store, request, settings, coverage, by_meaning.with_model(engine))


def status(context: Context, request: Request) -> Status:
    config, following = context.config, context.following
    result = Status(
        socket=str(config.socket),
        running=following is not None,
        pid=following.pid if following else None,
        version=__version__,
        enabled=config.settings.enabled,
        watching=following.watching if following else None,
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
        meaning=MeaningState(on=False, pending=0),
    )
    try:
        with context.explained():
            fresh = context.freshness()
            context.store.budget.spend(sum(map(len, fresh.newer_format)))
            result |= {
                "messages": messages.count(context.store),
                "newest": _edge(context, newest=True),
                "logs": fresh.logs,
                "pendingLogs": fresh.pending,
                "unreadable": _unreadable(context),
                "newerFormat": fresh.newer_format,
                "meaning": state(context),
            }
    except Unavailable as error:
        result["problem"] = error.notice
    return result


def overview(context: Context, request: Request) -> Overview:
    store = context.store
    expired = messages.count_before(store, context.config.settings.faded_before(now_ms()))
    return Overview(
        projects=[Project(path=path, messages=count) for path, count in sessions.messages_by_project(store) if path],
        oldest=_edge(context, newest=False),
        newest=_edge(context, newest=True),
        live=messages.count(store) - expired,
        expired=expired,
    )


def scan(context: Context, request: Request) -> Scanned:
    added, store = context.scan(), context.store
    if erasure.is_owed(store):
        erasure.erase(store)
    context.require_enabled()
    return Scanned(added=added, messages=messages.count(store), logs=logs.count(store), unreadable=_unreadable(context))


def _unreadable(context: Context) -> list[Unreadable]:
    problems = context.unreadable()
    return [Unreadable(path=path, reason=problems[path]) for path in sorted(problems)]


def _edge(context: Context, *, newest: bool) -> int | None:
    return next((said_at for said_at, _ in Exact(context.store, [], Selection()).page(1, newest_first=newest)), None)
