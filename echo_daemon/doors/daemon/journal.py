"""Everything that the daemon logs. No message text, query or exception message goes in: any could hold a secret."""

import sys
import traceback
from enum import StrEnum, auto
from functools import cache
from typing import Any

from echo_daemon.core.errors import Bug, Failure
from echo_daemon.core.notices import Notice
from echo_daemon.render.voice import Voice


class Event(StrEnum):
    STARTED = auto()
    STOPPED = auto()
    CONFIG_RELOADED = auto()
    WATCHING = auto()
    POLLING = auto()
    MESSAGES_STORED = auto()
    BACKFILL_STARTED = auto()
    BACKFILL_ENDED = auto()
    HELD_UP = auto()
    UPKEEP_PUT_OFF = auto()
    BUG = auto()


_WARNINGS = (Event.POLLING, Event.HELD_UP, Event.UPKEEP_PUT_OFF, Event.BUG)


@cache
def _logger() -> Any:
    import structlog  # a helper seldom logs, and starts twice as fast without it

    # Spelled out, because structlog's default renderer prints local variables, and writes to stdout.
    return structlog.wrap_logger(
        structlog.WriteLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.LogfmtRenderer(key_order=["timestamp", "level", "event"]),
        ],
    )


def record(event: Event, **facts: object) -> None:
    worded = {name: Voice().say(fact) if isinstance(fact, Notice) else fact for name, fact in facts.items()}
    try:
        (_logger().warning if event in _WARNINGS else _logger().info)(event.value, **worded)
    except OSError:
        return  # a full disk or a closed pipe under the log must not stop the work


def as_failure(error: Exception) -> Failure:
    """Anything that we did not expect is a bug, and is logged with where it happened."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, OSError):
        return Failure.from_os(error)
    frames = (f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__))
    record(Event.BUG, error=type(error).__name__, at=" > ".join(frames))
    return Bug.behind(error)


class Obstacle:
    """What holds some work up. It is logged when it arises, and not at each retry."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self.cause: Notice | None = None

    def met(self, error: Exception) -> None:
        cause = as_failure(error).notice
        if cause != self.cause:
            record(self._event, reason=cause)
        self.cause = cause

    def clear(self) -> None:
        self.cause = None
