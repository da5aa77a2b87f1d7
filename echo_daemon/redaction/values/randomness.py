"""Whether a machine drew a value at random. This tells keys from names; it says nothing about people's passwords."""

from itertools import pairwise

from echo_daemon.redaction.patterns import regex

COMMIT_LENGTH = 40
SAMPLE = 256  # enough to judge any value by, so that a long one costs no more

# The letters that commonly follow each letter in English, pinyin and identifiers: about half of all pairs.
_FOLLOWERS = (
    "a:bcdfgiklmnoprstuvwxy b:aceijlorsuy c:acehiklmorstuy d:abdeilorsu e:abcdefgiklmnopqrstuvwxy f:aefilorstuy "
    "g:aeghilnorsu h:aeiortuy i:abcdefglmnoprstuvxz j:eisu k:aeilosuw l:acdeilopstuy m:abdeimopsu "
    "n:acdefgiklnopstuv o:abcdfgiklmnoprstuvw p:aeiloprstuy q:ilu r:acdefgiklmnoprstuvwy s:acefhiklmnopstuy "
    "t:acdefhilmoprstuy u:abcdefgilmnoprst v:aeio w:aehinorst x:ceipt y:aeinpstu z:aehio "
)
_COMMON_PAIRS = frozenset((entry[0], follower) for entry in _FOLLOWERS.split() for follower in entry[2:])
_SHORTEST_WORD = 3  # any two letters are a common pair half of the time
_LETTERS_PER_ODD_PAIR = 6  # a compound has an odd pair where its words meet

# Random text has about 0.15 of its length in words, and a name nearly all of it.
_MOST_WORD_SHARE = 0.5
# A short random value can hold a word by chance, but then it still changes case or class at every turn.
_MOST_WORD_SHARE_IF_CHOPPY = 0.65
_CHOPPY_CHUNK_LENGTH = 2.7
_FEWEST_CHUNKS = 3  # two are a word and a number
_SHORTEST_RANDOM_PART = 8  # ids such as `a1-b2-c3` are made of shorter parts
_SHORTEST_KEY = 12

HEX = regex(r"(?:0x)? (?:[0-9a-f]+ | [0-9A-F]+)")
UUID = regex(r"(?i) [0-9a-f]{8} (?:-[0-9a-f]{4}){3} -[0-9a-f]{12}")
_CHUNK = regex(r"[A-Z]?[a-z]+ | [A-Z]+(?![a-z]) | [0-9]+")
_SEPARATOR = regex(r"[-_./:]")
_SNAKE_CASE = regex(r"[a-z]{1,12}[0-9]{0,4} (?:_[a-z]{1,12}[0-9]{0,4})+")
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def odd_pairs(letters: str) -> int:
    """How many neighbouring letters would be unusual in a word."""
    return sum(pair not in _COMMON_PAIRS for pair in pairwise(letters.lower()))


def is_word(chunk: str) -> bool:
    return len(chunk) >= _SHORTEST_WORD and chunk.isalpha() and odd_pairs(chunk) <= len(chunk) // _LETTERS_PER_ODD_PAIR


def word_share(value: str) -> float:
    """How much of the value reads as words, from 0 to 1."""
    chunks = _CHUNK.findall(value[:SAMPLE])
    return sum(map(len, filter(is_word, chunks))) / max(1, sum(map(len, chunks)))


def is_random(value: str, shortest: int = _SHORTEST_KEY) -> bool:
    if len(value) < shortest:
        return False
    value = value[:SAMPLE]
    if HEX.fullmatch(value) or UUID.fullmatch(value):
        return not value.isdigit() and len(set(value)) > _FEWEST_CHUNKS
    if _SNAKE_CASE.fullmatch(value) or _ALPHABET in value.lower() or "xxxx" in value.lower():
        return False
    part = max(_SEPARATOR.split(value), key=len)
    chunks = len(_CHUNK.findall(part))
    if len(part) < min(_SHORTEST_RANDOM_PART, shortest - 2) or (chunks < _FEWEST_CHUNKS and not part.isalpha()):
        return False
    is_choppy = len(part) < chunks * _CHOPPY_CHUNK_LENGTH
    return word_share(value) < (_MOST_WORD_SHARE_IF_CHOPPY if is_choppy else _MOST_WORD_SHARE)
