"""The folder into which exports are dropped, or uploaded by the page.

An upload is our own unredacted copy, so it lives only while it is being written (which its lock shows, since the lock
dies with the writer) or while a job waits for it. A file that the user dropped is never deleted.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from echo_daemon.core.config import Config
from echo_daemon.core.files import is_locked, locked, private_folder, private_opener, revision
from echo_daemon.store import export_jobs
from echo_daemon.store.database import Store

_FOLDER = "memory-migration/inbox"
_UPLOAD_PREFIX = "echod-upload-"
_FIRST_RELEASES_DRAFTS = ".????????.tmp"


def folder(config: Config) -> Path:
    return config.resolve(_FOLDER)


def new_zips(store: Store, config: Config) -> list[Path]:
    """They may not be whole yet."""
    zips = sorted(folder(config).glob("*.[zZ][iI][pP]"))
    return [path for path in zips if not export_jobs.is_known(store, str(path), str(revision(path)))]


@contextmanager
def uploading(config: Config) -> Iterator[BinaryIO]:
    """Start its job within the block. If that raises, the upload is deleted."""
    path = private_folder(folder(config)) / f"{_UPLOAD_PREFIX}{secrets.token_hex(4)}"
    try:
        with open(path, "xb", opener=private_opener) as file, locked(path):
            yield file
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def uploads(config: Config) -> list[Path]:
    return sorted((*folder(config).glob(f"{_UPLOAD_PREFIX}*"), *folder(config).glob(_FIRST_RELEASES_DRAFTS)))


def is_upload(path: Path) -> bool:
    return path.name.startswith(_UPLOAD_PREFIX) and path.parent.match(_FOLDER)


def discard_abandoned(store: Store, config: Config) -> None:
    # The locks first: an upload that is let go of has its job already.
    let_go = [path for path in uploads(config) if not is_locked(path)]
    awaited = {job.path for job in export_jobs.newest_first(store) if job.is_open} if let_go else set()
    for path in let_go:
        if str(path) not in awaited:
            path.unlink(missing_ok=True)
