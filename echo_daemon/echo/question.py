"""A question as the store sees it: its terms, what each weighs, and which messages hold them."""

import json
import math
import re
from collections.abc import Iterable
from itertools import islice

from echo_daemon.echo.keywords import Exact
from echo_daemon.echo.selection import Selection
from echo_daemon.store.database import Store
from echo_daemon.text import questions, stopwords
from echo_daemon.text.dates import Calendar
from echo_daemon.text.folding import fold, locate
from echo_daemon.text.questions import Term
from echo_daemon.text.tokens import pairs, quoted

_KIND_WEIGHT = {"word": 1.0, "pair": 0.8, "character": 1.0}
_STRADDLING_PAIR, _FRAMING_WORD = 0.3, 0.15
_MOST_TERMS = 96
_POSTINGS_BUDGET = 6_000


class Question:
    def __init__(self, store: Store, query: str, calendar: Calendar, ignored: Iterable[int]) -> None:
        """The `ignored` messages are those in which this very question was typed."""
        self._store, self._query, self._ignored = store, query, set(ignored)
        self.is_sentence = questions.is_sentence(fold(query))
        self.periods, undated = calendar.mentioned(fold(query))
        self.terms = questions.terms_of(undated)
        if not self.terms and (named := questions.named_subject(fold(query))):
            self.terms, self.periods = named, []
        self.asks_for_a_time = questions.asks_about_the_past(fold(query)) or (self.is_sentence and bool(self.periods))
        """With no subject, as in "what did I say yesterday?", it asks for all that was said then."""
        self._runs = [chinese for chinese, _ in questions.subject_runs(undated) if chinese]
        self.holders: dict[Term, list[int]] = {}
        self.common: list[Term] = []
        """Single characters whose lists are too long to be worth reading. They are looked for in candidates' text."""
        frequency = self._read_postings()
        self._unseen = {term.text for term in self.terms if not frequency[term]}
        size = store.state("messages")
        self.weight = {
            term: self._importance(term) * math.log(1 + (size - found + 0.5) / (found + 0.5))
            for term, found in frequency.items()
        }

    @property
    def highlights(self) -> list[str]:
        telling = [term for term in self.terms if term.kind != "character"] or self.terms
        return [term.root for term in telling[:_MOST_TERMS]]

    def unknown_words(self, most: int = 6) -> list[str]:
        """The words of the question that no message holds, as they were typed."""
        found = [term.text for term in self.terms if term.kind == "word" and term.text in self._unseen]
        for run in self._runs:
            known = {i + j for i, pair in enumerate(pairs(run)) if pair not in self._unseen for j in (0, 1)}
            rest = "".join(" " if i in known else character for i, character in enumerate(run))
            found += [part for part in re.findall(r"\S+", rest) if len(part) > 1 or part in self._unseen]
        elsewhere = Selection(except_keys=tuple(self._ignored))
        absent = (word for word in found[: 4 * most] if not Exact(self._store, [word], elsewhere).count(1))
        spans = (span for word in islice(absent, most) for span in locate([word], self._query, most=1))
        return [self._query[start:end][:40] for start, end in spans]

    def _importance(self, term: Term) -> float:
        """In a sentence, most pairs that occur nowhere straddle two words. One that stands alone is a word."""
        if self.is_sentence and term.text in stopwords.FRAMING:
            return _FRAMING_WORD
        straddles = term.kind == "pair" and term.text in self._unseen and term.text not in self._runs
        return _KIND_WEIGHT[term.kind] * (_STRADDLING_PAIR if straddles and self.is_sentence else 1)

    def _read_postings(self) -> dict[Term, int]:
        """Rarest first. Returns how many messages hold each term."""
        from_index = "FROM terms WHERE terms MATCH ?"
        frequency = {
            term: self._store.value(f"SELECT count(*) {from_index}", quoted(term.token)) for term in self.terms
        }
        spent = 0
        for term in sorted(filter(frequency.get, self.terms), key=frequency.__getitem__)[:_MOST_TERMS]:
            spent += frequency[term]
            if term.kind == "character" and spent > _POSTINGS_BUDGET and self.holders:
                self.common.append(term)
                continue
            keys = json.loads(self._store.value(f"SELECT json_group_array(rowid) {from_index}", quoted(term.token)))
            if self._ignored and not self._ignored.isdisjoint(keys):
                keys = [key for key in keys if key not in self._ignored]
            self.holders[term], frequency[term] = keys[::-1], len(keys)  # newest first, which is how ties are broken
        return frequency
