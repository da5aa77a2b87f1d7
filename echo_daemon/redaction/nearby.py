"""Keys and strong passwords anywhere near a credential word.

No wording is assumed. Two questions are asked apart: does this value look like a credential by itself, and is a
credential word near it, nearer than any word that calls it something harmless? Commits and UUIDs look like keys and
mostly are not, so they need a word that introduces them as one.
"""

from collections.abc import Iterator

from echo_daemon.redaction.cues import (
    ANY_CREDENTIAL_WORD,
    KEY_CUE,
    LONGEST_TYPED_MESSAGE,
    PASSWORD_CUE,
    has_digest_label,
    is_called_harmless,
    is_in_address,
    is_part_of_something_else,
    outside_public_blocks,
)
from echo_daemon.redaction.lookalikes import PUBLIC_PREFIX, is_path, is_placeholder
from echo_daemon.redaction.passwords import LONGEST_PASSWORD, Likeness, likeness
from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.randomness import HEX, UUID, is_random
from echo_daemon.redaction.rule import LONG_RUN_LENGTH, Matches, Rule, Span

_REACH_AFTER_CUE, _REACH_BEFORE_CUE = 100, 60  # two short sentences, and one
_ID_REACH = 48  # within the same clause
_LABEL_REACH, _LABEL_REACH_OF_A_LONG_RUN = 24, 60  # long runs are mostly digests, and get more benefit of the doubt
_SHORTEST_HEX_KEY = 16  # shorter hex is an abbreviated commit
COMMIT_LENGTH = 40

_CHARACTER = r"[A-Za-z0-9!#-&*+./?@^_~\u00c0-\u024f-]"
_REST_OF_TOKEN = regex(rf"{_CHARACTER}*+ =*")
# Seven characters or more, with a digit beside a letter, a number after a symbol, or capitals where no name has them.
_CANDIDATE = regex(rf"""
    (?<!{_CHARACTER}) (?={_CHARACTER}{{7}})
    (?= {_CHARACTER}{{0,40}}? (?: [A-Za-z][0-9] | [0-9][A-Za-z] | [@\#!$%&*_.-][0-9]{{3}} | [a-z][A-Z]{{2}} ) )
    {_CHARACTER}++ (?:==?\B)?
""")
_LEAD_IN = regex(r"[a-z][\w.@-]{1,19} / (?=[^/]{6,24}$) | (?i:key|token|secret) (?=[0-9a-f]{32})")  # admin/…, key…
_PART_OF_AN_EXPRESSION = regex(r"=[^=\s] | [({]")
_PINNED_AT = regex(r"(?i) \bpin | \b(?:at|since|in|from|before|after)[ ]\Z")
_THAT_IS = regex(r"(?i) \b(?:that|this|is)\b | [这那是]")
_OWNER_JUST_BEFORE = regex(r"""(?i)
    (?: \b(?:user|account|ssid|session|named|called|join|connect) | 用户名? | [账帐]户 | 会话 | 叫 ) [ :：=是为]* \Z
""")


def _stretches_near(text: str, cues: Matches) -> Iterator[Span]:
    """The text within reach of a cue, in stretches that do not overlap."""
    start = end = 0
    for cue in cues:
        cue_start, cue_end = cue.span()
        if text.startswith("=", cue_end) or is_part_of_something_else(text, cue_end):  # `token=` names one value
            continue
        if cue_start - _REACH_BEFORE_CUE > end:
            yield start, end
            start = cue_start - _REACH_BEFORE_CUE
        end = cue_end + _REACH_AFTER_CUE
    yield start, end


def _candidates(text: str, cues: Matches) -> Matches:
    done = 0
    for start, end in _stretches_near(text, cues):
        if end > done:
            rest = _REST_OF_TOKEN.match(text, end)
            start, done = max(start, done), rest.end() if rest else end
            yield from _CANDIDATE.finditer(text, start, done)


def _near_a_cue(text: str, cues: Matches) -> Iterator[Span]:
    if len(text) <= LONGEST_TYPED_MESSAGE and not _CANDIDATE.search(text):
        return  # most talk of tokens and logins ends here, before the dearer search for cues
    for match in outside_public_blocks(text, _candidates(text, cues)):
        start, value = match.start(), match[0].rstrip(".?")
        if lead_in := _LEAD_IN.match(value):
            start, value = start + lead_in.end(), value[lead_in.end() :]
        end = start + len(value)
        if has_digest_label(text, start) or PUBLIC_PREFIX.match(value) or is_in_address(text, start):
            continue
        is_id = UUID.fullmatch(value) or (len(value) == COMMIT_LENGTH and HEX.fullmatch(value))
        is_suspect = _is_introduced_as_a_key(text, start, end) if is_id else _looks_like_a_credential(value)
        if is_suspect and not _is_something_else(text, start, end):
            yield start, end


def _looks_like_a_credential(value: str) -> bool:
    if HEX.fullmatch(value):
        return is_random(value, _SHORTEST_HEX_KEY)
    if len(value) > LONGEST_PASSWORD:
        return is_random(value) and not is_placeholder(value) and not is_path(value)
    return likeness(value) is Likeness.STRONG


def _is_introduced_as_a_key(text: str, start: int, end: int) -> bool:
    is_pgp_fingerprint = end - start == COMMIT_LENGTH and text[start:end].isupper()
    if is_pgp_fingerprint or _PINNED_AT.search(text, max(0, start - _LABEL_REACH), start):
        return False
    if KEY_CUE.search(text, max(0, start - _ID_REACH), start):
        return True
    if PASSWORD_CUE.search(text, max(0, start - _LABEL_REACH), start):
        return True
    cue_after = KEY_CUE.search(text, end, end + _ID_REACH)
    return bool(cue_after and _THAT_IS.search(text, end, cue_after.start()))


def _is_something_else(text: str, start: int, end: int) -> bool:
    label_reach = _LABEL_REACH if end - start < LONG_RUN_LENGTH else _LABEL_REACH_OF_A_LONG_RUN
    return bool(
        _PART_OF_AN_EXPRESSION.match(text, end)
        or text.endswith("}", 0, start)
        or _OWNER_JUST_BEFORE.search(text, max(0, start - _LABEL_REACH), start)
        or is_called_harmless(text, start, label_reach)
    )


RULES = (
    Rule(
        "secret",
        ANY_CREDENTIAL_WORD,
        "the token for staging should be «{a24}», 登录的时候填«{Word}@{d4}»",
        "登录逻辑在 AuthService#checkLogin 里, 密钥是RSA2048的, the token bug came in with commit {h40}",
        _near_a_cue,
    ),
)
