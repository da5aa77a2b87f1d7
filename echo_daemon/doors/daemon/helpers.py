"""Processes that do what is too large for the event loop. They start on demand and leave when idle."""

import asyncio
import os
import pickle
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import ParamSpec, TypeVar

from echo_daemon.core.errors import Failure, Unavailable
from echo_daemon.core.processes import PYTHON

_MOST_HELPERS = max(4, os.cpu_count() or 1)
_IDLE_SECONDS = 30
_WAITERS = ThreadPoolExecutor(_MOST_HELPERS + 8)  # each only sleeps on a pipe; the rest are for background work

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Helper:
    """One process, which runs functions of ours in turn. `jobs.py` is its other end."""

    def __init__(self) -> None:
        command = [*PYTHON, "-c", "from echo_daemon.doors.daemon.jobs import serve; serve()"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.is_usable = True

    async def run(
        self, function: Callable[Arguments, Result], *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        try:
            job = (function, arguments, named)
            outcome = await asyncio.get_running_loop().run_in_executor(_WAITERS, self._exchange, job)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.stop()
            raise Unavailable("helper-ended") from None
        except asyncio.CancelledError:
            self.stop()
            raise
        if isinstance(outcome, Failure):
            raise outcome
        return outcome  # type: ignore[return-value]

    def _exchange(self, job: object) -> object:
        assert self._process.stdin and self._process.stdout
        pickle.dump(job, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    @property
    def has_ended(self) -> bool:
        return not self.is_usable or self._process.poll() is not None

    def stop(self) -> None:
        """Whatever it was writing is a transaction, so it can be killed at any moment."""
        if self.is_usable:
            self.is_usable = False
            self._process.kill()
            _WAITERS.submit(self._reap)

    def _reap(self) -> None:
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


async def alone(function: Callable[Arguments, Result], *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
    """In a process of its own, which then gives its memory back."""
    helper = Helper()
    try:
        return await helper.run(function, *arguments, **named)
    finally:
        helper.stop()


class Pool:
    """A helper for each request at hand, so that none waits for another's."""

    def __init__(self, size: int = _MOST_HELPERS, idle_seconds: float = _IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._idle: dict[Helper, asyncio.TimerHandle] = {}
        self._room = asyncio.Semaphore(size)

    async def run(
        self, function: Callable[Arguments, Result], *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        async with self._room:
            helper = self._take()
            try:
                return await helper.run(function, *arguments, **named)
            finally:
                self._idle[helper] = asyncio.get_running_loop().call_later(self._idle_seconds, self._dismiss, helper)

    def close(self) -> None:
        for helper in list(self._idle):
            self._dismiss(helper)

    def _take(self) -> Helper:
        while self._idle:
            helper, dismissal = self._idle.popitem()
            dismissal.cancel()
            if not helper.has_ended:
                return helper
            helper.stop()
        return Helper()

    def _dismiss(self, helper: Helper) -> None:
        self._idle.pop(helper).cancel()
        helper.stop()
