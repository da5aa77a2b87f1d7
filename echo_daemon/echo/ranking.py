"""Rank messages against a question.

1. Each term's posting list is read, rarest first, and weights are summed by message.
2. The best few, with their neighbours in the session, are rescored: a turn borrows the terms of the turns around it,
   since "yes, use that one" only has a subject there. Length, the session as a whole and a named date count too.
3. A message is related if it holds enough of the question's weight. Terms that occur nowhere count in full, which is
   what turns a question about something never said into a miss.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from echo_daemon.echo.keywords import Exact
from echo_daemon.echo.selection import Selection
from echo_daemon.store import keys
from echo_daemon.store.database import Store
from echo_daemon.text import questions
from echo_daemon.text.dates import Calendar
from echo_daemon.text.folding import fold, locate
from echo_daemon.text.questions import Term
from echo_daemon.text.tokens import pairs, quoted

_KIND_WEIGHT = {"word": 1.0, "pair": 0.8, "character": 1.0}
_BORROWED = {-2: 0.35, -1: 0.5, 1: 0.5, 2: 0.35}  # by the lender's distance in turns
_LENGTH_PENALTY = 0.08
_TYPICAL_BYTES = 150
_SESSION_BONUS = 0.4
_DATE_FACTOR = 2.0
_POOL = 40
_MOST_TERMS = 96
_POSTINGS_BUDGET = 6_000  # past this, single characters are looked for in the pool's text and not in the index
_UNSEEN_PAIR = 0.3
_RELATED_SENTENCE, _RELATED_KEYWORDS = 0.5, 0.9

_AROUND = """
    SELECT seed.key, seed.session,
        (SELECT json_group_array(key) FROM (SELECT key FROM messages WHERE session = seed.session
            AND (said_at, key) < (seed.said_at, seed.key) ORDER BY said_at DESC, key DESC LIMIT 3)),
        (SELECT json_group_array(key) FROM (SELECT key FROM messages WHERE session = seed.session
            AND (said_at, key) > (seed.said_at, seed.key) ORDER BY said_at, key LIMIT 3))
    FROM json_each(?) AS chosen CROSS JOIN messages AS seed ON seed.key = chosen.value"""


class Ranked(NamedTuple):
    """Keys, best first."""

    related: list[int]
    weaker: list[int]


class _Candidate(NamedTuple):
    session: int
    neighbours: dict[int, int]
    """Keys by their distance in turns."""


class Question:
    def __init__(self, store: Store, query: str, calendar: Calendar, ignored: Iterable[int]) -> None:
        """The `ignored` messages are those in which this very question was typed."""
        self._store, self._query, self._ignored = store, query, list(ignored)
        self._is_sentence = questions.is_sentence(fold(query))
        self._periods, self._undated = calendar.mentioned(fold(query))
        self.terms = questions.terms_of(self._undated)
        count = "SELECT count(*) FROM terms WHERE terms MATCH ?"
        frequency = {term: store.value(count, quoted(term.token)) for term in self.terms}
        self._postings: dict[Term, list[int]] = {}
        self._common: list[Term] = []
        spent = 0
        for term in sorted(filter(frequency.get, self.terms), key=frequency.__getitem__)[:_MOST_TERMS]:
            spent += frequency[term]
            if term.kind == "character" and spent > _POSTINGS_BUDGET and self._postings:
                self._common.append(term)
            else:
                self._postings[term] = self._holders(term)
                frequency[term] = len(self._postings[term])
        size = store.value("SELECT count(*) FROM messages")
        self._unseen = {term for term in self.terms if not frequency[term]}
        self._weight = {
            term: _KIND_WEIGHT[term.kind] * math.log(1 + (size - found + 0.5) / (found + 0.5))
            for term, found in frequency.items()
        }
        # Most pairs that occur nowhere are not words at all: they straddle two.
        self._weight |= {
            term: self._weight[term] * _UNSEEN_PAIR
            for term in self._unseen
            if term.kind == "pair" and self._is_sentence
        }
        self._by_weight = self._summed()

    def rank(self, selection: Selection, limit: int) -> Ranked:
        if not self.terms and self._periods and self._is_sentence:  # "What did I say yesterday?"
            return Ranked(
                [key for _, key in Exact(self._store, [], selection.between(*self._periods[0])).page(limit)], []
            )
        admits, size = selection.admitting(self._store), max(_POOL, min(limit, 500))
        if admits is None:
            return Ranked([], [])
        seeds = list(islice(filter(admits, self._by_weight), size))
        if self._periods:
            seeds += islice(filter(admits, filter(self._is_in_period, self._by_weight)), size // 2)
        pool = self._with_neighbours(seeds)
        held = self._terms_held({key for candidate in pool.values() for key in candidate.neighbours.values()})
        own = {key: sum(map(self._weight.__getitem__, held[key])) for key in pool}
        borrowed = {key: self._borrowed(key, candidate, held) for key, candidate in pool.items() if admits(key)}
        in_session: dict[int, set[Term]] = defaultdict(set)
        for key, candidate in pool.items():
            in_session[candidate.session] |= held[key]
        context = {session: sum(map(self._weight.__getitem__, terms)) for session, terms in in_session.items()}

        def promise(key: int) -> float:
            factor = _DATE_FACTOR if self._is_in_period(key) else 1
            return factor * (own[key] + borrowed[key] + _SESSION_BONUS * context[pool[key].session])

        whole, scored = sum(self._weight.values()), []
        for key, text, length in self._texts(sorted(borrowed, key=promise, reverse=True)[:size]):
            if questions.asks_about_the_past(text):
                continue
            own[key] += sum(self._weight[term] for term in self._common if term.text in text)
            if self._is_sentence:
                is_related = own[key] > 0 and own[key] + borrowed[key] >= _RELATED_SENTENCE * whole
            else:
                is_related = own[key] >= _RELATED_KEYWORDS * whole
            score = promise(key) / (1 + _LENGTH_PENALTY * math.log1p(length / _TYPICAL_BYTES))
            scored.append((score, key, is_related))
        scored.sort(reverse=True)
        # What outranks a related message is related too, or the best answer could be left out of the hits.
        cut = max((rank + 1 for rank, (_, _, is_related) in enumerate(scored) if is_related), default=0)
        ranking = [key for _, key, _ in scored]
        if not self._is_sentence:
            ranking, cut = (
                [key for _, key, _ in sorted(scored, key=lambda entry: not entry[2])],
                sum(entry[2] for entry in scored),
            )
        return Ranked(ranking[:cut], ranking[cut:])

    @property
    def highlights(self) -> list[str]:
        has_more = any(term.kind != "character" for term in self.terms)
        return [term.root for term in self.terms if term.kind != "character" or not has_more][:_MOST_TERMS]

    def unknown_words(self, most: int = 6) -> list[str]:
        """The words of the question that no message holds, as they were typed."""
        unseen = {term.text for term in self._unseen}
        found = [term.text for term in self.terms if term.kind == "word" and term in self._unseen]
        for chinese, _ in questions.subject_runs(self._undated):
            known = {i + j for i, pair in enumerate(pairs(chinese)) if pair not in unseen for j in (0, 1)}
            rest = "".join(" " if i in known else character for i, character in enumerate(chinese))
            found += [part for part in re.findall(r"\S+", rest) if len(part) > 1 or part in unseen]
        elsewhere = Selection(except_keys=tuple(self._ignored))
        absent = (word for word in found[: 4 * most] if not Exact(self._store, [word], elsewhere).count(1))
        spans = (span for word in islice(absent, most) for span in locate([word], self._query, most=1))
        return [self._query[start:end][:40] for start, end in spans]

    def _holders(self, term: Term) -> list[int]:
        """Newest first, which is how ties are broken."""
        listed = self._store.value("SELECT json_group_array(rowid) FROM terms WHERE terms MATCH ?", quoted(term.token))
        found = json.loads(listed)[::-1]
        ignored = set(self._ignored).intersection(found) if self._ignored else None
        return [key for key in found if key not in ignored] if ignored else found

    def _summed(self) -> list[int]:
        sums: dict[int, float] = {}
        for term, holders in sorted(self._postings.items(), key=lambda entry: -len(entry[1])):
            weight = self._weight[term]
            shared = {key: sums[key] + weight for key in sums.keys() & holders}
            sums |= dict.fromkeys(holders, weight) | shared
        return sorted(sums, key=sums.__getitem__, reverse=True)

    def _with_neighbours(self, seeds: list[int]) -> dict[int, _Candidate]:
        pool = {}
        for seed, session, earlier, later in self._store.each(_AROUND, json.dumps(seeds)):
            before = json.loads(earlier)
            turns = dict(enumerate([*reversed(before), seed, *json.loads(later)], -len(before)))
            for place in (-1, 0, 1):
                if place in turns:
                    pool[turns[place]] = _Candidate(
                        session, {d: turns[place + d] for d in (0, *_BORROWED) if place + d in turns}
                    )
        return pool

    def _terms_held(self, wanted: set[int]) -> dict[int, set[Term]]:
        held: dict[int, set[Term]] = {key: set() for key in wanted}
        for term, holders in self._postings.items():
            for key in wanted.intersection(holders):
                held[key].add(term)
        return held

    def _borrowed(self, key: int, candidate: _Candidate, held: dict[int, set[Term]]) -> float:
        share: dict[Term, float] = {}
        for distance, lender in candidate.neighbours.items():
            for term in held[lender] - held[key]:
                share[term] = max(share.get(term, 0), _BORROWED[distance])
        return sum(self._weight[term] * part for term, part in share.items())

    def _texts(self, chosen: list[int]) -> list[tuple[int, str, int]]:
        sql = "SELECT key, substr(text, 1, 2000), octet_length(text) FROM messages WHERE key IN (SELECT value FROM json_each(?))"
        return [(key, fold(text), length) for key, text, length in self._store.each(sql, json.dumps(chosen))]

    def _is_in_period(self, key: int) -> bool:
        moment = keys.time_of(key)
        return any(start <= moment < end for start, end in self._periods)
