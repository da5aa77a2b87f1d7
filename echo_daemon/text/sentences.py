"""Tell a question from keywords, and a message that only asks from one that tells. All of it takes folded text."""

import re

from echo_daemon.text.terms import Term, terms_of
from echo_daemon.text.tokens import CJK, stem, words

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
# Stricter than _ASKS, for it judges what was said: 不管多少钱都要审核 tells something.
_ENDS_IN_ASKING = re.compile(r"(?:\?|[吗呢]|来着)\W*$")
_CHANGE = re.compile(
    r"改[成为到用回]|换[成到用回]|调[成到为高低大小]|[提升降加减缩挪延]到|推迟|提前|延期|作废|不再|不用了|从现在|以后都"
    r"|\b(?:instead|no longer|from now on|after all|scratch that"
    r"|(?:change|switch|bump|raise|lower|move|reduce|increase|push|postpone)\w* .{0,40}?\bto)\b"
)
_ASKING_ABOUT = re.compile(
    r"(?i)^\W*what (?:did|have) (?:i|we) (?:ever )?(?:say|said|tell you|told you|mention(?:ed)?)"
    r" (?:about|on|regarding)\b"
    r"|^我们?(?:上次|之前|以前|当时)?(?:说|提)(?:过|到)?的?|来着"
)
_NOT_LETTERS = re.compile(r"\W")
_GLUE = re.compile(r"\b(?:the|an?|i|we|my|our|to|of|is|was|that|about)\b|[的了我是]")
LONGEST_ASKING = 200
_SHORTEST_SENTENCE = 5  # in words


def _length_in_words(folded: str) -> float:
    return len(words(folded)) + len(_CHINESE.findall(folded)) / 2


def is_question(folded: str) -> bool:
    return _length_in_words(folded) >= 2 and bool(_ASKS.search(folded))


def is_sentence(folded: str) -> bool:
    """A row of keywords is none, however long: it lacks the small words that hold a sentence together."""
    is_prose = _length_in_words(folded) >= _SHORTEST_SENTENCE and bool(_GLUE.search(folded))
    return is_prose or is_question(folded) or bool(_RECALLS.search(folded))


def asks_about_the_past(folded: str) -> bool:
    return bool(_RECALLS.search(folded)) and is_question(folded)


def is_only_a_lookup(folded: str) -> bool:
    """As "what did I say about sudo?" is, and so answers nothing. "I said no sudo, why did you use it?" does."""
    if len(folded) > LONGEST_ASKING or not _RECALLS.search(folded):
        return False
    told = [clause for clause in _CLAUSES.findall(folded) if not asks_about_the_past(clause)]
    return "".join(told) != folded and len(terms_of(" ".join(told))) <= 1


def only_asks(folded: str) -> bool:
    """As "how do we cache prices?" does. "Cache them for an hour, ok?" tells something too."""
    if len(folded) > LONGEST_ASKING or not _ENDS_IN_ASKING.search(folded):
        return False
    told = [clause for clause in _CLAUSES.findall(folded) if not _ASKS.search(clause)]
    return len(terms_of(" ".join(told))) <= 1


def tells_of_a_change(folded: str) -> bool:
    return bool(_CHANGE.search(folded))


def have_same_letters(one: str, other: str) -> bool:
    return _NOT_LETTERS.sub("", one) == _NOT_LETTERS.sub("", other)


def without_asking_about(text: str) -> str:
    """ "What did I say about caching?" is about caching, and not about saying. This one takes the text as typed."""
    return _ASKING_ABOUT.sub("", text).strip() or text


def named_subject(folded: str) -> list[Term]:
    """What follows "about", even if it would otherwise pass for a stop word or a date: IT, Will, Friday."""
    return [Term(stem(word), word, "word") for word in re.findall(r"\babout (\w+)\W*$", folded)]
