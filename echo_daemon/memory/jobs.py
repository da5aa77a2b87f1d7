"""Exports that wait for DSH's model. Only their paths are kept, never their words."""

from pathlib import Path
from typing import Literal

from typing_extensions import TypedDict

from echo_daemon.exports.archive import is_whole_zip
from echo_daemon.files import revision
from echo_daemon.messages import now_ms
from echo_daemon.store.database import Store

INBOX = "memory-migration/inbox"
UPLOAD_PREFIX = "echod-upload-"
_ABANDONED_MS = 10 * 60_000

State = Literal["waiting", "running", "done", "failed", "cancelled"]


class Job(TypedDict):
    id: int
    file: str
    state: State
    note: str
    updatedAt: int


def recent(store: Store) -> list[Job]:
    """Newest first. A job whose DSH went away before it finished is waiting again."""
    rows = store.each(
        """SELECT id, path, iif(state = 'running' AND updated_at < ?, 'waiting', state), note, updated_at
           FROM export_jobs ORDER BY id DESC""",
        now_ms() - _ABANDONED_MS,
    )
    return [Job(id=id, file=file, state=state, note=note, updatedAt=at) for id, file, state, note, at in rows]


def waiting(store: Store) -> list[Job]:
    return [job for job in recent(store) if job["state"] == "waiting"]


def new_in_inbox(store: Store, inbox: Path) -> list[Path]:
    known = "SELECT 1 FROM export_jobs WHERE path = ? AND revision = ?"
    zips = sorted(inbox.glob("*.[zZ][iI][pP]"))
    return [path for path in zips if not store.value(known, str(path), str(revision(path))) and is_whole_zip(path)]


def enqueue(store: Store, path: Path) -> Job:
    with store.writing():
        sql = "INSERT OR REPLACE INTO export_jobs VALUES (NULL, ?, ?, 'waiting', '', ?)"
        store.run(sql, str(path), str(revision(path)), now_ms())
        return recent(store)[0]


def claim(store: Store) -> Job | None:
    with store.writing():
        oldest = waiting(store)[-1:]
        return _moved(store, oldest[0], "running", "") if oldest else None


def end(store: Store, job: Job, state: State, note: str) -> Job:
    discard_upload(Path(job["file"]))
    with store.writing():
        return _moved(store, job, state, note)


def discard_upload(path: Path) -> None:
    """The page's copy is ours to delete. A file that the user named or dropped is not."""
    if path.name.startswith(UPLOAD_PREFIX) and path.parent.match(INBOX):
        path.unlink(missing_ok=True)


def _moved(store: Store, job: Job, state: State, note: str) -> Job:
    now = now_ms()
    store.run("UPDATE export_jobs SET state = ?, note = ?, updated_at = ? WHERE id = ?", state, note, now, job["id"])
    return job | {"state": state, "note": note, "updatedAt": now}
