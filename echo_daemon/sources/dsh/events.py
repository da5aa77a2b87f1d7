"""Decide which rows the human typed.

A row counts when it is an appended `user/message` whose source is of kind `user`, unless it is a subagent's brief.
The set of kinds is open, so every other kind is ignored. Rows that a fork inherited are marked provisional.
"""

import json
from typing import Any, NamedTuple

from echo_daemon.core.messages import DSH, Message, Session, is_too_long, message_id, plausible_time, well_formed
from echo_daemon.core.notices import Notice
from echo_daemon.sources.dsh.rows import OVERSIZED

ROW_TYPES = ("session", "user/message", "session/title", "session/end-seed")
_GOAL_ATTACHMENTS = "Reference attachments for the goal objective."  # written by /goal, under the kind `user`

Json = dict[str, Any]


def parse_row(row: bytes) -> Json | None:
    try:
        event = json.loads(row.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return event if isinstance(event, dict) else None


def table(parent: Json, key: str) -> Json:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def blocks(message: Json) -> list[Json]:
    content = message.get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text_of(message: Json) -> str:
    texts = (block.get("text") for block in blocks(message) if block.get("type") == "text")
    return well_formed("\n".join(text for text in texts if isinstance(text, str)))


def is_human(message: Json, *, in_subagent: bool) -> bool:
    source = table(message, "source")
    # Only the web UI adds an rpcId, so a brief has none. A principal is a remote user other than the owner.
    return source.get("kind") == "user" and (not in_subagent or "rpcId" in source) and not source.get("principal")


class Header(NamedTuple):
    session: Session
    created_at: int
    is_subagent: bool
    seed_length: int

    @classmethod
    def parse(cls, row: bytes) -> "Header | None":
        event = parse_row(row)
        if not event or event.get("type") != "session" or not isinstance(event.get("id"), str):
            return None
        name, project, parent = (well_formed(str(event.get(key) or "")) for key in ("id", "cwd", "parentSession"))
        seed_length = event.get("seedLength")
        return cls(
            Session(name, project, parent or None),
            plausible_time(event.get("createdAt")) or 0,
            event.get("origin") == "subagent",
            seed_length if isinstance(seed_length, int) else 0,
        )

    def id_of(self, event: Json) -> bytes:
        # The oldest rows have no id. This is the one that DSH gives them when it upgrades the log.
        return message_id(
            DSH, table(event, "data").get("id") or f"legacy-message:{self.session.name}:{event.get('seq')}"
        )


class HumanWords:
    """Collects what the human typed from one log's candidate rows, taken in order."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.messages: list[Message] = []
        self.title: str | None = None
        self.flaw: Notice | None = None

    def take(self, row: bytes, offset: int = 0) -> None:
        """`offset` is where the stretch that holds the row begins."""
        event = parse_row(row)
        if event is None:
            self.flaw = Notice("log-message-too-long") if row == OVERSIZED else Notice("log-row-not-json")
            return
        data = table(event, "data")
        match event.get("type"):
            case "user/message" if event.get("surfaceOp") == "append":
                if is_human(data, in_subagent=self.header.is_subagent):
                    self._take_message(event, text_of(data), offset)
            case "session/end-seed" if data.get("inherited") is True:
                self.messages = [message._replace(provisional=True) for message in self.messages]
            case "session/title" if table(data, "source").get("kind") == "user":
                # Any other title is the first prompt cut short, where half a key would get past redaction.
                self.title = well_formed(str(data.get("title") or "")) or None

    def _take_message(self, event: Json, text: str, offset: int) -> None:
        if is_too_long(text):
            self.flaw = Notice("log-message-too-long")
        elif text.strip() and text != _GOAL_ATTACHMENTS:
            header, seq = self.header, event.get("seq")
            said_at = plausible_time(event.get("time")) or header.created_at
            inherited = isinstance(seq, int) and 0 <= seq < header.seed_length
            message = Message(header.id_of(event), DSH, header.session, said_at, text, inherited, log_offset=offset)
            self.messages.append(message)
