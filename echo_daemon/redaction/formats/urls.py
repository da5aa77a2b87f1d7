"""Credentials inside URLs and connection strings. The host, the port and the database stay."""

from collections.abc import Iterator
from urllib.parse import unquote

from echo_daemon.redaction.patterns import any_of, regex, verbose
from echo_daemon.redaction.rule import HIDDEN, Matches, Rule, Span, captured_if
from echo_daemon.redaction.values.lookalikes import is_literal
from echo_daemon.redaction.values.randomness import HEX, is_random
from echo_daemon.redaction.values.reading import ENDS_A_VALUE

_NAMES_THE_FIELD = frozenset("password pass passwd pwd pw secret token".split())
_SHORTEST_PATH_TOKEN = 10  # shorter segments are the names of formats and clients

_NOT_IN_A_URL = rf"""\s"'`，。；、（）{HIDDEN}"""
_PASSWORD_IN_A_URL = verbose(rf"""
    :// [^\s:/"']* :
    (   [^{_NOT_IN_A_URL}/]+                          # up to the last @ before the path, since it may hold one
      | [^{_NOT_IN_A_URL}/@0-9] [^{_NOT_IN_A_URL}:@]* # or with a slash in it, unless it begins as a port does
    )
    @ [\w\[$<{{]
""")
_UUID = "[0-9a-f]{8}-[0-9a-f-]{27}"
_PROXY_SCHEME = any_of("ssr? vmess vless trojan(?:-go)? hysteria2? hy2 tuic anytls snell juicity")
_SUBSCRIPTION = regex(
    r"(?i) /(?:sub|subs|subscribe|subscription|link|clash|v2ray)/ | //sub\. | 订阅 | 机场 | subscription | clash"
)
_SUBSCRIPTION_REACH = 40  # the same clause
_PATH_SEGMENT = regex(r"(?<=/) [\w-]++ (?![.:])")


def _is_password(value: str) -> bool:
    return is_literal(value) and value.lower() not in _NAMES_THE_FIELD


def _is_random_literal(value: str) -> bool:
    return is_random(value) and is_literal(value)


def _subscription_tokens(text: str, urls: Matches) -> Iterator[Span]:
    for url in urls:
        start, end = url.span()
        if "github" not in url[0] and _SUBSCRIPTION.search(text, max(0, start - _SUBSCRIPTION_REACH), end):
            for segment in _PATH_SEGMENT.finditer(text, start, end):
                if is_random(segment[0], _SHORTEST_PATH_TOKEN):
                    yield segment.span()


RULES = (
    Rule(
        "password",
        _PASSWORD_IN_A_URL,
        "postgres://app:«{a8}@青松{a8}»@db.internal/orders",
        "redis://default:<your-password>@cache.internal:6379/0 and http://localhost:8080/@me",
        captured_if(_is_password),
        trigger=r"://[\w.%+@<>${}\\-]*:",
    ),
    Rule(
        "password",
        r"(?i)%3A%2F%2F[\w.+-]*%3A((?:[\w.~!*+-]|%[013-9A-F][0-9A-F]|%2[0-9A-E])+)%40",
        "?dsn=postgres%3A%2F%2Fal%3A«{a10}»%40db%3A5432",
        "?dsn=postgres%3A%2F%2Fal%3A%24%7BPASS%7D%40db and http%3A%2F%2Flocalhost%3A8080%2F%40me",
        captured_if(lambda value: _is_password(unquote(value))),
        trigger="(?i)%3A%2F%2F",
    ),
    Rule(
        "password",
        rf"\w:([^{_NOT_IN_A_URL}:]+)@(?:tcp|unix)\(",
        "app:«{a9}»@tcp(db:3306)/shop",
        "app:%s@tcp(db:3306)/shop",
        captured_if(_is_password),
        trigger="@(?:tcp|unix)",
    ),
    Rule(
        "password",
        r"(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp|rman target) +(?:-\w+ +)?)\w+/(?:([!-~]+)@|([!-?A-~]+))",
        "sqlplus scott/«{a9}»@orcl",
        "sqlplus / as sysdba",
        captured_if(_is_password),
    ),
    Rule(
        "password",
        rf"[\w*]:(?:[0-9]{{4,5}}|\*):[\w*-]+:[A-Za-z_][\w-]*:([^{ENDS_A_VALUE}:]{{4,}})(?:\s|$|[^!-~])",
        ".pgpass has db.internal:5432:*:report:«{name}»",
        "db.internal:5432:*:report:<password> and fe80:0:1234:ab:cd:ef01:2:3",
        captured_if(lambda value: _is_password(value) and not HEX.fullmatch(value)),
        trigger=r":[0-9*]+:[\w*-]+:[A-Za-z_]",
    ),
    Rule(
        "token",
        r"://([A-Za-z0-9_-]{20,})(?::x-oauth-basic|:)?@",
        "https://«{h32}»@o1.ingest.example.com/42",
        "ssh://continuous-integration-runner@build",
        captured_if(_is_random_literal),
    ),
    Rule(
        "token",
        rf"\b{_PROXY_SCHEME}://(?:([^{_NOT_IN_A_URL}]+)@|([A-Za-z0-9+/_-]{{20,}}=*))",
        "trojan://«{name}{d2}»@hk.example.org:443#HK and vmess://«{a90}»",
        "does it take vmess:// links, or only trojan://<password>@host:443?",
        captured_if(_is_password),
        trigger=rf"\b{_PROXY_SCHEME}://",
    ),
    Rule(
        "token",
        rf"""(?s)\b(?:vmess|vless|tuic)\b.*?\b(?:uuid|id)"? ?[:：] ?"?({_UUID})""",
        "{type: vmess, port: 443, uuid: «{uuid}»}",
        "{type: order, uuid: {uuid}}",
        trigger="vmess|vless|tuic",
    ),
    Rule(
        "password",
        r"WIFI:(?:[A-OQ-Z]:[^;\n]*;)+P:([^;\n]+);",
        "WIFI:T:WPA;S:Home;P:«{word}»;;",
        "WIFI:T:WPA;S:<ssid>;P:<password>;;",
        captured_if(_is_password),
        trigger="WIFI:",
    ),
    Rule(
        "token",
        r"https?://[\w.:-]+/[\w/.-]+",
        "机场链接 https://air.example.org/sub/«{a16}»?clash=1",
        "订阅文档在 https://air.example.org/docs/subscription-formats",
        _subscription_tokens,
        trigger=r"(?i)/(?:subs?|subscribe|subscription|link|clash|v2ray)/|//sub\.|订阅|机场|subscription|clash",
    ),
)
