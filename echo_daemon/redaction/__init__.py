"""Replace credentials with a marker that names their kind. Every write path calls a `Redactor` first.

One RE2 pass over the text picks the rules that can match, and only those run, so time is linear in the text. Markers
are hidden from the rules, and rules run until they find nothing more, so redacting twice changes nothing.

`catalogue` lists the rules. Those in `formats` know a shape or a syntax, and those in `prose` read what people write.
They share `values`, for where a value ends and what it looks like, and `cues`, for what the words around it call it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import re2

from echo_daemon.core.config import user_pattern
from echo_daemon.core.messages import well_formed
from echo_daemon.redaction.catalogue import RULES
from echo_daemon.redaction.formats.bare import EVERY_LONG_RUN
from echo_daemon.redaction.patterns import compiled
from echo_daemon.redaction.rule import HIDDEN, LONG_RUN, LONG_RUN_LENGTH, RUN_CHARACTERS, Rule, Span, captured

RULES_VERSION = 2
"""Raise this when the rules catch more. Stored rows are then redacted again."""

CUSTOM = "custom"
MARKER_OPENING = "[REDACTED:"
MARKER = re.compile(rf"\[REDACTED:({'|'.join(sorted({CUSTOM, *(rule.kind for rule in RULES)}))})\]")
_BY_LITERAL = [rule for rule in RULES if rule.trigger != LONG_RUN]
_BY_LONG_RUN = [rule for rule in RULES if rule.trigger == LONG_RUN]
_ONE_IF_IN_A_RUN = bytes(chr(code) in RUN_CHARACTERS for code in range(256))  # half the cost of a pattern
_LONG_RUN_OF_ONES = b"\1" * LONG_RUN_LENGTH
_COUNTED = re.compile(r"\{[1-9][0-9]*(?:,[0-9]*)?\}")
_VISIBLE = re.compile(f"[^{HIDDEN}]+")


@cache
def _triggers() -> tuple[Any, list[list[int]]]:
    """One automaton for what the rules look for, and for each of its patterns, the rules that share it.

    Counting inside it would multiply its states, and make it ten times slower. So counts are loosened, and long runs
    are looked for apart.
    """
    sharers = defaultdict[str, list[int]](list)
    for index, rule in enumerate(_BY_LITERAL):
        sharers[rule.trigger or _COUNTED.sub("+", rule.pattern)].append(index)
    automaton = re2.Set.SearchSet()
    for trigger in sharers:
        automaton.Add(trigger)
    automaton.Compile()
    return automaton, list(sharers.values())


def _triggered(text: str) -> list[Rule]:
    (automaton, sharers), encoded = _triggers(), text.encode()
    hits = automaton.Match(encoded)
    rules = [_BY_LITERAL[index] for index in sorted(index for hit in hits for index in sharers[hit])] if hits else []
    return rules + _BY_LONG_RUN if _LONG_RUN_OF_ONES in encoded.translate(_ONE_IF_IN_A_RUN) else rules


class Redactor:
    def __init__(self, *, strict: bool = False, patterns: Sequence[str] = ()) -> None:
        self._strict = strict
        self._user_patterns = [user_pattern(number, pattern) for number, pattern in enumerate(patterns)]

    def __call__(self, text: str) -> str:
        return self._redact(text, is_message=True)

    def field(self, text: str) -> str:
        """Redact a memory's value, a title or an id, where a name with a number is no answer to "your password?"."""
        return self._redact(text, is_message=False)

    def _redact(self, text: str, is_message: bool) -> str:
        text = well_formed(text)
        while True:
            visible = _hide_markers(text) if MARKER_OPENING in text else text
            if not (triggered := _triggered(visible)) and not self._user_patterns:
                return text
            if not is_message:
                triggered = [rule for rule in triggered if not rule.needs_whole_message]
            sure = [rule for rule in triggered if not rule.is_last_resort]
            redacted = _replace(text, visible, list(self._find(visible, sure)))
            if last_resorts := [rule for rule in triggered if rule.is_last_resort]:
                visible = _hide_markers(redacted)
                redacted = _replace(redacted, visible, list(_run(last_resorts, visible)))
            if redacted == text:
                return text
            text = redacted

    def _find(self, text: str, triggered: list[Rule]) -> Iterator[tuple[Span, str]]:
        yield from _run((*triggered, EVERY_LONG_RUN) if self._strict else triggered, text)
        for pattern in self._user_patterns:
            for span in captured(text, pattern.finditer(text)):
                yield span, CUSTOM


def _hide_markers(text: str) -> str:
    return MARKER.sub(lambda marker: HIDDEN * len(marker[0]), text)


def _run(rules: Iterable[Rule], text: str) -> Iterator[tuple[Span, str]]:
    for rule in rules:
        for span in rule.find(text, compiled(rule.pattern).finditer(text)):
            yield span, rule.kind


def _replace(text: str, visible: str, found: list[tuple[Span, str]]) -> str:
    """Overlapping finds become one marker, named by the earliest rule among them."""
    merged: list[tuple[int, int, int]] = []
    for start, end, rank in sorted((*span, rank) for rank, (span, _) in enumerate(found)):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), min(rank, merged[-1][2])
        else:
            merged.append((start, end, rank))
    parts, done = list[str](), 0
    for start, end, rank in merged:
        for secret in _VISIBLE.finditer(visible, start, end):
            parts += text[done : secret.start()], f"{MARKER_OPENING}{found[rank][1]}]"
            done = secret.end()
    return "".join((*parts, text[done:]))
