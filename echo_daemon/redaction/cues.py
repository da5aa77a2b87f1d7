"""What the words around a value call it, in either language: a credential, or something harmless.

The nearest word wins. The words for credentials are plain strings, which suit both engines.
"""

import re
from collections.abc import Iterator

from echo_daemon.redaction.patterns import any_of, regex, verbose
from echo_daemon.redaction.rule import HIDDEN, Matches

ONE_TIME_CODE = verbose(r"\b (?i: 2fa | mfa | otp | sms | verification ) [ ]code\b")
PASSWORD_WORD = verbose(rf"""
      (?i: pass?(?:word|wrod|wort|wd|[ ]?phrase|code)s? | pwd | (?:require|store|key|root|db)pass )\b  # in any name
    | (?:\b|_) (?i: pass | p/?w | psw | pword | psk | pin | mima )\b | [a-z]Pass\b                    # only as a word
    | \b (?i: wpa[23]?,? | wi-?fi | network ) [ ]key\b
    | \b (?i: (?:unlock|decrypt)(?:s|ed)? [ ]with | my[ ]sudo )\b
    | {ONE_TIME_CODE}
    | 密[码碼](?:短语|[嘛呢])? | 加密短语 | [ ，]密[ :：] | 口令 | 暗号 | パスワード | contraseña
    | (?:授权|解锁|解压|门禁|提取|访问|验证|安全)码 | (?:[加解]密|解压)用的
""")
AMBIGUOUS_PASSWORD_WORDS = frozenset("pass pin 验证码 安全码 访问码 加密用的 解密用的 解压用的".split())
"""These mean other things too often to speak for more than the value beside them: "pass utf8 to it", "pin numpy"."""

KEY_WORD = verbose(r"""
      (?i: secrets? | tokens? | (?:api|app|access)key | bearer | cookies? | credentials? )\b
    | (?:\b|_) (?i: keys? | auth | pat | sk | ak | creds )\b | [a-z]Key\b
    | [密秘私]钥 | 密匙 | [密金]鑰 | 令牌 | 凭[证据] | 憑證 | 加签
""")
LOGIN_WORD = verbose(r"""
      \b (?i: log(?:ged)?[ ]?in | sign[ ]?in | unlock | authenticat[a-z]+ | wi-?fi | ssid )\b
    | 鉴权 | 认证 | 登[录陆入] | [账帐][号密] | 签名 | 无线网 | 热点
""")
ACCOUNT_WORD = verbose(r"""
    (?: \b (?i: user(?:name)? | account | login | host | server | db | database | ssid ) (?![a-z])
      | 用户名? | [账帐][号户] | 主机 | (?<![主从])库名? | 名[字称]? | [学工]号 )
""")
ANY_CREDENTIAL_WORD = f"{PASSWORD_WORD}|{KEY_WORD}|{LOGIN_WORD}"

_MORE_OF_A_NAME = r"[./-][a-z]{2} | [+/][A-Za-z0-9+/]{12} | 学"
_NAME_GOES_ON = regex(_MORE_OF_A_NAME)
_LONGEST_WORD = 24  # more letters than this with no break are base64
_END_OF_A_LINE_OF_BASE64 = regex(rf"[A-Za-z0-9+/]{{{_LONGEST_WORD}}} \r?\n")

PASSWORD_CUE = regex(rf"(?:{PASSWORD_WORD}) (?!{_MORE_OF_A_NAME})")
KEY_CUE = regex(rf"(?:{KEY_WORD}) (?!{_MORE_OF_A_NAME})")
_ANY_CUE = regex(rf"(?:{ANY_CREDENTIAL_WORD}) (?!{_MORE_OF_A_NAME})")

_DIGESTS = """
    sha-?[0-9]*(?:sum)?s? md5(?:sum)? blake[23][bs]? crc[0-9]* hash(?:es|ed)? digests? checksums? etag
    integrity h1 fingerprint thumbprint base64(?=,)
"""
_IDS = """
    [ug]uid (?:[kcot]|tx|app|open|union)?ids? trace(?:parent|id)? span nonce serial cursor job order request txn?
    transaction tenant device thread closes fixes issue ticket invoice sku
"""
_REVISIONS = r"""
    commits? rev(?:ision)? revert merged? git\s[a-z-]+ tag branch version build release image container
    layer pod blob tree block
"""
_PUBLIC_KEYS = r"""
    address wallet contract pub(?:lic|lishable)?[\s_-]?(?:keys?)? ssh-[a-z0-9]+ nistp[0-9]+
    (?:host|cache|idempotency|primary|site)[\s_-]?key
"""
_IN_CHINESE = """
    哈希 散列 摘要 校验 指纹 提交 版本 分支 编号 单号 流水号 序列号 订单 公钥 容器 镜像 请求号 交易 地址 链路 主键
    租户 设备 工单 区块 合约 错误码 状态码 手机号
"""
LABEL = regex(rf"""
    (?: (?<![A-Za-z]) | (?=[A-Z][a-z]) | (?<=[a-z])(?=[A-Z]) )   # a word, or a part of a name in camel case
    (?i:{any_of(_DIGESTS + _IDS + _REVISIONS + _PUBLIC_KEYS)}) (?![a-z])
    | {any_of(_IN_CHINESE)}
""")
"""A word that calls a value harmless."""

_DIGEST_LABELS = ("sha256:", "sha256=", "sha512:", "sha1:", "md5:", "h1:", "_id=", 'checksum = "')
LONGEST_TYPED_MESSAGE = 400
"""Anything longer is a paste, where code and logs put every shape beside every word by chance."""

_LONGEST_ADDRESS = 200  # bounds the search backwards
_ADDRESS_SO_FAR = regex(rf"(?: :// | \\ | /[\w.]+\? ) [!#-&(-~{HIDDEN}]*+ \Z")
_PUBLIC_BLOCK = regex(
    r"-----BEGIN[ ] [A-Z0-9 ]{0,20} (?:CERTIFICATE|PUBLIC[ ]KEY|SIGNATURE|PARAMETERS) [A-Z ]* ----- [^-]*"
)


def is_part_of_something_else(text: str, cue_end: int) -> bool:
    """Whether a credential word is there by chance, as in `password-policy.pdf`, 密码学, or a line of base64."""
    return bool(
        _NAME_GOES_ON.match(text, cue_end) or _END_OF_A_LINE_OF_BASE64.match(text, max(0, cue_end - _LONGEST_WORD))
    )


def last_before(pattern: re.Pattern[str], text: str, end: int, reach: int) -> int:
    """Where the last match within reach before `end` ends, or -1."""
    return max((match.end() for match in pattern.finditer(text, max(0, end - reach), end)), default=-1)


def has_digest_label(text: str, start: int) -> bool:
    """A short cut for `is_called_harmless`, since lock files and logs have such a value on every line."""
    return text.endswith(_DIGEST_LABELS, 0, start)


def is_called_harmless(text: str, start: int, reach: int) -> bool:
    label = last_before(LABEL, text, start, reach)
    return label >= 0 and not _ANY_CUE.search(text, label, start)


def is_in_address(text: str, start: int) -> bool:
    """Inside a URL or a Windows path."""
    before = text[max(0, start - _LONGEST_ADDRESS) : start + len("//")]
    return bool(_ADDRESS_SO_FAR.search(before, before.rfind(" ") + 1))


def outside_public_blocks(text: str, matches: Matches) -> Iterator[re.Match[str]]:
    """The matches that are not inside a certificate, a public key or a signature."""
    blocks = _PUBLIC_BLOCK.finditer(text)
    block = next(blocks, None)
    for match in matches:
        while block and block.end() <= match.start():
            block = next(blocks, None)
        if not block or match.end() <= block.start():
            yield match
