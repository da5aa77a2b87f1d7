"""Rank messages by the evidence for them.

1. The worth of the terms that a message holds is summed, with its closeness in meaning if that is on. With enough of
   it, the message is related.
2. The best few, with their neighbours in the session, are looked at closely: a turn borrows the terms of the turns
   around it, since "yes, use that one" only has a subject there. Length, the session as a whole and a date count too.
3. Of two that match about equally, the later comes first, for it may have replaced the other.

Nothing here depends on how many results are wanted, so pages and buckets agree.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, takewhile
from typing import NamedTuple

from echo_daemon.search.by_meaning import FAR, Closeness
from echo_daemon.search.evidence import Evidence, Posting
from echo_daemon.search.results import COUNTED
from echo_daemon.store import messages
from echo_daemon.store.database import Store
from echo_daemon.store.keys import time_of
from echo_daemon.store.messages import Opening
from echo_daemon.store.selection import Bounds
from echo_daemon.text import sentences
from echo_daemon.text.folding import fold

_RELATED = 1.0
_POOL = 30
_SIFTED = 50  # of the rest, those that anyone pages to are checked for being lookups themselves
_BORROWED = {-2: 0.25, -1: 0.35, 1: 0.35, 2: 0.25}  # by the lender's distance in turns
_BORROWED_TOWARDS_RELATED = 0.5
_LENGTH_PENALTY, _TYPICAL_BYTES = 0.08, 150  # a long paste holds many terms by chance
_TERSE_PENALTY, _TERSE_BYTES = 0.6, 30  # and "ok" is seldom what anyone looks for
_ASKING_FACTOR = 0.7
_SESSION_BONUS = 0.3
_DATE_FACTOR = 2.0
# By how many words a message shares with the query. In a large store, some message holds any one by chance.
_TRUST = (0.6, 0.8, 1.0, 1.15)
# As shares of the better one's evidence. A change of mind seldom repeats every word of what it changes.
_ABOUT_EQUAL, _ABOUT_EQUAL_FOR_A_CHANGE = 0.95, 0.55
_ABOUT_EQUAL_IN_CONTEXT = 0.8
_CONTENDERS = 5
_ABOUT_AS_CLOSE = 0.75
_SAME_QUESTION = 0.5  # the share of the query's worth at which a question asks what the query does
_EXAMINED_CHARACTERS = 2_000

Held = dict[str, float]
"""The worth of each token that a message holds."""


class Ranked(NamedTuple):
    """Keys, best first."""

    related: list[int]
    weaker: list[int]
    is_whole: bool
    """False if there are more related messages than were counted."""
    strength: float
    """The most evidence that any of the related has of its own."""


NOTHING = Ranked([], [], True, 0)


class _Turn(NamedTuple):
    session: int
    neighbours: dict[int, int]
    """Keys by their distance in turns."""


class _Context(NamedTuple):
    borrowed: float
    """The worth of the terms that only its neighbours hold."""
    around: float
    """That, with all else that only bears on its rank."""
    factor: float


class _Scored(NamedTuple):
    score: float
    said_at: int
    key: int
    own: float
    is_related: bool
    asks_the_same: bool
    text: str


def rank(
    store: Store, evidence: Evidence, close: dict[int, Closeness], bounds: Bounds, holding_the_query: list[int]
) -> Ranked:
    by_words, translated, admits = _summed(evidence.postings()), _summed(evidence.translations), bounds.test()
    sums = (
        by_words | {key: by_words.get(key, 0) + worth for key, worth in translated.items()} if translated else by_words
    )
    if not (sums or close or holding_the_query):
        return NOTHING
    candidates = sorted(sums, key=sums.__getitem__, reverse=True)
    store.budget.spend()
    seeds = [*islice(filter(admits, candidates), _POOL), *holding_the_query[: _POOL // 3], *islice(close, _POOL // 2)]
    if evidence.periods:
        seeds += islice((key for key in candidates if _is_in_period(evidence, key) and admits(key)), _POOL // 2)
    pool = {key: turn for key, turn in _with_neighbours(store, seeds).items() if admits(key)}
    scored = _scored(store, evidence, close, translated, pool)

    answers = _latest_first_among_equals([entry for entry in scored if not entry.asks_the_same])
    cut = _end_of_the_related(answers, close)
    examined = {entry.key for entry in scored}
    enough = _RELATED / _TRUST[1]
    strong = (key for key in takewhile(lambda key: sums[key] >= enough, candidates) if by_words.get(key, 0) >= enough)
    rest = list(islice((key for key in strong if key not in examined and admits(key)), COUNTED)) if cut else []
    return Ranked(
        [entry.key for entry in answers[:cut]]
        + _without_lookups(store, rest)
        + [entry.key for entry in scored if entry.asks_the_same],
        [entry.key for entry in answers[cut:]],
        len(rest) < COUNTED,
        max((entry.own for entry in answers[:cut]), default=0),
    )


def _end_of_the_related(answers: list[_Scored], close: dict[int, Closeness]) -> int:
    """What outranks a related message is related too, or the best answer could be left out of the hits.

    So is a contender that is about as close in meaning as the first is: it may say the same in the other language.
    """
    cut = max((place for place, entry in enumerate(answers, 1) if entry.is_related), default=0)
    if cut and (first := close.get(answers[0].key)):
        while cut < min(_CONTENDERS, len(answers)):
            if close.get(answers[cut].key, FAR).for_rank < _ABOUT_AS_CLOSE * first.for_rank:
                break
            cut += 1
    return cut


def _summed(postings: Iterable[Posting]) -> dict[int, float]:
    """In whole-list steps, which are several times as fast as a loop over the keys."""
    sums: dict[int, float] = {}
    for _, holders, worth in postings:
        shared = {key: sums[key] + worth for key in sums.keys() & holders}
        sums.update(dict.fromkeys(holders, worth))
        sums.update(shared)
    return sums


def _with_neighbours(store: Store, seeds: list[int]) -> dict[int, _Turn]:
    pool = {}
    for seed, session, before, after in messages.surroundings(store, seeds, turns=max(_BORROWED) + 1):
        turns = dict(enumerate([*reversed(before), seed, *after], -len(before)))
        for place in turns.keys() & {-1, 0, 1}:
            neighbours = {step: turns[place + step] for step in _BORROWED if place + step in turns}
            pool[turns[place]] = _Turn(session, neighbours)
    return pool


def _scored(
    store: Store, evidence: Evidence, close: dict[int, Closeness], translated: dict[int, float], pool: dict[int, _Turn]
) -> list[_Scored]:
    """The most promising of the pool, best first."""
    held = _terms_held(evidence, set(pool).union(*(turn.neighbours.values() for turn in pool.values())))
    in_session = _worth_by_session(pool, held)
    contexts = {}
    for key, turn in pool.items():
        borrowed = _borrowed(key, turn, held)
        around = borrowed + _borrowed_meaning(turn, close) + _SESSION_BONUS * in_session[turn.session]
        contexts[key] = _Context(
            borrowed, around + translated.get(key, 0), _DATE_FACTOR if _is_in_period(evidence, key) else 1
        )

    def promise(key: int) -> float:
        return (sum(held[key].values()) + close.get(key, FAR).for_rank + contexts[key].around) * contexts[key].factor

    promising = sorted(pool, key=promise, reverse=True)[:_POOL]
    judged = (
        _judged(evidence, opening, held[opening.key], close.get(opening.key, FAR), contexts[opening.key])
        for opening in messages.openings(store, promising, _EXAMINED_CHARACTERS)
    )
    return sorted(filter(None, judged), reverse=True)


def _judged(
    evidence: Evidence, opening: Opening, held: Held, closeness: Closeness, context: _Context
) -> _Scored | None:
    """With its text in view. None if it is itself a lookup, and so answers nothing."""
    if sentences.is_only_a_lookup(text := fold(opening.text)):
        return None
    held = held | {term.token: evidence.worth[term.token] for term in evidence.common if term.text in text}
    by_words, closeness = sum(held.values()), closeness.of_size(opening.size)
    own, only_asks = by_words + closeness.for_rank, sentences.only_asks(text)

    support = (
        _trust(evidence, held) * (evidence.support(held) + _BORROWED_TOWARDS_RELATED * context.borrowed) if held else 0
    )
    is_related = support + closeness.for_related >= _RELATED
    asks_the_same = only_asks and is_related and by_words >= _SAME_QUESTION * evidence.whole_worth

    score = (own + context.around) * context.factor * _size_factor(opening.size) * (_ASKING_FACTOR if only_asks else 1)
    return _Scored(score, opening.said_at, opening.key, own, is_related, asks_the_same, text)


def _size_factor(size: int) -> float:
    terseness = max(0, 1 - size / _TERSE_BYTES)
    return (1 - _TERSE_PENALTY * terseness) / (1 + _LENGTH_PENALTY * math.log1p(size / _TYPICAL_BYTES))


def _trust(evidence: Evidence, held: Held) -> float:
    words = sum(not evidence.is_a_character(token) for token in held)
    return _TRUST[min(words, len(_TRUST) - 1)]


def _terms_held(evidence: Evidence, wanted: set[int]) -> dict[int, Held]:
    held: dict[int, Held] = {key: {} for key in wanted}
    for token, holders, worth in evidence.postings():
        for key in wanted.intersection(holders):
            held[key][token] = worth
    return held


def _borrowed(key: int, turn: _Turn, held: dict[int, Held]) -> float:
    lent: Held = {}
    for distance, lender in turn.neighbours.items():
        for token, worth in held[lender].items():
            if token not in held[key]:
                lent[token] = max(lent.get(token, 0), worth * _BORROWED[distance])
    return sum(lent.values())


def _borrowed_meaning(turn: _Turn, close: dict[int, Closeness]) -> float:
    lent = (close[lender].for_rank * _BORROWED[step] for step, lender in turn.neighbours.items() if lender in close)
    return max(lent, default=0) if close else 0


def _worth_by_session(pool: dict[int, _Turn], held: dict[int, Held]) -> dict[int, float]:
    together: dict[int, Held] = defaultdict(dict)
    for key, turn in pool.items():
        together[turn.session] |= held[key]
    return {session: sum(terms.values()) for session, terms in together.items()}


def _latest_first_among_equals(best_first: list[_Scored]) -> list[_Scored]:
    """Among the first few. Further down, what matches equally matches little, and its time tells nothing."""
    ordered, waiting = [], best_first[:_CONTENDERS]
    while waiting:
        equals = [entry for entry in waiting if _matches_about_as_well(entry, waiting[0])]
        ordered.append(latest := max(equals, key=lambda entry: entry.said_at))
        waiting.remove(latest)
    return ordered + best_first[_CONTENDERS:]


def _matches_about_as_well(entry: _Scored, best: _Scored) -> bool:
    if entry.own >= _ABOUT_EQUAL * best.own and entry.score >= _ABOUT_EQUAL_IN_CONTEXT * best.score:
        return True
    is_close = min(entry.own / (best.own or 1), entry.score / (best.score or 1)) >= _ABOUT_EQUAL_FOR_A_CHANGE
    return is_close and sentences.tells_of_a_change(entry.text)


def _without_lookups(store: Store, keys: list[int]) -> list[int]:
    openings = messages.openings(store, keys[:_SIFTED], sentences.LONGEST_ASKING + 1) if keys else []
    lookups = {opening.key for opening in openings if sentences.is_only_a_lookup(opening.text.lower())}
    return [key for key in keys if key not in lookups]


def _is_in_period(evidence: Evidence, key: int) -> bool:
    return bool(evidence.periods) and any(start <= time_of(key) < end for start, end in evidence.periods)
