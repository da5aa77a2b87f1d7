"""Count messages by period. Periods that hold none are left out."""

import json
from bisect import bisect_left

from echo_daemon.echo.request import EchoRequest
from echo_daemon.echo.results import Bucket
from echo_daemon.messages import DAY_MS
from echo_daemon.store.database import Store
from echo_daemon.store.keys import time_of
from echo_daemon.text.dates import Calendar, Period
from echo_daemon.text.display import one_line

_SAMPLES, _SAMPLE_WIDTH = 3, 80


def _period_around(moment: int, request: EchoRequest, calendar: Calendar) -> Period:
    """Its ends are whole seconds, because keys tell the time no closer."""
    if request.by:
        return calendar.period(request.by, calendar.local(moment).date())
    width, now = max(1, round((request.days or 1) * DAY_MS / 1000)) * 1000, (calendar.now // 1000 + 1) * 1000
    start = moment - (moment - now) % width
    return Period(start, start + width)


def buckets(store: Store, keys: list[int], request: EchoRequest, calendar: Calendar) -> list[Bucket]:
    keys = sorted(keys, key=time_of)
    found, first = [], 0
    while first < len(keys):
        start, end = _period_around(time_of(keys[first]), request, calendar)
        after = max(first + 1, bisect_left(keys, end, first, key=time_of))
        # The longest of a spread of them: "ok" and "继续" say nothing of what a day was about.
        samples = store.column(
            """SELECT substr(text, 1, 800) FROM messages WHERE key IN (SELECT value FROM json_each(?))
               ORDER BY min(octet_length(text), 40) DESC, said_at DESC LIMIT ?""",
            json.dumps(keys[first : after : (after - first) // (3 * _SAMPLES) + 1]),
            _SAMPLES,
        )
        shown = [one_line(sample, _SAMPLE_WIDTH) for sample in samples]
        found.append(Bucket({"from": start, "to": end, "count": after - first, "samples": shown}))
        first = after
    ordered = found[::-1] if request.newest_first else found
    return ordered[: request.limit] if "limit" in request.model_fields_set else ordered
