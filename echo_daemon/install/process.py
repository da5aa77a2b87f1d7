"""Start, await and stop the daemon's process."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

from echo_daemon import __version__
from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.files import is_locked, private_folder, private_opener
from echo_daemon.core.processes import PYTHON
from echo_daemon.doors.client import greet

SERVE = [*PYTHON, "-m", "echo_daemon", "serve"]
LOG_NAME = "echod.log"
_LOG_BYTES = 2**20

T = TypeVar("T")


def environment(config: Config) -> dict[str, str]:
    """What a daemon that is not started from this shell needs in order to see the same places."""
    carried = {
        "DSH_HOME": str(config.home),
        "ECHOD_CONFIG": os.environ.get("ECHOD_CONFIG") and str(config.file),
        "DSH_RECOVERY_DIR": os.environ.get("DSH_RECOVERY_DIR"),
    }
    return {name: value for name, value in carried.items() if value}


def _eventually(attempt: Callable[[], T], seconds: float) -> T:
    """The first outcome that is true, or else the last one."""
    deadline = time.monotonic() + seconds
    while not (outcome := attempt()) and time.monotonic() <= deadline:
        time.sleep(0.02)
    return outcome


def holder(config: Config) -> int | None:
    """The pid of the process that holds the instance lock, whether or not it answers."""
    return (int(config.lock.read_text() or 0) or None) if is_locked(config.lock) else None


def wait_for_daemon(config: Config) -> int:
    if not (hello := _eventually(lambda: greet(config), 30)):
        raise Failure("daemon-silent")
    return hello["pid"]


def start_detached(config: Config) -> int:
    if not greet(config):
        log = private_folder(config.data_dir) / LOG_NAME
        is_large = log.exists() and log.stat().st_size > _LOG_BYTES
        with open(log, "wb" if is_large else "ab", opener=private_opener) as output:
            subprocess.Popen(
                SERVE,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd="/",
                start_new_session=True,
                env=os.environ | environment(config),
            )
    return wait_for_daemon(config)


def stop(config: Config) -> bool:
    if (pid := holder(config)) is None:
        return False
    for number in (signal.SIGTERM, signal.SIGKILL):
        os.kill(pid, number)
        if _eventually(lambda: holder(config) != pid, 5):
            return True
    raise Failure("daemon-will-not-stop", pid=pid)


def stop_if_outdated(config: Config) -> None:
    if not (hello := greet(config)) or hello["version"] != __version__:
        stop(config)
