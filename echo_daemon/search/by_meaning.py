"""What closeness in meaning adds to the evidence of words.

A cosine alone cannot say that something was not said: unrelated messages reach 0.5 to 0.7, and the more so the larger
the store. So a message ranks by how far it stands out from the runners-up, and counts towards being related only by
what it has above both them and what chance would give.
"""

import math
import re
from collections.abc import Callable
from typing import NamedTuple, Protocol

from echo_daemon.core.errors import Failure
from echo_daemon.store import vectors
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Bounds

_NEAREST = 40
_HIGHEST_BACKGROUND = 0.6  # above this, the runners-up are about the same thing, and not chance
_USUAL_BACKGROUND = 0.2  # for when there are too few runners-up to tell
_FOR_RANK, _FOR_RANK_WITH_OTHER_WORDINGS = 8.5, 3.0
_MARGIN = 0.35  # by this share a cosine must exceed chance to make a message related with no word in common
# Cosines between unrelated texts have about this mean and spread. A blend of wordings is nearer to everything.
_CHANCE_MEAN, _CHANCE_SPREAD, _BLEND_SHIFT = 0.07, 0.12, 0.12
_HIGHEST_FLOOR = 0.55
_TERSE_PENALTY, _TERSE_BYTES = 0.8, 70  # the model puts a few words near to almost anything
_A_WORD = re.compile(r"(?<![0-9a-z])[^\W\d_]+(?![0-9a-z])|[^\x00-\x7f]", re.I)


class NeedsModel(Failure):
    """The lookup has come to a ranking, and whoever has the model should make it again."""


class Neighbours(Protocol):
    def nearest(self, store: Store, wordings: list[str], bounds: Bounds, most: int) -> dict[int, float]:
        """Cosines by key, best first."""


class Closeness(NamedTuple):
    """In the units of `evidence.py`."""

    for_rank: float
    for_related: float

    def of_size(self, size: int) -> "Closeness":
        """For a message of so many bytes."""
        factor = 1 - _TERSE_PENALTY * max(0, 1 - size / _TERSE_BYTES)
        return Closeness(self.for_rank * factor, self.for_related * factor)


FAR = Closeness(0, 0)
Meaning = Callable[[Store, list[str], Bounds], dict[int, Closeness]]


def without_model(store: Store, wordings: list[str], bounds: Bounds) -> dict[int, Closeness]:
    """For the first try: most lookups are answered by their exact words, and never load the model."""
    if _has_meaning(wordings):
        raise NeedsModel("meaning-starting")
    return {}


def with_model(neighbours: Neighbours) -> Meaning:
    def closeness(store: Store, wordings: list[str], bounds: Bounds) -> dict[int, Closeness]:
        cosines = neighbours.nearest(store, wordings, bounds, _NEAREST)
        is_alone = len(wordings) == 1
        floor = _best_by_chance(vectors.count(store)) + (0 if is_alone else _BLEND_SHIFT)
        for_rank = _FOR_RANK if is_alone else _FOR_RANK_WITH_OTHER_WORDINGS
        background = min(_HIGHEST_BACKGROUND, min(cosines.values())) if len(cosines) == _NEAREST else _USUAL_BACKGROUND
        chance = max(floor, background)
        return {
            key: Closeness(for_rank * (cosine - background), max(0, cosine / chance - 1) / _MARGIN)
            for key, cosine in cosines.items()
            if cosine > background
        }

    return closeness


def _best_by_chance(messages: int) -> float:
    """About the highest of so many draws from a normal distribution."""
    return min(_HIGHEST_FLOOR, _CHANCE_MEAN + _CHANCE_SPREAD * math.sqrt(2 * math.log(max(messages, 5))))


def _has_meaning(wordings: list[str]) -> bool:
    """A hash or a number has none, and is near to every other."""
    return any(map(_A_WORD.search, wordings))
