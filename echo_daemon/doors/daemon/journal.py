"""Everything that the daemon logs. No message text, query or exception message goes in: any could hold a secret."""

import sys
import traceback
from enum import StrEnum, auto

import structlog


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
    BUG = auto()


_WARNINGS = (Event.POLLING, Event.HELD_UP, Event.BUG)

# Spelled out, because structlog's default renderer prints local variables, and writes to stdout.
_logger = structlog.wrap_logger(
    structlog.WriteLogger(sys.stderr),
    processors=[
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.LogfmtRenderer(key_order=["timestamp", "level", "event"]),
    ],
)


def record(event: Event, **facts: object) -> None:
    try:
        (_logger.warning if event in _WARNINGS else _logger.info)(event.value, **facts)
    except OSError:
        return  # a full disk or a closed pipe under the log must not stop the work


def record_bug(error: BaseException) -> None:
    frames = (f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__))
    record(Event.BUG, error=type(error).__name__, at=" > ".join(frames))
