"""Recovery codes."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon.dsh.finding import generation, look_at
from echo_daemon.dsh.transcript import Turn, read_transcript
from echo_daemon.echo import forgetting
from echo_daemon.echo.results import QUOTED_ID
from echo_daemon.echo.selection import sessions_named
from echo_daemon.errors import Failure, NotFound
from echo_daemon.messages import Session
from echo_daemon.operations.context import Context
from echo_daemon.recovery import block
from echo_daemon.recovery.codes import parse_code, shown
from echo_daemon.recovery.folder import Folder
from echo_daemon.recovery.record import Record, pack
from echo_daemon.requests import Request, Text
from echo_daemon.store import logs

LAST = "last"
_QUOTED_ID = re.compile(rf'"id":"([0-9a-f]{{{QUOTED_ID}}})"')


class CreateRequest(Request):
    session: Text = Field("", description=f'A DSH session id, or "{LAST}" (the default) for the one last typed in.')
    note: Text = Field("", description="A note to know it by.", max_length=2_000)


class CodeRequest(Request):
    code: Text = Field(description="Such as ABCDE-FGHJK-LMNPQ-RSTUV.", max_length=200)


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
    chosenBy: str
    writable: bool
    records: int
    warning: str | None


def _summary(context: Context, record: Record) -> Summary:
    return Summary(
        code=record.shown_code,
        createdAt=int(record.created_at.timestamp() * 1000),
        label=record.label and context.intake.redact(record.label),
        title=context.intake.redact(record.title),
        sessionId=record.source.session_id,
        cwd=record.source.cwd,
        messages=len(record.messages),
        omitted=record.stats.omitted,
        shortened=sum(line.is_shortened for line in record.messages),
    )


def _session_and_log(context: Context, name: str) -> tuple[Session, str]:
    store = context.store
    if name == LAST:
        ids = store.column("SELECT session FROM messages WHERE source = 'dsh' ORDER BY said_at DESC LIMIT 1")
    else:
        ids = sessions_named(store, name)
    for id in ids:
        session = Session(*store.value("SELECT name, project FROM sessions WHERE id = ?", id))
        # An upgrade leaves the old log behind. The newest generation has the whole history.
        if paths := list(filter(look_at, logs.of_session(store, session.name))):
            return session, max(paths, key=lambda path: generation(path) or 0)
    raise NotFound(f"no log of the session {name!r} was found in {context.config.sessions_root}")


def _without_forgotten(context: Context, turns: Iterable[Turn]) -> Iterator[Turn]:
    """Also where we quoted a message ourselves: in a restored conversation, or in a reply of `memory_echo`."""
    forgotten = context.store.forgotten.refreshed().by_id
    quoted_as = {id.hex()[:QUOTED_ID] for id in forgotten}
    words = cache(lambda: list(map(context.intake.redact, forgetting.words_in_logs(context.store))))
    for turn in turns:
        if turn.role == "user" and turn.id is None:
            yield turn._replace(text=block.without_turns(turn.text, words()))
        elif turn.role == "tool" and forgotten:
            lines = turn.text.split("\n")
            yield turn._replace(
                text="\n".join(line for line in lines if quoted_as.isdisjoint(_QUOTED_ID.findall(line)))
            )
        elif turn.id not in forgotten:
            yield turn


def create(context: Context, request: CreateRequest) -> Summary:
    context.require_enabled()
    context.scan()
    session, log = _session_and_log(context, request.session or request.caller.session_id or LAST)
    turns = _without_forgotten(context, read_transcript(log))
    record = pack(
        turns, session, request.note, context.intake.redact, context.config.settings.recovery.max_record_bytes
    )
    if not record.messages:
        raise Failure("this conversation has no messages to pack yet")
    Folder.of(context.config).write(record)
    return _summary(context, record)


def show(context: Context, request: CodeRequest) -> Restored:
    record = Folder.of(context.config).read(parse_code(request.code))
    text, loaded = block.render(record, context.intake.redact, context.config.settings.recovery.restore_chars)
    return {**_summary(context, record), "block": text, "loaded": loaded}


def newest(context: Context, request: ListRequest) -> Listed:
    folder = Folder.of(context.config)
    found = sorted(
        (_summary(context, record) for record in folder.records()), key=lambda summary: -summary["createdAt"]
    )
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
        warning=f"its permissions are loose ({mode:o}), and records are plain text; chmod 700 it" if is_loose else None,
    )
