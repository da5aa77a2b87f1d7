"""Tell a question from keywords, and find what it is about."""

import re
from os.path import commonprefix
from typing import Literal, NamedTuple

from echo_daemon.text import stopwords
from echo_daemon.text.tokens import CJK, pairs, runs, stem, words

_ASKS = re.compile(
    r"^\W*(?:what|when|where|which|who|whose|why|how|did|do|does|have|has|was|were|is|are|remind me)\b.*\s.*\s"
    r"|\?\W*$|[吗呢]\W*$|什么|怎么|怎样|如何|哪|多少|多久|是否|有没有|是不是|谁|啥|来着"
)
_RECALLS = re.compile(
    r"\b(?:(?:did|have|had) (?:i|we) (?:ever |once )?|what (?:i|we) )"
    r"(?:say|said|tell|told|mention|ask|write|wrote|talk|discuss|decide)(?! that\b)|\bremind me\b(?! to\b)"
    r"|\bdo you (?:remember|recall)\b"
    r"|(?:我|咱)们?(?:[上那][次回天]|[之以先]前|曾经|当时|刚才|[昨前今][天晚]|上个?(?:周|月|星期)|最近|有没有|是不是|是否|都|是|[跟和]你|怎么|有|在)+"
    r"(?:说|提|讲|问|聊|讨论)|我们?(?:说|提到?|讲|问|聊)过|记不?记?得我"
)
_CHINESE = re.compile(f"[{CJK}]")
_CLAUSES = re.compile(r".+?(?:[,;:!?。\n]+|\.\s|$)", re.S)
_LONGEST_ASKING = 200


class Term(NamedTuple):
    token: str
    text: str
    """As it stands in the folded query."""
    kind: Literal["word", "pair", "character"]

    @property
    def root(self) -> str:
        """What the word's other forms begin with too: `cach` of `caching`."""
        return commonprefix((self.text, self.token[1:])) or self.text if self.kind == "word" else self.text


def _length_in_words(folded: str) -> float:
    return len(words(folded)) + len(_CHINESE.findall(folded)) / 2


def is_question(folded: str) -> bool:
    return _length_in_words(folded) >= 2 and bool(_ASKS.search(folded))


def is_sentence(folded: str) -> bool:
    return _length_in_words(folded) >= 5 or is_question(folded) or bool(_RECALLS.search(folded))


def asks_about_the_past(folded: str) -> bool:
    return bool(_RECALLS.search(folded)) and is_question(folded)


def is_only_a_lookup(folded: str) -> bool:
    """As "what did I say about sudo?" is, and so answers nothing. "I said no sudo, why did you use it?" does."""
    if len(folded) > _LONGEST_ASKING or not _RECALLS.search(folded):
        return False
    told = [clause for clause in _CLAUSES.findall(folded) if not asks_about_the_past(clause)]
    return "".join(told) != folded and len(terms_of(" ".join(told))) <= 1


def subject_runs(folded: str) -> list[tuple[str, str]]:
    """The runs that are left without the words of asking and the particles."""
    stripped = stopwords.CHINESE_PHRASES.sub(" ", re.sub(rf"(?<=[{CJK}])(?<![小学传听游])说(?![明法服])", " ", folded))
    return runs(stopwords.CHINESE_PARTICLES.sub(" ", stripped))


def named_subject(folded: str) -> list[Term]:
    """What follows "about", even if it would otherwise pass for a stop word or a date: IT, Will, Friday."""
    return [Term(stem(word), word, "word") for word in re.findall(r"\babout (\w+)\W*$", folded)]


def terms_of(folded: str) -> list[Term]:
    terms = []
    for chinese, other in subject_runs(folded):
        terms += [Term(stem(word), word, "word") for word in words(other) if word not in stopwords.ENGLISH]
        terms += [Term(pair, pair, "pair") for pair in pairs(chinese) if not stopwords.CHINESE_WEAK.issuperset(pair)]
        terms += [Term(one, one, "character") for one in chinese if one not in stopwords.CHINESE_WEAK]
    return list({term.token: term for term in terms}.values())
