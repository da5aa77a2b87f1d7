"""Where a value starts and ends.

Chinese is written without spaces, so a value with no quotes ends at the first Chinese character, unless a few of them
are wedged into it. Letters of any other script are part of it.
"""

from typing import NamedTuple

from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.values.lookalikes import is_placeholder, is_technical_term
from echo_daemon.redaction.values.vocabulary import NOT_PASSWORDS

ENDS_A_VALUE = (
    "\\s\"'`\u00a0\u2010-\u2027\u2190-\u21ff\u2e80-\u9fff\ufe30-\uff02\uff07-\uff1f\uff21-\uffdf\uffe6-\uffff"
)
"""For a character class, in either engine: spaces, quotes, dashes, arrows, and Chinese with its punctuation.
The gaps are the full-width symbols that an input method puts into a password: ＃＄％＆＠￥."""

SPACE = "[ \t\u3000]"

TOKEN_CHARACTER = rf"[^{ENDS_A_VALUE},;:=|\\()\[\]{{}}<>]"
"""What a value is made of if nothing says where it starts. It leaves out the punctuation of sentences and of code."""

_QUOTED = regex(r"""
      [rbuN@]? (?P<quote>\\{0,8}["'`]) (?P<straight>[^\n]{0,4096}?) (?<!\\)(?P=quote)   # perhaps escaped, as in JSON
    | [“‘「『【] (?P<chinese>[^\n”’」』】]{0,200}) [”’」』】]
    | \*\* (?P<bold>[^\s*]{1,200}) \*\*
""")
_NEXT_FIELD = r"&[\w.%\[\]-]{1,40}= | [;,][\w .-]{1,40}= | </ | \\[nr]"  # the next parameter, tag or escaped line
_BARE = regex(rf"""
    ["'`]? (?![)\]}}>,;])   # perhaps after a quote that is never closed
    ( (?: (?!{_NEXT_FIELD}) [^{ENDS_A_VALUE}] | (?<![(\[=:,]) ["'`] (?=\w\w) )++ )   # or a quote inside a word
""")
_CLOSING_PUNCTUATION = regex(r"(?<![.,;:)\]}>\\]) [.,;:)\]}>\\]+ $")

# The characters of grammar, and of the names of the other fields of a login: where one stands, the value has ended.
_OF_A_SENTENCE = "的了是在和与或就都也还把被给用为不没要请帮然后以及但到从换改登连试个这那吗呢吧里存错至少最参见位次第"
_OF_A_FIELD = "端口户账帐号密码库址名"
_WEDGE = rf"(?:(?![{_OF_A_SENTENCE}{_OF_A_FIELD}]|过期|有效|长度|主机)[\u4e00-\u9fff]){{1,6}}"
_LATIN = r"[\w@\#!$%&*+.-]"
_MIXED_SCRIPT = regex(rf"""
    (?: {_LATIN}{{0,32}}+ (?:{_WEDGE} {_LATIN}{{1,32}}+){{1,3}}   # Chinese before it, or inside it
      | {_LATIN}{{2,5}}+ {_WEDGE} )                               # or after a start too short to be all of it
    (?![\u4e00-\u9fff] | {_LATIN})
""")
_LATIN_PART = regex(rf"{_LATIN}+")
_TWO_DIGITS = regex(r"[0-9].*[0-9] | ^[A-Z][a-z]+[^ -~]+[0-9]")


class Value(NamedTuple):
    text: str
    start: int
    is_quoted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


def value_at(text: str, start: int, limit: int) -> Value | None:
    """The value that begins at `start`, read no further than `limit`, without its quotes."""
    if quoted := _QUOTED.match(text, start, limit):
        group = quoted.lastgroup or 0
        return Value(quoted[group], quoted.start(group), is_quoted=True)
    bare = _BARE.match(text, start, limit)
    end = bare.end() if bare else start
    if not text[end : end + 1].isascii() and (mixed := _MIXED_SCRIPT.match(text, start)) and _is_one_value(mixed[0]):
        return Value(mixed[0], start)
    return Value(_trimmed(bare[1]), bare.start(1)) if bare else None


def _trimmed(value: str) -> str:
    stop = _CLOSING_PUNCTUATION.search(value)
    return value[: stop.start()] if stop and not is_placeholder(value) else value


def _is_one_value(mixed: str) -> bool:
    is_talk = any(part.lower() in NOT_PASSWORDS or is_technical_term(part) for part in _LATIN_PART.findall(mixed))
    return bool(_TWO_DIGITS.search(mixed)) and not is_talk
