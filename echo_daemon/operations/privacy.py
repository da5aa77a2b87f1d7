"""Forgetting, and the credentials that were pasted."""

from collections import Counter
from collections.abc import Callable, Iterable

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon.echo import forgetting
from echo_daemon.echo.hits import load
from echo_daemon.echo.keywords import Exact
from echo_daemon.echo.request import Date, Filters
from echo_daemon.echo.results import Said
from echo_daemon.echo.selection import Selection, key_of, live_since
from echo_daemon.errors import BadRequest, Failure, NotFound
from echo_daemon.excerpts.shelf import Shelf
from echo_daemon.messages import now_ms
from echo_daemon.operations.context import Context
from echo_daemon.recovery.folder import Folder
from echo_daemon.redaction import MARKER, MARKER_OPENING
from echo_daemon.requests import MAX_QUERY_CHARACTERS, Request, Text
from echo_daemon.store.erasing import apply_rewrites, erase, plan_rewrites
from echo_daemon.store.keys import time_of
from echo_daemon.text.dates import Calendar, time_zone
from echo_daemon.text.display import one_line
from echo_daemon.text.folding import contains_all, fold, pieces_of

_PREVIEWED = 10
_TELLING_LENGTH = 6  # "ok" is in every record, and was nobody's secret
_MOST_TRACED = 500
_NOT_ALL_READ = "The config keeps some logs unread. What they hold is not forgotten, and would be read if that changed."


class ForgetRequest(Filters):
    ids: list[Text] = []
    match: Text | None = Field(None, max_length=MAX_QUERY_CHARACTERS)
    before: Date = ""
    expired: bool = False
    dry_run: bool = False


class Copies(TypedDict):
    logs: list[str]
    recovery: list[str]
    excerpts: list[str]
    memories: list[str]


class Forgetting(TypedDict):
    dryRun: bool
    count: int
    ids: list[str]
    preview: list[Said]
    stillIn: Copies
    deletedBackups: list[str]
    note: str | None


class Pasted(TypedDict):
    id: str
    saidAt: int
    sessionId: str
    project: str | None
    kinds: dict[str, int]


class Secrets(TypedDict):
    note: str
    secrets: list[Pasted]


class RedactRequest(Request):
    dry_run: bool = False


class Redacted(TypedDict):
    dryRun: bool
    count: int
    of: int
    preview: list[str]


def forget(context: Context, request: ForgetRequest) -> Forgetting:
    pieces = pieces_of(request.match or "")
    if request.match is not None and not pieces:
        raise BadRequest("match is empty, and would match every message")
    if not any(
        getattr(request, name) for name in ForgetRequest.model_fields.keys() - {*Request.model_fields, "dry_run"}
    ):
        raise BadRequest("say what to forget: ids, --match, --session, --project, --before or --expired")
    context.scan()  # or a matching message that is not read yet would turn up afterwards
    store, calendar = context.store, Calendar(now_ms(), time_zone(request.time_zone))
    selection = request.selection(store, calendar)
    if request.dry_run and (unknown := [id for id in request.ids if key_of(store, id) is None]):
        raise NotFound(f"no stored message has the id {unknown[0]}")
    if request.before:
        selection = selection.between(until=calendar.parse(request.before).start)
    if request.expired:
        selection = selection.between(until=live_since(store, calendar.now))
    with store.reading():
        keys = sorted(Exact(store, pieces, selection).keys(), key=time_of, reverse=True)
        tombstones, traced = forgetting.tombstones_for(store, keys), list(load(store, keys[:_MOST_TRACED]))
    copies = Copies(logs=forgetting.logs_holding(store, tombstones), recovery=[], excerpts=[], memories=[])
    holds_them = _test_for(pieces, traced)
    if keys:
        _trace(context, copies, holds_them)
    backups, settings = [], context.config.settings
    if keys and not request.dry_run:
        titles = store.rows("SELECT name, title FROM sessions WHERE title IS NOT NULL")
        quoting = [name for name, title in titles if holds_them([title])]
        forgetting.bury(store, (*tombstones, *map(forgetting.title_tombstone, quoting)))
        backups = erase(store)
    return Forgetting(
        dryRun=request.dry_run,
        count=len(keys),
        ids=[tombstone.id.hex() for tombstone in tombstones],
        preview=traced[:_PREVIEWED] if request.dry_run else [],
        stillIn=copies,
        deletedBackups=list(map(str, backups)),
        note=_NOT_ALL_READ if not settings.enabled or settings.exclude or settings.auto_scan_days else None,
    )


def _test_for(pieces: list[str], messages: list[Said]) -> Callable[[Iterable[str]], bool]:
    wholes = {fold(said["text"]).strip() for said in messages}
    telling = [text for text in wholes if len(text.encode()) >= _TELLING_LENGTH]

    def holds_them(texts: Iterable[str]) -> bool:
        return any(
            text.strip() in wholes or (pieces and contains_all(text, pieces)) or any(whole in text for whole in telling)
            for text in map(fold, texts)
        )

    return holds_them


def _trace(context: Context, copies: Copies, holds_them: Callable[[Iterable[str]], bool]) -> None:
    """The other memories were saved on purpose, so they are named and left for the user to delete."""
    for record in Folder.of(context.config).records():
        if holds_them((record.title, record.label or "", *(message.text for message in record.messages))):
            copies["recovery"].append(record.shown_code)
    roots = {context.config.settings.recall.root, *context.store.column("SELECT DISTINCT project FROM sessions")}
    for shelf in (
        Shelf(context.config.resolve(root), context.config.settings.recall) for root in sorted(roots) if root
    ):
        try:
            copies["excerpts"] += [
                f"{kept['id']} in {shelf.path}" for kept in shelf.read() if holds_them([kept["text"]])
            ]
        except (Failure, OSError):
            copies["excerpts"].append(f"perhaps {shelf.path}, which could not be read")
    memories = context.store.rows("SELECT id, key, value FROM memories")
    copies["memories"] = [f"{id} ({key})" for id, key, value in memories if holds_them((key, value))]


def secrets(context: Context, request: Request) -> Secrets:
    context.require_enabled()
    context.scan()
    with context.store.reading():
        keys = Exact(context.store, [fold(MARKER_OPENING)], Selection()).keys()
        found = [
            Pasted(
                id=said["id"], saidAt=said["saidAt"], sessionId=said["sessionId"], project=said["project"], kinds=kinds
            )
            for said in load(context.store, keys)
            if (kinds := dict(Counter(MARKER.findall(said["text"]))))
        ]
    advice = "DSH's own logs still hold these credentials, so rotate them." if found else "No credential was noticed."
    note = f"{advice} Patterns cannot catch everything, so the list may be incomplete."
    return Secrets(note=note, secrets=sorted(found, key=lambda pasted: -pasted["saidAt"]))


def redact_stored(context: Context, request: RedactRequest) -> Redacted:
    context.scan()
    store = context.store
    rewrites = plan_rewrites(store, context.intake.redact)
    if rewrites and not request.dry_run:
        with store.writing():
            apply_rewrites(store, rewrites)
        erase(store)
    preview = [one_line(new[max(0, new.find(MARKER_OPENING) - 30) :], 100) for *_, new in rewrites[:_PREVIEWED]]
    return Redacted(dryRun=request.dry_run, count=len(rewrites), of=store.state("messages"), preview=preview)
