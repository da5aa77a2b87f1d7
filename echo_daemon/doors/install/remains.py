"""What is left on a machine once the service and the plugin are gone."""

from contextlib import suppress
from pathlib import Path

from echo_daemon.config import Config
from echo_daemon.doors.install.process import LOG_NAME
from echo_daemon.memory.jobs import INBOX, UPLOAD_PREFIX
from echo_daemon.recovery.folder import Folder
from echo_daemon.store import database, forgotten


def our_data(config: Config) -> list[Path]:
    """By name, never a whole folder: `db_dir` may be one that holds other things too."""
    names = (
        database.FILE_NAME,
        f"{database.FILE_NAME}-[ws][ah][lm]",
        database.BACKUPS,
        forgotten.FILE_NAME,
        LOG_NAME,
        config.lock.name,
    )
    found = [path for name in names for path in config.data_dir.glob(name)]
    return sorted((*found, *config.resolve(INBOX).glob(f"{UPLOAD_PREFIX}*")))


def purge(config: Config) -> None:
    for path in (*our_data(config), config.socket):
        path.unlink(missing_ok=True)
    with suppress(OSError):
        config.data_dir.rmdir()


def never_purged(config: Config) -> list[str]:
    recovery = Folder.of(config)
    return [
        f"DSH's logs, in {config.sessions_root}",
        *([f"your config, {config.file}"] if config.file.exists() else []),
        *(
            [f"recovery records, in {recovery.path} (dsh-recovery-memory shares the folder)"]
            if recovery.codes()
            else []
        ),
        "excerpts, in each project's .dsh-recall folder",
        "the program itself, which goes with the tool that installed it",
    ]
