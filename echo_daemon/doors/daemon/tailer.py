"""Keep the store caught up with the logs.

Logs come to notice in three ways: an event, a sweep, or the check of the few that grew last before each lookup. All
three only put a log in `_waiting`, and it leaves only once it has been read, so a locked or full store loses nothing.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from typing import Literal

from echo_daemon.config import Config, load_config
from echo_daemon.doors.daemon.backfill import Backfill
from echo_daemon.doors.daemon.journal import Event, record, record_bug
from echo_daemon.doors.daemon.watcher import Watcher
from echo_daemon.dsh.finding import Listing, LogFile, find_logs, generation, look_at
from echo_daemon.echo import scanning
from echo_daemon.echo.intake import Intake
from echo_daemon.errors import BadRequest, Failure, Unavailable
from echo_daemon.files import revision
from echo_daemon.messages import now_ms
from echo_daemon.operations.context import Context, Freshness
from echo_daemon.store import logs
from echo_daemon.store.database import Store, explained
from echo_daemon.store.upkeep import keep_up
from echo_daemon.text.display import counted

_IDLE_TICK_SECONDS = 5.0
_TICK_SECONDS, _RETRY_SECONDS, _SWEEP_SECONDS, _DISTRUST_SECONDS = 1.0, 3.0, 60.0, 900.0
_POLLED_LOGS_A_SECOND = 500  # under 1% of a core
_RECENT = 8
_INLINE_BYTES, _INLINE_LOGS = 200_000, 100
_PATIENCE_MS = 20


class Tailer(Context):
    is_daemon = True

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self._loop = asyncio.get_running_loop()
        self._watcher = Watcher(self._hint_from_thread)
        self._config_revision = revision(config.file)
        self._config_error: str | None = None
        self._hints: deque[str] = deque()
        self._known: set[str] = set()
        self._recent: dict[str, str] = {}  # path: stamp, oldest first
        self._waiting: dict[str, LogFile] = {}
        self._left_alone: set[LogFile] = set()
        self._backfill: tuple[Backfill, dict[str, LogFile], asyncio.Task[None]] | None = None
        self._held_up: str | None = None
        self._swept_at = self._distrust_until = self._next_backfill = 0.0
        self._is_sweep_owed = False

    @cached_property
    def store(self) -> Store:
        store = Store(self.config.data_dir)
        store.wait_for_locks(_PATIENCE_MS)
        return store

    def start(self) -> None:
        self._watcher.follow(self.config.sessions_root)
        listing = find_logs(self.config.sessions_root)
        if not self.config.settings.auto_scan:
            self._left_alone = set(listing.logs)  # until they change
        self._sweep(listing)

    def close(self) -> None:
        self._watcher.close()
        if self._backfill:
            self._backfill[0].stop()
        super().close()

    async def follow(self, is_reachable: Callable[[], bool]) -> None:
        """Returns when clients can no longer find this daemon."""
        data_dir = self.config.data_dir
        while True:
            is_idle = self._sweep_interval == _SWEEP_SECONDS and not self._waiting
            await asyncio.sleep(_IDLE_TICK_SECONDS if is_idle else _TICK_SECONDS)
            if not is_reachable() or self.config.data_dir != data_dir:
                return
            self.notice_changes()
            if time.monotonic() >= self._swept_at + self._sweep_interval:
                self._sweep(await asyncio.to_thread(find_logs, self.config.sessions_root), is_routine=True)
            elif self._waiting or self._watching == "polling":
                self.catch_up("")

    def notice_changes(self) -> None:
        """Of the config, the sessions folder and the database file. It costs three stat calls."""
        is_reloaded = (current := revision(self.config.file)) != self._config_revision
        if is_reloaded:
            self._config_revision = current
            self._reload()
        is_replaced = "store" in vars(self) and self.store.was_replaced
        if is_replaced:
            super().close()
        if self._watcher.follow(self.config.sessions_root) or is_reloaded or is_replaced:
            self._sweep(find_logs(self.config.sessions_root))

    def require_valid_config(self) -> None:
        if self._config_error:
            raise Unavailable(self._config_error)

    def require_enabled(self) -> None:
        self.require_valid_config()
        super().require_enabled()

    def catch_up(self, session: str) -> str | None:
        paths = list(self._recent)
        with self._coping():
            paths += logs.of_session(self.store, session) if session else ()
        self._take_hints(filter(None, map(look_at, paths)))
        if self._held_up and (self._waiting or self._backfill):
            return f"new logs could not be read: {self._held_up}"
        if self._waiting or self._backfill:
            return f"{counted(self._pending(), 'log is', 'logs are')} still being read; try again in a moment"
        return None

    def freshness(self) -> Freshness:
        self.require_valid_config()
        self.catch_up("")
        return Freshness(list(self._known), self._pending(), self._watching)

    @property
    def _watching(self) -> Literal["events", "polling"]:
        return "events" if self._watcher.is_working and time.monotonic() >= self._distrust_until else "polling"

    @property
    def _sweep_interval(self) -> float:
        if self._watching == "events" and not self._is_sweep_owed:
            return _SWEEP_SECONDS
        return min(_SWEEP_SECONDS, _TICK_SECONDS + len(self._known) / _POLLED_LOGS_A_SECOND)

    @property
    def _is_reading(self) -> bool:
        return self.config.settings.enabled and not self._config_error

    def _pending(self) -> int:
        if not self._backfill:
            return len(self._waiting)
        stamps = logs.stamps(self.store, self.intake.narrowing)
        return max(1, sum(stamps.get(path) != log.stamp for path, log in (self._backfill[1] | self._waiting).items()))

    @contextmanager
    def _coping(self) -> Iterator[None]:
        try:
            with explained(self.config.data_dir):
                yield
        except (Failure, OSError) as error:
            self._hold_up(str(error))
        except Exception as error:  # noqa: BLE001
            record_bug(error)
            self._hold_up("echod hit a bug; its log says where")

    def _hold_up(self, reason: str) -> None:
        if reason != self._held_up:
            record(Event.HELD_UP, reason=reason)
        self._held_up = reason

    def _reload(self) -> None:
        """While the config is wrong nothing is read: the edit may have been meant to exclude a project."""
        if self._backfill:
            self._backfill[0].stop()
        try:
            self.config, self._config_error = load_config(), None
        except BadRequest as error:
            self._config_error = str(error)
        self.intake, self._waiting = Intake(self.config.settings), {}
        if self.config.settings.auto_scan:
            self._left_alone.clear()
        record(Event.CONFIG_RELOADED, error=self._config_error)

    def _sweep(self, listing: Listing, *, is_routine: bool = False) -> None:
        """A routine sweep that finds an old change shows that events are being missed."""
        self._known, self.closed_folders = {log.path for log in listing.logs}, listing.closed_folders
        self._swept_at, self._is_sweep_owed = time.monotonic(), True
        with self._coping():
            found = scanning.survey(self.store, self.intake, listing.logs)
            self._recent = {log.path: log.stamp for log in reversed(found.logs[:_RECENT])}
            long_unheard = [log for log in self._wait_for(found.stale) if log.modified_ms < now_ms() - 2_000]
            if is_routine and long_unheard and self._watching == "events" and not self._held_up:
                self._distrust_until = time.monotonic() + _DISTRUST_SECONDS
                record(Event.POLLING, reason="a log changed without an event")
            keep_up(self.store, self.config.settings)
            scanning.drop_gone(self.store, found)
            self._is_sweep_owed = False
        self._read_waiting()

    def _hint_from_thread(self, path: str) -> None:
        self._hints.append(path)
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._take_hints)

    def _take_hints(self, changed: Iterable[LogFile] = ()) -> None:
        changed = list(changed)
        for path in {self._hints.popleft() for _ in range(len(self._hints))}:
            changed += filter(None, [look_at(path)]) if generation(path) is not None else find_logs(path).logs
        changed = [log for log in changed if self._recent.get(log.path) != log.stamp]
        for log in changed:
            self._known.add(log.path)
            self._recent.pop(log.path, None)
            self._recent[log.path] = log.stamp
        self._recent = dict(list(self._recent.items())[-_RECENT:])
        self._wait_for(changed)
        self._read_waiting()

    def _wait_for(self, changed: list[LogFile]) -> list[LogFile]:
        """Returns those that were not expected already."""
        in_hand = self._backfill[1] if self._backfill else {}
        news = [
            log
            for log in (changed if self._is_reading else ())
            if log not in self._left_alone and log not in (self._waiting.get(log.path), in_hand.get(log.path))
        ]
        self._waiting |= {log.path: log for log in news}
        return news

    def _read_waiting(self) -> None:
        if not self._waiting:
            return
        with self._coping():
            small, room = [], _INLINE_BYTES
            for log in list(islice(self._waiting.values(), _INLINE_LOGS)):
                if (unread := scanning.unread_bytes(self.store, self.intake, log)) is None:
                    del self._waiting[log.path]
                elif unread <= room:
                    small.append(log)
                    room -= unread
            if added := scanning.read_logs(self.store, self.intake, small, may_fork=False):
                record(Event.MESSAGES_STORED, count=added)
            for log in small:
                del self._waiting[log.path]
            if small:
                self._held_up = None
            if self._waiting and not self._backfill and time.monotonic() >= self._next_backfill:
                backfill, backlog, self._waiting = Backfill(), self._waiting, {}
                self._backfill = backfill, backlog, asyncio.create_task(self._await_backfill(backfill, backlog))

    async def _await_backfill(self, backfill: Backfill, backlog: dict[str, LogFile]) -> None:
        record(Event.BACKFILL_STARTED, logs=len(backlog))
        complaint = await asyncio.to_thread(backfill.read, list(backlog))
        record(Event.BACKFILL_ENDED)
        self._backfill, self._held_up = None, None
        if complaint:
            self._hold_up(complaint)
            self._next_backfill = time.monotonic() + _RETRY_SECONDS
        self._sweep(find_logs(self.config.sessions_root))
