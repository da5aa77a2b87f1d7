"""What a clue is: one sign for or against a value being a credential, and its weight.

A weight is the logarithm of how much the sign multiplies the odds, so weights add up. +2 makes a credential about
seven times as likely, and -2 seven times less.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import re2

from echo_daemon.redaction.patterns import verbose


class Clue(NamedTuple):
    weight: float
    meaning: str
    pattern: str
    """For RE2, laid out as in `re.VERBOSE`."""


class Measure(NamedTuple):
    """A clue that no pattern can express."""

    weight: float
    meaning: str
    applies_to: Callable[[str], object]


class Fact(NamedTuple):
    """A clue in the message as a whole."""

    weight: float
    meaning: str


Evidence = Clue | Measure | Fact


class Clues:
    """Clues that are looked for in the same stretch of text, all in one pass. `frame` says where each has to match."""

    def __init__(self, frame: str, *clues: Clue) -> None:
        self._frame = frame
        self.clues = clues

    @cached_property
    def _automaton(self) -> Any:
        automaton = re2.Set.SearchSet()
        for clue in self.clues:
            automaton.Add(verbose(self._frame.replace("CLUE", f"(?:{clue.pattern}\n)")))
        automaton.Compile()
        return automaton

    def found_in(self, text: str) -> list[Clue]:
        return [self.clues[index] for index in sorted(self._automaton.Match(text.encode()) or ())]
