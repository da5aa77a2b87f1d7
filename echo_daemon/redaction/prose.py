"""Credentials in prose.

No wording is assumed. Two questions are asked apart: does this value look random or like a password, and is a
credential word near it, in either language, nearer than any word that calls it something harmless?
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import repeat

from echo_daemon.redaction.cues import (
    ANY_CUE,
    ANY_CUE_TRIGGER,
    KEY_CUE,
    LABEL_REACH,
    LONG_LABEL_REACH,
    PASSWORD_CUE,
    is_called_harmless,
    is_in_address,
    last_before,
    outside_public_blocks,
)
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values import (
    HEX,
    PUBLIC_PREFIX,
    SAMPLE,
    UUID,
    is_path,
    is_placeholder,
    is_random,
    is_technical_term,
    is_word,
    word_share,
)

# What a value looks like.
_LEAD_IN = re.compile(r"[a-z][\w.@-]{1,19}/(?=[^/]{6,24}$)|(?i:key|token|secret)(?=[0-9a-f]{32})")  # admin/…, key…
_SYMBOLS = re.compile(r"[@#!%*&$^+?~]")
_NOT_A_PASSWORD = re.compile(
    r"""[\w.+-]+@[\w-]+(?:\.[\w-]+)+|[a-z]+@[a-z][a-z0-9-]*  # mail, user@host
    |[\w/.@-]+@[v^~]?[0-9]+\.[0-9x.]+\S*|[@\#$%^~&*!+-]+[\w.-]*  # package@1.2, flags
    |[A-Za-z]+\#[0-9]{1,3}|(?i:pr|mr|issue|bug)\#[0-9]+
    |[A-Z]{2,10}(?:-[0-9]{1,10})+|[A-Z]{1,6}[0-9]{3,7}|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+  # tickets, error codes, constants
    |[0-9][0-9.,T_+x*^-]*(?:[a-z]{0,5}|[A-Z][A-Za-z]{0,2}|%)|[0-9]+(?:-[a-z]+)+  # dates, quantities
    |[a-z_.]+[+*%][0-9]{1,2}[a-z]?  # arithmetic""",
    re.X,
)
_WORD_AND_NUMBER = re.compile(r"[A-Za-z]{2,}[-_.@#!%*&$+]?[0-9]{3,}[A-Za-z]{0,3}[.@#!%*&$]*")
_LONG_AND_MIXED = re.compile(r"(?=.{20})[a-z]*(?:[0-9]+[a-z]+){3,}[0-9]*")
_NUMBERED_THING = re.compile(r"(?i)(?:event|error|code|status|port|issue|ticket|build|server|office|windows|room)[0-9]")
_NAME_WITH_A_VERSION = re.compile(r"[A-Za-z]+[0-9]{1,2}(?:[A-Z][a-z]+)+|[a-z]+(?:[A-Z][a-z]+)+[0-9]")
_SHUFFLED = re.compile(r"(?=[0-9]|.*[0-9][a-z])(?=.*[a-z][A-Z]{2}|.*[A-Z]{2}[a-z][A-Z0-9])[A-Za-z0-9]{10,16}")

# What stands around it.
_REACH, _REACH_AFTER = 100, 60
_ACCOUNT_BEFORE = re.compile(
    r"(?i)(?:user(?:name)?|account|host|server|ssid|用户名?|[账帐][号户]|主机)(?: is |[ :：=是为]*)$"
)
_LINKING = re.compile(
    r"""(?i)(?:[\s—:：=＝,，"'`“「(（*-]|is|was|to|now|be|set|changed|code|number"""
    r"|[就还都也]?是|[为了码填]|改成?|换成|设[置成]?|重置成?|用的?|默认)*"
)
_STATING = re.compile(r"(?:\b(?:is|to|it's)|[:：—是为成持用])[\s\"'`]*$")
_PINNED = re.compile(r"(?i)\bpin|\b(?:at|since|in|from|before|after) $")
_THAT = re.compile(r"(?i)\b(?:that|this|is)\b|[这那]|是")
_UNIT = re.compile(
    r"(?i) ?(?:[位个次秒分天小条字年月毫轮行%]|char|digit|bit|byte|sec|min|ms|time|round|iter|token|day)"
)
_NAME_OR_CALL_AFTER = re.compile(r"=[^=\s]|\(")


class Look(Enum):
    """From what needs the least context to count as a credential to what needs the most."""

    SECRET = auto()
    ID = auto()
    WEAK_PASSWORD = auto()
    ANY_VALUE = auto()


def _look_of(value: str) -> Look | None:
    if value.isdigit():
        return (Look.WEAK_PASSWORD if len(value) >= 6 else Look.ANY_VALUE) if len(value) >= 4 else None
    if len(value) < 6 or is_placeholder(value) or is_path(value):
        return None
    if UUID.fullmatch(value) or (len(value) == 40 and HEX.fullmatch(value)):
        return Look.ID
    if HEX.fullmatch(value):
        return Look.ANY_VALUE if len(value) < 16 else Look.SECRET
    if is_technical_term(value) or (_NOT_A_PASSWORD.fullmatch(value) and not is_random(value, 16)):
        return None
    if _NAME_WITH_A_VERSION.fullmatch(value) and word_share(value) > 0.6:
        return Look.ANY_VALUE
    if value.isalpha() and (value.islower() or value.isupper()):
        return Look.WEAK_PASSWORD if len(value) >= 12 and not is_word(value[:12]) else None
    if _SYMBOLS.search(value.rstrip("!")) and "/" not in value:
        return Look.SECRET if re.search("[A-Z0-9]", value) else Look.WEAK_PASSWORD
    if is_random(value, 9) or _SHUFFLED.fullmatch(value) or _LONG_AND_MIXED.fullmatch(value):
        return Look.SECRET
    if _WORD_AND_NUMBER.fullmatch(value):
        return Look.SECRET if value[0].isupper() and not _NUMBERED_THING.match(value) else Look.WEAK_PASSWORD
    if value.isalnum() and all(map(re.search, ("[a-z]", "[A-Z].*[A-Z]", "[0-9].*[A-Za-z]"), repeat(value))):
        return Look.WEAK_PASSWORD
    is_compact = value.rstrip("!").isalnum() and not value.isalpha()
    return Look.ANY_VALUE if is_compact or (word_share(value) < 0.4 and not value.islower()) else None


def _is_cued(look: Look, text: str, start: int, end: int) -> bool:
    if look is Look.SECRET:
        return bool(
            ANY_CUE.search(text, max(0, start - _REACH), start) or ANY_CUE.search(text, end, end + _REACH_AFTER)
        )
    if look is Look.ID:
        is_introduced = max(last_before(KEY_CUE, text, start, 48), last_before(PASSWORD_CUE, text, start, 24)) >= 0
        is_explained = (after := KEY_CUE.search(text, end, end + 40)) and _THAT.search(text, end, after.start())
        return bool(is_introduced or is_explained) and not _PINNED.search(text, max(0, start - 24), start)
    cue = last_before(PASSWORD_CUE, text, start, 60)
    if cue < 0 or _UNIT.match(text, end) or _ACCOUNT_BEFORE.search(text, cue, start):
        return False
    return bool(
        _LINKING.fullmatch(text, cue, start) or (look is Look.WEAK_PASSWORD and _STATING.search(text, cue, start))
    )


def _near_a_cue(text: str, matches: Matches) -> Iterator[Span]:
    for match in outside_public_blocks(text, matches):
        start, value = match.start(), match[0].rstrip(".?")
        if lead_in := _LEAD_IN.match(value):
            start, value = start + lead_in.end(), value[lead_in.end() :]
        end = start + len(value)
        if (
            (look := _look_of(value[:SAMPLE]))
            and _is_cued(look, text, start, end)
            and not _NAME_OR_CALL_AFTER.match(text, end)
            and not is_called_harmless(text, start, LABEL_REACH if len(value) < 32 else LONG_LABEL_REACH)
            and not is_in_address(text, start)
            and not PUBLIC_PREFIX.match(value)
        ):
            yield start, end


_CHARACTER = r"[A-Za-z0-9!#-&*+./?@^_~-]"
_FOUR_WITH_A_DIGIT = "|".join(_CHARACTER * before + "[0-9]" + _CHARACTER * (3 - before) for before in range(4))
_UNLIKE_A_WORD = (
    _FOUR_WITH_A_DIGIT + r"|[A-Za-z][@#$%&*!][A-Za-z]|[a-z][A-Z]{2}[a-z]|[bcdfgj-np-tv-xz]{5}|\b[a-z]{16}\b"
)

RULES = (
    Rule(
        "secret",
        rf"{_CHARACTER}*(?:{_UNLIKE_A_WORD}){_CHARACTER}*(?:==?\B)?",
        "the password for staging is «{a12}», 数据库的密码我改成了«Lanzhou@{d4}»",
        "the password is hashed with Argon2id, 密钥是RSA2048的, the token bug came in with commit {h40}",
        _near_a_cue,
        trigger=ANY_CUE_TRIGGER,
    ),
)
