"""The one sentence that comes with each answer. "Could not look" must never read as "never said"."""

from typing import NamedTuple

from echo_daemon.config import Config
from echo_daemon.echo.results import Answer
from echo_daemon.text.display import counted

COUNTED = 1_000
"""Totals are exact up to here."""

_SEE_EXPIRED = "--include-expired (includeExpired)"


class Coverage(NamedTuple):
    """How much of the logs the store can answer for."""

    behind: str | None = None
    """Why there are logs that have not been read yet."""
    unreadable: int = 0


def _amount(number: int, noun: str) -> str:
    return counted(number, noun) if number <= COUNTED else f"over {counted(COUNTED, noun)}"


def _sentence(*clauses: object) -> str:
    text = "; ".join(str(clause) for clause in clauses if clause)
    return f"{text[0].upper()}{text[1:]}."


def found(result: Answer, related: int) -> str:
    exact, shown, faded = result["total"] - related, len(result["hits"]), result["expired"]
    more = "" if result["totalIsExact"] else " or more"
    periods = f" in {counted(len(result['buckets']), 'period')}" if result["buckets"] else ""
    return _sentence(
        exact and f"found {counted(exact, 'message')}{'' if related else more}{periods}",
        related and f"{counted(related, 'message')}{more} may be related, without holding these exact words",
        not periods and shown < result["total"] and f"showing {shown}",
        faded and f"{_amount(faded, 'faded message')} can be seen too, with {_SEE_EXPIRED}",
    )


def expired(faded: int, config: Config) -> str:
    days = counted(config.settings.retention_days, "day")
    return _sentence(
        f"the matches have faded, being older than {days}", f"see {_amount(faded, 'message')} with {_SEE_EXPIRED}"
    )


def behind(coverage: Coverage) -> str:
    return _sentence(f"nothing matched so far, but {coverage.behind}")


def empty(config: Config, coverage: Coverage) -> str:
    return _sentence(
        "nothing is stored yet", f"logs were looked for in {config.sessions_root}", *_gaps(config, coverage)
    )


def not_found(config: Config, coverage: Coverage, hidden: int, unknown: list[str], has_present: bool) -> str:
    return _sentence(
        "no stored message matches" + (" within these filters" if hidden else ""),
        hidden and f"the filters hid {_amount(hidden, 'matching message')}",
        unknown and f"these words occur nowhere: {', '.join(unknown)}",
        has_present and "the message now being answered was not searched",
        not config.sessions_root.is_dir() and f"there are no logs at {config.sessions_root}",
        *_gaps(config, coverage),
    )


def _gaps(config: Config, coverage: Coverage) -> list[object]:
    settings = config.settings
    limits = {
        "exclude": settings.exclude,
        "auto_scan_days": settings.auto_scan_days,
        "auto_scan": not settings.auto_scan,
    }
    limiting = ", ".join(name for name, is_set in limits.items() if is_set)
    return [
        coverage.unreadable
        and f"{counted(coverage.unreadable, 'log is', 'logs are')} unreadable, in whole or part (see `echod status`)",
        limiting and f"the config limits what is read ({limiting})",
    ]
