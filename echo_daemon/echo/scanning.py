"""Bring the store up to date with the logs.

Reading, redacting and tokenising happen outside any transaction, and in other processes when there is much of it.
Messages and their log's bookmark then commit together, so a crash at any moment loses and doubles nothing.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import apsw

from echo_daemon.batches import batched
from echo_daemon.config import Settings
from echo_daemon.dsh.finding import LogFile
from echo_daemon.dsh.reading import read_log
from echo_daemon.echo.intake import Intake
from echo_daemon.messages import Bookmark, Session
from echo_daemon.store import logs
from echo_daemon.store.database import Store
from echo_daemon.store.erasing import compact
from echo_daemon.store.logs import LogState
from echo_daemon.store.sessions import session_id, set_title
from echo_daemon.store.writing import Prepared, add_messages, prepare

_WORTH_WORKERS = 2 * 2**20  # bytes of log
_TASK_BYTES = 2**20
_COMMIT_MESSAGES, _WORTH_COMPACTING = 4_000, 20_000

Progress = Callable[[int, int], None]
"""Told the bytes done and the bytes in all."""


class Survey(NamedTuple):
    logs: list[LogFile]
    """Most recent first."""
    stale: list[LogFile]
    gone: list[str]


class _Job(NamedTuple):
    log: LogFile
    before: LogState


class _Digest(NamedTuple):
    job: _Job
    after: LogState
    session: Session | None = None
    title: str | None = None
    messages: tuple[Prepared, ...] = ()


def survey(store: Store, intake: Intake, on_disk: list[LogFile]) -> Survey:
    stamps = logs.stamps(store, intake.narrowing)
    found = sorted(on_disk, key=lambda log: log.modified_ms, reverse=True)
    stale = [log for log in found if stamps.pop(log.path, None) != log.stamp]
    return Survey(found, stale, list(stamps))


def drop_gone(store: Store, found: Survey) -> None:
    """Their messages stay."""
    if found.gone:
        with store.writing():
            logs.drop(store, found.gone)


def unread_bytes(store: Store, intake: Intake, log: LogFile) -> int | None:
    """None if the log has been read as it now is."""
    state = logs.state_of(store, log.path)
    is_widened = state.is_widened_by(intake.narrowing)
    if state.stamp == log.stamp and not is_widened:
        return None
    is_continued = state.bookmark.offset < log.size and not is_widened
    return log.size - state.bookmark.offset if is_continued else log.size


def read_logs(
    store: Store, intake: Intake, stale: list[LogFile], progress: Progress | None = None, *, may_fork: bool = True
) -> int:
    """Returns the number of new messages."""
    if not stale:
        return 0
    jobs = [_Job(log, logs.state_of(store, log.path)) for log in stale]
    total, done, added = sum(log.size for log in stale), 0, 0
    tasks = list(batched(jobs, lambda job: job.log.size, _TASK_BYTES))
    intake.redact("")  # compiles the rules once, for all workers to inherit
    work = partial(_digest_all, intake.settings)
    if may_fork and len(tasks) > 1 and total > _WORTH_WORKERS:
        from echo_daemon.echo.workers import parallel_map

        results = parallel_map(work, tasks)
    else:
        results = map(work, tasks)
    digests = (digest for result in results for digest in result)
    for batch in batched(
        digests, lambda digest: len(digest.messages) + digest.job.log.size // 10_000, _COMMIT_MESSAGES
    ):
        added += _commit(store, batch)
        done += sum(digest.job.log.size for digest in batch)
        if progress:
            progress(done, total)
    if added >= _WORTH_COMPACTING:
        with suppress(apsw.BusyError, apsw.FullError):  # it only saves time and space
            compact(store)
    return added


def _digest_all(settings: Settings, jobs: list[_Job]) -> list[_Digest]:
    intake = Intake(settings)
    return [_digest(intake, job) for job in jobs]


def _digest(intake: Intake, job: _Job) -> _Digest:
    log, (stamp, narrowed_by, _, bookmark) = job
    # Appending always grows a log, so one that changed and kept its size was rewritten.
    is_rewritten = stamp != log.stamp and stamp.startswith(f"{log.size}:")
    if is_rewritten or job.before.is_widened_by(intake.narrowing):
        bookmark, narrowed_by = Bookmark(), None
    earliest = intake.earliest
    bookmark, problem, session, title, messages = read_log(log.path, bookmark)
    if session and intake.excludes(session.project):
        return _Digest(job, LogState(log.stamp, intake.narrowing, None, bookmark), session)
    prepared = tuple(prepare(message, intake.redact) for message in messages if message.said_at >= earliest)
    after = LogState(log.stamp, intake.narrowing if len(prepared) < len(messages) else narrowed_by, problem, bookmark)
    return _Digest(job, after, session, title and intake.redact(title), prepared)


def _commit(store: Store, digests: list[_Digest]) -> int:
    with store.writing():
        for (log, before), after, session, title, _ in digests:
            # If another process read this log meanwhile, its bookmark stands. Adding the messages again is harmless.
            if logs.state_of(store, log.path) == before:
                logs.save(store, log.path, session_id(store, session) if session else None, after)
            if session and title:
                set_title(store, session, title)
        return len(add_messages(store, (message for digest in digests for message in digest.messages)))
