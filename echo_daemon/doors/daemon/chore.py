"""Work that the event loop starts and waits for, while a thread or a process does it."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any


class Chore:
    """One run at a time."""

    def __init__(self, when_ended: Callable[[], None] = lambda: None) -> None:
        self._when_ended = when_ended
        self._task: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self._task = asyncio.create_task(work)
        self._task.add_done_callback(lambda _: self._when_ended())

    async def wait(self, seconds: float | None = None) -> None:
        """The work goes on if the time runs out."""
        if self._task:
            await asyncio.wait([self._task], timeout=seconds)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
