"""What a rule is: an RE2 pattern that proposes, and a function that judges each match in its context."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

HIDDEN = "\uffff"
"""A non-character. It stands in for each character of a marker while the rules run."""

LONG_RUN_LENGTH = 32  # 128 bits in hex: the shortest key that is commonly issued with no prefix
RUN_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/_-"
LONG_RUN = f"[{RUN_CHARACTERS}]{{{LONG_RUN_LENGTH}}}"
"""The trigger of the rules whose pattern has no literal text to go by."""

Span = tuple[int, int]
Matches = Iterable[re.Match[str]]
Finder = Callable[[str, Matches], Iterable[Span]]


def captured(text: str, matches: Matches) -> Iterator[Span]:
    """The first group that took part in each match, or else the whole match."""
    for match in matches:
        yield next((match.span(group) for group in range(1, match.re.groups + 1) if match[group]), match.span())


def captured_if(is_secret: Callable[[str], bool]) -> Finder:
    return lambda text, matches: (span for span in captured(text, matches) if is_secret(text[span[0] : span[1]]))


class Rule(NamedTuple):
    kind: str
    pattern: str
    example: str
    """«…» is what must go. Each {…} is drawn at random by the tests: {a32} is 32 alphanumerics, {h32} hex, {u32}
    capitals and digits, {d32} digits, {l32} small letters; {name} is a name in pinyin, {Word} a capitalised word."""
    near_miss: str
    find: Finder = captured
    trigger: str | None = None
    """What a text must hold for the rule to run, if not the pattern itself.

    All triggers share one automaton, which every message goes through. Each one that spans words, as `.*` does,
    multiplies its states, so keep them close to literals.
    """
    needs_whole_message: bool = False
    """Whether the rule's evidence is that the user sent this and nothing else."""
    is_last_resort: bool = False
    """Whether the rule sees only what the others have left, since they know better where a value ends."""
