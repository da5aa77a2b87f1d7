"""A record, in the format of the dsh-recovery-memory plugin, and how a conversation is packed into one."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from echo_daemon.core.messages import Role, Session, Turn
from echo_daemon.core.requests import Text
from echo_daemon.features.recovery.codes import new_code, shown
from echo_daemon.redaction import Redactor
from echo_daemon.text.display import one_line

_LONGEST = {"user": 100_000, "assistant": 100_000, "tool": 20_000}
_HEAD_SHARE = 0.35
_CUT_MARK = " characters cut …]"
CUT = re.compile(rf"\n\[… [0-9,]+{re.escape(_CUT_MARK)}\n")


class _Part(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, defer_build=True
    )


class Line(_Part):
    role: Role
    text: Text

    @property
    def is_shortened(self) -> bool:
        return _CUT_MARK in self.text


class Source(_Part):
    session_id: Text | None = None
    cwd: Text | None = None


class Stats(_Part):
    source_messages: int = 0
    kept: int = 0
    omitted: int = 0
    chars: int = 0
    bytes: int = 0


class Record(_Part):
    version: Literal[1] = 1
    code: str
    created_at: datetime
    label: Text | None = None
    title: Text = ""
    source: Source = Field(default_factory=Source)
    stats: Stats = Field(default_factory=Stats)
    messages: list[Line]

    @property
    def shown_code(self) -> str:
        return shown(self.code)

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


def head_and_tail(lines: list[Line], size: Callable[[Line], int], room: int) -> tuple[list[Line], list[Line]]:
    """All the lines if they fit. Else the opening, which sets the task, and the end, where the work stands."""
    if sum(map(size, lines)) <= room:
        return lines, []

    def take(candidates: Iterable[Line], room: float) -> list[Line]:
        taken: list[Line] = []
        for line in candidates:
            if size(line) > room:
                # Whole messages, unless one alone would leave this end all but empty.
                is_mostly_empty = sum(size(kept) for kept in taken) < room
                return taken + _shortened(line, size, room) if is_mostly_empty else taken
            taken.append(line)
            room -= size(line)
        return taken

    head = take(lines, room * _HEAD_SHARE if len(lines) > 1 else room)
    return head, take(reversed(lines[len(head) :]), room - sum(map(size, head)))[::-1]


def _shortened(line: Line, size: Callable[[Line], int], room: float) -> list[Line]:
    length = len(line.text)
    while (length := min(length * 9 // 10, int(room))) > 40:
        if size(shorter := Line(role=line.role, text=_cut(line.text, length))) <= room:
            return [shorter]
    return []


def _cut(text: str, length: int) -> str:
    """Out of the middle: a long request ends in its question, and a long reply in its conclusion."""
    if len(text) <= length:
        return text
    head = int(length * _HEAD_SHARE)
    return f"{text[:head]}\n[… {len(text) - length:,}{_CUT_MARK}\n{text[head - length :]}"


def pack(turns: Iterable[Turn], session: Session, label: str, redact: Redactor, max_bytes: int) -> Record:
    # Redacted first and cut after: half a key is no longer recognised as one.
    lines = [Line(role=turn.role, text=_cut(redact(turn.text), _LONGEST[turn.role])) for turn in turns]
    now = datetime.now(UTC)
    record = Record(
        code=new_code(),
        created_at=now,
        label=one_line(redact.field(label), 200) or None,
        title=one_line(next((line.text for line in lines if line.role == "user"), ""), 60),
        source=Source(session_id=session.name, cwd=session.project),
        messages=[],
    )
    room = max_bytes - len(record.to_json().encode()) - 64  # for the digits of the stats
    head, tail = head_and_tail(lines, lambda line: len(line.model_dump_json().encode()) + 1, room)
    record.messages = kept = head + tail
    record.stats = Stats(
        source_messages=len(lines),
        kept=len(kept),
        omitted=len(lines) - len(kept),
        chars=sum(len(line.text) for line in kept),
        bytes=sum(len(line.text.encode()) for line in kept),
    )
    return record
