"""Credentials with spaces in them: passphrases, seed phrases, and codes that are printed in groups.

Words are a phrase, and not a sentence, if they have no grammar in them. A phrase may begin with a marker, since
another rule, or an earlier version of the rules, may have taken its first word.
"""

from collections.abc import Iterator

from echo_daemon.redaction.cues import SURE_PASSWORD_WORD
from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.rule import HIDDEN, Matches, Rule, Span, captured_if
from echo_daemon.redaction.values.everyday import is_everyday
from echo_daemon.redaction.values.lookalikes import is_literal
from echo_daemon.redaction.values.randomness import is_word, odd_pairs
from echo_daemon.redaction.values.vocabulary import DESCRIBING_WORD, GRAMMAR, NOT_PASSWORDS

_SEED_LENGTH = 12  # the shortest that wallets issue
_MOST_GRAMMAR_IN_A_SEED = 2  # their list of words has a few, such as `this` and `that`
_MOST_TALK_IN_A_PASSPHRASE = 0.25  # one word in four may be one that is also said of passwords

_WORD = regex(r"[A-Za-z']+")
_PASSPHRASE_CUE = rf"{SURE_PASSWORD_WORD}|\b(?i:(?:open|unlock|(?:en|de)crypt|protect)(?:s|ed)? with)\b|解密用"
_PASSPHRASE = regex(rf"""
    (?: (?:[ ](?:for|on|of|to) (?:[ ][\w.-]+){{1,5}}?)?                      # passphrase for the vault
        (?: [ ](?:is|was)[ :] | [ ]?[:：=] | [ ]?[就还]?[是为][:：]? ) [ ]*
      | [ ](?=["“「']) | (?<=with)[ ] | (?<=key)[ ] | (?<=(?:by|th)[ ]the[ ]passphrase)[ ] | (?<=[码语用])[ ] )
    (?: ["“「'`] (?P<quoted> [\w!-]+ (?:[ ][\w!-]+){{1,11}} ) ["”」'`]
      | (?P<bare> (?:{HIDDEN}+|[A-Za-z]+) (?:[ ][A-Za-z]+){{2,7}}? (?:[ ]?[0-9]{{1,4}})? )
        (?= [ ]? (?:[\r\n,.;(]|[^ -~]|\Z) | [ ](?:and|but|if|so)\b ) )       # up to the end of the clause
""")

_SEED_CUE = verbose(r"""(?i)
      \b (?: seed(?:[ ]phrase|[ ]words|[ ]is|:) | mnemonic | (?:recovery|backup|secret)[ ](?:phrase|words) )
    | \b (?: wallet | metamask ) | 助[记記][词詞] | 恢复短语 | 钱包 | \b(?:12|24)[ ]words
""")
_SEED_REACH = 60  # the rest of the sentence that announces it
_SEED_WORD = r"(?:[0-9]{1,2}[.)、]?[ ]?)?[a-z]{3,8}\b"  # perhaps numbered
_SEED_WORDS = regex(rf"\b{_SEED_WORD} (?:[,，、]?\s{{0,4}} {_SEED_WORD}){{11,24}}")
_LONGEST_SEED = 400  # 24 numbered words

_MAIL_WORD = r"(?i:gmail|smtp|imap|auth(?:orization)?[ ]code)|邮箱"
_PASSPHRASE_OR_MAIL = f"{_PASSPHRASE_CUE}|{_MAIL_WORD}"
_APP_PASSWORD = verbose(rf"""
    (?: {SURE_PASSWORD_WORD} | {_MAIL_WORD} ) [^\n]*?
    \b ( (?:[A-Za-z0-9]{{4}}[ ]){{5}} [A-Za-z0-9]{{4}}
       | (?:[a-z]{{4}}[ -]){{3}} [a-z]{{4}} | [a-z]{{16}} | [A-Z]{{16}} ) \b
""")

_CODES_CUE = verbose(r"""(?i)
      \b (?:backup|recovery|scratch|one-time|2fa|mfa|activation)[ _-](?:codes?|keys?)\b
    | \b (?:licen[cs]e|product|setup)[ ]key\b | \b (?:totp|2fa|mfa|otp)[ ](?:secret|seed)\b
    | (?:备用|备份|恢复|救援|激活|注册|授权)(?:验证|代)?码 | 恢复密钥 | 产品密钥
    | (?:二次验证|两步验证|totp|2fa|mfa) [ ]?的?[ ]? (?:种子|密钥)
""")
_CODES_REACH = 60  # the rest of the sentence that announces them
_LONGEST_LIST_OF_CODES = 600  # sixteen numbered lines, with room to spare
_LONGEST_CODE = 64  # 13 groups of base32
_ODD_PAIRS_IN_SIXTEEN = 4  # random letters have about eight
_CODE = regex(r"""
    (?<![\w/.-])
    (?: [A-Za-z0-9]{4,8} (?:-[A-Za-z0-9]{4,8}){1,7}                        # joined by hyphens
      | [0-9]{3,5} (?:[ ][0-9]{3,5}\b){1,2}                                # digits in groups
      | [a-z2-7]{4} (?:[ ][a-z2-7]{4}){3,12} | [A-Z0-9]{4} (?:[ ][A-Z0-9]{4}){2,12}   # base32 in groups
      | (?=[A-Za-z]*[0-9]) [A-Za-z0-9]{8,32} )
    (?![\w/-]|\.\w)
""")
_BETWEEN_CODES = regex(rf"""(?: [\s,，、;；/|"'`*{HIDDEN}-] | and | 和 | [0-9]{{1,2}}[.)] )*+""")
_ANNOUNCES_CODES = regex(r"(?i) (?: \A | [:：是为\n] | \b(?:is|are) ) [\s\"'`*-]* (?:1[.)][ ])? \Z")
_PARTS = regex("[A-Za-z0-9]+")


def _is_talk(word: str) -> bool:
    return word in NOT_PASSWORDS or bool(DESCRIBING_WORD.fullmatch(word))


def _passphrases(text: str, cues: Matches) -> Iterator[Span]:
    for cue in cues:
        if phrase := _PASSPHRASE.match(text, cue.end()):
            group = phrase.lastgroup or 0
            words = _WORD.findall(phrase[group].lower())
            is_set_apart = group == "quoted" or (words and not _is_talk(words[0]) and not is_everyday(words[0]))
            if _is_passphrase(words, may_have_grammar=bool(is_set_apart) and cue[0].lower().endswith("phrase")):
                yield phrase.span(group)


def _is_passphrase(words: list[str], may_have_grammar: bool) -> bool:
    if not words or not (may_have_grammar or GRAMMAR.isdisjoint(words)):
        return False
    if all(map(is_everyday, words)):
        return False
    talk = sum(_is_talk(word) for word in words if word not in GRAMMAR)
    return talk <= _MOST_TALK_IN_A_PASSPHRASE * len(words)


def _is_seed(phrase: str) -> bool:
    words = _WORD.findall(phrase)
    return len(words) >= _SEED_LENGTH and sum(word in GRAMMAR for word in words) <= _MOST_GRAMMAR_IN_A_SEED


def _is_seed_alone(phrase: str) -> bool:
    words = phrase.split()
    is_in_threes = len(words) % 3 == 0  # as every length of seed is
    return is_in_threes and GRAMMAR.isdisjoint(words) and all(map(is_word, words)) and _is_seed(phrase)


def _seeds(text: str, cues: Matches) -> Iterator[Span]:
    for cue in cues:
        seed = _SEED_WORDS.search(text, cue.end(), cue.end() + _SEED_REACH + _LONGEST_SEED)
        if seed and seed.start() <= cue.end() + _SEED_REACH and _is_seed(seed[0]):
            first_line = seed[0].partition("\n")[0]
            yield seed.start(), seed.start() + len(first_line if _is_seed(first_line) else seed[0])


def _is_app_password(code: str) -> bool:
    """Sixteen random letters, and not one long word or four short ones."""
    return _is_code(code) and odd_pairs("".join(_PARTS.findall(code))) >= _ODD_PAIRS_IN_SIXTEEN


def _is_code(code: str) -> bool:
    return is_literal(code) and not all(map(is_word, _PARTS.findall(code)))


def _lists_of_codes(text: str, cues: Matches) -> Iterator[Span]:
    for cue in cues:
        limit = cue.end() + _LONGEST_LIST_OF_CODES
        code = _CODE.search(text, cue.end(), cue.end() + _CODES_REACH + _LONGEST_CODE)
        if not code or not _ANNOUNCES_CODES.search(text[cue.end() : code.start()].rstrip(HIDDEN + ", ")):
            continue
        while code and code.start() < limit and _is_code(code[0]):
            yield code.span()
            gap = _BETWEEN_CODES.match(text, code.end())
            code = gap and _CODE.match(text, gap.end())


RULES = (
    Rule(
        "password",
        _PASSPHRASE_CUE,
        "vault passphrase: «{word} {word} {word} {word}»",
        'the passphrase is stored in the vault, and it says password "too short"',
        _passphrases,
        trigger=_PASSPHRASE_OR_MAIL,
    ),
    Rule(
        "secret",
        _SEED_CUE,
        "助记词是 «{words12}»",
        "the seed phrase should never be shown again after the user has written all the words down",
        _seeds,
    ),
    Rule(
        "password",
        _APP_PASSWORD,
        "Gmail wants «{l4} {l4} {l4} {l4}»",
        "the password form will stay open, see internationalize",
        captured_if(_is_app_password),
        trigger=_PASSPHRASE_OR_MAIL,
    ),
    Rule(
        "secret",
        _CODES_CUE,
        "backup codes: «{h5}-{h5}», «{h5}-{h5}», «{d4} {d4}»",
        "backup codes are single-use, 备用码是8位的",
        _lists_of_codes,
    ),
    Rule(
        "secret",
        r"^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}$",
        "«{words12}»",
        "please run all the unit tests again and then push that branch",
        captured_if(_is_seed_alone),
        trigger=r"^(?:[a-z][a-z][a-z]+ ){11}",
    ),
)
