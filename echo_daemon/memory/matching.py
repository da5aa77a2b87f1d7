"""Which keys fit a message. Values are never scored: a long one would fit everything."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable

from echo_daemon.text.folding import fold
from echo_daemon.text.questions import Term, terms_of
from echo_daemon.text.tokens import CJK, camel_parts

MOST_KEYS, MOST_ENTRIES = 8, 16
_FLOOR, _SHARE_OF_BEST = 0.55, 0.4
_K1, _B = 1.2, 0.75
_CHARACTER_WEIGHT = 0.3
_UNSEEN_KEYS = 8  # counted in as if stored, or a store of one entry would find every word too common to matter
_LETTER = re.compile(rf"[^\W_{CJK}]")


def _terms(text: str) -> list[Term]:
    return terms_of(" ".join((fold(text), *camel_parts(text))))


def _contains_whole(message: str, key: str) -> bool:
    """Not as a part of a longer word: `go` is not in `google`."""
    start = message.find(key)
    while start >= 0:
        end = start + len(key)
        runs_back = start and _LETTER.match(key) and _LETTER.match(message, start - 1)
        if not runs_back and not (_LETTER.match(key[-1]) and _LETTER.match(message, end)):
            return True
        start = message.find(key, start + 1)
    return False


class KeyIndex:
    def __init__(self, keys: Iterable[str]) -> None:
        self._folded = {key: fold(key) for key in keys}
        self._holders: dict[str, list[str]] = defaultdict(list)
        self._length: dict[str, int] = {}
        for key in self._folded:
            terms = _terms(key)
            self._length[key] = len(terms)
            for term in terms:
                self._holders[term.token].append(key)
        self._mean_length = sum(self._length.values()) / max(1, len(self._length))

    def fitting(self, message: str) -> list[str]:
        """Keys that the message contains, longest first, and then those that score well, best first."""
        folded = " ".join(fold(message).split())
        whole = [
            key
            for key, form in self._folded.items()
            if len(form) > 1 and form in folded and _contains_whole(folded, form)
        ]
        scores = self._scores(message)
        least = max(_FLOOR, _SHARE_OF_BEST * max(scores.values(), default=0))
        scored = sorted((key for key in scores if scores[key] >= least), key=scores.__getitem__, reverse=True)
        return list(dict.fromkeys((*sorted(whole, key=len, reverse=True), *scored)))

    def _scores(self, message: str) -> dict[str, float]:
        """BM25, for the keys that share a word with the message. A single character is no word, nor is a number."""
        scores: dict[str, float] = defaultdict(float)
        share_a_word: set[str] = set()
        size = len(self._folded) + _UNSEEN_KEYS
        for term in _terms(message):
            holders = self._holders.get(term.token, ())
            weight = math.log(1 + (size - len(holders) + 0.5) / (len(holders) + 0.5))
            if term.kind == "character":
                weight *= _CHARACTER_WEIGHT
            elif len(term.text) > 1 and not term.text.isdigit():
                share_a_word.update(holders)
            for key in holders:
                scores[key] += weight * (_K1 + 1) / (1 + _K1 * (1 - _B + _B * self._length[key] / self._mean_length))
        return {key: score for key, score in scores.items() if key in share_a_word}
