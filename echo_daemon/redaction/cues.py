"""What the words around a value call it, in either language: a credential, or something harmless."""

import re
from collections.abc import Iterator

from echo_daemon.redaction.rule import HIDDEN, Matches

_PASSWORD_WORDS = (
    r"pass(?:word|wd|phrase|code)s?|pwd|p/?w|(?:require|store|key)?pass|psk|creds|credentials?"
    r"|htpasswd|add_user|securestring"
)
_PASSWORD_ZH = r"密码|密碼|口令|暗号|账密|帐密|授权码|解锁码|提取码"
_KEY_WORDS = r"secrets?|tokens?|keys?|apikey|appkey|auth|bearer|cookies?|pat|sk|ak"
_KEY_ZH = r"密钥|秘钥|私钥|密匙|密鑰|金鑰|令牌|凭证|凭据|憑證|加签"
_LOGIN_WORDS = r"log ?in|logged in|sign in|unlock|authenticat[a-z]+"
_LOGIN_ZH = r"鉴权|认证|登录|登陆|登入|账号|帐号|签名"

ANY_CUE_TRIGGER = (
    rf"(?i)(?:{_PASSWORD_WORDS}|pin|{_KEY_WORDS}|{_LOGIN_WORDS})\b"
    rf"|{_PASSWORD_ZH}|{_KEY_ZH}|{_LOGIN_ZH}"
)


def _either(english: str, chinese: str, unless: str = "[a-z]") -> re.Pattern[str]:
    """English words, also as a part of an identifier. `\\b` would see no boundary beside Chinese."""
    return re.compile(rf"(?:(?<![A-Za-z])|(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z]))(?i:{english})(?!{unless})|{chinese}")


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    """Not the start of a longer name: `password_policy.pdf` and `TokenStore` introduce no credential."""
    return _either(english, chinese, unless="[a-z]|[_./-][a-z]{3}|[A-Z][a-z]{3,}(?![A-Za-z0-9@#!%*&_-]*[0-9])")


PASSWORD_CUE = _cue(f"{_PASSWORD_WORDS}|pin", _PASSWORD_ZH)
KEY_CUE = _cue(_KEY_WORDS, _KEY_ZH)
ANY_CUE = _cue(f"{_PASSWORD_WORDS}|{_KEY_WORDS}|{_LOGIN_WORDS}", f"{_PASSWORD_ZH}|{_KEY_ZH}|{_LOGIN_ZH}")
LABEL = _either(
    r"sha-?[0-9]*(?:sum)?s?|md5(?:sum)?|blake[23][bs]?|crc[0-9]*|hash(?:es|ed)?|digests?|checksums?|etag|integrity|h1"
    r"|fingerprint|thumbprint|[ug]uid|(?:[kcot]|tx)?ids?|appid|trace(?:parent|id)?|span|commits?|rev(?:ision)?|revert|merged?"
    r"|git [a-z-]+|tag|branch|version|build|release|image|container|layer|pod|job|order|request|txn?|transaction"
    r"|nonce|address|serial|blob|tree|cursor|pub(?:lic|lishable)?[ _-]?(?:keys?)?"
    r"|(?:host|cache|idempotency|primary|site)[ _-]?key|ssh-[a-z0-9]+|nistp[0-9]+|base64(?=,)",
    r"哈希|散列|摘要|校验|指纹|提交|版本|分支|编号|单号|流水号|序列号|订单|公钥|容器|镜像|请求号|交易|地址|链路|主键",
)
LABEL_REACH, LONG_LABEL_REACH = 24, 60
_ADDRESS_BEFORE = re.compile(rf"(?:://|\\|/[\w.]+\?)[!#-&(-~{HIDDEN}]*$")
_PUBLIC_BLOCK = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE|PARAMETERS)[A-Z ]*-----[^-]*"
)


def last_before(pattern: re.Pattern[str], text: str, end: int, reach: int) -> int:
    """Where the last match within reach before `end` ends, or -1."""
    return max((match.end() for match in pattern.finditer(text, max(0, end - reach), end)), default=-1)


def is_called_harmless(text: str, start: int, reach: int) -> bool:
    return last_before(LABEL, text, start, reach) >= max(last_before(ANY_CUE, text, start, reach), 0)


def is_in_address(text: str, start: int) -> bool:
    return bool(_ADDRESS_BEFORE.search(text, max(0, start - 200), start + 2))


def outside_public_blocks(text: str, matches: Matches) -> Iterator[re.Match[str]]:
    blocks = _PUBLIC_BLOCK.finditer(text)
    block = next(blocks, None)
    for match in matches:
        while block and block.end() <= match.start():
            block = next(blocks, None)
        if not block or match.end() <= block.start():
            yield match
