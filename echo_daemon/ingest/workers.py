"""Spread work over the cores. Threads gain little here: most of the time is spent holding the GIL."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from echo_daemon.core.errors import Failure

_MOST_WORKERS = 8  # one writer cannot keep up with more
_TASKS_AHEAD = 6

Task = TypeVar("Task")
Result = TypeVar("Result")


def parallel_map(work: Callable[[Task], Result], tasks: list[Task]) -> Iterator[Result]:
    """Results in order, only a few ahead of their consumer. Forks, so no other thread may be at work."""
    count = min(os.cpu_count() or 1, _MOST_WORKERS, len(tasks))
    pending: deque[Future[Result]] = deque()
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), initializer=_follow_parent)
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > count * _TASKS_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise Failure("worker-killed") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it, even if it is killed."""

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.disable()  # the work makes no cycles, and collecting would copy the parent's pages
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_after_parent, daemon=True).start()
