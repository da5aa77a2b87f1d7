"""What is left on a machine once the service and the plugin are gone."""

from contextlib import suppress
from pathlib import Path

from echo_daemon.core.config import Config
from echo_daemon.core.notices import Notice
from echo_daemon.features.memory import inbox
from echo_daemon.features.recovery.folder import Folder
from echo_daemon.install.process import LOG_NAME
from echo_daemon.meaning import model
from echo_daemon.store import database, erasure, forgotten


def our_data(config: Config) -> list[Path]:
    """By name, never a whole folder: `db_dir` may be one that holds other things too."""
    of_the_store = (f"{database.FILE_NAME}{suffix}" for suffix in ("", "-wal", "-shm", "-owner"))
    names = (*of_the_store, erasure.DEBT_NAME, forgotten.FILE_NAME, LOG_NAME, config.lock.name)
    found = [path for name in names if (path := config.data_dir / name).exists()]
    return sorted(
        (*found, *erasure.copies_of_the_store(config.data_dir), *inbox.uploads(config), *model.folder(config).glob("*"))
    )


def purge(config: Config) -> None:
    for path in (*our_data(config), config.socket):
        path.unlink(missing_ok=True)
    for folder in (config.data_dir, model.folder(config), model.folder(config).parent):
        with suppress(OSError):
            folder.rmdir()


def never_purged(config: Config) -> list[Notice]:
    left, recovery = [Notice("left-logs", folder=config.sessions_root)], Folder.of(config)
    if config.file.exists():
        left.append(Notice("left-config", file=config.file))
    if recovery.codes():
        left.append(Notice("left-records", folder=recovery.path))
    return [*left, Notice("left-excerpts"), Notice("left-program")]
