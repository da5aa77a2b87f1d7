"""What comes straight after a credential and belongs to it: the tail of a wrapped key, or the other half of a pair.

These rules start from a marker, so they work after any other rule, and on text that earlier rules have already
redacted. A whole chain of values is taken at once, or each would cost another pass over the text.
"""

from collections.abc import Iterator

from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.rule import HIDDEN, Matches, Rule, Span
from echo_daemon.redaction.values.lookalikes import PUBLIC_PREFIX, is_literal, is_path, is_technical_term
from echo_daemon.redaction.values.randomness import COMMIT_LENGTH, HEX, UUID, is_random

_SHORTEST_TAIL = 6  # less is no use to anyone, and too short to tell from a word
_SHORTEST_HALF = 16  # the shortest secret that providers issue with an id

_RUN = r"(?P<run>[A-Za-z0-9+/_.-]{6,}+ ={0,2}+) (?![\w(=] | :\S)"
_TAIL = regex(rf"[ ]?\\?\r?\n [ \t>]{{0,16}} {_RUN} (?![ ]?[:=])")
_OTHER_HALF = regex(rf"""(?: [\s,，、:：;；/|"'`] | and | 和 ){{1,12}}+ {_RUN}""")
_PUBLIC_HALF = verbose(r"""
    \b (?: wx[0-9a-f]{16} | ww[0-9a-f]{16} | cli_[0-9a-f]{16} | ding[a-z0-9]{16} | AC[0-9a-f]{32} ) \b
""")  # the ids of apps at WeChat, Feishu, DingTalk and Twilio, which are no secret themselves


def _is_key_material(run: str, shortest: int) -> bool:
    is_id = UUID.fullmatch(run) or (len(run) == COMMIT_LENGTH and HEX.fullmatch(run))
    if is_id or PUBLIC_PREFIX.match(run) or is_technical_term(run) or is_path(run):
        return False
    is_one_word = run.isalpha() and (run.islower() or run.istitle() or run.isupper())
    return is_random(run, shortest) and is_literal(run) and not is_one_word


def _companion(text: str, position: int) -> Span | None:
    for pattern, shortest in ((_TAIL, _SHORTEST_TAIL), (_OTHER_HALF, _SHORTEST_HALF)):
        if (match := pattern.match(text, position)) and _is_key_material(run := match["run"].rstrip("."), shortest):
            return match.start("run"), match.start("run") + len(run)
    return None


def _companions(text: str, credentials: Matches) -> Iterator[Span]:
    position = 0
    for credential in credentials:
        if credential.end() > position:
            position = credential.end()
            while span := _companion(text, position):
                yield span
                position = span[1]


RULES = (
    Rule(
        "secret",
        rf"""{HIDDEN}+""",
        "«LTAI{a20}», «{a30}» and «sk-{a40}»\n«{a24}»",
        "«LTAI{a20}», cn-hangzhou and «sk-{a40}»\nthanks",
        _companions,
        trigger=rf"""{HIDDEN}[\s\\,，、:：;；/|"'`和]""",
    ),
    Rule("secret", _PUBLIC_HALF, "wx{h16} «{h32}»", "wx{h16} miniprogram", _companions),
)
