"""Forgetting, and the credentials that were pasted."""

from collections import Counter

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon.api.context import Context
from echo_daemon.core.errors import BadRequest, NotFound
from echo_daemon.core.messages import now_ms
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.core.requests import MAX_QUERY_CHARACTERS, Request, Text
from echo_daemon.features import forgetting
from echo_daemon.features.forgetting import Copies
from echo_daemon.redaction import MARKER, MARKER_OPENING
from echo_daemon.search import scope
from echo_daemon.search.exact import Exact
from echo_daemon.search.hits import said
from echo_daemon.search.query import Date, Filters
from echo_daemon.search.results import Said
from echo_daemon.store import erasure, messages, rewriting
from echo_daemon.store.forgotten import title_tombstone
from echo_daemon.store.selection import Selection
from echo_daemon.text.dates import Calendar, time_zone
from echo_daemon.text.display import one_line
from echo_daemon.text.folding import fold, pieces_of

_PREVIEWED = 10
_PREVIEW_LEAD, _PREVIEW_WIDTH = 30, 100


class ForgetRequest(Filters):
    ids: list[Text] = []
    match: Text | None = Field(None, max_length=MAX_QUERY_CHARACTERS)
    before: Date = ""
    expired: bool = False
    dry_run: bool = False
    titles: list[Text] | None = None
    """From a dry run, along with its `ids`: then exactly those go, whatever has been said since."""


class Forgetting(TypedDict):
    dryRun: bool
    count: int
    ids: list[str]
    titles: list[str]
    preview: list[Said]
    stillIn: Copies
    deletedBackups: list[str]
    note: Prose | None


class Pasted(TypedDict):
    id: str
    saidAt: int
    sessionId: str
    project: str | None
    kinds: dict[str, int]


class Secrets(TypedDict):
    note: Prose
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
        raise BadRequest("match-empty")
    conditions = ForgetRequest.model_fields.keys() - {*Request.model_fields, "dry_run"}
    if not any(getattr(request, name) for name in conditions):
        raise BadRequest("nothing-to-forget-named")
    context.scan()  # or a matching message that is not read yet would turn up afterwards
    store, config = context.store, context.config
    doomed = forgetting.find(store, pieces, _selection(context, request))
    if request.titles is not None:
        doomed = doomed._replace(titles=request.titles)
    copies, backups = forgetting.copies_of(store, config, doomed), list[object]()
    if not request.dry_run:
        backups += forgetting.forget(store, config, (*doomed.tombstones, *map(title_tombstone, doomed.titles)))[1]
    is_narrowed = not config.settings.enabled or config.settings.exclude or config.settings.auto_scan_days
    preview = doomed.newest[:_PREVIEWED] if request.dry_run else []
    return Forgetting(
        dryRun=request.dry_run,
        count=len(doomed.tombstones),
        ids=[tombstone.id.hex() for tombstone in doomed.tombstones],
        titles=doomed.titles,
        preview=[said(stored, config.settings.retention_days) for stored in preview],
        stillIn=copies,
        deletedBackups=list(map(str, backups)),
        note=_unknown_filter(context, request) or (Notice("not-all-read") if is_narrowed else None),
    )


def _selection(context: Context, request: ForgetRequest) -> Selection:
    store, calendar = context.store, Calendar(now_ms(), time_zone(request.time_zone))
    if request.dry_run and (unknown := [id for id in request.ids if scope.key_of(store, id) is None]):
        raise NotFound("no-such-message", id=unknown[0])
    if request.titles is not None and not request.ids:
        return Selection(keys=[])
    selection = scope.selected(store, request, calendar)
    if request.before:
        selection = selection.between(until=calendar.parse(request.before).start)
    if request.expired:
        selection = selection.between(until=context.config.settings.faded_before(calendar.now))
    return selection


def _unknown_filter(context: Context, request: ForgetRequest) -> Notice | None:
    unknown = scope.unknown_filter(context.store, request)
    return Notice("sentence", clauses=[unknown]) if unknown else None


def secrets(context: Context, request: Request) -> Secrets:
    context.require_enabled()
    context.scan()
    with context.store.reading():
        keys = Exact(context.store, [fold(MARKER_OPENING)], Selection()).keys()
        found = [
            Pasted(id=one.id.hex(), saidAt=one.said_at, sessionId=one.session, project=one.project or None, kinds=kinds)
            for one in messages.load(context.store, keys)
            if (kinds := dict(Counter(MARKER.findall(one.text))))
        ]
    found.sort(key=lambda pasted: pasted["saidAt"], reverse=True)
    return Secrets(note=Notice("secrets-found") if found else Notice("secrets-none"), secrets=found)


def redact_stored(context: Context, request: RedactRequest) -> Redacted:
    context.scan()
    store = context.store
    rewrites = rewriting.plan(store, context.intake.redact)
    if rewrites and not request.dry_run:
        with store.writing():
            rewriting.apply(store, rewrites)
        erasure.erase(store)
    texts = (rewrite.new for rewrite in rewrites[:_PREVIEWED])
    preview = [one_line(new[max(0, new.find(MARKER_OPENING) - _PREVIEW_LEAD) :], _PREVIEW_WIDTH) for new in texts]
    return Redacted(dryRun=request.dry_run, count=len(rewrites), of=messages.count(store), preview=preview)
