"""How much a value looks like a password that a person made up.

People's passwords are not random, and anything at all can be one. So looks never decide alone: they say how much
context a value needs. Each rule names the least `Likeness` that its context makes up for.
"""

from enum import IntEnum, auto

from echo_daemon.redaction.lookalikes import PUBLIC_PREFIX, is_path, is_placeholder, is_technical_term
from echo_daemon.redaction.names import (
    ADDRESS,
    CAMEL_CASE_WITH_A_NUMBER,
    NAME_OF_A_CREDENTIAL,
    NAME_OF_A_THING,
    NUMBERED_THING,
    QUANTITY,
    REFERENCE,
)
from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.randomness import HEX, UUID, is_random, odd_pairs, word_share
from echo_daemon.redaction.vocabulary import DESCRIBING_WORD, FAMOUS_PASSWORDS, LONG_WORD, NOT_PASSWORDS, PINYIN

SHORTEST_PASSWORD = 4  # a PIN
USUAL_PASSWORD = 6  # the least that most systems accept; shorter values are mostly numbers and abbreviations
LONGEST_PASSWORD = 128  # anything longer is a key or a blob, which other rules judge
_SHORTEST_RANDOM = 9  # below this, chance makes too many random values read as words, and the reverse
_ODD_PAIRS_OF_GIBBERISH = 3  # names such as `keycloak` have up to two
_SHORTEST_GIBBERISH = 8  # shorter ones are abbreviations, such as `xgboost`
_SHORTEST_COMPOUND = 10  # shorter words of English have no telling beginning or ending
_LEAST_WORD_SHARE_OF_A_NAME = 0.6  # random text changes case too, and has about 0.15
_HIGHEST_VERSION = 30  # few products have had more
_NUMBER_OF_A_PASSWORD = 3  # digits; one or two more often count versions or machines


class Likeness(IntEnum):
    NONE = auto()
    """A placeholder, a reference, a technical term, or a word that people say of passwords: `expired`."""
    WORD = auto()
    """Any other word or name: `sunshine`."""
    ODD = auto()
    """No English word, but as much like the name of a host, a branch or a ticket: `web01`, hex, four digits."""
    COINED = auto()
    """Letters that someone put together: pinyin, words run into one, gibberish."""
    LIKELY = auto()
    """A word and a number, or a long number."""
    STRONG = auto()
    """Random, or made to satisfy a password policy, with a capital or a symbol beside its digits."""


_WORD_AND_NUMBER = regex(r"(?P<word>[A-Za-z]+) [-_.]? (?P<number>[0-9]+) [A-Za-z]{0,3} \.?")
_CAPITALISED_WORDS_AND_NUMBER = regex(r"[A-Z][a-z]{3,} (?: \.[a-z]{3,} | (?:-[A-Za-z]+)+ -? ) [0-9]{1,4}")
_CASED_AS_A_NAME = regex(r"[A-Z]+ | [A-Z]{0,3} [a-z]+ (?:[A-Z][a-z]+)*")
_SYMBOL = regex(r"[@\#!%*&$^+?~]")
_PERCENT_ENCODED = regex("%[2-7][0-9A-F]")
_HEX_BY_ACCIDENT = regex(r"(?i) (?:a+|abc?d?e?) [0-9]+ | [0-9]+ (?:a+|abc?d?e?) | a1b2c3\w*")
_KEYBOARD_WALK = regex("(?i) qwer | asdf | zxcv | qazwsx | qweasd | poiuy | lkjhg | mnbvc")
_JOINER = regex("[-_.]")
_WORDS_AROUND_A_SYMBOL = regex(r"[A-Za-z]{4,} [@\#!$%&*] [A-Za-z]{2,} !*")
_DIGIT = regex("[0-9]")
_LETTER = regex(r"[^\x00-@\[-`{-\x7f]")
_SHUFFLED = regex(r"""
      (?=[0-9]|.*[0-9][A-Za-z])                                              # a digit that is not just at the end,
      (?=.*[a-z][A-Z]{2} | .*[A-Z]{2}[a-z][A-Z0-9] | .*[a-z][0-9]+[A-Z]+[0-9])   # capitals where no name has them,
      [A-Za-z0-9]{8,16}                                                      # and too short to measure
    | (?=.{20}) [a-z]* (?:[0-9]+[a-z]+){3,} [0-9]*                           # or long, with digits throughout
""")


def likeness(value: str) -> Likeness:
    if not SHORTEST_PASSWORD <= len(value) <= LONGEST_PASSWORD or value.lower() in NOT_PASSWORDS:
        return Likeness.NONE
    if value.isdigit():
        return Likeness.LIKELY if len(value) >= USUAL_PASSWORD else Likeness.ODD
    if value.lower() in FAMOUS_PASSWORDS:
        return Likeness.ODD if value.isalpha() else Likeness.LIKELY
    if _CAPITALISED_WORDS_AND_NUMBER.fullmatch(value) and not is_technical_term(value) and not is_path(value):
        return Likeness.COINED
    if _is_something_else(value):
        return Likeness.NONE
    if not _DIGIT.search(value):
        return _likeness_of_letters(value)
    if len(value) < USUAL_PASSWORD or not _LETTER.search(value):
        return Likeness.ODD
    return _likeness_of_letters_and_digits(value)


def is_name_of_a_credential(value: str) -> bool:
    """A variable or a type, such as `db_password`."""
    return len(value) <= LONGEST_PASSWORD and bool(NAME_OF_A_CREDENTIAL.fullmatch(value))


def _is_something_else(value: str) -> bool:
    return bool(
        QUANTITY.fullmatch(value)
        or ADDRESS.fullmatch(value)
        or is_name_of_a_credential(value)
        or (REFERENCE.fullmatch(value) and not is_random(value))
        or PUBLIC_PREFIX.match(value)
        or is_placeholder(value)
        or is_technical_term(value)
        or is_path(value)
    )


def _likeness_of_letters(value: str) -> Likeness:
    if _KEYBOARD_WALK.search(value):
        return Likeness.LIKELY
    parts = (_JOINER.sub("", value), *value.split("_"))
    if any(len(part) >= USUAL_PASSWORD and PINYIN.fullmatch(part) for part in parts):
        return Likeness.COINED
    if not _LETTER.search(value) or DESCRIBING_WORD.fullmatch(value):
        return Likeness.NONE
    if not value.isalpha():
        return _likeness_of_letters_and_symbols(value)
    is_one_case = value.islower() or value.isupper()
    if not is_one_case and is_random(value, _SHORTEST_RANDOM):
        return Likeness.STRONG
    is_gibberish = is_one_case and odd_pairs(value) >= _ODD_PAIRS_OF_GIBBERISH
    is_run_together = value.islower() and len(value) >= _SHORTEST_COMPOUND and not LONG_WORD.fullmatch(value)
    if is_run_together or (is_gibberish and len(value) >= _SHORTEST_GIBBERISH):
        return Likeness.COINED
    return Likeness.ODD if is_gibberish else Likeness.WORD


def _likeness_of_letters_and_symbols(value: str) -> Likeness:
    if _SYMBOL.search(value) and not value.islower() and is_random(value):
        return Likeness.STRONG
    if _WORDS_AROUND_A_SYMBOL.fullmatch(value):
        return Likeness.COINED
    if value.count("-") == 1 and value.partition("-")[0] in NOT_PASSWORDS:  # per-tenant, server-side
        return Likeness.NONE
    return Likeness.ODD if _SYMBOL.search(value.rstrip("!?")) else Likeness.WORD


def _is_a_pet_name(word: str, number: str) -> bool:
    """A long word with a short number, as in `sunflower7`, unless that counts machines or versions: `worker12`."""
    is_version = int(number) <= _HIGHEST_VERSION and LONG_WORD.fullmatch(word)
    is_counting = number.startswith("0") or NUMBERED_THING.fullmatch(word) or is_version
    is_long = len(word) + len(number) >= _SHORTEST_GIBBERISH
    return word.islower() and is_long and len(number) < _NUMBER_OF_A_PASSWORD and not is_counting


def _likeness_of_letters_and_digits(value: str) -> Likeness:
    word_and_number = _WORD_AND_NUMBER.fullmatch(value)
    if word_and_number and not _CASED_AS_A_NAME.fullmatch(word_and_number["word"]):
        word_and_number = None
    if word_and_number and PINYIN.fullmatch(word_and_number["word"]):
        return Likeness.STRONG if value[0].isupper() else Likeness.LIKELY
    if UUID.fullmatch(value) or (HEX.fullmatch(value) and not _HEX_BY_ACCIDENT.fullmatch(value)):
        return Likeness.ODD
    if word_and_number and "-" not in value and _is_a_pet_name(word_and_number["word"], word_and_number["number"]):
        return Likeness.COINED
    if NAME_OF_A_THING.fullmatch(value) and not is_random(value) and not _KEYBOARD_WALK.search(value):
        return Likeness.ODD
    if CAMEL_CASE_WITH_A_NUMBER.fullmatch(value) and word_share(value) > _LEAST_WORD_SHARE_OF_A_NAME:
        return Likeness.ODD
    if _SYMBOL.search(value) and "/" not in value and not _PERCENT_ENCODED.search(value):
        return Likeness.STRONG
    if word_and_number:
        is_by_policy = word_and_number["word"].istitle() and len(word_and_number["number"]) >= _NUMBER_OF_A_PASSWORD
        return Likeness.STRONG if is_by_policy else Likeness.LIKELY
    return Likeness.STRONG if is_random(value, _SHORTEST_RANDOM) or _SHUFFLED.fullmatch(value) else Likeness.LIKELY
