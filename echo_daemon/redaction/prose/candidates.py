"""Which parts of a message are worth weighing.

In a typed message, that is every token but an everyday word. In a paste, code and logs put every shape beside every
word by chance, and there is too much to weigh, so it is only a token with a digit or a symbol, near a cue.
"""

from collections.abc import Iterator

from echo_daemon.redaction.cues import (
    LONGEST_TYPED_MESSAGE,
    has_digest_label,
    is_called_harmless,
    is_in_address,
    is_part_of_something_else,
    outside_public_blocks,
)
from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.rule import LONG_RUN_LENGTH, Matches, Span
from echo_daemon.redaction.values.everyday import is_everyday
from echo_daemon.redaction.values.passwords import SHORTEST_PASSWORD, USUAL_PASSWORD
from echo_daemon.redaction.values.randomness import HEX
from echo_daemon.redaction.values.reading import TOKEN_CHARACTER, Value
from echo_daemon.redaction.values.vocabulary import FAMOUS_PASSWORDS

_REACH_AFTER_CUE, _REACH_BEFORE_CUE = 100, 48  # two short sentences; a value and a few words

_REACH_IN_A_LOG = len(" is x")  # only the next value, since the rest of the line is ids
_LONGEST_LOG_LINE = 200  # bounds the search backwards
_TIME_OF_DAY = regex(":[0-5][0-9]:[0-5][0-9]")

_PADDING = r"(?:(?<=[A-Za-z0-9+/]{20})==?\B)?"  # of base64
_TOKEN = regex(rf"""
    {TOKEN_CHARACTER}{{{SHORTEST_PASSWORD},}}+
    (?: (?<=jkl); {TOKEN_CHARACTER}*+ )?   # the next key along the row
    {_PADDING}
""")
_TOKEN_IN_A_PASTE = regex(rf"""
    (?<!{TOKEN_CHARACTER}) (?={TOKEN_CHARACTER}{{{USUAL_PASSWORD}}})
    (?<!=) (?<!=") (?<!":") (?<!":[ ]")   # the value of a field is judged by the field's name
    (?= {TOKEN_CHARACTER}{{0,32}}? (?: [A-Za-z][_.@\#!$%&*]?[0-9] | [0-9][A-Za-z] | [a-z][\#!$&*][A-Za-z] ) )
    {TOKEN_CHARACTER}++ {_PADDING}
""")
_REST_OF_TOKEN = regex(rf"{TOKEN_CHARACTER}*+ =*")
_VALUE_IN_A_TOKEN = regex(r"""
    (?: [\w.@-]{1,40}? ----                                                    # after an account: al----…
      | (?![A-Za-z0-9+/=]{32}) [\w.@-]{1,40} /                                 # al/…, but not base64,
        (?![a-z]+[\#!][0-9]+$) (?=[^/]{4,24}$|[^/]+@[0-9.]+$)                  # owner/repo#12, or a path
      | (?i:key|token|secret) (?=[0-9a-f]{32})                                 # joined to its label
      | -[pP] (?=[^-]*[0-9@\#!])                                               # or to its flag
      | \*{1,2} )?                                                             # in italics or bold
    (?P<value> .+? )
    (?: @[0-9]+(?:\.[0-9]+){3} )? [.?]{0,3} \*{0,2} \.?                        # before a host, or a full stop
""")
_IS_CALLED = regex(r"""::\w | \( (?: [)"'] | \w+[,.] )""")
_PORT = regex(r"(?: (?<=-[pP][ ]) | (?<=[0-9]:) ) [0-9]{4,5}")
_LABEL_REACH = 26  # a label and a verb, or the id before it in a list
_LONGEST_TOKEN = 512  # longer runs are blobs, which `bare` judges


def candidates(text: str, cues: Matches) -> Iterator[Value]:
    tokens = _TOKEN.finditer(text) if len(text) <= LONGEST_TYPED_MESSAGE else _tokens_near(text, cues)
    for token in outside_public_blocks(text, tokens):
        if len(token[0]) > _LONGEST_TOKEN or not (match := _VALUE_IN_A_TOKEN.fullmatch(token[0])):
            continue
        value = Value(match["value"], token.start() + match.start("value"))
        word = value.text.lower()
        if word.isalpha() and word not in FAMOUS_PASSWORDS and is_everyday(word):
            continue
        if not _is_explained(text, value):
            yield value


def _is_explained(text: str, value: Value) -> bool:
    """A function, a port, part of a URL, or hex or a long run that is called an id. No word nearby outweighs these."""
    if _IS_CALLED.match(text, value.end) or _PORT.fullmatch(text, *value.span):
        return True
    if has_digest_label(text, value.start) or is_in_address(text, value.start):
        return True
    is_like_an_id = len(value.text) >= LONG_RUN_LENGTH or (HEX.fullmatch(value.text) and not value.text.isdigit())
    return bool(is_like_an_id) and is_called_harmless(text, value.start, _LABEL_REACH)


def _tokens_near(text: str, cues: Matches) -> Matches:
    done = 0
    for start, end in _stretches_near(text, cues):
        if end > done:
            rest = _REST_OF_TOKEN.match(text, end)
            start, done = max(start, done), rest.end() if rest else end
            yield from _TOKEN_IN_A_PASTE.finditer(text, start, done)


def _stretches_near(text: str, cues: Matches) -> Iterator[Span]:
    """The text within reach of a cue, in stretches that do not overlap."""
    start = end = 0
    for cue in cues:
        cue_start, cue_end = cue.span()
        if text.startswith("=", cue_end) or is_part_of_something_else(text, cue_end):  # `token=` names one value
            continue
        if _is_in_a_log(text, cue_start):
            near_start, near_end = cue_end, cue_end + _REACH_IN_A_LOG
        else:
            near_start, near_end = cue_start - _REACH_BEFORE_CUE, cue_end + _REACH_AFTER_CUE
        if near_start > end:
            yield start, end
            start = near_start
        end = max(end, near_end)
    yield start, end


def _is_in_a_log(text: str, position: int) -> bool:
    earliest = max(0, position - _LONGEST_LOG_LINE)
    return bool(_TIME_OF_DAY.search(text, max(earliest, text.rfind("\n", earliest, position)), position))
