"""Our own export: JSON Lines of messages, and with `--all` of forgotten ids and long-term memory too."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from echo_daemon.batches import batched
from echo_daemon.echo.hits import load
from echo_daemon.echo.importing import Tally
from echo_daemon.echo.results import Said
from echo_daemon.errors import wrong_keys
from echo_daemon.messages import DSH, END_OF_TIME, ID_BYTES, MAX_ROW_BYTES, Message, Session
from echo_daemon.requests import Text
from echo_daemon.store.database import Store
from echo_daemon.store.forgotten import Tombstone

Record = dict[str, Any]
_OUR_LINE = re.compile(rb'^[ \t]*\{(?:"id": ?"[0-9a-f]{24}", ?"text"|[^\n]*?(?<!\\)"(?:saidAt|memoryKey)" ?:)', re.M)


class _Line(BaseModel, defer_build=True):
    id: str = Field(pattern=f"^[0-9a-fA-F]{{{2 * ID_BYTES}}}$")
    text: Text
    saidAt: int = Field(ge=0, lt=END_OF_TIME)
    sessionId: Text
    project: Text | None = None
    source: Text = DSH


def every_message(store: Store) -> Iterator[Said]:
    """Oldest first, a few at a time, so that no transaction is open while the reader of the output dawdles."""
    rows = store.rows("SELECT key, octet_length(text) + 200 FROM messages ORDER BY said_at, key")
    for batch in batched(rows, lambda row: row[1], 2**20):
        yield from list(load(store, [key for key, _ in batch]))


def is_ours(head: bytes) -> bool:
    return bool(_OUR_LINE.search(head.removeprefix(codecs.BOM_UTF8)))


def read_lines(path: Path, tally: Tally) -> Iterator[Message | Tombstone | Record]:
    """A record that is not echo's is handed on as it is."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_BYTES), ""), 1):
            try:
                if line.strip():
                    yield _parse(json.loads(line.encode()), number)
            except ValidationError as error:
                tally.report(f"line {number}: {wrong_keys(error)}")
            except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
                tally.report(f"line {number}: not a record of `echod export` in JSON and UTF-8")


def _parse(record: Any, number: int) -> Message | Tombstone | Record:
    if "forgotten" in record:
        return Tombstone.from_json(record)
    if "memoryKey" in record:
        return {
            "key": str(record["memoryKey"]),
            "value": str(record["value"]),
            "origin": record.get("origin"),
            "line": number,
        }
    line = _Line.model_validate(record)
    # Provisional, since the other machine may have had only a fork's copy.
    return Message(
        bytes.fromhex(line.id), line.source, Session(line.sessionId, line.project or ""), line.saidAt, line.text, True
    )
