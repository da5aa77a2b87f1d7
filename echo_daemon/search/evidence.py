"""A query and its other wordings as the store sees them: which messages hold each term, and what that is worth.

A term is worth more the rarer it is, and the larger the part of its wording that it makes up. Terms that occur
nowhere are part of that whole too, which is what turns a question about something else into a miss. Worth is in units
such that 1 makes a message related, and it adds up over terms and wordings.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from echo_daemon.search.exact import Exact
from echo_daemon.store import index, messages
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Selection
from echo_daemon.text import glossary, sentences, stopwords, typos
from echo_daemon.text.dates import Calendar, Period
from echo_daemon.text.folding import fold, locate
from echo_daemon.text.terms import Term, subject_runs, terms_of
from echo_daemon.text.tokens import camel_parts, pairs, stem

_KIND_WEIGHT = {"word": 1.0, "pair": 0.5, "character": 0.6}  # a Chinese word is a pair and two characters
_STRADDLING_PAIR = 0.3
_FRAMING_WORD, _GENERIC_WORD = 0.15, 0.4
_MISSPELT = 0.8
_TRANSLATED = 0.7

_FOR_THE_WHOLE_WORDING = 1.8
_FOR_A_UNIQUE_TERM = 0.4
_KEYWORDS = 1.25  # people and models add keywords in case they help, so fewer of them need to match
_QUERY_AMONG_OTHERS, _OTHERS_TOGETHER = 0.33, 0.67
_BLEND, _BEST_OTHER_WORDING, _THE_QUERY_ITSELF = 0.2, 0.44, 0.58  # towards being related

LONGEST_NAMED_WORD = 40
_MOST_TERMS = 96
_POSTINGS_BUDGET = 6_000
_POSTINGS_A_CHARACTER = 1  # of a budget


class Posting(NamedTuple):
    token: str
    holders: list[int]
    worth: float
    """To each of them."""


class _Wording(NamedTuple):
    is_sentence: bool
    periods: list[Period]
    terms: list[Term]
    chinese_runs: list[str]

    @classmethod
    def of(cls, text: str, calendar: Calendar, *, is_sentence: bool = False) -> "_Wording":
        folded = fold(text)
        is_sentence = is_sentence or sentences.is_sentence(folded)
        periods, subject = calendar.mentioned(folded) if is_sentence else ([], folded)
        terms = terms_of(" ".join((subject, *camel_parts(text))))
        if not terms and (named := sentences.named_subject(folded)):
            terms, periods = named, []
        return cls(is_sentence, periods, terms, [chinese for chinese, _ in subject_runs(subject) if chinese])


class Evidence:
    def __init__(
        self, store: Store, wordings: list[str], calendar: Calendar, ignored: Iterable[int], *, is_narrowed: bool
    ) -> None:
        """The query comes first. The `ignored` messages are those in which it was itself typed."""
        self._store, self._typed, self._ignored = store, wordings[0], set(ignored)
        self._query = query = _Wording.of(wordings[0], calendar, is_sentence=is_narrowed)
        self._wordings = [query, *(_Wording.of(text, calendar) for text in wordings[1:])]
        self._terms = {term.token: term for wording in self._wordings for term in wording.terms}
        self.periods = query.periods
        self.subjects = [sentences.without_asking_about(wordings[0]), *wordings[1:]]
        """What to compare by meaning."""
        has_a_scope = is_narrowed or bool(query.periods) or sentences.asks_about_the_past(fold(wordings[0]))
        self.asks_for_everything = has_a_scope and not query.terms
        """With no subject, as in "what did I say yesterday?", it asks for all that was said then."""
        self.holders: dict[str, list[int]] = {}
        """By token, newest first, which is how ties are broken."""
        self.misspelt_holders: dict[str, list[int]] = {}
        """Those that have only another spelling of the word."""
        self.common: list[Term] = []
        """Single characters whose lists are too long to be worth reading. They are looked for in candidates' text."""
        self._spellings: list[str] = []
        self._frequency = self._read_postings()
        self._worth_alone = list(map(self._worth_within, self._wordings))
        self.worth = self._blended_worth()
        """By token."""
        self.whole_worth = sum(self.worth.values())
        self.translations = list(self._translations()) if len(wordings) == 1 else []
        """Messages that have the glossary's other word for one. That can rank them, but not make them related."""

    @property
    def highlights(self) -> list[str]:
        terms = list(self._terms.values())
        telling = [term for term in terms if term.kind != "character"] or terms
        return [term.root for term in telling[:_MOST_TERMS]] + self._spellings

    def postings(self) -> Iterator[Posting]:
        for token, keys in self.holders.items():
            yield Posting(token, keys, self.worth[token])
        for token, keys in self.misspelt_holders.items():
            yield Posting(token, keys, self.worth[token] * _MISSPELT)

    def support(self, held: dict[str, float]) -> float:
        """For being related. Wordings that miss must not drown out one that matches well, so the best has its own say."""
        if len(self._wordings) == 1:
            return sum(held.values())
        strength = {token: worth / self.worth[token] for token, worth in held.items()}
        query, *others = (
            sum(share * worth.get(token, 0) for token, share in strength.items()) for worth in self._worth_alone
        )
        return _BLEND * sum(held.values()) + max(_THE_QUERY_ITSELF * query, _BEST_OTHER_WORDING * max(others))

    def is_a_character(self, token: str) -> bool:
        return self._terms[token].kind == "character"

    def unknown_words(self, most: int = 6) -> list[str]:
        """The words of the query that no message holds, as they were typed."""
        unseen = {term.text for term in self._query.terms if not self._frequency[term.token]}
        found = [term.text for term in self._query.terms if term.kind == "word" and term.text in unseen]
        for run in self._query.chinese_runs:
            known = {i + j for i, pair in enumerate(pairs(run)) if pair not in unseen for j in (0, 1)}
            rest = "".join(" " if i in known else character for i, character in enumerate(run))
            found += [part for part in re.findall(r"\S+", rest) if len(part) > 1 or part in unseen]
        elsewhere = Selection(except_keys=tuple(self._ignored))
        absent = (word for word in found[: 4 * most] if not Exact(self._store, [word], elsewhere).count(1))
        spans = (span for word in islice(absent, most) for span in locate([word], self._typed, most=1))
        return [self._typed[start:end][:LONGEST_NAMED_WORD] for start, end in spans]

    def _read_postings(self) -> dict[str, int]:
        """Returns how many messages hold each token."""
        frequency = {token: index.frequency(self._store, token) for token in self._terms}
        spent = 0
        for token in sorted(filter(frequency.get, frequency), key=frequency.__getitem__)[:_MOST_TERMS]:
            spent += frequency[token]
            if self.is_a_character(token) and spent > _POSTINGS_BUDGET and self.holders:
                self.common.append(self._terms[token])
            else:
                self._store.budget.spend(_POSTINGS_A_CHARACTER * frequency[token])
                self.holders[token] = self._holders_of(token)
                frequency[token] = len(self.holders[token])
        for term in [term for term in self._terms.values() if term.kind == "word"][:_MOST_TERMS]:
            if keys := self._misspelt_holders_of(term, frequency[term.token]):
                self.misspelt_holders[term.token] = keys
                frequency[term.token] += len(keys)
        return frequency

    def _holders_of(self, token: str) -> list[int]:
        keys = index.holders(self._store, token)[::-1]
        return keys if self._ignored.isdisjoint(keys) else [key for key in keys if key not in self._ignored]

    def _misspelt_holders_of(self, term: Term, frequency: int) -> list[int]:
        found: set[int] = set()
        for spelling in self._other_spellings(term.text, frequency):
            if (token := stem(spelling)) not in self._terms:
                found.update(self._holders_of(token))
                self._spellings.append(spelling)
        self._store.budget.spend(_POSTINGS_A_CHARACTER * len(found))
        return sorted(found.difference(self.holders.get(term.token, ())), reverse=True) if found else []

    def _other_spellings(self, word: str, frequency: int) -> list[str]:
        """Of two close spellings, one is a typo only if it is rare. Two common ones are two words: batch and patch."""
        if not (edits := typos.edits_forgiven(word)):
            return []
        close = typos.close_to(word, index.words_sharing_an_end(self._store, word, slack=edits))
        if not typos.is_rare(frequency):
            return [other for other in close if typos.is_rare(index.frequency(self._store, stem(other)))]
        return close + index.words_longer_or_shorter(self._store, word)

    def _translations(self) -> Iterator[Posting]:
        folded = fold(self._typed)
        for token in list(self._terms)[:_MOST_TERMS]:
            if not (listed := glossary.equivalents(token, folded)):
                continue
            word, others = listed
            parts = [token] if word.isascii() else [*pairs(word), *word]
            keys = set().union(*map(self._holders_of_word, others)).difference(self.holders.get(token, ()))
            self._store.budget.spend(_POSTINGS_A_CHARACTER * len(keys))
            yield Posting(
                token, sorted(keys, reverse=True), _TRANSLATED * sum(self.worth.get(part, 0) for part in parts)
            )

    def _holders_of_word(self, word: str) -> set[int]:
        tokens = [stem(word)] if word.isascii() else pairs(word)
        if keys := set.intersection(*(set(self._holders_of(token)) for token in tokens)):
            self._spellings.append(word)
        return keys

    def _worth_within(self, wording: _Wording) -> dict[str, float]:
        """By token, as if this were the only wording."""
        size = messages.count(self._store)
        weights = {
            term.token: self._importance(term, wording) * _rarity(self._frequency[term.token], size)
            for term in wording.terms
        }
        for_each_unit = _FOR_THE_WHOLE_WORDING / (sum(weights.values()) or 1) + _FOR_A_UNIQUE_TERM
        leniency = 1 if wording.is_sentence else _KEYWORDS
        return {token: weight * for_each_unit * leniency for token, weight in weights.items()}

    def _blended_worth(self) -> dict[str, float]:
        if len(self._wordings) == 1:
            return self._worth_alone[0]
        worth, others = defaultdict[str, float](float), len(self._wordings) - 1
        for place, alone in enumerate(self._worth_alone):
            say = _OTHERS_TOGETHER / math.sqrt(others) if place else _QUERY_AMONG_OTHERS
            for token, own in alone.items():
                worth[token] += say * own
        return worth

    def _importance(self, term: Term, wording: _Wording) -> float:
        """Most pairs that occur nowhere straddle two words. One that stands alone is a word."""
        if term.text in stopwords.FRAMING:
            return _FRAMING_WORD if wording.is_sentence else _GENERIC_WORD * _KIND_WEIGHT[term.kind]
        if term.text in stopwords.GENERIC:
            return _GENERIC_WORD * _KIND_WEIGHT[term.kind]
        straddles = term.kind == "pair" and not self._frequency[term.token] and term.text not in wording.chinese_runs
        return _KIND_WEIGHT[term.kind] * (_STRADDLING_PAIR if straddles else 1)


def _rarity(found: int, size: int) -> float:
    """Inverse document frequency, scaled so that a term that occurs nowhere has 1 in a store of any size."""
    return math.log(1 + (max(0, size - found) + 0.5) / (found + 0.5)) / math.log(2 + 2 * size)
