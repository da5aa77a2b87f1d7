"""What every vendor's reader returns: only the user's side, and only the current branch."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from echo_daemon.core.messages import Message, Session, message_id, plausible_time, well_formed
from echo_daemon.text.folding import fold

Json = dict[str, Any]
T = TypeVar("T")
_UUID_LENGTH = 36
MALFORMED = (AttributeError, KeyError, TypeError, ValueError)
"""What a reader raises when a record does not have the shape that it expects."""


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
    prompts: Sequence[Prompt | None]
    """None stands for a malformed turn."""

    def typed(self) -> Iterator[Message]:
        said_at = self.started or next((prompt.time for prompt in self.prompts if prompt and prompt.time), 0)
        session = Session(well_formed(f"{self.vendor}:{self.id or said_at}"))
        for position, prompt in enumerate(self.prompts):
            if prompt is None:
                continue
            id, time, text = prompt
            said_at = time or said_at
            if isinstance(id, float) and id.is_integer():  # a tool that rewrote the file may have made 2 into 2.0
                id = int(id)
            if isinstance(id, str) and len(id) >= _UUID_LENGTH:
                identity: tuple[object, ...] = (id,)  # the same in a conversation that was branched off
            else:
                identity = (session.name, said_at, position) if id is None else (session.name, id)
            if text.strip():
                yield Message(message_id(self.vendor, *identity), self.vendor, session, said_at, well_formed(text))


def prompts_of(turns: Iterable[T], read: Callable[[T], Prompt | None]) -> list[Prompt | None]:
    """`read` gives None for a turn that is not the user's. A malformed one must not cost the rest of them."""
    prompts: list[Prompt | None] = []
    for turn in turns:
        try:
            if prompt := read(turn):
                prompts.append(prompt)
        except MALFORMED:
            prompts.append(None)
    return prompts


def fields_of(value: object) -> Json:
    """For looking at a turn before it is read, when it may be anything."""
    return value if isinstance(value, dict) else {}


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
