"""Start, await and stop the daemon's process."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TypeVar

from echo_daemon import __version__
from echo_daemon.config import Config
from echo_daemon.doors.client import greet
from echo_daemon.errors import Failure
from echo_daemon.files import locked, private_folder, private_opener

SERVE = [sys.executable, "-P", "-m", "echo_daemon", "serve"]
"""Absolute, since a service has no PATH. -P keeps the working folder's own Python files from being imported."""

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
    try:
        with locked(config.lock, wait=False):
            return None
    except FileNotFoundError:
        return None
    except BlockingIOError:
        return int(config.lock.read_text() or 0) or None


def wait_for_daemon(config: Config) -> int:
    if not (hello := _eventually(lambda: greet(config), 30)):
        raise Failure("the daemon does not answer; run `echod serve` to see why")
    return int(hello["pid"])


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
    raise Failure(f"the daemon (pid {pid}) will not stop")


def stop_if_outdated(config: Config) -> None:
    if (greet(config) or {}).get("version") != __version__:
        stop(config)
