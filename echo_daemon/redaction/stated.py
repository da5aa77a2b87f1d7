"""Passwords that a sentence announces: "the password is …", "密码改成…", "密码 …".

The more plainly the sentence says it, the less the value's looks matter:

- Said outright, with "is", "是" or a colon, anything is believed but a placeholder, a reference or a description. A
  plain word has to end its clause, which is what tells "is sunshine" from "is part of the form".
- Put right beside the word for password, a value has to be no English word, unless it is plainly no part of the
  sentence: in quotes, after an account, or alone among Chinese.
- With the punctuation of code between them, it has to be a likely password.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from echo_daemon.redaction.cues import (
    ACCOUNT_WORD,
    AMBIGUOUS_PASSWORD_WORDS,
    ONE_TIME_CODE,
    PASSWORD_WORD,
    is_part_of_something_else,
)
from echo_daemon.redaction.lookalikes import is_placeholder
from echo_daemon.redaction.passwords import LONGEST_PASSWORD, USUAL_PASSWORD, Likeness, likeness
from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values import Value, value_at
from echo_daemon.redaction.wording import (
    COLON,
    COUNTS_SOMETHING,
    ENDS_CLAUSE,
    PUNCTUATION,
    SAYS_OUTRIGHT,
    TO,
    VERB_OF_SETTING,
)

_REACH_BACK = 48  # an account and its label, or a verb and its object

_SECRET_WORD = r"(?i:secret|token|api[ _]?key)\b|[密秘]钥"
_ONE_TIME_CODE = regex(ONE_TIME_CODE)
_TERSE_LINKS = ("", " ", ":", ": ", ":\n", "\u3000")
_SEVERAL_FIELDS = regex(r"=[^=] | ,\w+, | ^pass:")  # `a=b`, a row of CSV, or an argument of openssl
_A_WORD = regex(r"[\w'][ ]\Z")
_AN_ACCOUNT = regex(rf"""(?i)
    (?: {ACCOUNT_WORD} [ :：=是为]* (?!and[ ]|or[ ]) [^\s,/]+ | \b(?:root|admin) | @\S+ )
    [\s,，/]+ (?:with[ ]|and[ ])? \Z
""")
_DIRECTIVES = frozenset(("requirepass", "storepass", "keypass"))


class _Cue(NamedTuple):
    """A word for password, and where it stands in a text."""

    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.text[self.start : self.end].lower().strip()

    @property
    def is_ambiguous(self) -> bool:
        return self.word in AMBIGUOUS_PASSWORD_WORDS and not self.follows(_AN_ACCOUNT)

    @property
    def is_chinese(self) -> bool:
        """A Latin word stands out after Chinese, and is not the next word of the sentence."""
        return not self.word.isascii() or not self.text[max(0, self.start - 2) : self.start].isascii()

    def follows(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text, max(0, self.start - _REACH_BACK), self.start))


def stated_password(text: str, cue_start: int, cue_end: int) -> Value | None:
    """The value that a word for password announces."""
    if is_part_of_something_else(text, cue_end):
        return None
    cue = _Cue(text, cue_start, cue_end)
    return _said_outright(cue) or _put_beside(cue)


def _stated_passwords(text: str, cues: Matches) -> Iterator[Span]:
    return (value.span for cue in cues if (value := stated_password(text, *cue.span())))


def _value_after(link: re.Match[str]) -> Value | None:
    value = value_at(link.string, link.end(), link.end() + LONGEST_PASSWORD + 1)
    if not value or " " in value.text:  # a passphrase or a quoted sentence, which another rule tells apart
        return None
    if value.text.isdigit() and COUNTS_SOMETHING.match(link.string, value.end):
        return None
    return value if value.is_quoted else value._replace(text=value.text.rstrip("?"))


def _outright_link(cue: _Cue) -> re.Match[str] | None:
    if link := SAYS_OUTRIGHT.match(cue.text, cue.end):
        return link
    if link := COLON.match(cue.text, cue.end):  # with no word before it, this is a field, and perhaps code
        return link if cue.is_chinese or ("=" not in link[0] and cue.follows(_A_WORD)) else None
    link = TO.match(cue.text, cue.end)
    return link if link and cue.follows(VERB_OF_SETTING) else None


def _said_outright(cue: _Cue) -> Value | None:
    if not (link := _outright_link(cue)) or not (value := _value_after(link)):
        return None
    if value.is_quoted and value.text.isalpha() and not value.text.isascii():
        return None if cue.is_ambiguous or is_placeholder(value.text) else value
    stands_apart = value.is_quoted or ENDS_CLAUSE.match(cue.text, value.end)
    least = Likeness.WORD if stands_apart and not cue.is_ambiguous else Likeness.ODD
    return value if likeness(value.text) >= least else None


def _put_beside(cue: _Cue) -> Value | None:
    link = PUNCTUATION.match(cue.text, cue.end)
    if not link or not (link[0] or cue.is_chinese) or not (value := _value_after(link)):
        return None
    looks = likeness(value.text)
    if looks is Likeness.NONE or (not value.is_quoted and _SEVERAL_FIELDS.search(value.text)):
        return None
    return value if looks >= _least_beside(cue, link[0], value) else None


def _least_beside(cue: _Cue, link: str, value: Value) -> Likeness:
    is_close = link in _TERSE_LINKS
    is_terse = is_close and ENDS_CLAUSE.match(cue.text, value.end)
    if _ONE_TIME_CODE.fullmatch(cue.word):  # 2FA code, 123456
        return Likeness.ODD if value.text.isdigit() else Likeness.STRONG
    if cue.word.endswith("with"):  # unlocks with …, which can be a tool too
        return Likeness.COINED
    if cue.is_ambiguous:  # PIN 4821, but not "pass 4096" or "pin numpy126 first"
        is_pin = value.text.isdigit() and cue.word != "pass"
        return (Likeness.ODD if is_pin else Likeness.LIKELY) if is_terse else Likeness.STRONG
    if (is_close and cue.word in _DIRECTIVES) or (link == " " and value.is_quoted):  # WIFI_PASS "sunshine"
        return Likeness.WORD
    stands_out = cue.is_chinese and len(value.text) >= USUAL_PASSWORD  # but not 忘记密码 flow
    if is_terse and (stands_out or cue.follows(_AN_ACCOUNT)):  # user al password sunshine
        return Likeness.WORD
    if is_terse or (is_close and cue.is_chinese):  # password web01
        return Likeness.ODD
    return Likeness.COINED if is_close else Likeness.LIKELY


def _stated_secrets(text: str, cues: Matches) -> Iterator[Span]:
    """A secret can be made up as a password is. But these words name other things too, so no plain word counts."""
    for cue in cues:
        if (link := SAYS_OUTRIGHT.match(text, cue.end())) and (value := _value_after(link)):
            least = Likeness.LIKELY if cue[0].lower() == "token" else Likeness.COINED
            if likeness(value.text) >= least:
                yield value.span


RULES = (
    Rule(
        "password",
        PASSWORD_WORD,
        "minio 的密码是«{name}», and the password on the replica is «{Word}{d2}!», pw «{name}{d3}»",
        "the password is wrong, 密码是bcrypt加密的, the password is part of the form, 密码至少12位, pass utf8mb4 to it",
        _stated_passwords,
    ),
    Rule(
        "secret",
        _SECRET_WORD,
        "JWT 密钥是 «{word}{d4}»",
        "the secret is missing, token 是 access_token",
        _stated_secrets,
        trigger=rf"(?:{_SECRET_WORD})(?: is | ?[是为：]|[就还改用])",
    ),
)
