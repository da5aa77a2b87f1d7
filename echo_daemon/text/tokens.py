"""The tokens that index a message.

Grams make any substring findable: every 1 and 2 characters of Chinese, every 1 and 3 of anything else. Two
of anything else are a gram only where no letter from a to z follows, so 27 grams cover them; a prefix query would too,
but FTS5 merges all its lists before it yields a row.
Whole words let matches be counted without being read, and stems serve questions. The parts of identifiers are both.
"""

import re
import string
import threading
import unicodedata
import zlib
from functools import cache, lru_cache
from operator import add

import Stemmer

from echo_daemon.text.folding import fold, simplified_forms

TOKENS_VERSION = 2
"""Raise this when a text gets other tokens than before. Stores then rebuild their index."""

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U000323af"
_RUNS = re.compile(rf"([{CJK}]+)|([^\s\x00-\x1f\x7f{CJK}]+)")
_WORDS = re.compile(rf"[^\W_{CJK}]+")
_LOOSE_PAIRS = re.compile(r"(?=(..)(?![a-z]))")
_HUMPS = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]")
_ASCII_WORDS = re.compile(r"[A-Za-z0-9]+")
_CAMEL_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_STEM_MARK, WORD_MARK = "Ω", "Δ"  # folding never yields a capital, so no gram can be taken for one of these
_LONGEST_WORD, _LONGEST_WHOLE_WORD = 48, 14

# The stemmer only trims endings, but "what did I buy" is answered by "I bought".
_IRREGULAR = {
    form: forms[0]
    for forms in map(
        str.split,
        """become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
        child children, choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, feel felt,
        find found, fly flew flown, forget forgot forgotten, freeze froze frozen, give gave given, go went gone,
        grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known,
        lose lost, make made, mean meant, meet met, pay paid, rebuild rebuilt, rewrite rewrote rewritten, run ran,
        see saw seen, sell sold, send sent, sleep slept, speak spoke spoken, spend spent, stick stuck, take took taken,
        teach taught, think thought, throw threw thrown, understand understood, wear wore worn, write wrote written
        """.split(","),
    )
    for form in forms[1:]
}


@cache
def libraries() -> str:
    """Names the tables that tokens are made with. Other ones give other tokens for a few rare characters and words."""
    forms = zlib.crc32(repr(simplified_forms()).encode())
    return f"{unicodedata.unidata_version}/{Stemmer.version()}/{forms:x}"


def runs(folded: str) -> list[tuple[str, str]]:
    """Each stretch of the text as (Chinese, "") or ("", anything else)."""
    return _RUNS.findall(folded)


def pairs(chinese: str) -> list[str]:
    return list(map(add, chinese, chinese[1:]))


def words(folded: str) -> list[str]:
    return _WORDS.findall(folded)


def camel_parts(text: str) -> list[str]:
    if not _HUMPS.search(text):
        return []
    humped = filter(_HUMPS.search, set(_ASCII_WORDS.findall(text)))
    return [part.lower() for word in humped if len(word) <= _LONGEST_WORD for part in _CAMEL_PARTS.findall(word)]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english", 0)


_OWN = _PerThread()


def stem(word: str) -> str:
    return f"{_STEM_MARK}{_OWN.stemmer.stemWord(_IRREGULAR.get(word, word[:_LONGEST_WORD]))}"


def whole_word(piece: str) -> str | None:
    """The token of the texts that have this piece as a word. A shorter word is a gram already."""
    return WORD_MARK + piece if 3 < len(piece) <= _LONGEST_WHOLE_WORD and piece.isalpha() and piece.isascii() else None


@lru_cache(maxsize=8192)
def _word_tokens(word: str) -> str:
    return f"{stem(word)} {whole_word(word) or ''}"


def _run_tokens(run: str) -> str:
    grams = {run[i : i + 3] for i in range(len(run) - 2)}
    return " ".join((*grams, *set(_LOOSE_PAIRS.findall(run)), *map(_word_tokens, set(words(run)))))


_common_run_tokens = lru_cache(maxsize=8192)(_run_tokens)


def index_tokens(text: str) -> bytes:
    """As UTF-8, to pass from a worker to SQLite undecoded. Some repeat: FTS5 drops those faster than we could."""
    folded = fold(text)
    tokens = [*set(folded), *map(_word_tokens, camel_parts(text))]
    for chinese, other in set(runs(folded)):
        if chinese:
            tokens += set(map(add, chinese, chinese[1:]))
        else:
            tokens.append(_common_run_tokens(other) if len(other) < 12 else _run_tokens(other))
    return " ".join(tokens).encode()


def quoted(token: str) -> str:
    return '"' + token.replace('"', '""') + '"'


def substring_query(piece: str) -> tuple[list[str], bool]:
    """FTS5 terms that every text holding the folded piece has, and whether having them proves that it holds it."""
    terms = []
    found = runs(piece)
    for chinese, other in found:
        run, width = (chinese, 2) if chinese else (other, 3)
        if len(other) == 2:
            terms.append(f"({' OR '.join(quoted(other + letter) for letter in ('', *string.ascii_lowercase))})")
        else:
            last = max(0, len(run) - width)
            terms += [quoted(run[start : start + width]) for start in (*range(0, last, 2), last, *range(1, last, 2))]
    return terms, len(terms) == 1 and "".join(found[0]) == piece
