"""What the words around a value call it, in either language: a credential, or something harmless.

The words are plain strings, which suit both engines.
"""

import re
from collections.abc import Iterator

from echo_daemon.redaction.patterns import any_of, regex, verbose
from echo_daemon.redaction.rule import HIDDEN, Matches

SURE_PASSWORD_WORD = verbose(r"""
      (?i: pass?(?:word|wrod|wort|wd|[ ]?phrase|code|key)s? | pwd | (?:require|store|key|root|db)pass )\b  # in any name
    | (?:\b|_) (?i: p/?w | psw | pword | psk | mima )\b | _(?i:pass)\b | [a-z]P(?:ass|sk|w)\b              # as a word
    | \b (?i: wpa[23]?,? | wi-?fi | network ) [ ]key\b
    | \b (?i: 2fa | mfa | otp | sms | verification | door | unlock | access | pairing ) [ ]code\b
    | 密[码碼](?:短语|[嘛呢])? | [ ，]密[吗马 :：] | 口令 | 暗号 | 加密短语 | 共享密钥 | 团体[字名] | [加解]密用的
    | (?:授权|解锁|解压|门禁|提取|分享|配对|锁屏|开机|登录|安装|通行)码 | 锁屏 | パスワード | contraseña
""")
LOOSE_PASSWORD_WORD = verbose(r"\b (?i: pass | pin ) \b | (?:访问|验证|安全)码")
"""These mean other things as often: "pass utf8 to it", "pin numpy"."""
PASSWORD_WORD = f"{SURE_PASSWORD_WORD}|{LOOSE_PASSWORD_WORD}"

KEY_WORD = verbose(r"""
      (?i: secrets? | tokens? | (?:api|app|access|auth|pay|sign|send)key | authcode )\b
    | (?i: bearer | cookies? | credentials? )\b
    | (?:\b|_) (?i: keys? | auth | pat | sk | ak | creds )\b | [a-z]Key\b
    | \b(?i:licen[cs]e)[ ](?:is|for)\b | 机密 | 串码 | [密秘私]钥 | 密匙 | [密金]鑰 | 令牌 | 凭[证据] | 憑證 | [加验]签
""")
LOGIN_WORD = verbose(r"""
      \b (?i: (?:log|sign)(?:g?ing|g?ed|s)? [ -]? (?:in|into|on) | authenticat[a-z]+ | creds | credentials
            | unlock(?:s|ed)? | (?:en|de)crypt(?:s|ed)? | basic[ ]auth | keystore | keychain | p12 | pfx
            | sudo | ssh | s?ftp | rdp | vnc | vpn | telnet | smtp | imap | ipmi | wi-?fi | ssid ) \b
    | 鉴权 | 认证 | 登[录陆入录錄一不进] | [账帐]密 | [加解]了?密 | 解锁 | 解压[用要] | 上锁 | 开机
    | 无线网 | 后台 | 控制台 | 远程桌面 | [跳堡][板垒]机 | 压缩包 | 提权
""")
"""Words for getting in, and for what keeps one out."""

ACCOUNT_WORD = verbose(r"""
      \b (?i: user(?:[ ]?name)? | usr | account | acct | ssid | (?:log|sign)(?:ged|ed)?[ ]?in[ ]as ) \b | \bu:
    | 用户名? | [账帐帳][号户號] | [学工]号 | (?:的|测试|管理|真|小)号 | 管理员
""")
USUAL_ACCOUNT = verbose(r"""
    (?i: \b (?: root | root@pam | administrator | sysdba | ubuntu | ec2-user | pi | sa | postgres | guest
               | sys | elastic ) | admin ) \b
""")

UNIT = verbose(r"""
    [ ]? (?i: [位个次秒分天小条字行年月毫轮种元%]
            | char | digit | bit | byte | sec | min | ms\b | time | round | iter | day )
""")
"""After a number, what it counts."""

_MORE_OF_A_NAME = r"[./-][a-z]{2} | [+/][A-Za-z0-9+/]{12} | 学"
_NAME_GOES_ON = regex(_MORE_OF_A_NAME)
_LONGEST_WORD = 24  # more letters than this with no break are base64
_END_OF_A_LINE_OF_BASE64 = regex(rf"[A-Za-z0-9+/]{{{_LONGEST_WORD}}} \r?\n")

_ANY_CUE = regex(rf"(?:{PASSWORD_WORD}|{KEY_WORD}) (?!{_MORE_OF_A_NAME})")

_DIGESTS = """
    sha-?[0-9]*(?:sum)?s? md5(?:sum)? blake[23][bs]? crc[0-9]* hash(?:es|ed)? digests? checksums? etag
    integrity h1 fingerprint thumbprint
"""
_IDS = """
    [ug]uid (?:[kcot]|tx|app|open|union|corp)?ids? trace(?:parent|id)? span nonce serial cursor job order request txn?
    transaction tenant device thread closes fixes issue ticket invoice sku
"""
_REVISIONS = r"""
    commits? rev(?:ision)? revert merged? git\s[a-z-]+ tag branch version build release image container
    layer pod blob tree block
"""
_PUBLIC_KEYS = r"""
    address wallet contract pub(?:lic|lishable)?[\s_-]?(?:keys?(?:token)?)? ssh-[a-z0-9]+ nistp[0-9]+
    (?:host|cache|idempotency|primary|site)[\s_-]?key
"""
_IN_CHINESE = """
    哈希 散列 摘要 校验 指纹 提交 版本 分支 编号 单号 流水号 序列号 订单 公钥 容器 镜像 请求号 交易 地址 链路 主键
    租户 设备 工单 区块 合约 错误码 状态码 手机号
"""
HARMLESS_WORD = verbose(rf"""
    \b (?i:{any_of(_DIGESTS + _IDS + _REVISIONS + _PUBLIC_KEYS)}) \b
    | (?:[a-z]I[Dd]|_(?i:id|hash|sha[0-9]*)|EUI)\b | {any_of(_IN_CHINESE)}
""")
"""A word that calls a value harmless."""
LABEL = regex(rf"{HARMLESS_WORD} | base64, | (?i:sha[0-9]+|hash|digest|checksum|[a-z]id\b)")
"""The same for a long run, which is so often a digest that a part of a name is enough."""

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
