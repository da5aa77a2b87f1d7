"""Bring the store up to date with the logs.

- Messages and their log's bookmark commit together, so a crash at any moment loses and doubles nothing.
- A bookmark is trusted only while nothing says that it should not be. The reason for starting over is recorded.
- A read that fails changes nothing but the log's error, and the log stays due.
- The config is checked between reading and saving. Checked any sooner, it could miss an edit that came first.
- For a backlog, the slow part (reading, redacting, tokenising) is done outside any transaction, on every core.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import StrEnum, auto
from functools import partial
from typing import NamedTuple

import apsw

from echo_daemon import sources
from echo_daemon.core.batches import batched
from echo_daemon.core.budget import UNLIMITED, Budget
from echo_daemon.core.config import Config, Settings
from echo_daemon.core.messages import Bookmark, Session
from echo_daemon.core.notices import cause_of
from echo_daemon.core.projects import repository_of
from echo_daemon.ingest.intake import Intake
from echo_daemon.sources.source import Listing, LogFile, Reading
from echo_daemon.store import erasure, forgotten, logs, sessions
from echo_daemon.store.adding import Prepared, add_messages, prepare
from echo_daemon.store.database import Store
from echo_daemon.store.logs import Known, LogState

_WORTH_WORKERS_BYTES = 2 * 2**20  # less is read sooner than workers start
_TASK_BYTES = 2**20
_COMMIT_MESSAGES, _LOG_BYTES_A_MESSAGE = 4_000, 10_000  # so that logs with few messages are committed in time too
_WORTH_COMPACTING = 20_000
_MESSAGE_CHARACTERS = 100  # what a message costs to store, besides its text
_FILE_CLOCK_LAG_MS = 2_000  # a file's time moves in steps, of up to this on some disks
_REFUSALS = (apsw.BusyError, apsw.FullError, apsw.IOError)

Progress = Callable[[int, int], None]
"""Told the bytes done and the bytes in all."""


class Reread(StrEnum):
    PARSER_IMPROVED = auto()
    CONFIG_WIDENED = auto()
    REWRITTEN_AT_THE_SAME_SIZE = auto()
    BYTES_CHANGED = auto()


class Survey(NamedTuple):
    listing: Listing
    """Its logs most recent first."""
    changed: list[LogFile]
    failing: list[LogFile]
    """Their last read failed."""
    gone: list[str]
    newer_format: list[str]


class Outcome(NamedTuple):
    added: int = 0
    failed: tuple[str, ...] = ()
    was_called_off: bool = False
    """By `may_save`, with logs still unread."""


class _Job(NamedTuple):
    log: LogFile
    before: LogState
    repository: str | None


class _Digest(NamedTuple):
    job: _Job
    after: LogState
    session: Session | None = None
    title: str | None = None
    messages: tuple[Prepared, ...] = ()


def survey(store: Store, config: Config, intake: Intake) -> Survey:
    listing, known = sources.find_logs(config), logs.known(store)
    listing.logs.sort(key=lambda log: log.modified_ms, reverse=True)
    changed, failing = [], []
    for log in listing.logs:
        state = known.pop(log.path, None)
        if state and state.error is not None:
            failing.append(log)
        elif not state or not _is_read(log, state, intake):
            changed.append(log)
    # Not those in a folder that we could not enter, or under the roots of another config.
    roots = tuple(f"{root}/" for source in sources.SOURCES for root in source.roots(config))
    closed = tuple(f"{folder}/" for folder in listing.closed)
    gone = [path for path in known if path.startswith(roots) and not path.startswith(closed)]
    newer = [log.path for log in listing.logs if sources.BY_NAME[log.source].is_newer_than_known(log.path)]
    return Survey(listing, changed, failing, gone, newer)


def drop_gone(store: Store, found: Survey) -> None:
    """Their messages stay. If the store takes no writes, the next survey finds them again."""
    if found.gone:
        with suppress(*_REFUSALS), store.writing():
            logs.drop(store, found.gone)


def needs_reading(store: Store, intake: Intake, log: LogFile) -> bool:
    return _job(store, intake, log) is not None


def read_one(store: Store, intake: Intake, log: LogFile, may_save: Callable[[], bool] = lambda: True) -> Outcome:
    """Within the store's budget. The lock is taken first, so that nothing is redacted only to find the store busy."""
    if not (job := _job(store, intake, log)):
        return Outcome()
    with store.writing():
        digest = _digest(intake, job, store.budget)
        return _save(store, [digest]) if may_save() else Outcome(was_called_off=True)


def read_all(
    store: Store,
    intake: Intake,
    due: list[LogFile],
    progress: Progress | None = None,
    *,
    may_fork: bool,
    may_save: Callable[[], bool] = lambda: True,
) -> Outcome:
    if not (jobs := [job for log in due if (job := _job(store, intake, log))]):
        return Outcome()
    store.wait_until_writable()  # or each try would redact it all, only to find the store busy
    total, done, outcome = sum(job.log.size for job in jobs), 0, Outcome()
    digests = _digests(intake, jobs, in_parallel=may_fork and total > _WORTH_WORKERS_BYTES)
    for batch in batched(digests, _weight, _COMMIT_MESSAGES):
        with store.writing():
            if not may_save():
                return outcome._replace(was_called_off=True)
            saved = _save(store, batch)
        outcome = Outcome(outcome.added + saved.added, outcome.failed + saved.failed)
        done += sum(digest.job.log.size for digest in batch)
        if progress:
            progress(done, total)
    if outcome.added >= _WORTH_COMPACTING:
        with suppress(*_REFUSALS):  # it only saves time and space
            erasure.compact(store)
    return outcome


def _weight(digest: _Digest) -> int:
    return len(digest.messages) + digest.job.log.size // _LOG_BYTES_A_MESSAGE


def _job(store: Store, intake: Intake, log: LogFile) -> _Job | None:
    """None if it has been read. It is looked at afresh, for it may have grown while it waited for its turn."""
    with suppress(OSError):  # reading it will fail too, and record why
        log = sources.BY_NAME[log.source].look_at(log.path) or log
    before = logs.state_of(store, log.path)
    if _is_read(log, before, intake):
        return None
    return _Job(log, before, logs.repository_of_session(store, log.path) if before.stamp else None)


def _is_read(log: LogFile, state: LogState | Known, intake: Intake) -> bool:
    return state.stamp == log.stamp and state.error is None and not _reason_to_start_over(log, state, intake)


def _reason_to_start_over(log: LogFile, state: LogState | Known, intake: Intake) -> Reread | None:
    if state.stamp and state.parser_version < sources.BY_NAME[log.source].parser_version:
        return Reread.PARSER_IMPROVED
    if state.narrowed_by not in (None, intake.narrowing):
        return Reread.CONFIG_WIDENED
    if state.stamp != log.stamp and state.stamp.startswith(f"{log.size}:"):  # appending always grows a log
        return Reread.REWRITTEN_AT_THE_SAME_SIZE
    return None


def _digests(intake: Intake, jobs: list[_Job], *, in_parallel: bool) -> Iterator[_Digest]:
    tasks = list(batched(jobs, lambda job: job.log.size, _TASK_BYTES))
    if not in_parallel or len(tasks) < 2:
        return (_digest(intake, job, UNLIMITED) for job in jobs)

    from echo_daemon.ingest.workers import parallel_map

    intake.redact("")  # compiles the rules once, for all workers to inherit
    return (digest for done in parallel_map(partial(_digest_all, intake.settings), tasks) for digest in done)


def _digest_all(settings: Settings, jobs: list[_Job]) -> list[_Digest]:
    intake = Intake(settings)
    return [_digest(intake, job, UNLIMITED) for job in jobs]


def _digest(intake: Intake, job: _Job, budget: Budget) -> _Digest:
    log, before, _ = job
    source, reason = sources.BY_NAME[log.source], _reason_to_start_over(log, before, intake)
    try:
        reading = source.read(log.path, Bookmark() if reason else before.bookmark, budget)
    except FileNotFoundError:
        return _Digest(job, before._replace(error=None, problem=None))
    except OSError as error:
        return _Digest(job, before._replace(error=error.errno or 0, problem=cause_of(error)))
    if reading.started_over:
        reason = Reread.BYTES_CHANGED
    after = (LogState(reread_because=reason) if reason else before)._replace(
        stamp=log.stamp,
        parser_version=source.parser_version,
        error=None,
        problem=reading.problem,
        bookmark=reading.bookmark,
    )
    return _admitted(intake, job, after, reading, budget)


def _admitted(intake: Intake, job: _Job, after: LogState, reading: Reading, budget: Budget) -> _Digest:
    """As much of a reading as the config lets in, made ready to store."""
    if reading.session is None:
        return _Digest(job, after)
    repository = repository_of(reading.session.project) if job.repository is None else job.repository
    session = reading.session._replace(repository=repository)
    if intake.excludes(session):
        return _Digest(job, after._replace(narrowed_by=intake.narrowing, problem=None), session)
    earliest = intake.earliest
    recent = [message for message in reading.messages if message.said_at >= earliest]
    if len(recent) < len(reading.messages):
        after = after._replace(narrowed_by=intake.narrowing)
    if last := next((message for message in reversed(recent) if not message.provisional), None):
        after = after._replace(last_message=last.id, last_typed_at=_typed_at(last.said_at, job.log))
    budget.spend(len(reading.title or "") + sum(len(message.text) + _MESSAGE_CHARACTERS for message in recent))
    prepared = tuple(prepare(message, intake.redact) for message in recent)
    return _Digest(job, after, session, reading.title and intake.redact.field(reading.title), prepared)


def _typed_at(stamped: int, log: LogFile) -> int:
    """It cannot have been typed after its log was last written, whatever its stamp says."""
    return stamped if stamped <= log.modified_ms + _FILE_CLOCK_LAG_MS else log.modified_ms


def _save(store: Store, digests: list[_Digest]) -> Outcome:
    """The caller holds the write transaction."""
    for (log, before, _), after, session, _, _ in digests:
        session_id = sessions.id_of(store, session) if session else None
        # If another process read this log meanwhile, its bookmark stands. Adding the messages again is harmless.
        if after != before and logs.state_of(store, log.path) == before:
            logs.save(store, logs.Location(log.source, log.path), session_id, after)
    added = add_messages(store, (message for digest in digests for message in digest.messages))
    for digest in digests:  # after the messages, which show whose fork a session is
        if digest.session and digest.title:
            _set_title(store, digest.session, digest.title)
    return Outcome(len(added), tuple(digest.job.log.path for digest in digests if digest.after.error is not None))


def _set_title(store: Store, session: Session, title: str) -> None:
    """A title may quote its conversation, so none is kept where something has been forgotten."""
    forgotten.reconcile(store)
    if not forgotten.touches_family_of(store, session.name, titles_too=True):
        sessions.set_title(store, session, title)
