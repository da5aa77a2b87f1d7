"""What a person said, in the form that every source hands to the store."""

import hashlib
import time
from typing import NamedTuple

DAY_MS = 86_400_000
END_OF_TIME = 2**42  # the year 2109; the store's keys have room for no later time
MAX_MESSAGE_BYTES = 8 * 2**20
MAX_ROW_BYTES = 6 * MAX_MESSAGE_BYTES + 2**20  # JSON spends up to six bytes on one
ID_BYTES = 12

DSH = "dsh"
OLD_PLUGIN = "dsh-memory-echo"


class Session(NamedTuple):
    name: str
    project: str = ""
    parent: str | None = None


class Message(NamedTuple):
    id: bytes
    source: str
    session: Session
    said_at: int
    text: str
    provisional: bool = False
    """A copy, as in a fork. It is credited to its own session when the original arrives."""


class Bookmark(NamedTuple):
    """How far a log has been read, and what its reader needs in order to go on from there."""

    offset: int = 0
    seal: bytes = b""
    header: bytes = b""
    flaw: str | None = None
    """What was wrong with the part already read."""


def message_id(source: str, *identity: object) -> bytes:
    """The same on any machine, and never made from the text, so it can outlive a forgotten message."""
    name = "\0".join(map(str, (source, *identity)))
    return hashlib.sha256(name.encode(errors="surrogatepass")).digest()[:ID_BYTES]


def plausible_time(value: object) -> int | None:
    return int(value) if isinstance(value, int | float) and 0 <= value < END_OF_TIME else None


def is_too_long(text: str) -> bool:
    return len(text) > MAX_MESSAGE_BYTES // 4 and len(text.encode(errors="replace")) > MAX_MESSAGE_BYTES


def now_ms() -> int:
    return time.time_ns() // 1_000_000
