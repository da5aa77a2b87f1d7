"""What a rule is. RE2 has no lookaround, so a pattern proposes and Python judges the context."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import re2

HIDDEN = "\uffff"
"""A non-character. It stands in for each character of a marker while the rules run."""

LONG_RUN = r"[A-Za-z0-9+/_-]{32}"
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
    """«…» is what must go. {a32}, {h32}, {u32}, {d32} are that many random alphanumerics, hex, capitals or digits."""
    near_miss: str
    find: Finder = captured
    trigger: str | None = None
    """What a text must hold for the rule to run, if not the pattern itself."""


@cache
def compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)
