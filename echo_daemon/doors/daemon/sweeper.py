"""Know which logs there are: list them all now and then, on a thread, when `schedule.Sweeps` says so."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field

from echo_daemon import sources
from echo_daemon.core.config import Config
from echo_daemon.core.messages import now_ms
from echo_daemon.core.notices import Notice
from echo_daemon.doors.daemon.chore import Chore
from echo_daemon.doors.daemon.journal import Event, Obstacle, record
from echo_daemon.doors.daemon.loop_store import PATIENCE_MS
from echo_daemon.doors.daemon.watcher import Watcher
from echo_daemon.features.memory import inbox
from echo_daemon.ingest import scanning
from echo_daemon.ingest.intake import Intake
from echo_daemon.ingest.schedule import Sweeps
from echo_daemon.sources.source import LogFile
from echo_daemon.store.database import Store, explained

_EVENT_OVERDUE_MS = 2_000

Report = Callable[[scanning.Survey], list[LogFile]]
"""Told what a sweep found. Returns the changes that no event had told of."""


@dataclass
class Census:
    """As of the last sweep, and the events since."""

    paths: set[str] = field(default_factory=set)
    closed_folders: dict[str, Notice] = field(default_factory=dict)
    newer_format: list[str] = field(default_factory=list)

    def add(self, log: LogFile) -> None:
        if log.path not in self.paths and sources.BY_NAME[log.source].is_newer_than_known(log.path):
            self.newer_format.append(log.path)
        self.paths.add(log.path)


class Sweeper:
    """It lasts as long as its config and its store, and begins by owing a sweep."""

    def __init__(self, config: Config, watcher: Watcher, report: Report, wake: Callable[[], None]) -> None:
        self.schedule, self.census = Sweeps(), Census()
        self.obstacle = Obstacle(Event.HELD_UP)
        self._config, self._watcher, self._report, self._sweep = config, watcher, report, Chore(wake)

    def close(self) -> None:
        self._sweep.cancel()

    @property
    def has_events(self) -> bool:
        return self._watcher.is_working and self.schedule.trusts_events(time.monotonic())

    def due_at(self, now: float) -> float:
        return math.inf if self._sweep.is_running else self.schedule.due_at(now, has_events=self._watcher.is_working)

    def work(self) -> None:
        now = time.monotonic()
        if now >= self.due_at(now):
            self._sweep.start(self._sweep_once())

    async def make_sure(self, seconds: float | None = None) -> None:
        """Wait for the sweep that is owed, if one is. One that failed is tried again at once."""
        if self.schedule.is_owed and self._sweep.is_running:  # this one began too early to count
            await self._sweep.wait(seconds)
        if not self.schedule.is_sure:
            if not self._sweep.is_running:
                self._sweep.start(self._sweep_once())
            await self._sweep.wait(seconds)

    async def _sweep_once(self) -> None:
        is_routine, began = self.schedule.is_sure, now_ms()
        self.schedule.began()
        try:
            found, self.census = await asyncio.to_thread(_survey, self._config, self._watcher)
        except Exception as error:  # noqa: BLE001
            self.obstacle.met(error)
            self.schedule.failed(time.monotonic())
            return
        self.obstacle.clear()
        self.schedule.swept(time.monotonic(), len(self.census.paths), is_whole=not found.listing.closed)
        unheard = self._report(found)
        if is_routine and self.has_events and any(log.modified_ms < began - _EVENT_OVERDUE_MS for log in unheard):
            self.schedule.missed_an_event(time.monotonic())
            record(Event.POLLING, reason="a log changed without an event")


def _survey(config: Config, watcher: Watcher) -> tuple[scanning.Survey, Census]:
    """On a thread, with a connection of its own. It is system calls and short steps, so the loop gets its turns."""
    intake = Intake(config.settings)
    watcher.follow_roots(config)  # first, so that nothing falls between the listing and the events
    with explained(config.data_dir), closing(Store(config.data_dir, patience_ms=PATIENCE_MS)) as store:
        found = scanning.survey(store, config, intake)
        if watcher.follow_links(found.listing.links):
            found = scanning.survey(store, config, intake)
        scanning.drop_gone(store, found)
        with suppress(OSError):  # no lookup depends on it, and the next sweep tries again
            inbox.discard_abandoned(store, config)
    return found, Census({log.path for log in found.listing.logs}, found.listing.closed, found.newer_format)
