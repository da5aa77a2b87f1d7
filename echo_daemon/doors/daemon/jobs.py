"""What a helper process does for the daemon. Each job gets the daemon's config, which may differ from the file's."""

import os
import pickle
import signal
import sys
from contextlib import closing

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.doors.daemon.journal import as_failure
from echo_daemon.ingest import scanning, upkeep
from echo_daemon.ingest.intake import Intake
from echo_daemon.sources.source import LogFile
from echo_daemon.store.database import Store, explained

_LOW_PRIORITY = 10
_UPKEEP_PATIENCE_MS = 2_000  # the schedule tries again


def serve() -> None:
    """Until the daemon closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the daemon's to handle
    while True:
        try:
            function, arguments, named = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            outcome = function(*arguments, **named)
        except Exception as error:  # noqa: BLE001
            outcome = as_failure(error)
        try:
            pickle.dump(outcome, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            os._exit(1)


def read_backlog(config: Config, logs: list[LogFile], daemon: int) -> scanning.Outcome:
    def leave_if_orphaned(done: int, total: int) -> None:
        if os.getppid() != daemon:
            raise Failure("helper-ended")

    os.nice(_LOW_PRIORITY)
    with explained(config.data_dir), closing(Store(config.data_dir)) as store:
        return scanning.read_all(store, Intake(config.settings), logs, leave_if_orphaned, may_fork=True)


def keep_up(config: Config) -> None:
    os.nice(_LOW_PRIORITY)
    with explained(config.data_dir), closing(Store(config.data_dir, patience_ms=_UPKEEP_PATIENCE_MS)) as store:
        upkeep.keep_up(store, config)
