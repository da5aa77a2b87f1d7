"""Read the logs that are due: small appends on the event loop, and the rest in a process of its own.

It does what `schedule.Reads` says, and tells it how that went. A reader lasts as long as its config and its store.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from echo_daemon.core.budget import Budget, OverBudget
from echo_daemon.core.errors import Failure
from echo_daemon.core.messages import now_ms
from echo_daemon.doors.daemon import helpers, jobs
from echo_daemon.doors.daemon.chore import Chore
from echo_daemon.doors.daemon.config_watch import ConfigWatch
from echo_daemon.doors.daemon.journal import Event, Obstacle, record
from echo_daemon.doors.daemon.loop_store import LoopStore
from echo_daemon.ingest import scanning
from echo_daemon.ingest.intake import Intake
from echo_daemon.ingest.schedule import Reads
from echo_daemon.sources.source import LogFile
from echo_daemon.store.database import explained

# With a lookup's own budget, these keep any one turn of the loop under 50 ms.
_CHARACTERS_A_READ, _SECONDS_A_TURN = 12_000, 0.005
_FEW_LOGS = 16


class Reader:
    def __init__(self, schedule: Reads, configs: ConfigWatch, store: LoopStore, wake: Callable[[], None]) -> None:
        self.schedule, self.intake = schedule, Intake(configs.config.settings)
        self.obstacle = Obstacle(Event.HELD_UP)
        self.backlog_since: int | None = None
        """When the process that is reading began."""
        self._configs, self._store, self._backlog = configs, store, Chore(wake)

    def close(self) -> None:
        self._backlog.cancel()

    def is_behind(self) -> bool:
        """A command may have read the logs that are due here. If they are few, it is quick to check."""
        if not self.schedule.is_behind or self.schedule.pending > _FEW_LOGS:
            return self.schedule.is_behind
        with suppress(Failure, OverBudget), explained(self._store.folder):
            store = self._store.open()
            return any(scanning.needs_reading(store, self.intake, log) for log in self.schedule.all_pending())
        return True

    def work(self, *, is_wanted: bool = False) -> None:
        """One turn's worth. `is_wanted` is for a lookup that is waiting."""
        self._read_here(is_wanted)
        if backlog := self.schedule.start_apart(time.monotonic()):
            self._backlog.start(self._read_apart(backlog))

    def _read_here(self, is_wanted: bool) -> None:
        deadline = time.monotonic() + _SECONDS_A_TURN
        while (now := time.monotonic()) < deadline and (log := self.schedule.next_here(now, is_wanted=is_wanted)):
            if not self._read_one(log, now):
                return

    def _read_one(self, log: LogFile, now: float) -> bool:
        """False if there is no use in trying another just now."""
        try:
            with explained(self._store.folder):
                store = self._store.open()
                with store.within(Budget(characters=_CHARACTERS_A_READ)):
                    outcome = scanning.read_one(store, self.intake, log, self._configs.seen.is_current)
        except OverBudget:
            self.schedule.was_too_large(log)
            return True
        except Exception as error:  # noqa: BLE001
            self.obstacle.met(error)
            self.schedule.store_refused(log, now)
            return False
        self.obstacle.clear()
        if outcome.was_called_off:
            return False
        if outcome.failed:
            self.schedule.could_not_be_opened(log, now)
        else:
            self.schedule.was_read(log)
        if outcome.added:
            record(Event.MESSAGES_STORED, count=outcome.added)
        return True

    async def _read_apart(self, backlog: list[LogFile]) -> None:
        record(Event.BACKFILL_STARTED, logs=len(backlog))
        self.backlog_since = now_ms()
        try:
            outcome = await helpers.alone(jobs.read_backlog, self._configs.config, self._configs.seen, backlog)
        except Exception as error:  # noqa: BLE001
            self.obstacle.met(error)
            self.schedule.ended_apart(None, time.monotonic())
        else:
            record(Event.BACKFILL_ENDED, count=outcome.added)
            self.obstacle.clear()
            self.schedule.ended_apart(None if outcome.was_called_off else outcome.failed, time.monotonic())
        self.backlog_since = None
