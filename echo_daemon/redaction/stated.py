"""Passwords that a sentence announces: "the password is …", "密码改成…", "… is the password".

The more plainly the sentence says it, the less the value's looks matter:

- Said outright, with "is", "是" or a colon, anything is believed but a placeholder, a reference or a description. A
  plain word has to end its clause, which is what tells "is sunshine" from "is part of the form".
- Put right beside the word for password, a value has to be no English word.
- Introduced further on, or before the word, it has to be a likely password that nothing calls anything else.
"""

import re
from collections.abc import Iterator

from echo_daemon.redaction.cues import NAME_GOES_ON, PASSWORD_WORD, is_called_harmless, is_in_address
from echo_daemon.redaction.lookalikes import is_placeholder
from echo_daemon.redaction.passwords import LONGEST_PASSWORD, Likeness, likeness
from echo_daemon.redaction.patterns import any_of, regex
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values import SPACE, TOKEN_CHARACTER, Value, value_at
from echo_daemon.redaction.vocabulary import FAMOUS_PASSWORDS

_REACH = 100  # two short sentences
_REACH_BACK = 48  # a value and a few words
_LABEL_REACH = 24  # a label and a verb

_ADVERB = any_of("still now just also actually currently always literally simply probably definitely really again")
_CHINESE_ADVERB = any_of("""
    我们? 他们? 你 也 都 就 还 已经? 统一 默认 初始 现在 目前 应该 好像 可能 估计 暂时 临时 先 给 被 一直 依然 仍然 直接 帮我 请
    刚刚? 刚才 昨天 今天 记得 一般 全部? 其实 同样 一样 呢 的话
""")
_CHINESE_VERB = any_of("是 为 為 叫 (?:修?改|更新|换|设置?|設定?|重置|变|定)[成为為回到的了]是? 设置? 用的?是? 填的?是? 输入? 如下")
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
_WORD_BEFORE = regex(r"[\w'][ ]\Z")
_BESIDE = regex(r"""
    ["'`*\])]{0,3} (?:[\s\u3000]|[:：=,，(]|[!=]==?|-[ ]){0,8}   # `password x`, `setPassword("x")`, `== "x"`, the next line
    (?:默认的?|还?是)? [ ]?
""")

_ENDS_CLAUSE = regex(r"""(?i)
    ["'`”’」』】*]{0,2}
    (?: [ \t]* (?: \Z | [\r\n，。；！？、（）—] | [,.;!?)](?![\w(]) )
      | [ ] (?: [-(] | (?:and|but|so|if|then|now|btw|lol|please|pls|thanks|for|on|too|user(?:name)?|port|host)\b )
      | [ ]? (?: [了吧啊哈呀哦你帮请别先我试登连] | 然后 | 端口 | 用户 | [账帐]号 | 库名 | 记得 | 不要 | 麻烦 | 直接 | 就[行好可] ) )
""")
_COUNTS_SOMETHING = regex(r"""(?i)
    [ ]? (?: [位个次秒分天小条字年月毫轮行种%] | (?:char|digit|bit|byte|sec|min|ms|time|round|iter|token|day|user|row) )
""")
_NAME_OR_CALL_GOES_ON = regex(r"=[^=\s] | \( | \{")
_ACCOUNT = r"(?:\b(?:user(?:name)?|account|login|host|server|db|database|ssid)|用户名?|[账帐][号户]|主机|库名?|名[字称]?)"
_ACCOUNT_JUST_BEFORE = regex(rf"""(?i) {_ACCOUNT} (?:[ ]is[ ]|[ :：=是为叫用]*) ["'`]? \Z""")
_ACCOUNT_GIVEN = regex(rf"(?i) (?: {_ACCOUNT} [ :：=是为]+ \S+ | \b(?:root|admin) | @\S+ ) [ ,，/]+ (?:with[ ]|and[ ])? \Z")
# These are verbs and abbreviations too: "pass utf8 to it", "pin numpy126", "pwd is src".
_AMBIGUOUS_CUES = frozenset(("pass", "pin", "验证码", "安全码", "访问码"))

_INTRODUCED = regex(rf"""(?i)
    (?: (?P<anew> \b(?:to|it'?s|it[ ]is|(?:new|old)[ ]one[ ]is|try|tried|typed|entered)[ ] | [成试] | [新旧老来在前]的?是 )
      | \b(?:is|was|use|using|with|from|or|be|now)[ ] | [:：—→是为用从填] | -[>\ ] )
    [ ]? ["'`“「]? (?P<value>(?={TOKEN_CHARACTER}{{0,32}}[0-9]) {TOKEN_CHARACTER}{{6,{LONGEST_PASSWORD}}}+)
""")
_NAMED_AFTERWARDS = regex(rf"""(?i)
    (?<!{TOKEN_CHARACTER}) (?P<value>{TOKEN_CHARACTER}++) ["'`”」]?
    (?: [ ,—-]+ (?:(?:that|this|it)(?:'s|[ ]is)|is|was|as|for) [ ](?:the|my|our|a|your|its) (?:[ ][\w-]+){{0,3}} [ ]
      | [ ，]* (?:这个?|那个?)? (?:就?是|作为|当作?) [^\n，。]{{0,12}}
      | [ ]? (?:这个|<-+|←|[(（]) [^\n，。]{{0,8}} )
    \Z
""")


def _stated_passwords(text: str, cues: Matches) -> Iterator[Span]:
    searched = 0
    for cue in cues:
        start, end = cue.span()
        if NAME_GOES_ON.match(text, end):
            continue
        is_ambiguous = text[start:end].lower() in _AMBIGUOUS_CUES
        if value := _said_outright(text, start, end, is_ambiguous) or _put_beside(text, start, end, is_ambiguous):
            yield value.span
        if not is_ambiguous:
            yield from _introduced(text, max(end, searched), end + _REACH)
            yield from _named_afterwards(text, start)
            searched = end + _REACH - _LABEL_REACH


def _value_after(link: re.Match[str] | None) -> Value | None:
    value = link and value_at(link.string, link.end(), link.end() + LONGEST_PASSWORD + 1)
    if not link or not value or (value.text.isdigit() and _COUNTS_SOMETHING.match(link.string, value.end)):
        return None
    return value if value.is_quoted else value._replace(text=value.text.rstrip("?"))


def _outright_link(text: str, cue_start: int, cue_end: int) -> re.Match[str] | None:
    if link := _SAYS_OUTRIGHT.match(text, cue_end):
        return link
    if link := _COLON.match(text, cue_end):  # with no word before it, this is a field, and perhaps code
        is_in_sentence = _WORD_BEFORE.search(text, max(0, cue_start - 2), cue_start) and "=" not in link[0]
        return link if is_in_sentence or not text[cue_start].isascii() else None
    link = _TO.match(text, cue_end)
    return link if link and _VERB_OF_SETTING.search(text, max(0, cue_start - _REACH_BACK), cue_start) else None


def _said_outright(text: str, cue_start: int, cue_end: int, is_ambiguous: bool) -> Value | None:
    if not (value := _value_after(_outright_link(text, cue_start, cue_end))):
        return None
    if value.is_quoted and not value.text.isascii() and value.text.isalpha():
        return None if is_ambiguous or is_placeholder(value.text) else value
    ends_clause = bool(_ENDS_CLAUSE.match(text, value.end))
    if " " in value.text:
        return None  # a passphrase or a quoted sentence, which another rule tells apart
    least = Likeness.WORD if (ends_clause or value.is_quoted) and not is_ambiguous else Likeness.ODD
    return value if likeness(value.text) >= least else None


def _put_beside(text: str, cue_start: int, cue_end: int, is_ambiguous: bool) -> Value | None:
    link = _BESIDE.match(text, cue_end)
    if not link or not (value := _value_after(link)) or (looks := likeness(value.text)) is Likeness.NONE:
        return None
    if " " in value.text or (not value.is_quoted and "=" in value.text.rstrip("=")):
        return None
    if not link[0] and text[cue_start].isascii():
        return None
    is_plainly_beside = link[0] in ("", " ") and _ENDS_CLAUSE.match(text, value.end)
    follows_account = _ACCOUNT_GIVEN.search(text, max(0, cue_start - _REACH_BACK), cue_start)
    if is_ambiguous and not follows_account:
        is_pin = is_plainly_beside and value.text.isdigit() and text[cue_start:cue_end].lower() != "pass"
        least = Likeness.ODD if is_pin else Likeness.LIKELY if is_plainly_beside else Likeness.STRONG
    elif is_plainly_beside:
        least = Likeness.WORD if follows_account or not text[cue_start].isascii() else Likeness.ODD
    else:
        least = Likeness.LIKELY
    return value if looks >= least else None


def _introduced(text: str, start: int, end: int) -> Iterator[Span]:
    for match in _INTRODUCED.finditer(text, start, end + _REACH_BACK):
        value = Value(match["value"].rstrip(".?"), match.start("value"))
        if value.start > end or likeness(value.text) < Likeness.LIKELY:
            continue
        if value.text.isdigit() and not _is_a_numeric_password(text, value, is_given_anew=bool(match["anew"])):
            continue
        if not _is_called_something_else(text, value):
            yield value.span


def _is_a_numeric_password(text: str, value: Value, is_given_anew: bool) -> bool:
    """Numbers near the word are mostly settings and error codes."""
    is_round = value.text.endswith("00")
    is_plausible = value.text in FAMOUS_PASSWORDS or (is_given_anew and not is_round)
    return is_plausible and not _COUNTS_SOMETHING.match(text, value.end)


def _named_afterwards(text: str, cue_start: int) -> Iterator[Span]:
    if match := _NAMED_AFTERWARDS.search(text, max(0, cue_start - _REACH_BACK), cue_start):
        value = Value(match["value"], match.start())
        if likeness(value.text) >= Likeness.LIKELY and not _is_called_something_else(text, value):
            yield value.span


def _is_called_something_else(text: str, value: Value) -> bool:
    return bool(
        _ACCOUNT_JUST_BEFORE.search(text, max(0, value.start - _LABEL_REACH), value.start)
        or _NAME_OR_CALL_GOES_ON.match(text, value.end)
        or is_called_harmless(text, value.start, _LABEL_REACH)
        or is_in_address(text, value.start)
    )


RULES = (
    Rule(
        "password",
        PASSWORD_WORD,
        "minio 的密码是«{name}», and the password on the replica is «{Word}{d2}!». 密码不对就试试«{name}{d3}»",
        "the password is wrong, 密码是bcrypt加密的, the password is part of the form, 密码至少12位, pass utf8mb4 to it",
        _stated_passwords,
    ),
)
