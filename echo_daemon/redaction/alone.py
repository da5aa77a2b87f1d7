"""Passwords with nothing around them to say what they are.

Only two things are sure enough. One is a likely password that is the whole message, as when the agent has just asked
for it. The other is the shape that password policies produce and little else has: a word, a symbol and a number.
"""

from collections.abc import Iterator

from echo_daemon.redaction.cues import LONGEST_TYPED_MESSAGE, is_called_harmless, is_in_address
from echo_daemon.redaction.passwords import Likeness, likeness
from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.rule import Matches, Rule, Span, captured_if
from echo_daemon.redaction.values import TOKEN_CHARACTER
from echo_daemon.redaction.vocabulary import PINYIN

_LONGEST_ALONE = 32  # longer runs are judged as keys
_LABEL_REACH = 16  # a label right before it

_NAME_WITH_PARTS = regex(r"(?P<first>[A-Za-z0-9]+) (?:[-_./][A-Za-z0-9]+)+")
_NAME_LIKE_A_PASSWORD = regex(r"[A-Z][a-z]+ [_.-] [A-Za-z]* [0-9]+ | [a-z]+ [_.] [a-z]{3,} [0-9]{2,}")
_LONG_WORD_OR_NUMBER = regex(r"[A-Za-z]{6} | [0-9]{5} | [a-z]123 | 520")  # which `stm32f103` and `cifar100` lack
_LETTERS = regex("[A-Za-z]+")
# The least that each of the shapes below has, in a form that is cheap to look for in every message.
_POLICY_MARK = verbose(r"""
      [A-Za-z] [@\#!$%&*]+ [0-9]{2}
    | [A-Za-z] [0-9]{2,} [@\#!$]
    | [a-z] [!$&*] [A-Za-z]+ [0-9]
    | [Pp]@[s$]{2}
    | (?i: qwer | asdf | zxcv | 1qaz | 1q2w )
""")
_POLICY_SHAPE = regex(r"""
      [A-Z][A-Za-z0-9]*[a-z] [@\#!$%&*]{1,2} [0-9]{3,8} [A-Za-z]{0,4} [@\#!$%&*]*   # Word@2024
    | [A-Za-z]{2,} [@!$] [0-9]{3,8} [@\#!$%&*]*                                     # word@2024, but not repo#2024
    | [A-Z][A-Za-z0-9_-]+[a-z] [-_]? [0-9]{2,8} [@\#!$]{1,3} [A-Za-z]{0,4}          # Word41!
    | [A-Za-z]{3,} [!$&*] [A-Za-z]{3,} [0-9]{1,4} !?                                # word&word3
    | [Pp]@[s$]{2}\S+
    | (?i: (?=.*[0-9]) [0-9!@\#]* (?:qwer|asdf|zxcv|qaz|q2w) \S* )                  # a walk on the keyboard
""")
_TOKEN = regex(rf"{TOKEN_CHARACTER}+")


def _is_password_alone(value: str) -> bool:
    if value.isdigit() or len(value) > _LONGEST_ALONE:
        return False
    name = _NAME_WITH_PARTS.fullmatch(value)  # a branch, a model, a file or an id
    if name and not PINYIN.fullmatch(name["first"]) and not _NAME_LIKE_A_PASSWORD.fullmatch(value):
        return False
    looks = likeness(value)
    if looks is Likeness.LIKELY:
        return bool(_LONG_WORD_OR_NUMBER.search(value)) or any(map(PINYIN.fullmatch, _LETTERS.findall(value)))
    return looks is Likeness.STRONG or (looks is Likeness.COINED and value.isalnum())


def _shaped_by_a_policy(text: str, _: Matches) -> Iterator[Span]:
    if len(text) > LONGEST_TYPED_MESSAGE:
        return
    for token in _TOKEN.finditer(text):
        value = token[0].rstrip(".?").rpartition("/")[2]
        start = token.start() + token[0].rindex(value)
        is_shaped = _POLICY_SHAPE.fullmatch(value) and likeness(value) >= Likeness.LIKELY
        if is_shaped and not is_in_address(text, start) and not is_called_harmless(text, start, _LABEL_REACH):
            yield start, start + len(value)


RULES = (
    Rule(
        "password",
        rf"^\s*({TOKEN_CHARACTER}*[0-9]{TOKEN_CHARACTER}*)\s*$",
        "«{name}{d3}»",
        "python3.11",
        captured_if(_is_password_alone),
        trigger=r"^\s*[!-~\xc0-\xff]*[0-9][!-~\xc0-\xff]*\s*$",
        needs_whole_message=True,
    ),
    Rule(
        "password",
        _POLICY_MARK,
        "那就试试 «{Word}@{d4}» 吧",
        "see Issue#1234 and react@18, Recall@100 fell",
        _shaped_by_a_policy,
    ),
)
