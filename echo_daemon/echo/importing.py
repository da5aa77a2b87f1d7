"""Take in messages that do not come from a log."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from echo_daemon.batches import batched
from echo_daemon.echo.intake import Intake
from echo_daemon.echo.selection import live_since
from echo_daemon.messages import Message, is_too_long, now_ms
from echo_daemon.store.database import Store
from echo_daemon.store.writing import Prepared, add_messages, prepare

_BATCH_CHARACTERS = 400_000
_PROBLEMS_NAMED = 20


@dataclass
class Tally:
    read: int = 0
    added: int = 0
    expired: int = 0
    excluded: int = 0
    unreadable: int = 0
    had_other_records: bool = False
    problems: list[str] = field(default_factory=list)

    def report(self, problem: str) -> None:
        self.unreadable += 1
        if len(self.problems) < _PROBLEMS_NAMED:
            self.problems.append(problem)


def import_messages(store: Store, intake: Intake, messages: Iterable[Message], tally: Tally) -> None:
    def admitted() -> Iterator[Prepared]:
        for message in messages:
            if is_too_long(message.text):
                tally.report(f"message {message.id.hex()[:8]} is over 8 MB")
            elif message.text.strip():
                tally.read += 1
                if intake.excludes(message.session.project):
                    tally.excluded += 1
                else:
                    yield prepare(message, intake.redact)

    faded_before = live_since(store, now_ms())
    for batch in batched(admitted(), lambda prepared: len(prepared.message.text) + 100, _BATCH_CHARACTERS):
        with store.writing():
            added = add_messages(store, batch)
        tally.added += len(added)
        tally.expired += sum(message.said_at < faded_before for message in added)
