"""Bring memories over from a chat export. The plugin carries the prompt to DSH's model, so we need no network.

    waiting → running → done or failed, and cancelled from either of the first two

- The export's own memories are taken once, when it is first read. One that the user then deletes stays deleted.
- A job runs for as long as the DSH that claimed it is alive and at work on it. Otherwise it is waiting again.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure, NotFound
from echo_daemon.core.files import revision
from echo_daemon.core.messages import DSH, Message, Tombstone, now_ms
from echo_daemon.core.notices import Notice
from echo_daemon.core.processes import is_alive
from echo_daemon.features.memory import distilling, entries, inbox
from echo_daemon.features.memory.entries import Pair
from echo_daemon.redaction import Redactor
from echo_daemon.sources.imports.chats import Export
from echo_daemon.sources.imports.chats.archive import is_whole_zip
from echo_daemon.store import export_jobs, memories
from echo_daemon.store.database import Store
from echo_daemon.store.export_jobs import Job, State

_LONGEST_RUN_MS = 10 * 60_000


class Begun(NamedTuple):
    job: Job
    conversations: int
    problems: list[Notice]


class Migrator(NamedTuple):
    store: Store
    config: Config
    redact: Redactor
    admits: Callable[[Message], bool]
    """The gate's test."""
    progress: Callable[[int, int], None] | None = None

    def begin(self, path: Path) -> Begun:
        problems: list[Notice] = []
        digest = self._read(path, problems)
        if earlier := self._open_job_for(path):
            return Begun(earlier, len(digest.conversations), problems)
        facts = self._keep(digest.facts)
        with self.store.writing():
            job = export_jobs.add(self.store, str(path), str(revision(path)), facts)
        return Begun(job if digest.conversations else self._done(job, 0), len(digest.conversations), problems)

    def claim(self, runner: int | None) -> tuple[Job, str] | None:
        """The oldest job that needs the model, and its prompt."""
        notice_inbox(self.store, self.config)
        while job := self._take(runner):
            try:
                digest = self._read(Path(job.path), [])
            except (Failure, OSError) as error:
                failure = error if isinstance(error, Failure) else Failure.from_os(error)
                _end(self.store, job, "failed", failure.notice)
                continue
            if not _open_job(self.store, job.id):  # it was cancelled while we read
                continue
            if job.facts is None:
                job = self._with_facts(job, self._keep(digest.facts))
            if digest.conversations:
                return job, distilling.prompt(digest.conversations, self._known())
            self._done(job, 0)
        return None

    def finish(self, id: int, reply: str, error: str) -> Job:
        if not (job := _open_job(self.store, id)):
            raise NotFound("migration-not-open", id=id)
        if error:
            return _end(self.store, job, "failed", Notice("model-not-asked", detail=self.redact(error)[:200]))
        try:
            pairs = distilling.parse_reply(reply)
        except Failure as malformed:
            return _end(self.store, job, "failed", malformed.notice)
        return self._done(job, self._keep(self._without_deleted(job, pairs), distilling.MOST_PAIRS))

    def _open_job_for(self, path: Path) -> Job | None:
        """One that has taken this very file's own memories already."""
        if not export_jobs.is_known(self.store, str(path), str(revision(path))):
            return None
        same = (job for job in jobs(self.store) if job.path == str(path))
        return next((job for job in same if job.is_open and job.facts is not None), None)

    def _without_deleted(self, job: Job, pairs: list[Pair]) -> list[Pair]:
        """The model may find the export's own memories again in its conversations, and some may have been deleted."""
        if job.facts and pairs:
            with suppress(Failure, OSError):  # the user may have removed the export by now
                deleted = distilling.worth_adding(self._read(Path(job.path), []).facts, self._known())
                return [pair for pair in pairs if not any(distilling.restates(pair, fact) for fact in deleted)]
        return pairs

    def _take(self, runner: int | None) -> Job | None:
        with self.store.writing():
            for job in reversed(jobs(self.store)):
                # A DSH works on one job at a time, so one that asks for another has dropped its last.
                if job.state == "waiting" or (job.state == "running" and runner is not None and job.runner == runner):
                    return export_jobs.save(self.store, job._replace(state="running", runner=runner))
        return None

    def _with_facts(self, job: Job, facts: int) -> Job:
        with self.store.writing():
            current = _open_job(self.store, job.id)
            return export_jobs.save(self.store, current._replace(facts=facts)) if current else job

    def _read(self, path: Path, problems: list[Notice]) -> distilling.Digest:
        digest = distilling.digest(Export(path, self.progress, problems.append).items(), self.redact, self.admits)
        if not digest.facts and not digest.conversations:
            raise Failure("clauses", clauses=[Notice("nothing-to-migrate-in", path=path), *problems[:3]])
        return digest

    def _known(self) -> list[Pair]:
        return [Pair(entry["key"], entry["value"]) for entry in memories.newest_first(self.store)]

    def _keep(self, candidates: list[Pair], most: int | None = None) -> int:
        fresh = distilling.worth_adding((pair.cleaned(self.redact) for pair in candidates), self._known())
        return entries.add(self.store, fresh[:most])

    def _done(self, job: Job, from_the_model: int) -> Job:
        total = (job.facts or 0) + from_the_model
        return _end(self.store, job, "done", Notice("memories-added", count=total))


def jobs(store: Store) -> list[Job]:
    """Newest first."""
    return [job._replace(state="waiting") if _is_dropped(job) else job for job in export_jobs.newest_first(store)]


def _is_dropped(job: Job) -> bool:
    if job.state != "running":
        return False
    return job.updated_at < now_ms() - _LONGEST_RUN_MS or (job.runner is not None and not is_alive(job.runner))


def _open_job(store: Store, id: int) -> Job | None:
    return next((job for job in jobs(store) if job.id == id and job.is_open), None)


def notice_inbox(store: Store, config: Config) -> None:
    inbox.discard_abandoned(store, config)
    for path in filter(is_whole_zip, inbox.new_zips(store, config)):
        with store.writing():
            export_jobs.add(store, str(path), str(revision(path)), facts=None)


def cancel(store: Store, id: int | None) -> None:
    """One job, or with no id all that are open."""
    chosen = [job for job in jobs(store) if job.is_open and id in (None, job.id)]
    if id is not None and not chosen:
        raise NotFound("migration-not-open", id=id)
    for job in chosen:
        _end(store, job, "cancelled", None)


def cancel_uploads_holding(store: Store, config: Config, tombstones: list[Tombstone]) -> None:
    """Forgotten words cannot be picked out of our copy of an export, so the copy goes."""
    inbox.discard_abandoned(store, config)
    ids = {tombstone.id for tombstone in tombstones if tombstone.source != DSH}
    for job in jobs(store) if ids else ():
        if job.is_open and inbox.is_upload(Path(job.path)) and _holds_any(Path(job.path), ids):
            _end(store, job, "cancelled", Notice("upload-held-forgotten"))


def _holds_any(path: Path, ids: set[bytes]) -> bool:
    with suppress(Failure, OSError):
        conversations = Export(path, None, lambda problem: None).conversations()
        return any(message.id in ids for conversation in conversations for message in conversation.typed())
    return True


def _end(store: Store, job: Job, state: State, note: Notice | None) -> Job:
    if inbox.is_upload(path := Path(job.path)):
        path.unlink(missing_ok=True)
    if state != "done" and job.facts:
        taken = Notice("own-memories-taken", count=job.facts)
        note = Notice("clauses", clauses=[note, taken]) if note else taken
    with store.writing():
        return export_jobs.save(store, job._replace(state=state, runner=None, note=note))
