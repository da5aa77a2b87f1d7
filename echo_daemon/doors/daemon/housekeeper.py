"""Do the store's upkeep: on the event loop if it is little, and else in a process of its own."""

import math
import time
from collections.abc import Callable

from echo_daemon.core.budget import Budget, OverBudget
from echo_daemon.core.config import Config
from echo_daemon.doors.daemon import helpers, jobs
from echo_daemon.doors.daemon.chore import Chore
from echo_daemon.doors.daemon.journal import Event, Obstacle
from echo_daemon.doors.daemon.loop_store import LoopStore
from echo_daemon.ingest import upkeep
from echo_daemon.ingest.schedule import Backoff
from echo_daemon.store.database import explained

_CHARACTERS_HERE, _SECONDS_HERE = 12_000, 0.004


class Housekeeper:
    """It lasts as long as its config and its store."""

    def __init__(self, config: Config, store: LoopStore, wake: Callable[[], None]) -> None:
        self._config, self._store, self._apart = config, store, Chore(wake)
        self._retry, self._obstacle = Backoff(), Obstacle(Event.UPKEEP_PUT_OFF)

    def close(self) -> None:
        self._apart.cancel()

    def due_at(self, now: float) -> float:
        """Only a retry has a time. New upkeep is noticed at any turn."""
        return self._retry.not_before if self._retry.not_before > now else math.inf

    def work(self) -> None:
        if self._apart.is_running or time.monotonic() < self._retry.not_before:
            return
        try:
            self._keep_up_here()
        except OverBudget:
            self._apart.start(self._keep_up_apart())
        except Exception as error:  # noqa: BLE001
            self._obstacle.met(error)
            self._retry.fail(time.monotonic())
        else:
            self._obstacle.clear()
            self._retry.clear()

    def _keep_up_here(self) -> None:
        with explained(self._store.folder):
            store = self._store.open()
            if upkeep.is_due(store, self._config):
                with store.within(Budget(characters=_CHARACTERS_HERE, seconds=_SECONDS_HERE)):
                    upkeep.keep_up(store, self._config)

    async def _keep_up_apart(self) -> None:
        try:
            await helpers.alone(jobs.keep_up, self._config)
        except Exception as error:  # noqa: BLE001
            self._obstacle.met(error)
        # Even a success counts as a failure until we see that nothing is left to do. After an upgrade, the process
        # runs other code than ours, and may never agree with us.
        self._retry.fail(time.monotonic())
