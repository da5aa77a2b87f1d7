"""A message's key is its rowid in both the table and the index, and is made from its time.

So the index can be walked newest first and cut to a period, however late a message arrived. But FTS5 stores the gaps
between rowids, and gaps of milliseconds would double its size. Hence two runs of keys, each in time order:

- the first message to arrive for any second takes that second as its key;
- others in the same second go to a distant run, by millisecond and then by arrival.

Time order is (said_at, key). A query asks both runs and merges; the second is nearly always close to empty.
"""

from typing import NamedTuple

from echo_daemon.core.messages import END_OF_TIME
from echo_daemon.store.database import Store

_CROWDED = 2**62
_ARRIVAL_BITS = 20


class KeyRange(NamedTuple):
    first: int
    last: int


def first_choice(said_at: int) -> int:
    return said_at // 1000


def crowded(since: int, until: int) -> KeyRange:
    return KeyRange(_CROWDED + (since << _ARRIVAL_BITS), _CROWDED - 1 + (until << _ARRIVAL_BITS))


def free_key(store: Store, said_at: int) -> int:
    """For a message whose second is taken."""
    same_moment = crowded(said_at, said_at + 1)
    latest = store.value("SELECT max(key) FROM messages WHERE key BETWEEN ? AND ?", *same_moment)
    return same_moment.first if latest is None else int(latest) + 1


def time_of(key: int) -> int:
    """To the second."""
    return key * 1000 if key < _CROWDED else (key - _CROWDED) >> _ARRIVAL_BITS


def ranges(store: Store, since: int, until: int) -> list[KeyRange]:
    """The keys of exactly the messages with since <= said_at < until. A run that has none of them is left out."""
    return store.once_a_snapshot(_ranges, max(since, 0), min(until, END_OF_TIME))


def _ranges(store: Store, since: int, until: int) -> list[KeyRange]:
    if since >= until:
        return []
    found = []
    for first, last in (KeyRange(first_choice(since), first_choice(until)), crowded(since, until)):
        within = "FROM messages WHERE key BETWEEN ?1 AND ?2 AND said_at >= ?3 AND said_at < ?4"
        ends = f"SELECT (SELECT key {within} ORDER BY key LIMIT 1), (SELECT key {within} ORDER BY key DESC LIMIT 1)"
        run = KeyRange(*store.value(ends, first, last, since, until))
        if run.first is not None:
            found.append(run)
    return found
