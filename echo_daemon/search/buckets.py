"""Count messages by period. Periods that hold none are left out."""

from echo_daemon.core.messages import DAY_MS
from echo_daemon.search.exact import Exact
from echo_daemon.search.query import EchoRequest
from echo_daemon.search.results import Bucket
from echo_daemon.store import messages
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Selection
from echo_daemon.text.dates import Calendar, Period
from echo_daemon.text.display import one_line

_SAMPLES, _SAMPLE_WIDTH = 3, 80
_SAMPLE_CANDIDATES = 9
_TELLING_BYTES = 40  # a message this long says what it is about, and one that is longer says it no better
_NARROWEST_MS = 60_000


def buckets(
    store: Store, pieces: list[str], selection: Selection, request: EchoRequest, calendar: Calendar
) -> list[Bucket]:
    """Oldest first. They are read one at a time, so memory follows the largest and not the store."""
    found = []
    while first := Exact(store, pieces, selection).page(1, newest_first=False):
        store.budget.spend(_SAMPLES * _SAMPLE_WIDTH)
        start, end = _period_around(first[0].said_at, request, calendar)
        keys = Exact(store, pieces, selection.between(start, end)).keys()
        found.append(Bucket({"from": start, "to": end, "count": len(keys), "samples": _samples(store, keys)}))
        selection = selection.between(max(end, first[0].said_at + 1))
    return found


def _period_around(moment: int, request: EchoRequest, calendar: Calendar) -> Period:
    if request.by:
        return calendar.period(request.by, calendar.local(moment).date())
    width, now = max(_NARROWEST_MS, round((request.days or 1) * DAY_MS)), calendar.now + 1
    start = moment - (moment - now) % width
    return Period(start, start + width)


def _samples(store: Store, keys: list[int]) -> list[str]:
    """The longest of a spread of them: "ok" and "继续" say nothing of what a day was about."""
    spread = messages.openings(store, keys[:: len(keys) // _SAMPLE_CANDIDATES + 1], 10 * _SAMPLE_WIDTH)
    spread.sort(key=lambda opening: (min(opening.size, _TELLING_BYTES), opening.said_at), reverse=True)
    return [one_line(opening.text, _SAMPLE_WIDTH) for opening in spread[:_SAMPLES]]
