"""Take in messages that do not come from a log."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from echo_daemon.core.batches import batched
from echo_daemon.core.messages import DSH, Message, is_too_long, now_ms
from echo_daemon.core.notices import Notice
from echo_daemon.core.projects import repository_of
from echo_daemon.ingest.intake import Intake
from echo_daemon.sources.imports.old_plugin import Utterance, read_old_plugin
from echo_daemon.store import forgotten, messages, sessions
from echo_daemon.store.adding import Prepared, add_messages, prepare
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Plan, Selection

_BATCH_CHARACTERS, _MESSAGE_CHARACTERS = 400_000, 100
_PROBLEMS_NAMED = 20


@dataclass
class Tally:
    read: int = 0
    added: int = 0
    expired: int = 0
    excluded: int = 0
    unreadable: int = 0
    problems: list[Notice] = field(default_factory=list)

    def report(self, problem: Notice) -> None:
        self.unreadable += 1
        if len(self.problems) < _PROBLEMS_NAMED:
            self.problems.append(problem)


def import_messages(store: Store, intake: Intake, found: Iterable[Message], tally: Tally) -> None:
    faded_before = intake.settings.faded_before(now_ms())
    admitted = _admitted(store, intake, found, tally)
    for batch in batched(admitted, lambda one: len(one.message.text) + _MESSAGE_CHARACTERS, _BATCH_CHARACTERS):
        with store.writing():
            added = add_messages(store, batch)
        tally.added += len(added)
        tally.expired += sum(message.said_at < faded_before for message in added)


def _admitted(store: Store, intake: Intake, found: Iterable[Message], tally: Tally) -> Iterator[Prepared]:
    @cache
    def repository(project: str) -> str:
        return sessions.recorded_repository(store, project) or repository_of(project)

    for message in found:
        if is_too_long(message.text):
            tally.report(Notice("message-too-long", id=message.id.hex()[:8]))
        elif message.text.strip():
            tally.read += 1
            session = message.session._replace(repository=repository(message.session.project))
            if intake.excludes(session):
                tally.excluded += 1
            else:
                yield prepare(message._replace(session=session), intake.redact)


def new_in_old_plugin(store: Store, path: Path, tally: Tally) -> Iterator[Message]:
    """The plugin knew no folders, so each message takes that of its session, if we have read its log."""
    for utterance in read_old_plugin(path, tally.report):
        if _is_known_from_a_log(store, utterance):
            tally.read += 1
        elif ids := sessions.named(store, utterance.message.session.name):
            yield utterance.message._replace(session=sessions.with_id(store, ids[0]))
        else:
            yield utterance.message


def _is_known_from_a_log(store: Store, utterance: Utterance) -> bool:
    """Whether we hold, or have forgotten, a message of that time in the family of any session that the plugin names."""
    moment = utterance.message.said_at
    stored = messages.tombstones_for(store, Selection(moment, moment + 1).matching_keys(store, [Plan()]))
    ours = {known.session for known in (*stored, *forgotten.said_at(store, moment)) if known.source == DSH}
    return bool(ours) and not ours.isdisjoint(sessions.family(store, set(utterance.sessions)))
