"""Rank messages against a question.

1. The weights of its terms are summed by message.
2. The best few, with their neighbours in the session, are rescored: a turn borrows the terms of the turns around it,
   since "yes, use that one" only has a subject there. Length, the session as a whole and a named date count too.
3. A message is related if it holds enough of the question's weight. Terms that occur nowhere count in full, which is
   what turns a question about something never said into a miss.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from echo_daemon.echo.keywords import Exact
from echo_daemon.echo.notes import COUNTED
from echo_daemon.echo.question import Question
from echo_daemon.echo.selection import Selection
from echo_daemon.store.database import Store
from echo_daemon.store.keys import time_of
from echo_daemon.text.folding import fold
from echo_daemon.text.questions import Term, is_only_a_lookup

_BORROWED = {-2: 0.35, -1: 0.5, 1: 0.5, 2: 0.35}  # by the lender's distance in turns
_LENGTH_PENALTY, _TYPICAL_BYTES = 0.08, 150
_SESSION_BONUS = 0.4
_DATE_FACTOR = 2.0
_POOL, _LARGEST_POOL = 30, 500
_RELATED_TO_A_SENTENCE, _RELATED_TO_KEYWORDS = 0.5, 0.9
_WITHOUT_A_WORD = 0.7

_AROUND = """
    SELECT seed.key, seed.session,
        (SELECT json_group_array(key) FROM (SELECT key FROM messages WHERE session = seed.session
            AND (said_at, key) < (seed.said_at, seed.key) ORDER BY said_at DESC, key DESC LIMIT 3)),
        (SELECT json_group_array(key) FROM (SELECT key FROM messages WHERE session = seed.session
            AND (said_at, key) > (seed.said_at, seed.key) ORDER BY said_at, key LIMIT 3))
    FROM json_each(?) AS chosen CROSS JOIN messages AS seed ON seed.key = chosen.value"""
_OPENINGS = """
    SELECT key, substr(text, 1, 2000), octet_length(text) FROM messages WHERE key IN (SELECT value FROM json_each(?))"""


class Ranked(NamedTuple):
    """Keys, best first."""

    related: list[int]
    weaker: list[int]
    is_whole: bool = True
    """False if there may be more related messages than were looked at."""


class _Turn(NamedTuple):
    session: int
    neighbours: dict[int, int]
    """Keys by their distance in turns."""


class _Scored(NamedTuple):
    score: float
    key: int
    is_related: bool


def rank(store: Store, question: Question, selection: Selection, limit: int) -> Ranked:
    if not question.terms and question.asks_for_a_time:
        return _everything_said(
            store, selection.between(*question.periods[0]) if question.periods else selection, limit
        )
    if not question.holders or not (admits := selection.admitting(store)):
        return Ranked([], [])
    size, candidates = max(_POOL, min(limit, _LARGEST_POOL)), _by_summed_weight(question)
    seeds = list(islice(filter(admits, candidates), size))
    if question.periods:
        seeds += islice((key for key in candidates if admits(key) and _is_in_period(question, key)), size // 2)
    pool = {key: turn for key, turn in _with_neighbours(store, seeds).items() if admits(key)}
    scored = sorted(_rescored(store, question, pool, size), reverse=True)
    if not question.is_sentence:
        scored.sort(key=lambda entry: not entry.is_related)
    # What outranks a related message is related too, or the best answer could be left out of the hits.
    cut = max((place for place, entry in enumerate(scored, 1) if entry.is_related), default=0)
    return Ranked([entry.key for entry in scored[:cut]], [entry.key for entry in scored[cut:]], cut < size)


def _everything_said(store: Store, selection: Selection, limit: int) -> Ranked:
    enough = max(limit, COUNTED)
    keys = [key for _, key in Exact(store, [], selection).page(enough + 1)]
    openings = store.rows(_OPENINGS, json.dumps(keys[: limit + _POOL]))
    lookups = {key for key, opening, _ in openings if is_only_a_lookup(fold(opening))}
    return Ranked([key for key in keys if key not in lookups], [], len(keys) <= enough)


def _by_summed_weight(question: Question) -> list[int]:
    sums: dict[int, float] = {}
    for term, holders in question.holders.items():
        weight = question.weight[term]
        shared = {key: sums[key] + weight for key in sums.keys() & holders}
        sums.update(dict.fromkeys(holders, weight))
        sums.update(shared)
    return sorted(sums, key=sums.__getitem__, reverse=True)


def _with_neighbours(store: Store, seeds: list[int]) -> dict[int, _Turn]:
    pool = {}
    for seed, session, earlier, later in store.each(_AROUND, json.dumps(seeds)):
        before = json.loads(earlier)
        turns = dict(enumerate([*reversed(before), seed, *json.loads(later)], -len(before)))
        for place in turns.keys() & {-1, 0, 1}:
            pool[turns[place]] = _Turn(
                session, {step: turns[place + step] for step in _BORROWED if place + step in turns}
            )
    return pool


def _rescored(store: Store, question: Question, pool: dict[int, _Turn], size: int) -> Iterable[_Scored]:
    held = _terms_held(question, set(pool).union(*(turn.neighbours.values() for turn in pool.values())))
    in_session: dict[int, set[Term]] = defaultdict(set)
    for key, turn in pool.items():
        in_session[turn.session] |= held[key]

    def weigh(terms: Iterable[Term]) -> float:
        return sum(map(question.weight.__getitem__, terms))

    borrowed = {key: _borrowed(question, key, turn, held) for key, turn in pool.items()}
    context = {session: _SESSION_BONUS * weigh(terms) for session, terms in in_session.items()}

    def promise(key: int) -> float:
        score = weigh(held[key]) + borrowed[key] + context[pool[key].session]
        return score * _DATE_FACTOR if _is_in_period(question, key) else score

    whole = weigh(question.terms)
    for key, opening, length in store.rows(_OPENINGS, json.dumps(sorted(pool, key=promise, reverse=True)[:size])):
        if not is_only_a_lookup(text := fold(opening)):
            held[key].update(term for term in question.common if term.text in text)
            score = promise(key) / (1 + _LENGTH_PENALTY * math.log1p(length / _TYPICAL_BYTES))
            yield _Scored(score, key, _is_related(question, held[key], weigh(held[key]) / whole, borrowed[key] / whole))


def _is_related(question: Question, held: set[Term], own_share: float, borrowed_share: float) -> bool:
    if not question.is_sentence:
        return own_share >= _RELATED_TO_KEYWORDS
    # In a large store, some message holds any two characters by chance.
    trust = _WITHOUT_A_WORD if all(term.kind == "character" for term in held) else 1
    return bool(held) and trust * (own_share + borrowed_share) >= _RELATED_TO_A_SENTENCE


def _terms_held(question: Question, wanted: set[int]) -> dict[int, set[Term]]:
    held: dict[int, set[Term]] = {key: set() for key in wanted}
    for term, holders in question.holders.items():
        for key in wanted.intersection(holders):
            held[key].add(term)
    return held


def _borrowed(question: Question, key: int, turn: _Turn, held: dict[int, set[Term]]) -> float:
    share: dict[Term, float] = {}
    for distance, lender in turn.neighbours.items():
        for term in held[lender] - held[key]:
            share[term] = max(share.get(term, 0), _BORROWED[distance])
    return sum(question.weight[term] * part for term, part in share.items())


def _is_in_period(question: Question, key: int) -> bool:
    return bool(question.periods) and any(start <= time_of(key) < end for start, end in question.periods)
