"""Passwords that stand some way from the word for one: "密码不对，试试…", "… is the password".

The value has to be a likely password that nothing calls anything else. Beyond that:

- In a typed message whose password has not been given yet, any such value after the word is the password.
- In a paste, or once the password has been given, a word such as "is" or "try" has to introduce it.
- Before the word, the sentence has to say that it is the password. A name there mostly says whose password it is.
- Letters without a number have to stand apart: introduced, or between a pause and the end of the sentence.
- A number is mostly a setting or an error code, unless it is given as the old or the new one.
"""

import re
from collections.abc import Iterator

from echo_daemon.redaction.cues import (
    ACCOUNT_WORD,
    AMBIGUOUS_PASSWORD_WORDS,
    LONGEST_TYPED_MESSAGE,
    PASSWORD_WORD,
    is_called_harmless,
    is_in_address,
    is_part_of_something_else,
)
from echo_daemon.redaction.passwords import USUAL_PASSWORD, Likeness, likeness
from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.rule import HIDDEN, Matches, Rule, Span, captured
from echo_daemon.redaction.stated import stated_password
from echo_daemon.redaction.values import TOKEN_CHARACTER, WORD_AND_NUMBER, Value
from echo_daemon.redaction.vocabulary import FAMOUS_PASSWORDS, PINYIN
from echo_daemon.redaction.wording import COUNTS_SOMETHING

_REACH = 100  # two short sentences
_REACH_BACK = 48  # a value and a few words
_LABEL_REACH = 24  # a label and a verb
_LONGEST_VALUE = 64  # so that a value which begins within reach is read to its end
_SHORTEST_WORD = 8  # shorter words are too often a part of the sentence

_CANDIDATE = regex(rf"(?<!{TOKEN_CHARACTER}) {TOKEN_CHARACTER}{{{USUAL_PASSWORD},}}+")
# Logs have a word for password on every line, so the pattern itself passes over plain words, numbers and addresses.
_CANDIDATE_IN_A_PASTE = regex(rf"""
    (?<!{TOKEN_CHARACTER}) (?=[^\s0-9]{{0,32}}+[0-9]) (?![0-9.:]+\s) {TOKEN_CHARACTER}{{{USUAL_PASSWORD},}}+
""")
_OPENING = r"""[ ]? ["'`“「]? \Z"""
_GIVEN_ANEW = regex(rf"""(?i)
    (?: \b (?: to | it'?s | it[ ]is | (?:new|old)[ ]one[ ]is | try | tried | typed | entered ) [ ]
      | [成试] | [新旧老来在前]的?是 ) {_OPENING}
""")
_INTRODUCED = regex(
    rf"(?i) (?: \b(?:is|was|use|using|from|be|now)[ ] | [:：—→是为用从填就] | 那个 | -[>\ ] ) {_OPENING}"
)
_TO_BE_TYPED = regex(rf"(?i) (?: \b(?:type|enter|it'?s|make[ ]it)[ ] | 输入? ) {_OPENING}")
_AFTER_A_PAUSE = regex(r"(?:[\n，：(（]|[,:.?][ ]) [ ]? \Z")
_ENDS_SENTENCE = regex(r"""(?m) ["'`”」]? [ ]? (?: $ | [，。)）] | [,.]\B | 就 )""")
_SNAKE_CASE = regex("[a-z]_[a-z]")
_SAID_TO_BE_THE = regex(rf"""(?i)
    (?<!{TOKEN_CHARACTER}) (?P<value>{TOKEN_CHARACTER}++) ["'`”」]?
    (?: [ ,—-]+ (?: (?:that|this|it)(?:'s|[ ]is) | is | was | as | for | when[ ].{{0,24}} )
        [ ](?:the|my|our|a|your|its) (?:[ ][\w-]+){{0,3}} [ ]                 # … is the staging password
      | [ ，]* (?:这个?|那个?)? (?:就?是|作为|当作?) [^\n，。]{{0,12}}        # …这个是跳板机的密码
      | [ ]? (?:这个|<-+|←|[(（]) [^\n，。]{{0,8}} )                          # … (sudo password)
    \Z
""")

_CALLED_A_PLACE_OR_PERSON = regex(rf"""(?i)
    (?: {ACCOUNT_WORD} (?:[ ]is[ ]|[ :：=是为叫用]*) | \b(?:for|of|on|in|at|by|see)[ ] | [给在见跟和找问看] ) {_OPENING}
""")
_NAME_GOES_ON = regex(r"""
      =[^=\s] | [({] | :[0-9] | 's\b
    | [ ]? (?: 的 | 上 | 里 | 中 | [这那]台 | 那个 | 用户 | [账帐]号 | (?:保险)?库 | 表 | 分支 | 机器 | 环境 | 字段 )
""")

_HANDS_OVER = verbose(r"""(?i)
    (?: \b (?: it'?s | one'?s | one[ ]is | try | tried | typed? | enter(?:ed)? | use | with ) [ ]
      | \b (?: make[ ]it | (?:set|changed?)[ ]it[ ]to ) [ ]
      | (?: [输填设]入?的是? | [设改换]置?[成为] | 试试 | 试一?下 | 输入? ) [ ]?
      | (?: 还是 | 应该是 | [，,]是 | [新旧]的是 | 现在用 ) [ ]? )
    ["'`“「]?
""")
_TYPE_THIS = r"[ ]?，?(?:输|填|试试?)(?:这个|它)"
_NEW_VALUE = rf"[A-Za-z]{TOKEN_CHARACTER}{{5,}}"
_FIRST_WORD = regex(r"([A-Za-z]+) .*")
_ABOUT_ACCESS = regex(r"""(?i)
      \b (?: (?:log|sign)(?:g?ing|g?ed|s)? [ ]?in(?:to)? | get[ ]in(?:to)? | locked[ ]out | denied
           | sudo | ssh | unlock | protected | wi-?fi | vpn | same[ ](?:user|email) ) \b
    | 登[录陆一不进上] | 再登 | 管理员 | 解[锁压密] | 大小写 | [输记]错 | 进不去 | 连不上 | 进去 | 能进
""")
_COULD_BE_AN_ACCOUNT = regex(r"(?i) (?: (?:use|with)[ ] | [成为是] [ ]? ) \Z")


def _mentioned_passwords(text: str, cues: Matches) -> Iterator[Span]:
    is_typed, searched = len(text) <= LONGEST_TYPED_MESSAGE, 0
    for cue in cues:
        start, end = cue.span()
        if is_part_of_something_else(text, end) or text[start:end].lower() in AMBIGUOUS_PASSWORD_WORDS:
            continue
        is_awaited = is_typed and HIDDEN not in text and not stated_password(text, start, end)
        for value in _candidates(text, max(end, searched), end + _REACH, is_typed):
            if _is_the_password(text, value, is_awaited) and not _is_called_something_else(text, value):
                yield value.span
        searched = end + _REACH
        if is_typed and (said := _SAID_TO_BE_THE.search(text, max(0, start - _REACH_BACK), start)):
            value = Value(said["value"], said.start())
            if likeness(value.text) >= Likeness.COINED and not _is_called_something_else(text, value):
                yield value.span


def _candidates(text: str, start: int, end: int, is_typed: bool) -> Iterator[Value]:
    for match in (_CANDIDATE if is_typed else _CANDIDATE_IN_A_PASTE).finditer(text, start, end + _LONGEST_VALUE):
        if match.start() < end:
            yield Value(match[0].rstrip(".?"), match.start())


def _is_the_password(text: str, value: Value, is_awaited: bool) -> bool:
    is_given_anew = _follows(_GIVEN_ANEW, text, value)
    if value.text.isdigit():
        is_famous = value.text in FAMOUS_PASSWORDS and _follows(_INTRODUCED, text, value)
        is_round = value.text.endswith("00")
        return (is_famous or (is_given_anew and not is_round)) and not COUNTS_SOMETHING.match(text, value.end)
    is_introduced = is_given_anew or _follows(_INTRODUCED, text, value)
    if not is_awaited:
        return is_introduced and likeness(value.text) >= Likeness.LIKELY
    if _follows(_TO_BE_TYPED, text, value) and _ENDS_SENTENCE.match(text, value.end):
        return len(value.text) >= _SHORTEST_WORD and likeness(value.text) >= Likeness.WORD
    stands_apart = is_introduced or (_follows(_AFTER_A_PAUSE, text, value) and _ENDS_SENTENCE.match(text, value.end))
    if stands_apart:
        return likeness(value.text) >= Likeness.COINED
    least = Likeness.LIKELY if value.text.isalpha() else Likeness.COINED
    return likeness(value.text) >= least and not _SNAKE_CASE.search(value.text)


def _handed_over(text: str, matches: Matches) -> Iterator[Span]:
    """With no word for password, the value has to be one that a person made up, in a message about getting in."""
    if len(text) > LONGEST_TYPED_MESSAGE:
        return
    is_about_access = bool(_ABOUT_ACCESS.search(text))
    for start, end in captured(text, matches):
        value = Value(text[start:end].rstrip(".?"), start)
        if _is_made_up(text, value, is_about_access) and not _is_called_something_else(text, value):
            yield value.span


def _is_made_up(text: str, value: Value, is_about_access: bool) -> bool:
    if "/" in value.text or likeness(value.text) < Likeness.COINED:
        return False
    is_pinyin = bool(PINYIN.fullmatch(_FIRST_WORD.sub(r"\1", value.text)))
    if value.text.isalpha():  # with no number, a word run together is as likely a library
        return is_about_access and is_pinyin and not _follows(_COULD_BE_AN_ACCOUNT, text, value)
    return is_about_access or (is_pinyin and not _follows(_COULD_BE_AN_ACCOUNT, text, value))


def _follows(pattern: re.Pattern[str], text: str, value: Value) -> bool:
    return bool(pattern.search(text, max(0, value.start - _LABEL_REACH), value.start))


def _is_called_something_else(text: str, value: Value) -> bool:
    return bool(
        _follows(_CALLED_A_PLACE_OR_PERSON, text, value)
        or _NAME_GOES_ON.match(text, value.end)
        or is_called_harmless(text, value.start, _LABEL_REACH)
        or is_in_address(text, value.start)
    )


RULES = (
    Rule(
        "password",
        PASSWORD_WORD,
        "开机密码就是我名字加生日，«{name}{d8}»",
        "reset the password for {name}{d2}, 密码过期时间是864000",
        _mentioned_passwords,
    ),
    Rule(
        "password",
        rf"{_HANDS_OVER}({_NEW_VALUE})|({_NEW_VALUE}){_TYPE_THIS}",
        "sorry, it's «{Word}_{d4}», sign in again",
        "try resnet101, and sign in with OAuth2",
        _handed_over,
        trigger=rf"{WORD_AND_NUMBER}|我输的",
    ),
)
