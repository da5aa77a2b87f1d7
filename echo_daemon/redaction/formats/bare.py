"""Long random runs with no credential word near them.

Redacting every one would destroy the commits, digests, ids and paths that people search for. So:

- 40 hex digits are a commit or an address, and stay.
- 32 hex digits are an id or an MD5, and so are 64 after `0x`. They stay unless they are handed over to be used.
- Any other run goes, unless its form or its context says what else it is.
- Wrapped base64 is one value, and is judged once, by its first line.
"""

from collections.abc import Iterator

from echo_daemon.redaction.cues import LABEL, has_digest_label, is_called_harmless, is_in_address, outside_public_blocks
from echo_daemon.redaction.patterns import regex, verbose
from echo_daemon.redaction.rule import LONG_RUN, LONG_RUN_LENGTH, Matches, Rule, Span, captured_if
from echo_daemon.redaction.values.lookalikes import PUBLIC_PREFIX, is_placeholder
from echo_daemon.redaction.values.randomness import COMMIT_LENGTH, HEX, SAMPLE, is_random, word_share

_SHORTEST_BASE64 = 40  # 240 bits; shorter runs are mostly ids
_MOST_WORD_SHARE = 0.45  # stricter than `is_random`, as there is no context to go by
_REACH_BEFORE, _REACH_AFTER = 60, 40  # the same sentence
_LIST_GAP = 8  # a comma, quotes, a line break and an indent

_RUN = verbose(r"""
      (?:[A-Za-z0-9+/]{60,}\r?\n){2,} (?:[A-Za-z0-9+/]{16,}={0,2} | [A-Za-z0-9+/]+={1,2})?   # wrapped base64
    | [A-Za-z0-9+/_-]{32,} ={0,2}
""")
_ID_IN_HEX = regex(r"[0-9a-fA-F]{32} | 0x[0-9a-fA-F]{64}")
_HANDED_OVER = regex(r"""(?i)
    (?: \A | (?:\b(?:use|try|using)(?:[ ]this(?:[ ]one)?)? | [用填试](?:这个|这串)? | 换成 | 新的是?
              | (?:高德|百度|腾讯|和风|天地图|讯飞|amap|datadog|openweather\w*)(?:地图|天气)?的? )
          [\s:：,，`"']* ) \Z
""")
_ID_OR_PATH_INSIDE = regex(r"""
      (?:^|[/_-]) [0-9a-f]{12,} (?:[/_-]|$) | [0-9a-f]{8}-[0-9a-f]{4}-   # a digest or a UUID as one part
    | (?:/[a-z]{3,}){2} | ^[a-z0-9]+ (?:[_-][a-z0-9]+){3}                # folders, or a name of many parts
""")
_BASE58_ADDRESS = regex(r"[1-9A-HJ-NP-Za-km-z]{43,44}")
_PAID_TO = regex(r"(?i) \b(?:sol|solana|usd[ct]|mint|send|transfer|program)\b | 钱包 | 转[到给账] | 收款")
_FILE_NAME_AFTER = regex(r"(?m) [ \t]+ \*? (?:[\w./-]{0,200}[./]\w | -$)")  # as `sha256sum` prints it
_PATH_BEFORE = regex(r"(?: [\\@$] | (?<!v1)\. ) \Z")
_PATH_AFTER = regex(r"\.[a-z] | \\\w\w")


def _unexplained_runs(text: str, matches: Matches) -> Iterator[Span]:
    kept_until = -len(text)
    for match in outside_public_blocks(text, matches):
        start, end = match.span()
        run = text[start:end].rstrip()
        end = start + len(run)
        is_next_of_a_list = start - kept_until <= _LIST_GAP
        if is_next_of_a_list or has_digest_label(text, start) or PUBLIC_PREFIX.match(run):
            kept_until = end
        elif _is_suspect(text, start, end):
            if _is_explained(text, start, end):
                kept_until = end
            else:
                yield start, end


def _is_suspect(text: str, start: int, end: int) -> bool:
    run = text[start : min(end, start + SAMPLE)].partition("\n")[0].rstrip()
    if _ID_IN_HEX.fullmatch(run):
        is_alone = start == 0 and end == len(text)
        may_be_handed_over = is_alone or (start > 0 and text[start - 1] not in "=/")
        return bool(may_be_handed_over and _HANDED_OVER.search(text, max(0, start - _REACH_AFTER), start))
    if HEX.fullmatch(run):
        return len(run.removeprefix("0x")) != COMMIT_LENGTH and not _FILE_NAME_AFTER.match(text, end) and is_random(run)
    if len(run) < _SHORTEST_BASE64 or _ID_OR_PATH_INSIDE.search(run):
        return False
    return word_share(run) < _MOST_WORD_SHARE and is_random(run) and not is_placeholder(run)


def _is_explained(text: str, start: int, end: int) -> bool:
    before, after = max(0, start - _REACH_BEFORE), end + _REACH_AFTER
    return bool(
        _PATH_BEFORE.search(text, max(0, start - 1), start)
        or _PATH_AFTER.match(text, end)
        or (is_in_address(text, start) and not text.endswith("=", 0, start))
        or is_called_harmless(text, start, _REACH_BEFORE)
        or LABEL.search(text, end, after)
        or (_BASE58_ADDRESS.fullmatch(text, start, end) and _PAID_TO.search(text, before, after))
    )


RULES = (
    Rule(
        "secret",
        _RUN,
        "use «{h32}», «{h64}» or «{a48}»",
        "租户 {h32} 的数据没同步, sha256: {h64}, revert {h40}, /var/lib/docker/{h64}/merged",
        _unexplained_runs,
        trigger=LONG_RUN,
    ),
)

_LONG_HEX = regex(rf"[0-9a-fA-F]{{{LONG_RUN_LENGTH}}}")
EVERY_LONG_RUN = Rule(
    "secret",
    rf"[A-Za-z0-9+/_-]{{{_SHORTEST_BASE64},}}={{0,2}}|[0-9a-fA-F]{{{LONG_RUN_LENGTH},}}",
    "revert «{h40}»",
    "revert {h12}",
    captured_if(lambda run: bool(_LONG_HEX.search(run)) or (is_random(run) and not is_placeholder(run))),
)
"""For the `strict` setting."""
