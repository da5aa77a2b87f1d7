"""Whether a value can be a password that a person made up.

People's passwords are not random, and almost anything can be one. So looks rule out only what is plainly something
else, and otherwise leave the decision to the context.
"""

from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.values.everyday import is_everyday
from echo_daemon.redaction.values.lookalikes import (
    PUBLIC_PREFIX,
    is_notation,
    is_path,
    is_placeholder,
    is_reference,
    is_technical_term,
)
from echo_daemon.redaction.values.randomness import odd_pairs
from echo_daemon.redaction.values.vocabulary import DESCRIBING_WORD, FAMOUS_PASSWORDS, LONG_WORD, NOT_PASSWORDS, PINYIN

SHORTEST_PASSWORD = 4  # a PIN
USUAL_PASSWORD = 6  # the least that most systems accept; shorter values are mostly numbers and abbreviations
LONGEST_PASSWORD = 128  # anything longer is a key or a blob, which other rules judge
_ODD_PAIRS_OF_GIBBERISH = 3  # names such as `keycloak` have up to two
_SHORTEST_COMPOUND = 10  # most shorter runs of letters are one word

_LETTER_OR_DIGIT = regex(r"[^\x00-/:-@\[-`{-\x7f]")
_WORDS = regex(r"(?:[A-Z]?[a-z]+|[A-Z]+s?) (?:['-][A-Za-z]+)* [!?,.:;]?")


def is_no_password(value: str) -> bool:
    """A placeholder, an address, a quantity, or a word that people say of passwords: `wrong`."""
    if not SHORTEST_PASSWORD <= len(value) <= LONGEST_PASSWORD or value.lower() in NOT_PASSWORDS:
        return True
    if value.lower() in FAMOUS_PASSWORDS:
        return False
    is_blank = not _LETTER_OR_DIGIT.search(value)
    return bool(is_blank or is_notation(value) or PUBLIC_PREFIX.match(value) or is_placeholder(value))


def is_description(value: str) -> bool:
    """Such as `expired` or `optionally`."""
    return bool(DESCRIBING_WORD.fullmatch(value)) and not PINYIN.fullmatch(value.lower())


def could_be_password(value: str) -> bool:
    """Enough for a value that stands where only a password would."""
    if value.lower() in FAMOUS_PASSWORDS:
        return True
    if is_no_password(value) or is_description(value):
        return False
    return not (is_reference(value) or is_path(value) or is_technical_term(value))


def stands_out(value: str) -> bool:
    """It could be a password, and could not be the next word of a sentence."""
    is_famous = value.lower() in FAMOUS_PASSWORDS
    return could_be_password(value) and (is_famous or not _WORDS.fullmatch(value) or is_coined(value))


def is_coined(letters: str) -> bool:
    """Letters that someone put together: pinyin, words run into one, gibberish."""
    lower = letters.lower()
    if not letters.isalpha() or len(letters) < USUAL_PASSWORD or is_everyday(lower):
        return False
    is_compound = letters.islower() and len(letters) >= _SHORTEST_COMPOUND and not LONG_WORD.fullmatch(letters)
    return is_compound or bool(PINYIN.fullmatch(lower)) or odd_pairs(letters) >= _ODD_PAIRS_OF_GIBBERISH
