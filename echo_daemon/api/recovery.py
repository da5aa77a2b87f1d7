"""Recovery codes."""

import os
import stat
from pathlib import Path

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon import sources
from echo_daemon.api.context import Context
from echo_daemon.core.errors import Failure, NotFound
from echo_daemon.core.messages import Session, Turn
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.core.requests import Request, Text
from echo_daemon.features.gate import Gate
from echo_daemon.features.recovery import block
from echo_daemon.features.recovery.codes import parse_code, shown
from echo_daemon.features.recovery.folder import Folder
from echo_daemon.features.recovery.record import Line, Record, pack
from echo_daemon.search.query import LAST
from echo_daemon.search.scope import sessions_named
from echo_daemon.store import logs, sessions


class CreateRequest(Request):
    session: Text = Field("", description=f'A DSH session id, or "{LAST}" (the default) for the one last typed in.')
    note: Text = Field("", description="A note to know it by.", max_length=2_000)


class CodeRequest(Request):
    code: Text = Field(description="Such as ABCDE-FGHJK-LMNPQ-RSTUV.", max_length=200)


class ShowRequest(CodeRequest):
    cursor: Text = Field("", description="From the end of the last page, to read on.", pattern="^(@[0-9]{1,9})?$")


class ListRequest(Request):
    limit: int = Field(10, ge=1, le=10_000)


class Summary(TypedDict):
    code: str
    createdAt: int
    label: str | None
    title: str
    sessionId: str | None
    cwd: str | None
    messages: int
    omitted: int
    shortened: int


class Restored(Summary):
    block: str
    loaded: int


class Listed(TypedDict):
    records: list[Summary]
    total: int
    damaged: list[str]


class Deleted(TypedDict):
    deleted: str


class Whereabouts(TypedDict):
    folder: str
    chosenBy: Prose
    writable: bool
    records: int
    warning: Prose | None


def _gate(context: Context) -> Gate:
    return Gate(context.store, context.config, context.intake)


def _summary(context: Context, gate: Gate, record: Record) -> Summary:
    """Redacts again, since the record may be the old plugin's, which did not."""
    return Summary(
        code=record.shown_code,
        createdAt=int(record.created_at.timestamp() * 1000),
        label=record.label and context.intake.redact.field(record.label),
        title=context.intake.redact(record.title)
        if gate.admits_quotation(record.title, record.source.session_id)
        else "",
        sessionId=record.source.session_id,
        cwd=record.source.cwd,
        messages=len(record.messages),
        omitted=record.stats.omitted,
        shortened=sum(line.is_shortened for line in record.messages),
    )


def _session_and_logs(context: Context, name: str) -> tuple[Session, list[logs.Location]]:
    store = context.store
    if name == LAST:
        last = logs.last_typed_in(store)
        ids = sessions.named(store, last) if last else []
    else:
        ids = sessions_named(store, name)
    for session in (sessions.with_id(store, id) for id in ids):
        if found := [log for log in logs.of_session(store, session.name) if os.path.exists(log.path)]:
            return session, found
    raise NotFound("no-log-of-session", name=name, folder=context.config.sessions_root)


def create(context: Context, request: CreateRequest) -> Summary:
    context.require_enabled()
    context.scan()
    session, found = _session_and_logs(context, request.session or request.caller.session_id or LAST)
    gate, room = _gate(context), context.config.settings.recovery.max_record_bytes
    transcript = sources.BY_NAME[found[0].source].transcript([log.path for log in found])
    record = pack(gate.conversation(transcript, session.name), session, request.note, context.intake.redact, room)
    if not record.messages:
        raise Failure("nothing-to-pack")
    Folder.of(context.config).write(record)
    return _summary(context, gate, record)


def show(context: Context, request: ShowRequest) -> Restored:
    record, gate, redact = (
        Folder.of(context.config).read(parse_code(request.code)),
        _gate(context),
        context.intake.redact,
    )
    turns = gate.conversation(
        (Turn(line.role, redact(line.text)) for line in record.messages), record.source.session_id
    )
    record.messages = [Line(role=turn.role, text=turn.text) for turn in turns]
    record.label = record.label and redact.field(record.label)
    text, loaded = block.render(record, context.config.settings.recovery.restore_chars)
    return {**_summary(context, gate, record), "block": text, "loaded": loaded}


def newest(context: Context, request: ListRequest) -> Listed:
    folder, gate = Folder.of(context.config), _gate(context)
    found = [_summary(context, gate, record) for record in folder.records()]
    found.sort(key=lambda summary: summary["createdAt"], reverse=True)
    damaged = set(map(shown, folder.codes())) - {summary["code"] for summary in found}
    return Listed(records=found[: request.limit], total=len(found), damaged=sorted(damaged))


def delete(context: Context, request: CodeRequest) -> Deleted:
    Folder.of(context.config).delete(code := parse_code(request.code))
    return Deleted(deleted=shown(code))


def where(context: Context, request: Request) -> Whereabouts:
    folder = Folder.of(context.config)
    nearest: Path = next(path for path in (folder.path, *folder.path.parents) if path.exists())
    mode = stat.S_IMODE(nearest.stat().st_mode)
    is_loose = nearest == folder.path and mode & 0o077
    return Whereabouts(
        folder=str(folder.path),
        chosenBy=folder.chosen_by,
        writable=nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK),
        records=len(folder.codes()),
        warning=Notice("records-loose", mode=f"{mode:o}") if is_loose else None,
    )
