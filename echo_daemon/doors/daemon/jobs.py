"""What a helper process does for the daemon. Each job gets the daemon's config, which may differ from the file's."""

import os
import pickle
import signal
import sys
import threading
from contextlib import closing
from queue import SimpleQueue
from typing import Any

from echo_daemon.core.config import Config
from echo_daemon.doors.daemon.config_watch import Seen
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
    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_receive, args=(jobs,), daemon=True).start()
    while True:
        function, arguments, named = jobs.get()
        try:
            outcome = function(*arguments, **named)
        except Exception as error:  # noqa: BLE001
            outcome = as_failure(error)
        try:
            pickle.dump(outcome, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            os._exit(1)


def _receive(jobs: SimpleQueue[Any]) -> None:
    """On a thread, so that the end of the pipe ends the process even in the middle of a job, or of a wait for a lock.

    Not through `sys.stdin`: a forked worker closes that, and would wait for ever for the lock that this thread holds.
    """
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
            while True:
                jobs.put(pickle.load(pipe))
    finally:
        os._exit(0)


def read_backlog(config: Config, seen: Seen, logs: list[LogFile]) -> scanning.Outcome:
    os.nice(_LOW_PRIORITY)
    with explained(config.data_dir), closing(Store(config.data_dir)) as store:
        return scanning.read_all(store, Intake(config.settings), logs, may_fork=True, may_save=seen.is_current)


def keep_up(config: Config) -> None:
    os.nice(_LOW_PRIORITY)
    with explained(config.data_dir), closing(Store(config.data_dir, patience_ms=_UPKEEP_PATIENCE_MS)) as store:
        upkeep.keep_up(store, config)
