"""Which memories fit a message. Values are never scored: a long one would fit everything."""

import math
import re

from echo_daemon.store import memories, memory_keys
from echo_daemon.store.database import Store
from echo_daemon.store.memories import Entry
from echo_daemon.text.folding import fold
from echo_daemon.text.terms import Term, terms_with_camel_parts, units
from echo_daemon.text.tokens import CJK

_MOST_KEYS, _MOST_ENTRIES = 8, 16
_SCORED_AT_EACH_END = 10_000  # in a long paste, the request is at one end or the other
_FLOOR, _SHARE_OF_BEST = 0.55, 0.4
_K1, _B = 1.2, 0.75  # BM25's usual ones
_CHARACTER_WEIGHT = 0.3
_UNSEEN_KEYS = 8  # counted in as if stored, or a store of one entry would find every word too common to matter
_LETTER = re.compile(rf"[^\W_{CJK}]")


def fitting(store: Store, message: str) -> list[Entry]:
    """Under the keys that the message contains, longest first, and then those that score well, best first."""
    totals = memory_keys.totals(store)
    if not totals.keys:
        return []
    if len(message) > 2 * _SCORED_AT_EACH_END:
        message = f"{message[:_SCORED_AT_EACH_END]}\n{message[-_SCORED_AT_EACH_END:]}"
    keys = list(dict.fromkeys((*_contained(store, message), *_scoring_well(store, message, totals))))
    return [entry for key in keys[:_MOST_KEYS] for entry in memories.under(store, key, _MOST_ENTRIES)][:_MOST_ENTRIES]


def _contained(store: Store, message: str) -> list[str]:
    folded = " ".join(fold(message).split())
    candidates = memory_keys.standing_in(store, folded, ["", *units(folded)])
    return sorted((key for key, form in candidates if _contains_whole(folded, form)), key=len, reverse=True)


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


def _scoring_well(store: Store, message: str, totals: memory_keys.Totals) -> list[str]:
    """By BM25, among the keys that share a word with the message."""
    terms = {term.token: term for term in terms_with_camel_parts(message)}
    size, weights = totals.keys + _UNSEEN_KEYS, {}
    for token, holders in memory_keys.frequencies(store, list(terms)).items():
        weight = (_K1 + 1) * math.log(1 + (size - holders + 0.5) / (holders + 0.5))
        is_character = terms[token].kind == "character"
        weights[token] = (weight * _CHARACTER_WEIGHT if is_character else weight, _is_a_word(terms[token]))
    if not weights:
        return []
    damping = (1 + _K1 * (1 - _B), _K1 * _B / totals.mean_terms)
    scored = memory_keys.best_scoring(store, weights, damping, _MOST_KEYS)
    least = max(_FLOOR, _SHARE_OF_BEST * scored[0][1]) if scored else 0
    return [key for key, score in scored if score >= least]


def _is_a_word(term: Term) -> bool:
    return len(term.text) > 1 and not term.text.isdigit()
