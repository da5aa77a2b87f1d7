"""Long random runs with no credential word near them.

Redacting every one would destroy the commit hashes, digests, ids and paths that people search for. So a run stays if
it is 40 hex digits, or if its form or its context says what else it is.
"""

import re
from collections.abc import Iterator

from echo_daemon.redaction.cues import (
    LABEL,
    LONG_LABEL_REACH,
    is_called_harmless,
    is_in_address,
    outside_public_blocks,
)
from echo_daemon.redaction.rule import LONG_RUN, Matches, Rule, Span, captured_if
from echo_daemon.redaction.values import (
    HEX,
    PUBLIC_PREFIX,
    SAMPLE,
    is_random,
    word_share,
)

_ID_OR_PATH_INSIDE = re.compile(
    r"(?:^|[/_-])[0-9a-f]{12,}(?:[/_-]|$)|[0-9a-f]{8}-[0-9a-f]{4}-|(?:/[a-z]{3,}){2}|^[a-z0-9]+(?:[_-][a-z0-9]+){3}"
)
_FILE_AFTER = re.compile(r"[ \t]+\*?(?:[\w./-]{0,200}[./]\w|-$)", re.M)
_PATH_BEFORE = re.compile(r"(?:[\\@]|(?<!v1)\.)$")
_PATH_AFTER = re.compile(r"\.[a-z]|\\\w\w")


def _bare(text: str, matches: Matches) -> Iterator[Span]:
    kept_until = -len(text)
    for match in outside_public_blocks(text, matches):
        (start, end), value = match.span(), match[0]
        if HEX.fullmatch(value):
            is_suspect = len(value.removeprefix("0x")) != 40 and not _FILE_AFTER.match(text, end)
        else:
            is_suspect = len(value) >= 40 and word_share(value) < 0.45 and not _ID_OR_PATH_INSIDE.search(value[:SAMPLE])
        if not is_suspect or not is_random(value):
            continue
        if (
            start - kept_until <= 8  # the next of a list, or the next line of the same value
            or PUBLIC_PREFIX.match(value)
            or _PATH_BEFORE.search(text, max(0, start - 12), start)
            or _PATH_AFTER.match(text, end)
            or (is_in_address(text, start) and not text.endswith("=", 0, start))
            or is_called_harmless(text, start, LONG_LABEL_REACH)
            or LABEL.search(text, end, end + 40)
        ):
            kept_until = end
        else:
            yield start, end


RULES = (
    Rule(
        "secret",
        r"[A-Za-z0-9+/_-]{32,}={0,2}",
        "use «{h64}» or «{a48}»",
        "sha256: {h64}, revert {h40}, /var/lib/docker/{h64}/merged",
        _bare,
        trigger=LONG_RUN,
    ),
)

EVERY_LONG_RUN = Rule(
    "secret",
    r"[A-Za-z0-9+/_-]{40,}={0,2}|[0-9a-fA-F]{32,}",
    "revert «{h40}»",
    "revert {h12}",
    captured_if(lambda run: is_random(run) or bool(re.search("[0-9a-fA-F]{32}", run))),
)
"""For the `strict` setting."""
