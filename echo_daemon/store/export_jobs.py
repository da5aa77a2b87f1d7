"""The rows of exports that wait for DSH's model. Only their paths are kept, never their words."""

from typing import Literal, NamedTuple

from echo_daemon.core.messages import now_ms
from echo_daemon.core.notices import Notice
from echo_daemon.store.database import Store

State = Literal["waiting", "running", "done", "failed", "cancelled"]


class Job(NamedTuple):
    id: int
    path: str
    state: State
    facts: int | None
    """How many of the export's own memories were new. None until they have been taken, which happens once."""
    runner: int | None
    """The process that is asking the model."""
    updated_at: int
    note: Notice | None

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "running")


def newest_first(store: Store) -> list[Job]:
    rows = store.each("SELECT id, path, state, facts, runner, updated_at, note FROM export_jobs ORDER BY id DESC")
    return [Job._make((*plain, Notice.from_stored(note) if note else None)) for *plain, note in rows]


def is_any_open(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM export_jobs WHERE state IN ('waiting', 'running') LIMIT 1"))


def is_known(store: Store, path: str, revision: str) -> bool:
    return bool(store.value("SELECT 1 FROM export_jobs WHERE path = ? AND revision = ?", path, revision))


def add(store: Store, path: str, revision: str, facts: int | None) -> Job:
    store.run(
        """INSERT OR REPLACE INTO export_jobs (path, revision, state, note, updated_at, facts)
           VALUES (?, ?, 'waiting', '', ?, ?)""",
        *(path, revision, now_ms(), facts),
    )
    return newest_first(store)[0]


def save(store: Store, job: Job) -> Job:
    job = job._replace(updated_at=now_ms())
    store.run(
        "UPDATE export_jobs SET state = ?, facts = ?, runner = ?, updated_at = ?, note = ? WHERE id = ?",
        *(job.state, job.facts, job.runner, job.updated_at, job.note.stored() if job.note else "", job.id),
    )
    return job
