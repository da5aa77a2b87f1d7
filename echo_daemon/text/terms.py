"""What a text is about: its words, and the pairs and characters of its Chinese, without those that say nothing."""

import re
from os.path import commonprefix
from typing import Literal, NamedTuple

from echo_daemon.text import stopwords
from echo_daemon.text.folding import fold
from echo_daemon.text.tokens import CJK, camel_parts, pairs, runs, stem, words

_SAYING = re.compile(rf"(?<=[{CJK}])(?<![小学传听游])说(?![明法服])")  # the verb, and not 小说 or 说明
_UNITS = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")


class Term(NamedTuple):
    token: str
    text: str
    """As it stands in the folded text."""
    kind: Literal["word", "pair", "character"]

    @property
    def root(self) -> str:
        """What the word's other forms begin with too: `cach` of `caching`."""
        return commonprefix((self.text, self.token[1:])) or self.text if self.kind == "word" else self.text


def subject_runs(folded: str) -> list[tuple[str, str]]:
    """The runs that are left without the words of asking and the particles."""
    stripped = stopwords.CHINESE_PHRASES.sub(" ", _SAYING.sub(" ", folded))
    return runs(stopwords.CHINESE_PARTICLES.sub(" ", stripped))


def terms_of(folded: str) -> list[Term]:
    """Each token once."""
    found: dict[str, Term] = {}
    for chinese, other in dict.fromkeys(subject_runs(folded)):
        for word in words(other):
            if word not in stopwords.ENGLISH:
                term = Term(stem(word), word, "word")
                found[term.token] = term
        for pair in pairs(chinese):
            if pair not in found and not stopwords.CHINESE_WEAK.issuperset(pair):
                found[pair] = Term(pair, pair, "pair")
        for character in chinese:
            if character not in found and character not in stopwords.CHINESE_WEAK:
                found[character] = Term(character, character, "character")
    return list(found.values())


def terms_with_camel_parts(text: str) -> list[Term]:
    return terms_of(" ".join((fold(text), *camel_parts(text))))


def units(folded: str) -> list[str]:
    """Its distinct words and Chinese characters. A phrase that stands whole in a text has none that the text lacks."""
    return list(set(_UNITS.findall(folded)))


def first_unit(folded: str) -> str:
    """Empty if it has none, as `->` has not."""
    return unit[0] if (unit := _UNITS.search(folded)) else ""
