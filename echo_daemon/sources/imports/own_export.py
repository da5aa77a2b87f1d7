"""Read what `echod export` wrote: JSON Lines of messages, and with `--all` of forgotten ids and memories too."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from echo_daemon.core.errors import wrong_keys
from echo_daemon.core.messages import (
    DSH,
    END_OF_TIME,
    ID_BYTES,
    MAX_ROW_BYTES,
    NO_TIME,
    Kind,
    Message,
    Session,
    Tombstone,
    plausible_time,
    well_formed,
)
from echo_daemon.core.notices import Notice
from echo_daemon.core.requests import Text
from echo_daemon.sources.imports.chats.conversation import keyword

_Id = Annotated[str, Field(pattern=f"^[0-9a-fA-F]{{{2 * ID_BYTES}}}$")]
_OUR_LINE = re.compile(rb'^[ \t]*\{(?:"id": ?"[0-9a-f]{24}", ?"text"|[^\n]*?(?<!\\)"(?:saidAt|memoryKey)" ?:)', re.M)


class MemoryLine(NamedTuple):
    number: int
    key: str
    value: str
    origin: object


class _MemoryLine(BaseModel, defer_build=True, coerce_numbers_to_str=True):
    memoryKey: Text
    value: Text


class _ForgottenLine(BaseModel, defer_build=True):
    """The id alone keeps a message out, so nothing else that is wrong with the line may cost it."""

    forgotten: _Id
    source: object = None
    sessionId: object = None
    saidAt: object = None


class _MessageLine(BaseModel, defer_build=True):
    id: _Id
    text: Text
    saidAt: int = Field(ge=0, lt=END_OF_TIME)
    sessionId: Text
    project: Text | None = None
    source: Text = DSH
    kind: Kind = "prompt"


def is_ours(head: bytes) -> bool:
    return bool(_OUR_LINE.search(head.removeprefix(codecs.BOM_UTF8)))


def read_lines(path: Path, report: Callable[[Notice], None]) -> Iterator[Message | Tombstone | MemoryLine]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_BYTES), ""), 1):
            try:
                if line.strip():
                    yield _parse(json.loads(line.encode()), number)
            except ValidationError as error:
                report(Notice("at-line", line=number, problem=wrong_keys(error)))
            except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
                report(Notice("at-line", line=number, problem=Notice("not-an-export-line")))


def _parse(record: Any, number: int) -> Message | Tombstone | MemoryLine:
    if "forgotten" in record:
        return _tombstone(_ForgottenLine.model_validate(record))
    if "memoryKey" in record:
        memory = _MemoryLine.model_validate(record)
        return MemoryLine(number, memory.memoryKey, memory.value, record.get("origin"))
    line = _MessageLine.model_validate(record)
    session = Session(line.sessionId, line.project or "")
    # Provisional, since the other machine may have had only a fork's copy.
    return Message(bytes.fromhex(line.id), keyword(line.source), session, line.saidAt, line.text, True, line.kind)


def _tombstone(line: _ForgottenLine) -> Tombstone:
    source, session = (well_formed(str(name or "")) for name in (line.source, line.sessionId))
    return Tombstone(bytes.fromhex(line.forgotten), keyword(source), session, _time(line.saidAt))


def _time(stamp: object) -> int:
    with suppress(ValueError):
        return plausible_time(float(str(stamp))) or NO_TIME
    return NO_TIME
