"""Replace credentials with a marker that names their kind. Every write path calls a `Redactor` first.

One RE2 pass over the text picks the rules that can match, and only those run, so time is linear in the text. Markers
are hidden from the rules, and rules run until they find nothing more, so redacting twice changes nothing.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import re2

from echo_daemon.errors import BadRequest
from echo_daemon.redaction import guesses, named, syntax, vendors
from echo_daemon.redaction.rule import HIDDEN, Rule, Span, captured, compiled
from echo_daemon.text.display import well_formed

RULES_VERSION = 1
"""Raise this when the rules catch more. Stored rows are then redacted again."""

CUSTOM = "custom"
RULES = (*vendors.RULES, *syntax.RULES, *named.RULES, *guesses.RULES)
MARKER_OPENING = "[REDACTED:"
MARKER = re.compile(rf"\[REDACTED:({'|'.join(sorted({CUSTOM, *(rule.kind for rule in RULES)}))})\]")
_VISIBLE = re.compile(f"[^{HIDDEN}]+")


def compile_user_patterns(patterns: Sequence[str]) -> list[Any]:
    expressions = []
    for number, pattern in enumerate(patterns):
        try:
            expressions.append(compiled(pattern))
        except re2.error as error:
            reason = error.args[0].decode(errors="replace").partition(":")[0]
            raise BadRequest(f"redaction.patterns.{number} is not an RE2 pattern: {reason}") from None
        if expressions[-1].search(""):
            raise BadRequest(f"redaction.patterns.{number} matches the empty text, and so every message")
    return expressions


@cache
def _triggers() -> Any:
    triggers = re2.Set.SearchSet()
    for rule in RULES:
        triggers.Add(rule.trigger or rule.pattern)
    triggers.Compile()
    return triggers


class Redactor:
    def __init__(self, *, strict: bool = False, patterns: Sequence[str] = ()) -> None:
        self._strict = strict
        self._user_patterns = compile_user_patterns(patterns)

    def __call__(self, text: str) -> str:
        text = well_formed(text)
        while True:
            visible = MARKER.sub(lambda marker: HIDDEN * len(marker[0]), text) if MARKER_OPENING in text else text
            found = list(self._find(visible))
            if not found or (redacted := _replace(text, visible, found)) == text:
                return text
            text = redacted

    def _find(self, text: str) -> Iterator[tuple[Span, str]]:
        rules: list[Rule] = [RULES[index] for index in sorted(_triggers().Match(text) or ())]
        if self._strict:
            rules.append(guesses.EVERY_LONG_RUN)
        for rule in rules:
            for span in rule.find(text, compiled(rule.pattern).finditer(text)):
                yield span, rule.kind
        for pattern in self._user_patterns:
            for span in captured(text, pattern.finditer(text)):
                yield span, CUSTOM


def _replace(text: str, visible: str, found: list[tuple[Span, str]]) -> str:
    """Overlapping finds become one marker, named by the earliest rule among them."""
    merged: list[tuple[int, int, int]] = []
    for start, end, rank in sorted((*span, rank) for rank, (span, _) in enumerate(found)):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), min(rank, merged[-1][2])
        else:
            merged.append((start, end, rank))
    parts, done = [], 0
    for start, end, rank in merged:
        for secret in _VISIBLE.finditer(visible, start, end):
            parts += text[done : secret.start()], f"{MARKER_OPENING}{found[rank][1]}]"
            done = secret.end()
    return "".join((*parts, text[done:]))
