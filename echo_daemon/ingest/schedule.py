"""What the daemon reads, where, and when it tries again. There is no I/O here, and the caller supplies the time.

- A log that is noticed stays due until it has been read, so a failure of any kind loses nothing.
- A log is first offered to the event loop. One that proves too large for it, or comes in a crowd, is read apart.
- Whatever fails waits twice as long each time, up to a limit, and is never given up.
- Events only make reading prompt. Sweeps alone are correct, and come more often while events cannot be trusted.
"""

import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from echo_daemon.sources.source import LogFile

FIRST_WAIT, LONGEST_WAIT = 0.1, 30.0
_CROWD = 100  # more logs than this are read sooner by a process of their own
_RECENT = 8

_SWEEP_SECONDS, _QUICKEST_SWEEP_SECONDS = 60.0, 1.0
_POLLED_LOGS_A_SECOND = 500  # under 1% of a core
_DISTRUST_SECONDS = 900.0


@dataclass
class Backoff:
    failures: int = 0
    not_before: float = -math.inf

    def fail(self, now: float) -> None:
        self.not_before = now + min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(self.failures, 32))
        self.failures += 1

    def clear(self) -> None:
        self.failures, self.not_before = 0, -math.inf


class _Retry(NamedTuple):
    log: LogFile
    backoff: Backoff


class Reads:
    """Every log that is due is in one of four places: for the loop, for a process, with that process, or resting."""

    def __init__(self, left_alone: Iterable[LogFile] = ()) -> None:
        """Those `left_alone` are not read until they change."""
        self._left_alone = frozenset(left_alone)
        self._for_here: dict[str, LogFile] = {}
        self._for_apart: dict[str, LogFile] = {}
        self._being_read: dict[str, LogFile] = {}
        self._resting: dict[str, _Retry] = {}
        self._alarms: list[tuple[float, str]] = []
        """A heap of when each resting log is due, for there may be thousands. Some entries are out of date."""
        self._here, self._apart = Backoff(), Backoff()
        self.recent: dict[str, LogFile] = {}
        """Those that grew last, oldest first. A lookup checks them, in case their events are late."""

    @property
    def pending(self) -> int:
        """Without those that could not be opened, which are reported as unreadable."""
        waiting = self._for_here, self._for_apart
        grown_meanwhile = sum(len(self._being_read.keys() & place.keys()) for place in waiting)
        return len(self._being_read) + sum(map(len, waiting)) - grown_meanwhile

    @property
    def is_behind(self) -> bool:
        return bool(self._for_here or self._for_apart or self._being_read)

    def all_pending(self) -> list[LogFile]:
        return list((self._being_read | self._for_apart | self._for_here).values())

    def notice(self, log: LogFile) -> None:
        """An event or a check has shown it as it now is."""
        if self.recent.get(log.path) == log:
            return
        self.recent.pop(log.path, None)
        self.recent[log.path] = log
        if len(self.recent) > _RECENT:
            del self.recent[next(iter(self.recent))]
        self._queue([log])

    def swept(self, newest_first: list[LogFile], changed: list[LogFile], failing: list[LogFile]) -> list[LogFile]:
        """Returns the changes that we had not heard of."""
        self.recent = {log.path: log for log in reversed(newest_first[:_RECENT])}
        for log in failing:
            if log.path not in self._resting:
                self._rest(log, Backoff())
        return self._queue(changed)

    def _queue(self, logs: list[LogFile]) -> list[LogFile]:
        """One that is waiting already keeps its place: it will be read as it is by then."""
        news = [
            log
            for log in logs
            if log.path not in self._for_here
            and log.path not in self._for_apart
            and self._being_read.get(log.path) != log
            and log not in self._left_alone
        ]
        place = self._for_apart if len(news) + len(self._for_here) > _CROWD else self._for_here
        place.update({log.path: log for log in news})
        return news

    def next_here(self, now: float, *, is_wanted: bool = False) -> LogFile | None:
        """It stays first until it is reported on. For a lookup (`is_wanted`), a busy store is tried again at once."""
        if now < self._here.not_before and not is_wanted:
            return None
        if self._for_here:
            return next(iter(self._for_here.values()))
        retry = self._next_retry()
        return retry.log if retry and now >= retry.backoff.not_before else None

    def was_read(self, log: LogFile) -> None:
        self._for_here.pop(log.path, None)
        self._resting.pop(log.path, None)
        self._here.clear()

    def was_too_large(self, log: LogFile) -> None:
        self._for_here.pop(log.path, None)
        self._for_apart[log.path] = log

    def could_not_be_opened(self, log: LogFile, now: float) -> None:
        self._for_here.pop(log.path, None)
        self._rest_longer(log, now)

    def store_refused(self, log: LogFile, now: float) -> None:
        if log.path in self._for_here:  # it goes last, in case the fault lies with this log alone
            self._for_here[log.path] = self._for_here.pop(log.path)
        self._here.fail(now)

    def start_apart(self, now: float) -> list[LogFile]:
        """What a process is to read now, if any is to start. `ended_apart` must follow."""
        if self._being_read or now < self._apart.not_before:
            return []
        self._being_read, self._for_apart = self._for_apart, {}
        return list(self._being_read.values())

    def ended_apart(self, unopened: Iterable[str] | None, now: float) -> None:
        """With None, the process did not get to the end."""
        were_read, self._being_read = self._being_read, {}
        if unopened is None:
            self._for_apart = were_read | self._for_apart
            self._for_here = {path: log for path, log in self._for_here.items() if path not in were_read}
            self._apart.fail(now)
            return
        self._apart.clear()
        for path in unopened:
            self._rest_longer(were_read.pop(path), now)
        self._resting = {path: retry for path, retry in self._resting.items() if path not in were_read}

    def due_at(self) -> float:
        """When there is next something to do, unless more is noticed meanwhile."""
        moments = [math.inf]
        if self._for_here:
            moments.append(self._here.not_before)
        elif retry := self._next_retry():
            moments.append(max(self._here.not_before, retry.backoff.not_before))
        if self._for_apart and not self._being_read:
            moments.append(self._apart.not_before)
        return min(moments)

    def _rest_longer(self, log: LogFile, now: float) -> None:
        backoff = self._resting[log.path].backoff if log.path in self._resting else Backoff()
        backoff.fail(now)
        self._rest(log, backoff)

    def _rest(self, log: LogFile, backoff: Backoff) -> None:
        self._resting[log.path] = _Retry(log, backoff)
        heapq.heappush(self._alarms, (backoff.not_before, log.path))

    def _next_retry(self) -> _Retry | None:
        """Not one that is with a process, or waits for one. If that fails too, it gets a new alarm."""
        while self._alarms:
            moment, path = self._alarms[0]
            retry, is_apart = self._resting.get(path), path in self._for_apart or path in self._being_read
            if retry and retry.backoff.not_before == moment and not is_apart:
                return retry
            heapq.heappop(self._alarms)
        return None


class Sweeps:
    def __init__(self) -> None:
        self.is_owed = True
        """Something has happened, since the last sweep began, after which we cannot say which logs there are."""
        self.is_sure = False
        """False from when a sweep is owed, or has failed, until one has succeeded."""
        self._swept_at = self._distrust_until = -math.inf
        self._logs = 0
        self._after_failure, self._after_closed_folder = Backoff(), Backoff()

    def owe(self) -> None:
        self.is_owed, self.is_sure = True, False

    def trusts_events(self, now: float) -> bool:
        return now >= self._distrust_until

    def missed_an_event(self, now: float) -> None:
        self._distrust_until = now + _DISTRUST_SECONDS

    def began(self) -> None:
        """`swept` or `failed` must follow."""
        self.is_owed = False

    def swept(self, now: float, logs: int, *, is_whole: bool) -> None:
        """It is not whole if a folder could not be entered."""
        self._swept_at, self._logs, self.is_sure = now, logs, not self.is_owed
        self._after_failure.clear()
        if is_whole:
            self._after_closed_folder.clear()
        else:
            self._after_closed_folder.fail(now)

    def failed(self, now: float) -> None:
        self._swept_at, self.is_sure = now, False
        self._after_failure.fail(now)

    def due_at(self, now: float, *, has_events: bool) -> float:
        if self.is_owed:
            return now
        affordable = self._swept_at + self._logs / _POLLED_LOGS_A_SECOND
        if self._after_failure.failures:
            return max(affordable, self._after_failure.not_before)
        routine = self._swept_at + (_SWEEP_SECONDS if has_events and self.trusts_events(now) else self._polling_seconds)
        if self._after_closed_folder.failures:
            return min(routine, max(affordable, self._after_closed_folder.not_before))
        return routine

    @property
    def _polling_seconds(self) -> float:
        return min(_SWEEP_SECONDS, _QUICKEST_SWEEP_SECONDS + self._logs / _POLLED_LOGS_A_SECOND)
