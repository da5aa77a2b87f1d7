"""The clues in a value itself. `weighing` says where the weights come from."""

from echo_daemon.redaction.patterns import any_of, regex
from echo_daemon.redaction.prose.clue import Clue, Clues, Measure
from echo_daemon.redaction.values.everyday import is_everyday
from echo_daemon.redaction.values.lookalikes import is_path, is_reference, is_technical_term
from echo_daemon.redaction.values.passwords import is_coined, is_description
from echo_daemon.redaction.values.randomness import is_random, is_word
from echo_daemon.redaction.values.vocabulary import FAMOUS_PASSWORDS, LONG_WORD, PINYIN

_SYMBOL = r"[@\#!$%&*^￥＃＠！]"
_KEYBOARD_WALK = any_of("qwe asd zxc qaz wsx q2w poiu lkjh mnbv abc123 a1b2 ^1122 qqq ^aaa !@\\#")
_NUMBERED = any_of("""
    bugs? bz debian issue ticket pr mr fix closes error code build release port job run step epoch checkpoint season
    gpio hit recall top map ndcg
""")
_SHORTEST_RANDOM = 9  # below this, chance makes too many random values read as words, and the reverse
_SHORTEST_KEY = 16  # few services issue a shorter one, and few people make up a longer password
_SHORTEST_RARE_WORD = 5  # shorter ones are mostly abbreviations
_LONGEST_USUAL_WORD = 11  # words run together are mostly longer
_WORDS = regex(r"[A-Z]?[a-z]{3,} | [A-Z]{3,}(?![a-z])")
_NAME_WITH_A_SERIAL = regex(r"""
    (?= (?P<letters>[a-z]++) [-_]? [a-f]* [0-9] )
    (?: [a-z]{4,} [-_]? [0-9a-f]{8,12}                             # long, and after more than someone's initials
      | [a-z]{2,} [-_]? (?=.*[0-9][a-f]+[0-9]) [0-9a-f]{6,12} )    # or mixed as only a hash is
""")
_CHOSEN_NUMBER = regex(r"""
      12345 | a1b2c | 1a2b3 | 5201314
    | [a-z_-] (?: (?:19|20)[0-9]{6} | [0-9]{4}(?:19|20)[0-9]{2} | [0-9]* (?:0000|6666|8888|9999) [0-9]* ) $
""")

SHAPES = Clues(
    r"^ CLUE $",
    Clue(-2.2, "under six characters", r".{1,5}"),
    Clue(-2.0, "six or seven characters", r".{6,7}"),
    Clue(+1.2, "nine to sixteen characters", r".{9,16}"),
    # Letters, or digits, alone.
    Clue(-3.3, "a word in small letters", r"[a-zà-ÿ]+ !?"),
    Clue(+1.6, "more small letters than most words have", r"[a-z]{12,}"),
    Clue(-4.0, "a name in letters: Jenkins, getUser", r"[A-Za-z]* [A-Z] [A-Za-z]* !?"),
    Clue(-2.3, "a name with accents: François", r"\p{Lu} \p{Ll}* [^\x00-\x7f] \p{Ll}*"),
    Clue(-3.2, "words joined, with no number: dry-run, app_rw", r"[A-Za-z]+ (?:[-_.][A-Za-z]+)+"),
    Clue(+1.3, "capitalised words, joined: Maple-Leaf, Maple_7", r"[A-Z][a-z]{2,} [-_.] (?:[A-Z][a-z]+|[0-9]{2}) .*"),
    Clue(-1.0, "a port, or another short number", r"[0-9]{4,5}"),
    # What things are called.
    Clue(-3.6, "a code in capitals: PROJ-123, E11000", r"[A-Z]{1,10} (?:[-_]?[0-9]{1,6})+ [A-Z]{0,3}"),
    Clue(-1.4, "a hyphen or an underscore", r".* [-_] .*"),
    Clue(-0.7, "three parts or more: eu-west-1", r".+ [-_./] .+ [-_./] .+"),
    Clue(-2.5, "a dotted version inside", r".* [0-9]\.[0-9] .*"),
    Clue(-1.6, "two dots or more: color.brand.500", r"\w+ (?:\.\w+){2,}"),
    Clue(-3.5, "a slash", r".* / .*"),
    Clue(-2.0, "a plus sign between words, as in a list of options", r"[A-Za-z0-9]+ (?:\+[A-Za-z][a-z0-9]+)+"),
    Clue(-2.7, "punctuation first: #1677ff, @octocat", r"[-.@\#$%&*/_~+] .*"),
    Clue(-2.4, "a user at a host, or a reference to an issue",
         r"[a-z][\w.-]* (?: @[a-z][a-z0-9.-]* | \#[0-9]{1,3} | @[0-9]{1,2} )"),
    Clue(-6.5, "a numbered thing: Bug#32342, run-4200", rf"(?i) {_NUMBERED} (?:[-_\#@]?[0-9]+)+"),
    Clue(-3.3, "a package, or a percent-encoded or anchored address",
         r"lib[a-z0-9.-]+ | .* %[23][0-9A-F] .* | .* \.[a-z]+ \# .*"),
    Clue(-2.9, "a model or a revision: Mate60Pro, RetrieverV2",
         r"""[A-Za-z]+ (?: [0-9]+ (?i:pro|max|plus|ultra|mini|super|ti|xd) | [0-9]{1,2}[abkosx]
                         | [a-z][A-Z][0-9]{1,3} | [_-][A-Za-z][0-9]{1,2} | [-_](?:5|2\.4|2)G )"""),
    Clue(-2.2, "a word for a credential inside", r"(?i) .* (?:password|passwd|token|secret|key|auth) .*"),
    # What machines draw.
    Clue(+3.6, "32 hex digits, as many keys have", r"[0-9a-fA-F]{32}"),
    Clue(-1.4, "40 hex digits, as a commit has", r"(?:0x)? [0-9a-fA-F]{40}"),
    Clue(-2.6, "an abbreviated commit, or a name that ends in one",
         r"[A-Za-z]* (?: [0-9][a-f]+[0-9]+[a-f][0-9a-f]{2,8} | [a-f][0-9]+[a-f]+[0-9][0-9a-f]{2,8} )"),
    Clue(-3.2, "a PGP key's fingerprint or id", r"[0-9A-F]{40} | 0x[0-9A-F]{8,16}"),
    Clue(-0.4, "a UUID", r"(?i) .* [0-9a-f]{8} - [0-9a-f]{4} - [0-9a-f-]{22} .*"),
    Clue(-1.6, "the prefix of an id: cus_…, i-…",
         r"(?:[A-Za-z]{1,12}[-_]) [A-Za-z0-9]{14,} | (?:wx|ww|ding) [a-z0-9]{16}"),
)  # fmt: skip

HABITS = Clues(
    r"^ CLUE $",
    Clue(+0.5, "a word, then a number: maple2019", r".* [A-Za-z]{3} [^A-Za-z0-9]? [0-9]{2,} [^0-9]{0,4}"),
    Clue(+2.2, "a capital first, as policies ask: Maple7", r"[A-Z][a-z] .* [0-9!-/@_] .*"),
    Clue(+1.6, "a symbol and a digit: maple#7", rf".+ {_SYMBOL} .* [0-9] .* | .* [0-9] .* {_SYMBOL} .*"),
    Clue(+0.3, "a symbol between letters: salt&pepper", rf".* [A-Za-z] {_SYMBOL} [A-Za-z] .*"),
    Clue(+2.1, "a capital, a symbol and a digit", rf"[A-Z] .* (?: {_SYMBOL} .* [0-9] | [0-9] .* {_SYMBOL} ) .*"),
    Clue(+0.5, "a year or a birthday",
         r".* [^0-9] (?:19[4-9][0-9]|20[0-3][0-9])? (?:[01][0-9][0-3][0-9]|19[4-9][0-9]) [^0-9]*"),
    Clue(+1.7, "a lucky or lazy number: 520, 888, 123", r".* [^0-9] (?:520|1314|666|88|99|123|321|007) .*"),
    Clue(+0.8, "digits for letters or words: s3cret, tea4two", r".* [A-Za-z] [0-5@$] [A-Za-z]{2} .*"),
    Clue(+2.7, "a walk on the keyboard", rf"(?i) .* {_KEYBOARD_WALK} .*"),
)  # fmt: skip
"""How people make up passwords. What a machine drew has some of these by chance, so it is not asked."""


def _words(value: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(value)]


def is_like_a_key(value: str) -> bool:
    return is_random(value, _SHORTEST_KEY)


def is_drawn_by_a_machine(value: str) -> bool:
    return (value.replace("-", "").isalnum() and is_like_a_key(value)) or _is_a_name_with_a_serial(value)


def _is_a_name_with_a_serial(value: str) -> bool:
    """A hash or a timestamp. After a name in pinyin it would be a phone number, and make a password."""
    parts = _NAME_WITH_A_SERIAL.fullmatch(value)
    return bool(parts and not PINYIN.fullmatch(parts["letters"]) and not _CHOSEN_NUMBER.search(value))


def _has_pinyin(value: str) -> bool:
    return any(PINYIN.fullmatch(word) and not is_everyday(word) for word in _words(value))


def _has_a_rare_word(value: str) -> bool:
    return any(len(word) >= _SHORTEST_RARE_WORD and is_word(word) and not is_everyday(word) for word in _words(value))


def _ends_as_english(value: str) -> bool:
    return is_description(value) or bool(LONG_WORD.fullmatch(value.lower()))


def _is_one_english_word(value: str) -> bool:
    return len(value) <= _LONGEST_USUAL_WORD and _ends_as_english(value)


def _has_only_everyday_words(value: str) -> bool:
    return bool(words := _words(value)) and all(map(is_everyday, words))


MEASURES = (
    Measure(+1.8, "pinyin", _has_pinyin),
    Measure(+0.5, "a word that programmers seldom need: marigold", _has_a_rare_word),
    Measure(-2.9, "only words that programmers use every day", _has_only_everyday_words),
    Measure(+1.4, "letters that are no one word", is_coined),
    Measure(-2.1, "the ending of an English word: -ed, -ity", _ends_as_english),
    Measure(-0.8, "that ending, and no longer than most words", _is_one_english_word),
    Measure(+0.1, "a default or an old favourite",
         lambda value: value.lower() in FAMOUS_PASSWORDS),
    Measure(+0.8, "random", lambda value: is_random(value, _SHORTEST_RANDOM)),
    Measure(+3.1, "random, and as long as a key", is_like_a_key),
    Measure(-4.0, "a name with a serial: canary5d41402abc, backup1798899642", _is_a_name_with_a_serial),
    Measure(-4.5, "a technical term: AES-256, mysql8", is_technical_term),
    Measure(-2.4, "a path, a file or a host", is_path),
    Measure(-2.9, "a reference in code: config.db, DB_PASS", is_reference),
)  # fmt: skip
