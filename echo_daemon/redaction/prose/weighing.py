"""Credentials that nothing announces outright: `10.0.3.7 ubuntu / …`, "sorry, it's …", a password sent alone.

There is no end to the ways of wording these, so no wording is required. Each candidate gets the weights of the clues
in its `looks` and its `context`, and goes if they add up to the threshold. `weighed` shows them for any text.

The weights were fitted by logistic regression, to model-labelled messages and to real prose and code, each held near
a first guess and to its sign. A new clue can be given a weight by comparison with its neighbours.
"""

from collections.abc import Iterator
from functools import cache

from echo_daemon.redaction.cues import (
    ACCOUNT_WORD,
    KEY_WORD,
    LOGIN_WORD,
    LONGEST_TYPED_MESSAGE,
    LOOSE_PASSWORD_WORD,
    PASSWORD_WORD,
    SURE_PASSWORD_WORD,
    USUAL_ACCOUNT,
)
from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.prose.candidates import candidates
from echo_daemon.redaction.prose.clue import Evidence, Fact
from echo_daemon.redaction.prose.context import EARLIER, IN_THE_CLAUSE, JUST_AFTER, JUST_BEFORE, LATER
from echo_daemon.redaction.prose.looks import HABITS, MEASURES, SHAPES, is_drawn_by_a_machine, is_like_a_key
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values.lookalikes import PUBLIC_PREFIX
from echo_daemon.redaction.values.passwords import LONGEST_PASSWORD, is_coined, is_no_password
from echo_daemon.redaction.values.reading import Value

THRESHOLD = 2.5
"""About two chances in five. Half a point lower removes 0.6% more secrets, and changes twice as many harmless
messages."""

_HEX_KEY = "[0-9a-f]" * 12  # shorter hex is an abbreviated commit
_SHORT_REACH, _REACH = 64, 120  # a host and an account; two or three sentences
_LEAST_LOOKS_IN_A_PASTE = -1.0  # less is a version, a file or a name, and a paste has too many to look around each

_MARK_OF_A_POLICY = "[a-z][@#!$][0-9][0-9]"
_CUE = f"{PASSWORD_WORD}|{KEY_WORD}|{LOGIN_WORD}|{USUAL_ACCOUNT}|{_MARK_OF_A_POLICY}"
"""Where to look in a paste."""

# Most messages have nothing that could reach the threshold, and should cost no more than one look at this.
_WORTH_WEIGHING = verbose(rf"""
    # A cue. Those that are everyday words too count only with something after them.
      {SURE_PASSWORD_WORD} | {LOGIN_WORD} | {ACCOUNT_WORD} | (?i:token|credential) | [密秘]钥 | 令牌
    | {USUAL_ACCOUNT} (?: [^a-z ] | [ ] (?: [^a-z] | [a-z]*[0-9] | [a-z]{{8}} ) )
    | (?:{KEY_WORD}|{LOOSE_PASSWORD_WORD}) (?: ["']?[ ]?[:=是为：的] | (?:[ ]i|')s[ ] | [ ]?[0-9] | [ ][a-z]{{8}} )
    | (?: (?:opens?|locked|protected)[ ]with | was[ ]set[ ]to | [Ll]ock[ ](?:it|the) | ,[ ]enter | PIN | 钥匙是 ) [ ]
    | [输填][ ]?[a-z] | [a-z][ ]?登 | [0-9][ ]?解
    # A place for a password: after a slash, near an IP address, among arguments.
    | [ ]/[ ] | \.[0-9]+\.[0-9]+\. | ['"],[ ]?['"] | \(['"]
    # The look of one, but not of an abbreviated commit.
    | (?:[g-z]|[G-Z][a-z]) [a-z]* [_.-]? [0-9][0-9] | [g-z][a-z] [0-9]\b | (?:abc|[Aa]a*)123
    | [a-z] [0-9]+ [A-Zg-z] | [g-zG-Z] [0-9]+ [a-z] | {_HEX_KEY}
    | [A-Za-z0-9] [@\#$&*!] [A-Za-z0-9] | [0-9][!\#$]
""")
_ONE_TOKEN = r"^\s*[!-~\xc0-\xff]*[0-9@#$&][!-~\xc0-\xff]*\s*$"
_CLAUSE_BREAK = regex(r"[\n,，。;；?？！] | [.!][ ]")
_ENDS_IN_A_WORD = regex(r"[a-z][ ]\Z")
_STARTS_WITH_A_WORD = regex("[ ][a-z]")
_DIGIT_OR_SYMBOL = regex(r"[A-Za-z] [_.-]? [0-9@\#!$&*] | [0-9] [A-Za-z]")
_KEY_WORD = regex(KEY_WORD)

IN_A_PASTE = Fact(-1.3, "in a paste")
SENT_ALONE = Fact(+1.8, "the whole message, as when the agent has just asked for it")
HAS_RIVALS = Fact(-0.9, "other values in the message mix letters and digits too")
NO_CUE = Fact(-1.1, "no word for a credential, a login or an account anywhere near")
NO_CUE_FOR_A_KEY = Fact(-4.6, "the same, for what is as long and random as a key, or an id")
WORD_IN_A_SENTENCE = Fact(-1.1, "plain letters, with an English word on either side")
KEY_NEAR_ITS_WORD = Fact(+3.3, "as long and random as a key, with a word for key near it")


def weighed(text: str, cues: Matches) -> Iterator[tuple[Value, list[Evidence]]]:
    """Each candidate, with all its clues."""
    values = list(candidates(text, cues))
    is_paste = len(text) > LONGEST_TYPED_MESSAGE
    rivals = {value.text for value in values if not is_paste and _DIGIT_OR_SYMBOL.search(value.text)}
    has_cue = is_paste or any(clue.weight > 0 for clue in EARLIER.found_in(text))
    looks_of = cache(_looks)  # logs repeat themselves
    for value in values:
        if not has_cue and value.text.isalpha() and not is_coined(value.text):
            continue  # most candidates are such words, and nothing else adds up to enough
        looks = looks_of(value.text)
        if looks is None or (is_paste and total(looks) < _LEAST_LOOKS_IN_A_PASTE):
            continue
        clues = [*looks, *_context(text, value)]
        if is_paste:
            clues.append(IN_A_PASTE)
        elif rivals - {value.text}:
            clues.append(HAS_RIVALS)
        yield value, clues


def total(clues: list[Evidence]) -> float:
    return sum(clue.weight for clue in clues)


def _looks(value: str) -> list[Evidence] | None:
    """None if no context could make it a credential."""
    is_long_key = len(value) > LONGEST_PASSWORD and is_like_a_key(value) and not PUBLIC_PREFIX.match(value)
    if is_no_password(value) and not is_long_key:
        return None
    habits = [] if is_drawn_by_a_machine(value) else HABITS.found_in(value)
    return [*SHAPES.found_in(value), *habits, *(measure for measure in MEASURES if measure.applies_to(value))]


def _context(text: str, value: Value) -> Iterator[Evidence]:
    before, after = text[max(0, value.start - _REACH) : value.start], text[value.end : value.end + _REACH]
    yield from JUST_BEFORE.found_in(before[-_SHORT_REACH:])
    yield from IN_THE_CLAUSE.found_in(_CLAUSE_BREAK.split(before)[-1])
    yield from JUST_AFTER.found_in(after)
    is_key = is_like_a_key(value.text)
    nearby = [*EARLIER.found_in(before), *LATER.found_in(after)]
    yield from nearby
    if not any(clue.weight > 0 for clue in nearby):
        yield NO_CUE_FOR_A_KEY if is_key else NO_CUE
    if value.text.isalpha() and _ENDS_IN_A_WORD.search(before) and _STARTS_WITH_A_WORD.match(after):
        yield WORD_IN_A_SENTENCE
    if is_key and (_KEY_WORD.search(before) or _KEY_WORD.search(after)):
        yield KEY_NEAR_ITS_WORD


def _in_context(text: str, cues: Matches) -> Iterator[Span]:
    whole = text.strip()
    for value, clues in weighed(text, cues):
        if value.text != whole and total(clues) >= THRESHOLD:
            yield value.span


def _sent_alone(text: str, one_token: Matches) -> Iterator[Span]:
    if any(one_token):
        yield from (value.span for value, clues in weighed(text, ()) if total([*clues, SENT_ALONE]) >= THRESHOLD)


RULES = (
    Rule(
        "secret",
        _CUE,
        "新机器 10.0.3.7，ubuntu / «{Word}#{d4}»，先装个 node; sorry, it's «{Name}_{d4}», sign in again",
        "登录逻辑在 AuthService#checkLogin 里, reset the password for {name}{d2}, the token bug is in commit {h40}",
        _in_context,
        trigger=_WORTH_WEIGHING,
        is_last_resort=True,
    ),
    Rule(
        "password",
        _ONE_TOKEN,
        "«{name}{d3}»",
        "python3.11",
        _sent_alone,
        trigger=_WORTH_WEIGHING,
        needs_whole_message=True,
        is_last_resort=True,
    ),
)
