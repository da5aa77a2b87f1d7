"""Keep the store caught up with the logs. This is the loop that gives each part its turn.

    Watcher ── hints ──┐
    Sweeper ── lists ──┼──> Reader ──> store <── Housekeeper
    a lookup's check ──┘

The sweeper, the reader and the housekeeper work under one config, on one database file. When either changes, or a
watched folder is replaced, all three are dropped with their work under way, and new ones begin with a sweep.
"""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress

from echo_daemon import sources
from echo_daemon.api.context import Following, Freshness
from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.notices import Notice
from echo_daemon.doors.daemon.config_watch import ConfigWatch
from echo_daemon.doors.daemon.housekeeper import Housekeeper
from echo_daemon.doors.daemon.journal import Event, record
from echo_daemon.doors.daemon.loop_store import LoopStore
from echo_daemon.doors.daemon.reader import Reader
from echo_daemon.doors.daemon.sweeper import Sweeper
from echo_daemon.doors.daemon.watcher import Watcher
from echo_daemon.ingest.intake import with_lasting_exclusions
from echo_daemon.ingest.scanning import Survey
from echo_daemon.ingest.schedule import Reads
from echo_daemon.sources.source import LogFile
from echo_daemon.store import logs
from echo_daemon.store.database import Store, explained

_HINTS_A_TURN = 200
_TICK_SECONDS, _BUSY_TICK_SECONDS = 5.0, 1.0  # how soon a change that raises no event is noticed
_SWEEP_PATIENCE_SECONDS = 1.0


class Tailer:
    def __init__(self, config: Config) -> None:
        self._loop, self._woken = asyncio.get_running_loop(), asyncio.Event()
        self._configs = ConfigWatch(_as_last_in_force(config), time.monotonic())
        self._store = LoopStore(config.data_dir)
        self._watcher = Watcher(self._hint_from_thread)
        self._hints: deque[LogFile | None] = deque()
        self._has_hints_left_over = False
        self._left_alone = frozenset(() if self.config.settings.auto_scan else sources.find_logs(self.config).logs)
        self._begin()

    @property
    def config(self) -> Config:
        return self._configs.config

    def store(self) -> Store:
        """The loop's connection. Raises OverBudget until a helper or a sweep has migrated the store."""
        return self._store.open()

    async def start(self) -> None:
        self._reader.intake.redact("")  # compiles the rules
        await self._sweeper.make_sure()
        self._work()

    def close(self) -> None:
        self._end()
        self._watcher.close()
        self._store.close()

    async def follow(self, is_reachable: Callable[[], bool]) -> None:
        """Returns when clients can no longer find this daemon."""
        while is_reachable():
            self._woken.clear()
            self.notice_changes()
            if self.config.data_dir != self._store.folder:
                return
            self._work()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._seconds_to_rest()):
                    await self._woken.wait()

    async def prepare_for_lookup(self, session: str) -> None:
        """Read what the caller and others have just typed, even if its events are late."""
        self.notice_changes()
        self._take_hints()
        await self._sweeper.make_sure(_SWEEP_PATIENCE_SECONDS)
        for source, path in self._likely_to_have_grown(session):
            with suppress(OSError):
                if log := sources.BY_NAME[source].look_at(path):
                    self._notice(log)
        self._reader.work(is_wanted=True)
        if self._reader.schedule.is_behind:
            self._woken.set()

    def following(self) -> Following:
        behind, census = self._why_behind(), self._sweeper.census
        pending = max(1, self._reader.schedule.pending) if behind else 0
        return Following(
            os.getpid(),
            "events" if self._sweeper.has_events else "polling",
            Freshness(len(census.paths), pending, census.closed_folders, census.newer_format),
            self._reader.backlog_since if behind else None,
            behind,
            self._configs.error,
        )

    def notice_changes(self) -> None:
        """Of the config, the database file and the watched folders. It costs a stat call for each."""
        if self._configs.has_changed(time.monotonic()):
            record(Event.CONFIG_RELOADED, error=self._configs.error)
            self._start_over()
        if self._store.was_replaced:
            self._store.close()
            self._start_over()
        # Until a sweep has ended, the watches may not have been renewed.
        if self._sweeper.schedule.is_sure and self._watcher.is_outdated(self.config):
            self._start_over()

    def _begin(self) -> None:
        if self.config.settings.auto_scan:
            self._left_alone = frozenset()
        self._sweeper = Sweeper(self.config, self._watcher, self._take_survey, self._woken.set)
        self._reader = Reader(Reads(self._left_alone), self._configs, self._store, self._woken.set)
        self._housekeeper = Housekeeper(self.config, self._store, self._woken.set)

    def _end(self) -> None:
        self._sweeper.close()
        self._reader.close()
        self._housekeeper.close()

    def _start_over(self) -> None:
        self._end()
        self._begin()
        self._woken.set()

    def _work(self) -> None:
        self._take_hints()
        self._reader.work()
        self._sweeper.work()
        if not self._configs.error:
            self._housekeeper.work()

    def _seconds_to_rest(self) -> float:
        if self._hints:
            return 0
        now = time.monotonic()
        is_busy = self._configs.is_holding_back or not self._watcher.is_working
        tick = now + (_BUSY_TICK_SECONDS if is_busy else _TICK_SECONDS)
        moments = tick, self._reader.schedule.due_at(), self._sweeper.due_at(now), self._housekeeper.due_at(now)
        return max(0, min(moments) - now)

    @property
    def _is_reading(self) -> bool:
        return self.config.settings.enabled and not self._configs.error

    def _why_behind(self) -> Notice | None:
        is_behind = not self._sweeper.schedule.is_sure or self._has_hints_left_over or self._reader.is_behind()
        if not (is_behind and self._is_reading):
            return None
        cause = self._reader.obstacle.cause or self._sweeper.obstacle.cause
        return Notice("logs-held-up", cause=cause) if cause else Notice("logs-being-read")

    def _hint_from_thread(self, log: LogFile | None) -> None:
        self._hints.append(log)
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._woken.set)

    def _take_hints(self) -> None:
        """Those that arrive from now on are of words typed after a waiting lookup was made, so it is not behind."""
        waiting = len(self._hints)
        self._has_hints_left_over = waiting > _HINTS_A_TURN
        for _ in range(min(waiting, _HINTS_A_TURN)):
            if log := self._hints.popleft():
                self._notice(log)
            else:
                self._sweeper.schedule.owe()

    def _notice(self, log: LogFile) -> None:
        self._sweeper.census.add(log)
        if self._is_reading:
            self._reader.schedule.notice(log)

    def _take_survey(self, found: Survey) -> list[LogFile]:
        if not self._is_reading:
            return []
        return self._reader.schedule.swept(found.listing.logs, found.changed, found.failing)

    def _likely_to_have_grown(self, session: str) -> list[logs.Location]:
        locations = [logs.Location(log.source, log.path) for log in self._reader.schedule.recent.values()]
        if session:
            with suppress(Exception):  # the lookup will meet the same trouble, and report it
                locations += logs.of_session(self.store(), session)
        return locations


def _as_last_in_force(config: Config) -> Config:
    with suppress(Failure), explained(config.data_dir), closing(Store(config.data_dir)) as store:
        return with_lasting_exclusions(store, config, beside_daemon=False)
    return config
