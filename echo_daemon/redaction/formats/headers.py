"""Credentials of HTTP: the Authorization header, and cookies as headers, as pairs, and as tables from a browser."""

from collections.abc import Iterator

from echo_daemon.redaction.patterns import any_of, regex, verbose
from echo_daemon.redaction.rule import Matches, Rule, Span, captured, captured_if
from echo_daemon.redaction.values.lookalikes import is_literal
from echo_daemon.redaction.values.randomness import is_random, word_share

_SHORTEST_RANDOM, _SHORTEST_OPAQUE = 8, 6  # shorter values are settings, such as `zh-CN`
_MOST_WORD_SHARE = 0.8  # generous, since the header already says that this is a credential
_LONGEST_SETTING = 24  # in a table, a cookie of up to this length has to be random to count

_AUTHORIZATION = verbose(r"""(?i)
    (?: authorization [\\"'\]]* \s* (?:[:：=,]|=>)? \s* [\\"'`]* (?:[a-z-]{3,16}[ ]+)?   # the header and its scheme
      | \bbearer [ ]+ )
    ( [A-Za-z0-9_~+/=:|.-]{7,} [A-Za-z0-9_=/+-] )
""")

_VALUE = r"[A-Za-z0-9%_.~+/=*:|!$#@-]"
_COOKIE_HEADER = verbose(r"""(?i)
    (?: cookies? (?: [\\"'\]]* \s* (?:[:：=是为]|=>) | ["'], ) | --cookie | \s-b ) \s* [$\\"'`]*
    ( [\w.$%-]+ = [ -&(-_a-~]+ )   # pairs, up to a quote or the end of the line
""")
_PAIR = regex(rf"""(?<![\w.$%-]) (?P<name>[\w.$%-]+) = "? (?P<value>{_VALUE}*)""")
_ATTRIBUTES = frozenset("path domain expires max-age samesite priority".split())

_SESSION_COOKIE_NAME = any_of(r"""
    SESSDATA bili_jct __cf_bm cf_clearance sess(?:ion)?[_-]?id(?:_ss)? connect\.sid BDUSS(?:_BFESS)? z_c0
    MUSIC_U \bp?_?skey pt_key li_at SAPISID __Secure-[\w.-]+ __Host-[\w.-]+ \.AspNetCore\.[\w.]+ \.ASPXAUTH
    wordpress_logged_in\w* remember_\w+ [_.-]sess(?:ion)? sid_(?:tt|guard)
""")
_SESSION_COOKIE = verbose(rf"""(?i)
    (?:\b [\w.-]*?)? {_SESSION_COOKIE_NAME} (?: = | [\\"']* \s* [:：是] \s* [\\"']* | [ \t|]+ ) ({_VALUE}{{12,}})
""")
_PLAIN_SESSION_ID = regex(r"(?i) session[_-]?id \W+ (?:session-)? [0-9a-f]{8}-")

_GAP, _DOMAIN = r"(?:\t|[ ]+|[ ]*\|[ ]*)", r"\.?(?:[\w-]+(?:\.[\w-]+)+|localhost)"
_COOKIE_TABLE_ROW = verbose(rf"""(?m)
      \w {_GAP} ({_VALUE}{{12,}}) {_GAP} {_DOMAIN} {_GAP} /           # the developer tools: name, value, domain, path
    | ^ [\w.$-]+ \t ({_VALUE}{{12,}}) \t \.[\w-]+\.[a-z]              # the same without the path
    | \s (?:TRUE|FALSE) \s+ [0-9]+ \s+ \S+ [ \t]+ ({_VALUE}{{12,}})   # cookies.txt: secure, expiry, name, value
""")


def _is_opaque(value: str) -> bool:
    is_unlike_words = len(value) >= _SHORTEST_OPAQUE and not value.isalpha() and word_share(value) < _MOST_WORD_SHARE
    return is_literal(value) and (is_unlike_words or is_random(value, _SHORTEST_RANDOM))


def _is_authorization(value: str) -> bool:
    return _is_opaque(value) and (value.isalnum() or is_random(value, _SHORTEST_RANDOM))


def _is_cookie_in_a_table(value: str) -> bool:
    return _is_opaque(value) and (len(value) > _LONGEST_SETTING or is_random(value))


def _cookie_values(text: str, headers: Matches) -> Iterator[Span]:
    for start, end in captured(text, headers):
        for pair in _PAIR.finditer(text, start, end):
            if pair["name"].lower() not in _ATTRIBUTES and _is_opaque(pair["value"]):
                yield pair.span("value")


def _session_cookies(text: str, matches: Matches) -> Iterator[Span]:
    """`session_id: <UUID>` names a conversation or a trace far more often than it opens an account."""
    for match in matches:
        value = match[1]
        is_drawn = is_random(value) or "%" in value or (value.isalnum() and _is_cookie_in_a_table(value))
        if is_drawn and is_literal(value) and not _PLAIN_SESSION_ID.match(match[0]):
            yield match.span(1)


RULES = (
    Rule(
        "authorization",
        _AUTHORIZATION,
        "Authorization: Bearer «{a24}»",
        "Authorization: required. We use Bearer authentication.",
        captured_if(_is_authorization),
    ),
    Rule(
        "cookie",
        _COOKIE_HEADER,
        "Cookie: theme=dark; sid=«{a26}»; Path=/",
        "cookie: should we show a banner?",
        _cookie_values,
    ),
    Rule(
        "cookie",
        _SESSION_COOKIE,
        "我的SESSDATA=«{h8}%2C{d10}%2C{a20}»帮我下载",
        "JSESSIONID=<your-session> and session_id: {uuid}",
        _session_cookies,
        trigger=f"(?i){_SESSION_COOKIE_NAME}",
    ),
    Rule(
        "cookie",
        _COOKIE_TABLE_ROW,
        "uid_tt\t«{h32}»\t.example.com\t/\tSession",
        "language\tsimplified-chinese\t.example.com\t/\tSession",
        captured_if(_is_cookie_in_a_table),
        trigger=r"[\t |]/(?:[\t |\r\n]|$)|\t/|(?:TRUE|FALSE)\s+[0-9]|\t\.\w",
    ),
)
