"""What every vendor's reader returns: only the user's side, and only the current branch."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from echo_daemon.messages import Message, Session, message_id, plausible_time
from echo_daemon.text.display import well_formed
from echo_daemon.text.folding import fold

Json = dict[str, Any]
_UUID_LENGTH = 36


class Fact(NamedTuple):
    """From the vendor's own memory of the user."""

    text: str


class Prompt(NamedTuple):
    id: object
    time: int | None
    text: str


class Conversation(NamedTuple):
    vendor: str
    id: object
    started: int | None
    prompts: list[Prompt]

    def typed(self) -> Iterator[Message]:
        said_at = self.started or next((prompt.time for prompt in self.prompts if prompt.time), 0)
        session = Session(well_formed(f"{self.vendor}:{self.id or said_at}"))
        for position, (id, time, text) in enumerate(self.prompts):
            said_at = time or said_at
            if isinstance(id, str) and len(id) >= _UUID_LENGTH:
                identity: tuple[object, ...] = (id,)  # the same in a conversation that was branched off
            else:
                identity = (session.name, said_at, position) if id is None else (session.name, id)
            if text.strip():
                yield Message(message_id(self.vendor, *identity), self.vendor, session, said_at, well_formed(text))


def keyword(value: object) -> str:
    """A role or a type, whatever case or spacing a tool that rewrote the file has given it."""
    return fold(str(value)).strip(" .")


def moment(stamp: object) -> int | None:
    """From epoch seconds, epoch milliseconds or ISO 8601."""
    if isinstance(stamp, int | float):
        return plausible_time(stamp * 1000 if stamp < 1e11 else stamp)
    if isinstance(stamp, str):
        with suppress(ValueError, OverflowError):
            parsed = datetime.fromisoformat(stamp.strip().upper())
            return plausible_time(round(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() * 1000))
    return None


def branch(nodes: Mapping[Any, Json], parent: str, current: object, age: Callable[[Json], int | None]) -> list[Any]:
    """The ids from the root down to the current node or, if none is named, to the newest leaf."""
    if current not in nodes:
        parents = {node.get(parent) for node in nodes.values()}
        # A leaf may have no time of its own.
        leaves = [id for id in nodes if id not in parents]
        current = max(
            reversed(leaves),
            key=lambda id: age(nodes[id]) or age(nodes.get(nodes[id].get(parent), {})) or 0,
            default=None,
        )
    path: dict[Any, None] = {}
    while current in nodes and current not in path:
        path[current] = None
        current = nodes[current].get(parent)
    return list(reversed(path))
