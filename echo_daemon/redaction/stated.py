"""Passwords that a sentence announces: "the password is …", "密码改成…", "密码 …".

The more plainly the sentence says it, the less the value's looks matter:

- Said outright, with "is", "是" or a colon, anything is believed but a placeholder, a reference or a description. A
  plain word has to end its clause, which is what tells "is sunshine" from "is part of the form".
- Put right beside the word for password, a value has to be no English word.
- With the punctuation of code between them, it has to be a likely password.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from echo_daemon.redaction.cues import (
    ACCOUNT_WORD,
    AMBIGUOUS_PASSWORD_WORDS,
    COUNTS_SOMETHING,
    PASSWORD_WORD,
    is_part_of_something_else,
)
from echo_daemon.redaction.lookalikes import is_placeholder
from echo_daemon.redaction.passwords import LONGEST_PASSWORD, Likeness, likeness
from echo_daemon.redaction.patterns import any_of, regex
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values import SPACE, Value, value_at

_REACH_BACK = 48  # an account and its label, or a verb and its object

_SECRET_WORD = r"(?i:secret|token|api[ _]?key)\b|[密秘]钥"
_ADVERB = any_of("still now just also actually currently always literally simply probably definitely really again")
_CHINESE_ADVERB = any_of("""
    我们? 他们? 你 也 都 就 还 已经? 统一 默认 初始 现在 目前 应该 好像 可能 估计 暂时 临时 先 给 被 一直 依然 仍然 直接 帮我 请
    刚刚? 刚才 昨天 今天 记得 一般 全部? 其实 同样 一样 呢 嘛 啊 的话
""")
_CHINESE_VERB = any_of(
    "是 为 為 叫 (?:修?改|更新|换|设置?|設定?|重置|变|定)[成为為回到的了]是? 设置? 用的?是? 先?[填写]的?是? 输入?的?是? 如下"
)
_SAYS_OUTRIGHT = regex(rf"""(?i)
    (?:\*\*|码|[ ]code|[ ]number)? (?:[ ]?[(（][^\n()（）]{{1,24}}[)）])?                  # password (staging)
    (?: (?P<whose>[ ](?:for|on|of|to|at|in|i|we|you)(?:[ ][^\s:]{{1,40}}){{1,7}}?)??       # password for the old box
        (?: (?:[ ]{_ADVERB})? (?:[ ]is|[ ]was|['’]s|[ ](?:should|will|must|would|might)[ ]be) (?:[ ]{_ADVERB})? :? [ ]
          | (?:[ ](?:is|was|has[ ]been|got))? [ ](?:re)?(?:set|changed|updated|rotated)[ ]to :? [ ]
          | (?(whose) :[ ] | (?!) ) )
      | {SPACE}* {_CHINESE_ADVERB}{{0,4}} {_CHINESE_VERB} {SPACE}* [:：]?
      | {SPACE}* {_CHINESE_ADVERB}{{0,2}} (?:：|＝|->|=>|→|——?)
    )
    (?:\*\*(?=\s))? {SPACE}* (?:默认的?是?)?
""")
_TO = regex(r"(?i) (?:[ ](?:for|on|of)(?:[ ]\S{1,40}){1,4}?)? [ ]to[ ]")
_VERB_OF_SETTING = regex(r"(?i) \b(?:(?:re)?set|change|update|rotate)d? (?:[ ]\S+){0,4} [ ]?\Z")
_COLON = regex(rf"(?:\*\*)? {SPACE}* [:=] (?:\*\*)? {SPACE}*")
_A_WORD = regex(r"[\w'][ ]\Z")
_BESIDE = regex(r"""
    ["'`*\])]{0,3} (?:[\s\u3000]|[:：=,，(]|[!=]==?|-[ ]){0,8}   # `password x`, `setPassword("x")`, `== "x"`, the next line
    (?:默认的?|还?是)? [ ]?
""")
_TERSE_LINKS = ("", " ", ":", ": ", "\u3000")

_DESCRIBES_IT = any_of("""
    的 里 中 上 下 内 加 哈希 生成 存 字段 变量 参数 类型 格式 属性 配置 文件 表 列 这 那个 算 编码 管理 注入 提供 传 读 写 返回
    自动 随机 默认 还是 或 和 来 去 做 处理 校验 方 模式 函数 接口 命令 框 页 组件 之类
""")
_SEVERAL_FIELDS = regex(r"=[^=] | ,\w+, | ^pass:")
_ENDS_CLAUSE = regex(rf"""(?i)
    ["'`”’」』】*]{{0,2}}
    (?: [ \t]* (?: \Z | [\r\n，。；！？、（）—] | [,.;!?)](?![\w(]) )
      | [ ] (?: [-(] | (?:and|but|so|if|then|now|btw|lol|please|pls|thanks|for|on|too|user(?:name)?|port|host)\b )
      | [ ] (?=[^\x00-\x7f]) (?!{_DESCRIBES_IT})
      | [ ]? (?: [了吧啊哈呀哦你帮请别先我试登连] | 然后 | 端口 | 用户 | [账帐]号 | 库名 | 记得 | 不要 | 麻烦 | 直接 | 就[行好可] ) )
""")
_AN_ACCOUNT = regex(rf"""(?i)
    (?: {ACCOUNT_WORD} [ :：=是为]* \S+ | \b(?:root|admin) | @\S+ ) [ ,，/]+ (?:with[ ]|and[ ])? \Z
""")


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
    if link := _SAYS_OUTRIGHT.match(cue.text, cue.end):
        return link
    if link := _COLON.match(cue.text, cue.end):  # with no word before it, this is a field, and perhaps code
        return link if cue.is_chinese or ("=" not in link[0] and cue.follows(_A_WORD)) else None
    link = _TO.match(cue.text, cue.end)
    return link if link and cue.follows(_VERB_OF_SETTING) else None


def _said_outright(cue: _Cue) -> Value | None:
    if not (link := _outright_link(cue)) or not (value := _value_after(link)):
        return None
    if value.is_quoted and value.text.isalpha() and not value.text.isascii():
        return None if cue.is_ambiguous or is_placeholder(value.text) else value
    stands_apart = value.is_quoted or _ENDS_CLAUSE.match(cue.text, value.end)
    least = Likeness.WORD if stands_apart and not cue.is_ambiguous else Likeness.ODD
    return value if likeness(value.text) >= least else None


def _put_beside(cue: _Cue) -> Value | None:
    link = _BESIDE.match(cue.text, cue.end)
    if not link or not (link[0] or cue.is_chinese) or not (value := _value_after(link)):
        return None
    looks = likeness(value.text)
    if looks is Likeness.NONE or (not value.is_quoted and _SEVERAL_FIELDS.search(value.text)):
        return None
    return value if looks >= _least_beside(cue, link[0], value) else None


def _least_beside(cue: _Cue, link: str, value: Value) -> Likeness:
    is_terse = link in _TERSE_LINKS and _ENDS_CLAUSE.match(cue.text, value.end)
    if cue.word.endswith("code") and cue.word != "passcode":
        return Likeness.ODD if value.text.isdigit() else Likeness.STRONG
    if cue.word.endswith("with"):
        return Likeness.COINED
    if is_terse and cue.follows(_AN_ACCOUNT):
        return Likeness.WORD
    if cue.is_ambiguous:
        if not is_terse:
            return Likeness.STRONG
        return Likeness.ODD if value.text.isdigit() and cue.word != "pass" else Likeness.LIKELY
    if is_terse:
        return Likeness.WORD if cue.is_chinese else Likeness.ODD
    if link in _TERSE_LINKS and cue.is_chinese:
        return Likeness.ODD
    is_quoted = link.endswith(" ") and value.is_quoted
    return Likeness.COINED if is_quoted or link in _TERSE_LINKS else Likeness.LIKELY


def _stated_secrets(text: str, cues: Matches) -> Iterator[Span]:
    """A secret can be made up as a password is. But these words name other things too, so no plain word counts."""
    for cue in cues:
        if (link := _SAYS_OUTRIGHT.match(text, cue.end())) and (value := _value_after(link)):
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
