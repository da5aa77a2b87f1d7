"""The two regex engines, and which one to use.

RE2 cannot backtrack, so it is the one that searches whole messages. It has no lookaround, and each of its matches
costs ten times one of `re`. So `re` judges the short stretch around a match, and must not be handed more than that
unless its pattern cannot backtrack either.
"""

import re
from functools import cache
from typing import Any, cast

import re2

_LAYOUT = re.compile(r"((?:\\.|\[(?:\\.|[^\]\\])+\]|[^\s#\\\[])+)|\s+|#.*")


@cache
def compiled(pattern: str) -> Any:
    """An RE2 expression."""
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)


def verbose(pattern: str) -> str:
    """Drop layout and comments as `re.VERBOSE` does, which RE2 lacks. A space is written `[ ]`."""
    return "".join(_LAYOUT.findall(pattern))


class _CompiledOnFirstUse:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(re.compile(self._source, re.VERBOSE | re.ASCII), name)
        setattr(self, name, attribute)
        return attribute


def regex(source: str) -> re.Pattern[str]:
    """A verbose `re` pattern. It is compiled on first use, since most runs of the program need none of them.

    `\\w` and `\\b` are ASCII, as in RE2, so that a Latin word ends where Chinese begins.
    """
    return cast(re.Pattern[str], _CompiledOnFirstUse(source))


def any_of(words: str) -> str:
    """A group that matches any of some patterns, which are listed with spaces between them."""
    return f"(?:{'|'.join(words.split())})"
