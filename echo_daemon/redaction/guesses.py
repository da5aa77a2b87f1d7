"""Credentials in prose, and bare ones.

No wording is assumed. Two questions are asked apart: does this value look random or like a password, and is a
credential word near it, in either language, nearer than any word that calls it something harmless?
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import repeat

from echo_daemon.redaction.rule import HIDDEN, LONG_RUN, Matches, Rule, Span, captured_if
from echo_daemon.redaction.values import (
    HEX,
    PUBLIC_PREFIX,
    UUID,
    is_path,
    is_placeholder,
    is_random,
    is_technical_term,
    is_word,
    word_share,
)

_PASSWORD_WORDS = (
    r"pass(?:word|wd|phrase|code)s?|pwd|p/?w|(?:require|store|key)?pass|psk|creds|credentials?"
    r"|htpasswd|add_user|securestring"
)
_PASSWORD_ZH = r"密码|密碼|口令|暗号|账密|帐密|授权码|解锁码|提取码"
_KEY_WORDS = r"secrets?|tokens?|keys?|apikey|appkey|auth|bearer|cookies?|pat|sk|ak"
_KEY_ZH = r"密钥|秘钥|私钥|密匙|密鑰|金鑰|令牌|凭证|凭据|憑證|加签"
_LOGIN_WORDS = r"log ?in|logged in|sign in|unlock|authenticat[a-z]+"
_LOGIN_ZH = r"鉴权|认证|登录|登陆|登入|账号|帐号|签名"


def _either(english: str, chinese: str, unless: str = "[a-z]") -> re.Pattern[str]:
    """English words, also as a part of an identifier. `\\b` would see no boundary beside Chinese."""
    return re.compile(rf"(?:(?<![A-Za-z])|(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z]))(?i:{english})(?!{unless})|{chinese}")


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    """Not the start of a longer name: `password_policy.pdf` and `TokenStore` introduce no credential."""
    return _either(english, chinese, unless="[a-z]|[_./-][a-z]{3}|[A-Z][a-z]{3,}(?![A-Za-z0-9@#!%*&_-]*[0-9])")


_PASSWORD_CUE = _cue(f"{_PASSWORD_WORDS}|pin", _PASSWORD_ZH)
_KEY_CUE = _cue(_KEY_WORDS, _KEY_ZH)
_ANY_CUE = _cue(f"{_PASSWORD_WORDS}|{_KEY_WORDS}|{_LOGIN_WORDS}", f"{_PASSWORD_ZH}|{_KEY_ZH}|{_LOGIN_ZH}")
_LABEL = _either(
    r"sha-?[0-9]*(?:sum)?s?|md5(?:sum)?|blake[23][bs]?|crc[0-9]*|hash(?:es|ed)?|digests?|checksums?|etag|integrity|h1"
    r"|fingerprint|thumbprint|[ug]uid|(?:[kcot]|tx)?ids?|appid|trace(?:parent|id)?|span|commits?|rev(?:ision)?|revert|merged?"
    r"|git [a-z-]+|tag|branch|version|build|release|image|container|layer|pod|job|order|request|txn?|transaction"
    r"|nonce|address|serial|blob|tree|cursor|pub(?:lic|lishable)?[ _-]?(?:keys?)?"
    r"|(?:host|cache|idempotency|primary|site)[ _-]?key|ssh-[a-z0-9]+|nistp[0-9]+|base64(?=,)",
    r"哈希|散列|摘要|校验|指纹|提交|版本|分支|编号|单号|流水号|序列号|订单|公钥|容器|镜像|请求号|交易|地址|链路|主键",
)
_REACH, _REACH_AFTER, _LABEL_REACH, _BARE_LABEL_REACH = 100, 60, 24, 60

_ACCOUNT_BEFORE = re.compile(
    r"(?i)(?:user(?:name)?|account|host|server|ssid|用户名?|[账帐][号户]|主机)(?: is |[ :：=是为]*)$"
)
_LEAD_IN = re.compile(r"[a-z][\w.@-]{1,19}/(?=[^/]{6,24}$)|(?i:key|token|secret)(?=[0-9a-f]{32})")  # admin/…, key…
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
_ADDRESS_BEFORE = re.compile(rf"(?:://|\\|/[\w.]+\?)[!#-&(-~{HIDDEN}]*$")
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
_PUBLIC_BLOCK = re.compile(r"-----BEGIN [A-Z0-9 ]*(?:CERTIFICATE|PUBLIC KEY|SIGNATURE|PARAMETERS)[A-Z ]*-----[^-]*")
_ID_OR_PATH_INSIDE = re.compile(
    r"(?:^|[/_-])[0-9a-f]{12,}(?:[/_-]|$)|[0-9a-f]{8}-[0-9a-f]{4}-|(?:/[a-z]{3,}){2}|^[a-z0-9]+(?:[_-][a-z0-9]+){3}"
)
_FILE_AFTER = re.compile(r"[ \t]+\*?(?:[\w./-]{0,200}[./]\w|-$)", re.M)
_PATH_BEFORE = re.compile(r"(?:[\\@]|(?<!v1)\.)$")
_PATH_AFTER = re.compile(r"\.[a-z]|\\\w\w")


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


def _last(pattern: re.Pattern[str], text: str, end: int, reach: int) -> int:
    """Where the last match within reach before `end` ends, or -1."""
    return max((match.end() for match in pattern.finditer(text, max(0, end - reach), end)), default=-1)


def _is_called_harmless(text: str, start: int, reach: int) -> bool:
    return _last(_LABEL, text, start, reach) >= max(_last(_ANY_CUE, text, start, reach), 0)


def _is_in_address(text: str, start: int) -> bool:
    return bool(_ADDRESS_BEFORE.search(text, max(0, start - 200), start + 2))


def _is_cued(look: Look, text: str, start: int, end: int) -> bool:
    if look is Look.SECRET:
        return bool(
            _ANY_CUE.search(text, max(0, start - _REACH), start) or _ANY_CUE.search(text, end, end + _REACH_AFTER)
        )
    if look is Look.ID:
        is_introduced = max(_last(_KEY_CUE, text, start, 48), _last(_PASSWORD_CUE, text, start, 24)) >= 0
        is_explained = (after := _KEY_CUE.search(text, end, end + 40)) and _THAT.search(text, end, after.start())
        return bool(is_introduced or is_explained) and not _PINNED.search(text, max(0, start - 24), start)
    cue = _last(_PASSWORD_CUE, text, start, 60)
    if cue < 0 or _UNIT.match(text, end) or _ACCOUNT_BEFORE.search(text, cue, start):
        return False
    return bool(
        _LINKING.fullmatch(text, cue, start) or (look is Look.WEAK_PASSWORD and _STATING.search(text, cue, start))
    )


def _outside_public_blocks(text: str, matches: Matches) -> Iterator[re.Match[str]]:
    blocks = _PUBLIC_BLOCK.finditer(text)
    block = next(blocks, None)
    for match in matches:
        while block and block.end() <= match.start():
            block = next(blocks, None)
        if not block or match.end() <= block.start():
            yield match


def _near_a_cue(text: str, matches: Matches) -> Iterator[Span]:
    for match in _outside_public_blocks(text, matches):
        start, value = match.start(), match[0].rstrip(".?")
        if lead_in := _LEAD_IN.match(value):
            start, value = start + lead_in.end(), value[lead_in.end() :]
        end = start + len(value)
        if (
            (look := _look_of(value))
            and _is_cued(look, text, start, end)
            and not _NAME_OR_CALL_AFTER.match(text, end)
            and not _is_called_harmless(text, start, _LABEL_REACH if len(value) < 32 else _BARE_LABEL_REACH)
            and not _is_in_address(text, start)
            and not PUBLIC_PREFIX.match(value)
        ):
            yield start, end


def _bare(text: str, matches: Matches) -> Iterator[Span]:
    kept_until = -len(text)
    for match in _outside_public_blocks(text, matches):
        (start, end), value = match.span(), match[0]
        if HEX.fullmatch(value):
            is_suspect = len(value.removeprefix("0x")) != 40 and not _FILE_AFTER.match(text, end)
        else:
            is_suspect = len(value) >= 40 and word_share(value) < 0.45 and not _ID_OR_PATH_INSIDE.search(value[:256])
        if not is_suspect or not is_random(value):
            continue
        if (
            start - kept_until <= 8  # the next of a list, or the next line of the same value
            or PUBLIC_PREFIX.match(value)
            or _PATH_BEFORE.search(text, max(0, start - 12), start)
            or _PATH_AFTER.match(text, end)
            or (_is_in_address(text, start) and not text.endswith("=", 0, start))
            or _is_called_harmless(text, start, _BARE_LABEL_REACH)
            or _LABEL.search(text, end, end + 40)
        ):
            kept_until = end
        else:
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
        trigger=rf"(?i)(?:{_PASSWORD_WORDS}|pin|{_KEY_WORDS}|{_LOGIN_WORDS})\b|{_PASSWORD_ZH}|{_KEY_ZH}|{_LOGIN_ZH}",
    ),
    Rule(
        "secret",
        r"[A-Za-z0-9+/_-]{32,}={0,2}",
        "use «{h64}» or «{a48}»",
        "sha256: {h64}, revert {h40}, /var/lib/docker/{h64}/merged",
        _bare,
        trigger=LONG_RUN,
    ),
)

EVERY_LONG_RUN = Rule(
    "secret",
    r"[A-Za-z0-9+/_-]{40,}={0,2}|[0-9a-fA-F]{32,}",
    "revert «{h40}»",
    "revert {h12}",
    captured_if(lambda run: is_random(run) or bool(re.search("[0-9a-fA-F]{32}", run))),
)
