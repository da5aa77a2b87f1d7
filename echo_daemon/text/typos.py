"""Spellings that are close enough to be the same word, or the name that was meant."""

_SHORTEST, _SHORTEST_FOR_TWO_EDITS = 5, 8  # below these, an edit gives another word as often as not
_LONGEST = 16
_MOST_USES_OF_A_TYPO = 1
_NAMES_OFFERED, _LEAST_LIKENESS = 3, 60


def edits_forgiven(word: str) -> int:
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isascii() and word.isalpha()):
        return 0
    return 1 if len(word) < _SHORTEST_FOR_TWO_EDITS else 2


def is_rare(uses: int) -> bool:
    return uses <= _MOST_USES_OF_A_TYPO


def close_to(word: str, candidates: list[str]) -> list[str]:
    """An edit adds, drops or changes a letter, or swaps two."""
    from rapidfuzz import distance, process  # a keyword lookup need not load it

    found = process.extract(word, candidates, scorer=distance.OSA.distance, score_cutoff=edits_forgiven(word), limit=8)
    return list({spelling: None for spelling, edits, _ in found if edits})


def nearest_names(typed: str, names: list[str], *, by_start: bool = False) -> list[str]:
    """`by_start` is for ids, of which people type only the beginning."""
    from rapidfuzz import fuzz, process

    def comparable(name: str) -> str:
        return name.lower().removeprefix("session-")[: len(typed) if by_start else None]

    found = process.extract(
        typed, names, scorer=fuzz.WRatio, processor=comparable, score_cutoff=_LEAST_LIKENESS, limit=_NAMES_OFFERED
    )
    return [name for name, _, _ in found]
