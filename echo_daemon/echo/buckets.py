"""Count messages by period. Periods that hold none are left out."""

import json

from echo_daemon.echo.keywords import Exact
from echo_daemon.echo.request import EchoRequest
from echo_daemon.echo.results import Bucket
from echo_daemon.echo.selection import Selection
from echo_daemon.messages import DAY_MS
from echo_daemon.store.database import Store
from echo_daemon.text.dates import Calendar, Period
from echo_daemon.text.display import one_line

_SAMPLES, _SAMPLE_WIDTH = 3, 80
_NARROWEST_MS = 60_000


def _period_around(moment: int, request: EchoRequest, calendar: Calendar) -> Period:
    if request.by:
        return calendar.period(request.by, calendar.local(moment).date())
    width, now = max(_NARROWEST_MS, round((request.days or 1) * DAY_MS)), calendar.now + 1
    start = moment - (moment - now) % width
    return Period(start, start + width)


def buckets(
    store: Store, pieces: list[str], selection: Selection, request: EchoRequest, calendar: Calendar
) -> list[Bucket]:
    """Oldest first. They are read one at a time, so memory follows the largest and not the store."""
    found = []
    while first := Exact(store, pieces, selection).page(1, newest_first=False):
        start, end = _period_around(first[0].said_at, request, calendar)
        keys = Exact(store, pieces, selection.between(start, end)).keys()
        found.append(Bucket({"from": start, "to": end, "count": len(keys), "samples": _samples(store, keys)}))
        selection = selection.between(max(end, first[0].said_at + 1))
    return found


def _samples(store: Store, keys: list[int]) -> list[str]:
    """The longest of a spread of them: "ok" and "继续" say nothing of what a day was about."""
    openings = store.column(
        """SELECT substr(text, 1, 800) FROM messages WHERE key IN (SELECT value FROM json_each(?))
           ORDER BY min(octet_length(text), 40) DESC, said_at DESC LIMIT ?""",
        json.dumps(keys[:: len(keys) // (3 * _SAMPLES) + 1]),
        _SAMPLES,
    )
    return [one_line(opening, _SAMPLE_WIDTH) for opening in openings]
