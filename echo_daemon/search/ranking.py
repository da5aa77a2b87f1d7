"""Rank messages by the evidence for them.

1. The worth of the terms that a message holds is summed. With enough of it, the message is related.
2. The best few, with their neighbours in the session, are looked at closely: a turn borrows the terms of the turns
   around it, since "yes, use that one" only has a subject there. Length, the session as a whole and a date count too.
3. Of two that match about equally, the later comes first, for it may have replaced the other.

Nothing here depends on how many results are wanted, so pages and buckets agree.
"""

import math
from collections import defaultdict
from itertools import islice, takewhile
from typing import NamedTuple

from echo_daemon.search.evidence import Evidence
from echo_daemon.search.results import COUNTED
from echo_daemon.store import messages
from echo_daemon.store.database import Store
from echo_daemon.store.keys import time_of
from echo_daemon.store.selection import Selection
from echo_daemon.text import sentences
from echo_daemon.text.folding import fold

_RELATED = 1.0
_POOL = 30
_BORROWED = {-2: 0.35, -1: 0.5, 1: 0.5, 2: 0.35}  # by the lender's distance in turns
_BORROWED_TOWARDS_RELATED = 0.5
_LENGTH_PENALTY, _TYPICAL_BYTES = 0.08, 150
_SESSION_BONUS = 0.4
_DATE_FACTOR = 2.0
_WITHOUT_A_WORD = 0.7  # in a large store, some message holds any two characters by chance
_ABOUT_EQUAL = 0.9
_SAME_QUESTION = 0.7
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


class _Turn(NamedTuple):
    session: int
    neighbours: dict[int, int]
    """Keys by their distance in turns."""


class _Scored(NamedTuple):
    score: float
    said_at: int
    key: int
    own: float
    is_related: bool
    asks_the_same: bool


def rank(store: Store, evidence: Evidence, selection: Selection, holding_the_query: list[int]) -> Ranked:
    if not (evidence.holders or evidence.misspelt_holders) or not (admits := selection.admitting(store)):
        return Ranked([], [], True, 0)
    sums = _summed_worth(evidence)
    candidates = sorted(sums, key=sums.__getitem__, reverse=True)
    store.budget.spend()
    seeds = [*islice(filter(admits, candidates), _POOL), *holding_the_query[: _POOL // 3]]
    if evidence.periods:
        seeds += islice((key for key in candidates if _is_in_period(evidence, key) and admits(key)), _POOL // 2)
    pool = {key: turn for key, turn in _with_neighbours(store, seeds).items() if admits(key)}
    scored = _latest_first_among_equals(_scored(store, evidence, pool))

    answers = [entry for entry in scored if not entry.asks_the_same]
    # What outranks a related message is related too, or the best answer could be left out of the hits.
    cut = max((place for place, entry in enumerate(answers, 1) if entry.is_related), default=0)
    examined = {entry.key for entry in scored}
    strong = takewhile(lambda key: sums[key] >= _RELATED, candidates)
    rest = list(islice((key for key in strong if key not in examined and admits(key)), COUNTED)) if cut else []
    return Ranked(
        [entry.key for entry in answers[:cut]]
        + _without_lookups(store, rest)
        + [entry.key for entry in scored if entry.asks_the_same],
        [entry.key for entry in answers[cut:]],
        len(rest) < COUNTED,
        max((entry.own for entry in answers[:cut]), default=0),
    )


def _summed_worth(evidence: Evidence) -> dict[int, float]:
    """In whole-list steps, which are several times as fast as a loop over the keys."""
    sums: dict[int, float] = {}
    for _, holders, worth in evidence.postings():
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


def _scored(store: Store, evidence: Evidence, pool: dict[int, _Turn]) -> list[_Scored]:
    """The most promising of the pool, best first."""
    held = _terms_held(evidence, set(pool).union(*(turn.neighbours.values() for turn in pool.values())))
    borrowed = {key: _borrowed(key, turn, held) for key, turn in pool.items()}
    in_session = _worth_by_session(pool, held)

    def promise(key: int) -> float:
        score = sum(held[key].values()) + borrowed[key] + _SESSION_BONUS * in_session[pool[key].session]
        return score * _DATE_FACTOR if _is_in_period(evidence, key) else score

    scored, attainable = [], sum(evidence.worth.values())
    promising = sorted(pool, key=promise, reverse=True)[:_POOL]
    for key, opening, said_at, size in messages.openings(store, promising, _EXAMINED_CHARACTERS):
        if sentences.is_only_a_lookup(text := fold(opening)):
            continue
        held[key] |= {term.token: evidence.worth[term.token] for term in evidence.common if term.text in text}
        own = sum(held[key].values())
        trust = _WITHOUT_A_WORD if all(map(evidence.is_a_character, held[key])) else 1
        is_related = bool(own) and trust * (own + _BORROWED_TOWARDS_RELATED * borrowed[key]) >= _RELATED
        asks_the_same = is_related and own >= _SAME_QUESTION * attainable and sentences.only_asks(text)
        score = promise(key) / (1 + _LENGTH_PENALTY * math.log1p(size / _TYPICAL_BYTES))
        scored.append(_Scored(score, said_at, key, own, is_related, asks_the_same))
    return sorted(scored, reverse=True)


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


def _worth_by_session(pool: dict[int, _Turn], held: dict[int, Held]) -> dict[int, float]:
    together: dict[int, Held] = defaultdict(dict)
    for key, turn in pool.items():
        together[turn.session] |= held[key]
    return {session: sum(terms.values()) for session, terms in together.items()}


def _latest_first_among_equals(best_first: list[_Scored]) -> list[_Scored]:
    ordered, waiting = [], list(best_first)
    while waiting:
        best = waiting[0]
        near = takewhile(lambda entry, best=best: entry.score >= _ABOUT_EQUAL * best.score, waiting)  # type: ignore[misc]
        equals = [entry for entry in near if entry.own >= _ABOUT_EQUAL * best.own]
        ordered.append(latest := max(equals, key=lambda entry: entry.said_at))
        waiting.remove(latest)
    return ordered


def _without_lookups(store: Store, keys: list[int]) -> list[int]:
    openings = messages.openings(store, keys, sentences.LONGEST_ASKING + 1) if keys else []
    lookups = {opening.key for opening in openings if sentences.is_only_a_lookup(opening.text.lower())}
    return [key for key in keys if key not in lookups]


def _is_in_period(evidence: Evidence, key: int) -> bool:
    return bool(evidence.periods) and any(start <= time_of(key) < end for start, end in evidence.periods)
