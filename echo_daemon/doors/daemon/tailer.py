"""Keep the store caught up with the logs: do what the schedule says, and tell it how that went.

Logs come to notice by an event, by a sweep, or by the check of the few that grew last before each lookup. The config
is checked before each read.
"""

import asyncio
import math
import os
import time
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import closing, suppress
from typing import Any

from echo_daemon import sources
from echo_daemon.api.context import Following, Freshness
from echo_daemon.core.budget import Budget, OverBudget
from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.messages import now_ms
from echo_daemon.core.notices import Notice
from echo_daemon.doors.daemon import helpers, jobs
from echo_daemon.doors.daemon.config_watch import ConfigWatch
from echo_daemon.doors.daemon.journal import Event, as_failure, record
from echo_daemon.doors.daemon.watcher import Watcher
from echo_daemon.features.memory import inbox
from echo_daemon.ingest import scanning, upkeep
from echo_daemon.ingest.intake import Intake, with_lasting_exclusions
from echo_daemon.ingest.schedule import Backoff, Reads, Sweeps
from echo_daemon.sources.source import LogFile
from echo_daemon.store import logs
from echo_daemon.store.database import Store, explained

# With a lookup's own budget, these keep any one turn of the loop under 50 ms.
_READ_CHARACTERS, _READING_SECONDS, _HINTS_A_TURN = 12_000, 0.005, 200
_UPKEEP_SECONDS = 0.01
_PATIENCE_MS = 5

_TICK_SECONDS, _BUSY_TICK_SECONDS = 5.0, 1.0  # how soon a change that raises no event is noticed
_SWEEP_PATIENCE_SECONDS = 1.0
_EVENT_OVERDUE_MS = 2_000


class Tailer:
    def __init__(self, config: Config) -> None:
        self._loop = asyncio.get_running_loop()
        self._store: Store | None = None
        self._configs = ConfigWatch(_as_last_in_force(config), time.monotonic())
        self._configs.has_changed(time.monotonic())
        self.intake = Intake(self.config.settings)
        self._reads, self._sweeps, self._upkeep = Reads(), Sweeps(), Backoff()
        self._watcher = Watcher(self._hint_from_thread)
        self._hints: deque[LogFile | None] = deque()
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._woken = asyncio.Event()
        self._seen = _Seen()
        self._held_up: Notice | None = None
        self._backlog_since: int | None = None

    @property
    def config(self) -> Config:
        return self._configs.config

    def store(self) -> Store:
        """The loop's connection. Raises OverBudget until a helper or a sweep has migrated the store."""
        if self._store is None:
            self._store = Store(self.config.data_dir, patience_ms=_PATIENCE_MS, budget=Budget(characters=0))
        return self._store

    async def start(self) -> None:
        if not self.config.settings.auto_scan:
            self._reads = Reads(left_alone=sources.find_logs(self.config).logs)
        self.intake.redact("")  # compiles the rules
        await self._sweep()
        self._work()

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        self._watcher.close()
        self._close_store()

    async def follow(self, is_reachable: Callable[[], bool]) -> None:
        """Returns when clients can no longer find this daemon."""
        data_dir = self.config.data_dir
        while is_reachable() and self.config.data_dir == data_dir:
            self._work()
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._seconds_to_rest()):
                    await self._woken.wait()

    async def prepare_for_lookup(self, session: str) -> None:
        """Read what the caller and others have just typed, even if its events are late."""
        self.notice_changes()
        if self._sweeps.is_owed or self._seen.is_void:
            self._start_sweep()
            await asyncio.wait([self._tasks["sweep"]], timeout=_SWEEP_PATIENCE_SECONDS)
        locations = [logs.Location(log.source, log.path) for log in self._reads.recent.values()]
        with suppress(Exception):  # the lookup will meet the same trouble, and report it
            locations += logs.of_session(self.store(), session) if session else ()
        for source, path in locations:
            with suppress(OSError):
                self._hints.extend(filter(None, [sources.BY_NAME[source].look_at(path)]))
        self._read_here(is_wanted=True)
        if self._reads.is_behind or self._hints:
            self._woken.set()

    def following(self) -> Following:
        behind = None
        if self._is_reading and (self._reads.is_behind or self._seen.is_void or self._hints):
            behind = Notice("logs-held-up", cause=self._held_up) if self._held_up else Notice("logs-being-read")
        pending = max(1, self._reads.pending) if behind else 0
        has_events = self._watcher.is_working and self._sweeps.trusts_events(time.monotonic())
        return Following(
            os.getpid(),
            "events" if has_events else "polling",
            Freshness(len(self._seen.paths), pending, self._seen.closed_folders, self._seen.newer_format),
            self._backlog_since if behind else None,
            behind,
            self._configs.error,
        )

    def notice_changes(self) -> None:
        """Of the config, the database file and the roots. It costs a stat call for each."""
        if self._configs.has_changed(time.monotonic()):
            record(Event.CONFIG_RELOADED, error=self._configs.error)
            self.intake = Intake(self.config.settings)
            self._start_over()
        if self._store and self._store.was_replaced:
            self._close_store()
            self._start_over()
        if not self._seen.is_void and self._watcher.is_outdated(self.config):
            self._start_over()

    @property
    def _is_reading(self) -> bool:
        return self.config.settings.enabled and not self._configs.error

    def _close_store(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _start_over(self) -> None:
        """Nothing that we knew of the logs can be relied on, nor may work that began under the old config go on."""
        for task in self._tasks.values():
            task.cancel()
        self._tasks.clear()
        self._reads = self._reads.emptied(keeps_left_alone=not self.config.settings.auto_scan)
        self._seen.is_void = self._sweeps.is_owed = True
        self._backlog_since = None
        self._upkeep.clear()
        self._woken.set()

    def _work(self) -> None:
        """All that is due."""
        self.notice_changes()
        self._read_here()
        now = time.monotonic()
        if now >= self._sweeps.due_at(now, has_events=self._watcher.is_working):
            self._start_sweep()
        if backlog := self._reads.start_apart(now):
            self._start("backlog", self._read_apart(backlog))
        if now >= self._upkeep.not_before and "upkeep" not in self._tasks and not self._configs.error:
            self._keep_up_here()

    def _seconds_to_rest(self) -> float:
        now = time.monotonic()
        is_busy = self._tasks or self._configs.is_holding_back or not self._watcher.is_working
        moments = (
            now if self._hints else self._reads.due_at(),
            math.inf if "sweep" in self._tasks else self._sweeps.due_at(now, has_events=self._watcher.is_working),
            self._upkeep.not_before if self._upkeep.not_before > now else math.inf,
            now + (_BUSY_TICK_SECONDS if is_busy else _TICK_SECONDS),
        )
        return max(0, min(moments) - now)

    def _start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        def ended(task: asyncio.Task[None]) -> None:
            if self._tasks.get(name) is task:
                del self._tasks[name]
            self._woken.set()

        self._tasks[name] = self._loop.create_task(work)
        self._tasks[name].add_done_callback(ended)

    def _hint_from_thread(self, log: LogFile | None) -> None:
        """None asks for a sweep."""
        self._hints.append(log)
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._woken.set)

    def _read_here(self, *, is_wanted: bool = False) -> None:
        for _ in range(min(len(self._hints), _HINTS_A_TURN)):
            if (hint := self._hints.popleft()) is None:
                self._sweeps.is_owed = True
            else:
                self._seen.add(hint)
                if self._is_reading:
                    self._reads.notice(hint)
        deadline = time.monotonic() + _READING_SECONDS
        while (now := time.monotonic()) < deadline and (log := self._reads.next_here(now, is_wanted=is_wanted)):
            if not self._read_one(log, now):
                return

    def _read_one(self, log: LogFile, now: float) -> bool:
        """False if the store would not take it."""
        try:
            with explained(self.config.data_dir), self.store().within(Budget(characters=_READ_CHARACTERS)):
                outcome = scanning.read_one(self.store(), self.intake, log)
        except OverBudget:
            self._reads.was_too_large(log)
            return True
        except Exception as error:  # noqa: BLE001
            self._hold_up(as_failure(error))
            self._reads.store_refused(now)
            return False
        self._held_up = None
        if outcome.failed:
            self._reads.could_not_be_opened(log, now)
        else:
            self._reads.was_read(log)
        if outcome.added:
            record(Event.MESSAGES_STORED, count=outcome.added)
        return True

    async def _read_apart(self, backlog: list[LogFile]) -> None:
        record(Event.BACKFILL_STARTED, logs=len(backlog))
        self._backlog_since = now_ms()
        try:
            outcome = await helpers.alone(jobs.read_backlog, self.config, backlog, os.getpid())
        except Exception as error:  # noqa: BLE001
            self._hold_up(as_failure(error))
            self._reads.ended_apart(None, time.monotonic())
        else:
            record(Event.BACKFILL_ENDED, count=outcome.added)
            self._held_up = None
            self._reads.ended_apart(outcome.failed, time.monotonic())
        self._backlog_since = None

    def _hold_up(self, failure: Failure) -> None:
        if failure.notice != self._held_up:
            record(Event.HELD_UP, reason=failure.notice)
        self._held_up = failure.notice

    def _keep_up_here(self) -> None:
        try:
            with explained(self.config.data_dir):
                if upkeep.is_due(self.store(), self.config):
                    with self.store().within(Budget(characters=_READ_CHARACTERS, seconds=_UPKEEP_SECONDS)):
                        upkeep.keep_up(self.store(), self.config)
            self._upkeep.clear()
        except OverBudget:
            self._start("upkeep", self._keep_up_apart())
        except Exception as error:  # noqa: BLE001
            self._put_upkeep_off(error)

    async def _keep_up_apart(self) -> None:
        try:
            await helpers.alone(jobs.keep_up, self.config)
        except Exception as error:  # noqa: BLE001
            self._put_upkeep_off(error)

    def _put_upkeep_off(self, error: Exception) -> None:
        if not self._upkeep.failures:
            record(Event.UPKEEP_PUT_OFF, reason=as_failure(error).notice)
        self._upkeep.fail(time.monotonic())

    def _start_sweep(self) -> None:
        if "sweep" not in self._tasks:
            self._start("sweep", self._sweep())

    async def _sweep(self) -> None:
        is_routine, self._sweeps.is_owed = not self._sweeps.is_owed, False
        began = now_ms()
        try:
            found, paths = await asyncio.to_thread(_survey, self.config, self.intake, self._watcher)
        except Exception as error:  # noqa: BLE001
            self._hold_up(as_failure(error))
            self._sweeps.failed(time.monotonic())
            return
        now = time.monotonic()
        if self._seen.is_void:
            self._held_up = None
        self._seen = _Seen(paths, found.listing.closed, found.newer_format, is_void=False)
        self._sweeps.swept(now, len(paths), is_whole=not found.listing.closed)
        if not self._is_reading:
            return
        unheard = self._reads.swept(found.listing.logs, found.changed, found.failing)
        # A routine sweep that finds an old change shows that events are being missed.
        is_missed = any(log.modified_ms < began - _EVENT_OVERDUE_MS for log in unheard)
        if is_routine and is_missed and self._watcher.is_working and self._sweeps.trusts_events(now):
            self._sweeps.missed_an_event(now)
            record(Event.POLLING, reason="a log changed without an event")


class _Seen:
    """Which logs there are, as of the last sweep and the events since."""

    def __init__(
        self,
        paths: set[str] | None = None,
        closed_folders: dict[str, Notice] | None = None,
        newer_format: list[str] | None = None,
        *,
        is_void: bool = True,
    ) -> None:
        self.paths, self.closed_folders, self.newer_format = paths or set(), closed_folders or {}, newer_format or []
        self.is_void = is_void

    def add(self, log: LogFile) -> None:
        if log.path not in self.paths and sources.BY_NAME[log.source].is_newer_than_known(log.path):
            self.newer_format.append(log.path)
        self.paths.add(log.path)


def _as_last_in_force(config: Config) -> Config:
    with suppress(Failure), explained(config.data_dir), closing(Store(config.data_dir)) as store:
        return with_lasting_exclusions(store, config, beside_daemon=False)
    return config


def _survey(config: Config, intake: Intake, watcher: Watcher) -> tuple[scanning.Survey, set[str]]:
    """On a thread, with a connection of its own. It is system calls and short steps, so the loop gets its turns."""
    watcher.follow_roots(config)  # first, so that nothing falls between the listing and the events
    with explained(config.data_dir), closing(Store(config.data_dir, patience_ms=_PATIENCE_MS)) as store:
        found = scanning.survey(store, config, intake)
        if watcher.follow_links(found.listing.links):
            found = scanning.survey(store, config, intake)
        scanning.drop_gone(store, found)
        inbox.discard_abandoned(store, config)
    return found, {log.path for log in found.listing.logs}
