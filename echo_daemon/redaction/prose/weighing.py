"""Credentials that nothing announces outright: `10.0.3.7 ubuntu / …`, "sorry, it's …", a password sent alone.

There is no end to the ways of wording these, so no wording is required. Each candidate gets the weights of the clues
in its `looks` and its `context`, and goes if they add up to the threshold. `clues_for` shows the sum for any value.

The weights were fitted by logistic regression, to model-labelled messages and to real prose and code, each held near
a first guess and to its sign. A new clue can be given a weight by comparison with its neighbours.
"""

from collections.abc import Iterator
from functools import partial

from echo_daemon.redaction.cues import (
    ACCESS_WORD,
    ACCOUNT_WORD,
    KEY_WORD,
    LONGEST_TYPED_MESSAGE,
    PASSWORD_WORD,
    USUAL_ACCOUNT,
)
from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.prose.candidates import candidates
from echo_daemon.redaction.prose.clue import Evidence, Fact
from echo_daemon.redaction.prose.context import EARLIER, JUST_AFTER, JUST_BEFORE, LATER
from echo_daemon.redaction.prose.looks import MEASURES, SHAPES, is_like_a_key
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values.lookalikes import PUBLIC_PREFIX
from echo_daemon.redaction.values.passwords import LONGEST_PASSWORD, is_no_password
from echo_daemon.redaction.values.reading import Value

THRESHOLD = 4.2
"""Where one more secret removed is worth about as much as one more harmless value lost."""

_FAR = 120  # two or three sentences

_CUE = f"{PASSWORD_WORD}|{KEY_WORD}|{ACCESS_WORD}|{USUAL_ACCOUNT}"
# With no cue, only these shapes can reach the threshold. Hex is left out, since commits are in so many messages.
_TELLING_SHAPE = verbose(r"""
      [g-z] [a-z]* [_.-]? [0-9][0-9] | [a-z] [0-9]+ [A-Zg-z] | ['"],[ ]?['"] | [g-z][a-z] [0-9] \b
    | [A-Za-z0-9] [@\#$&*] [A-Za-z0-9] | [A-Za-z0-9] ! [A-Za-z0-9] | [0-9][!\#$] | [ ]/[ ] | \.[0-9]+\.[0-9]+\.
""")
_DIGIT_OR_SYMBOL = regex(r"[A-Za-z] .* [0-9@\#!$&*] | [0-9] .* [A-Za-z]")

_KEY_WORD = regex(KEY_WORD)

IN_A_PASTE = Fact(-2.5, "in a paste")
SENT_ALONE = Fact(+2.5, "the whole message, as when the agent has just asked for it")
HAS_RIVALS = Fact(-0.7, "other values in the message mix letters and digits too")
KEY_NEAR_ITS_WORD = Fact(+3.8, "as long and random as a key, with a word for key near it")


def clues_for(text: str, value: Value, has_rivals: bool = False) -> Iterator[Evidence]:
    before, after = text[max(0, value.start - _FAR) : value.start], text[value.end : value.end + _FAR]
    yield from SHAPES.found_in(value.text)
    yield from (measure for measure in MEASURES if measure.applies_to(value.text))
    yield from JUST_BEFORE.found_in(before)
    yield from JUST_AFTER.found_in(after)
    yield from EARLIER.found_in(before)
    yield from LATER.found_in(after)
    if is_like_a_key(value.text) and (_KEY_WORD.search(before) or _KEY_WORD.search(after)):
        yield KEY_NEAR_ITS_WORD
    if len(text) > LONGEST_TYPED_MESSAGE:
        yield IN_A_PASTE
    elif has_rivals:
        yield HAS_RIVALS


def weighed(text: str, cues: Matches) -> Iterator[tuple[Value, list[Evidence]]]:
    """Each candidate that could be a credential, with its clues."""
    values = [value for value in candidates(text, cues) if not is_no_password(value.text) or is_long_key(value.text)]
    rivals = {value.text for value in values if _DIGIT_OR_SYMBOL.search(value.text)}
    for value in values:
        yield value, list(clues_for(text, value, has_rivals=len(rivals) > (value.text in rivals)))


def is_long_key(value: str) -> bool:
    return len(value) > LONGEST_PASSWORD and is_like_a_key(value) and not PUBLIC_PREFIX.match(value)


def _heavy_enough(text: str, cues: Matches, head_start: float = 0) -> Iterator[Span]:
    for value, clues in weighed(text, cues):
        if head_start + sum(clue.weight for clue in clues) >= THRESHOLD:
            yield value.span


RULES = (
    Rule(
        "secret",
        _CUE,
        "新机器 10.0.3.7，ubuntu / «{Word}#{d4}»，先装个 node; sorry, it's «{Name}_{d4}», sign in again",
        "登录逻辑在 AuthService#checkLogin 里, reset the password for {name}{d2}, the token bug is in commit {h40}",
        _heavy_enough,
        trigger=f"{_CUE}|{ACCOUNT_WORD}|{_TELLING_SHAPE}",
    ),
    Rule(
        "password",
        _CUE,
        "«{name}{d3}»",
        "python3.11",
        partial(_heavy_enough, head_start=SENT_ALONE.weight),
        trigger=r"^\s*[!-~\xc0-\xff]*[0-9@#$&][!-~\xc0-\xff]*\s*$",
        needs_whole_message=True,
    ),
)
