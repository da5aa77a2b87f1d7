"""What a person said, in the form that every source hands to the store."""

import hashlib
import re
import time
from typing import Any, Literal, NamedTuple

from echo_daemon.core.notices import Notice

DAY_MS = 86_400_000
END_OF_TIME = 2**42  # the year 2109; the store's keys have room for no later time
MAX_MESSAGE_BYTES = 8 * 2**20
MAX_ROW_BYTES = 6 * MAX_MESSAGE_BYTES + 2**20  # JSON spends up to six bytes on one
ID_BYTES = 12
NO_TIME = -1

DSH = "dsh"
OLD_PLUGIN = "dsh-memory-echo"

Kind = Literal["prompt", "answer", "command"]
Role = Literal["user", "assistant", "tool"]

RUNS_ECHOD = ": echod]"
"""Ends the mark of a tool call that runs one of our commands which print the user's words."""

_QUOTING_COMMAND = re.compile(
    r"echod\S*\s+(?:--config[\s=]+\S+\s+)?(?:query|day|bucket|show|export|recovery|forget|secrets)"
)
_LONE_SURROGATES = re.compile("[\ud800-\udfff]")


class Session(NamedTuple):
    name: str
    project: str = ""
    """The folder that it ran in."""
    parent: str | None = None
    repository: str | None = None
    """The main worktree of the repository around that folder: "" if there is none, and None until we have looked."""


class Message(NamedTuple):
    id: bytes
    source: str
    session: Session
    said_at: int
    text: str
    provisional: bool = False
    """A copy, as in a fork. It is credited to its own session when the original arrives."""
    kind: Kind = "prompt"
    log_offset: int | None = None
    """A place in its log from which reading reaches it, and then the reply."""


class Tombstone(NamedTuple):
    """What is kept of a forgotten message. Its time and session let the old plugin's copy of it be recognised."""

    id: bytes
    source: str
    session: str
    said_at: int

    def to_json(self) -> dict[str, object]:
        return {"forgotten": self.id.hex(), "source": self.source, "sessionId": self.session, "saidAt": self.said_at}

    @classmethod
    def from_json(cls, record: Any) -> "Tombstone":
        source, session = well_formed(str(record["source"])), well_formed(str(record["sessionId"]))
        return cls(
            bytes.fromhex(record["forgotten"]), source, session, plausible_time(int(record["saidAt"])) or NO_TIME
        )


class Turn(NamedTuple):
    """One step of a whole conversation, whoever took it."""

    role: Role
    text: str
    id: bytes | None = None
    """Echo's id for it, if it is the human's and was read from a log."""


class Bookmark(NamedTuple):
    """How far a log has been read, and what its reader needs in order to go on from there."""

    offset: int = 0
    seal: bytes = b""
    reader_state: bytes = b""
    flaw: Notice | None = None
    """What was wrong with the part already read."""


def message_id(source: str, *identity: object) -> bytes:
    """The same on any machine, and never made from the text, so it can outlive a forgotten message."""
    name = "\0".join(map(str, (source, *identity)))
    return hashlib.sha256(name.encode(errors="surrogatepass")).digest()[:ID_BYTES]


def call_mark(tool: object, arguments: object) -> str:
    """What stands for a tool call in a conversation. The arguments are not kept."""
    return well_formed(f"[调用 {tool}{RUNS_ECHOD if _QUOTING_COMMAND.search(str(arguments)) else ']'}")


def well_formed(text: str) -> str:
    """JSON can carry half of a surrogate pair. UTF-8, and so SQLite and RE2, cannot."""
    return text if text.isascii() else _LONE_SURROGATES.sub("\ufffd", text)


def plausible_time(value: object) -> int | None:
    return int(value) if isinstance(value, int | float) and 0 <= value < END_OF_TIME else None


def is_too_long(text: str) -> bool:
    return len(text) > MAX_MESSAGE_BYTES // 4 and len(text.encode(errors="replace")) > MAX_MESSAGE_BYTES


def now_ms() -> int:
    return time.time_ns() // 1_000_000
