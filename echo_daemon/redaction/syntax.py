"""Credentials that a format gives away: key blocks, URLs, headers, cookies and command lines."""

import re
from collections.abc import Iterator

from echo_daemon.redaction.rule import Matches, Rule, Span, captured, captured_if
from echo_daemon.redaction.values import is_literal, is_placeholder, is_random, word_share

_BREAK = r"(?:\s|\\+[nr]|[\"'+>,])"  # between the lines of a key, which may be quoted or escaped
_ARGUMENT = r"""(?:'([^'\n]+)'|"([^"\n]+)"|([!#-&(-,.-_a-~][!#-&(-_a-~]*))"""
_SAME_COMMAND = r"(?:[^\n|;&]|\\\n)*?"
_COOKIE_VALUE = r"[A-Za-z0-9%_.~+/=*:|!$#@-]"
_GAP, _DOMAIN = r"(?:\t| +| *\| *)", r"\.?(?:[\w-]+(?:\.[\w-]+)+|localhost)"
_COOKIE_PAIR = re.compile(rf"""(?<![\w.$%-])([\w.$%-]+)=("?)({_COOKIE_VALUE}*)""", re.A)
_PROSE = frozenset("to and or is for flag option password pass passwd secret token the with in".split())
_COOKIE_ATTRIBUTES = frozenset("path domain expires max-age samesite priority".split())
_SESSION_COOKIES = (
    r"SESSDATA|bili_jct|__cf_bm|cf_clearance|[\w.-]*sess(?:ion)?[_-]?id(?:_ss)?|connect\.sid|BDUSS(?:_BFESS)?|z_c0"
    r"|MUSIC_U|p?_?skey|pt_key|li_at|SAPISID|__Secure-[\w.-]+|__Host-[\w.-]+|\.AspNetCore\.[\w.]+|\.ASPXAUTH"
    r"|wordpress_logged_in\w*|remember_\w+|[\w.-]+[_.-]sess(?:ion)?|sid_(?:tt|guard)"
)


def _is_opaque(value: str) -> bool:
    return is_literal(value) and (
        is_random(value, 8) or (len(value) >= 6 and not value.isalpha() and word_share(value) < 0.8)
    )


def _is_argument(value: str) -> bool:
    return is_literal(value) and value.isascii() and value.lower() not in _PROSE


def _cookie_values(text: str, matches: Matches) -> Iterator[Span]:
    for start, end in captured(text, matches):
        for pair in _COOKIE_PAIR.finditer(text, start, end):
            if pair[1].lower() not in _COOKIE_ATTRIBUTES and _is_opaque(pair[3]):
                yield pair.span(3)


def _is_session_cookie(whole: str, value: str) -> bool:
    """`session_id: <UUID>` names a conversation or a trace far more often than it opens an account."""
    is_plain_id = re.match(r"(?i)session[_-]?id\W+(?:session-)?[0-9a-f]{8}-", whole)
    return not is_plain_id and not is_placeholder(value) and (is_random(value) or "%" in value)


def _argument(pattern: str, example: str, near_miss: str, trigger: str | None = None) -> Rule:
    return Rule("password", pattern, example, near_miss, captured_if(_is_argument), trigger)


def _flag(commands: str, flag: str, example: str, near_miss: str, value: str = _ARGUMENT) -> Rule:
    command = rf"\b(?:{commands})\b"
    return _argument(rf"{command}{_SAME_COMMAND}\s{flag}{value}", example, near_miss, trigger=rf"{command}\s")


RULES = (
    Rule(
        "private-key",
        rf"-{{4,5}} ?BEGIN [A-Z0-9 ]*(?:PRIVATE|SECRET) KEY(?: BLOCK)? ?-{{4,5}}{_BREAK}*"
        rf"((?:[A-Z][\w-]+: [^\n\\]*{_BREAK}+)*[A-Za-z0-9+/=]{{16,}}(?:{_BREAK}+[A-Za-z0-9+/=]{{16,}})*"
        rf"(?:(?:{_BREAK}+[A-Za-z0-9+/=]+){{1,2}}{_BREAK}*-{{4,5}} ?END [A-Z0-9 ]+-{{4,5}}|\n[A-Za-z0-9+/=]+(?m:$))?)",
        "-----BEGIN {pem}-----\n«{a64}\n{a64}\n{a20}»\n\nwhy is it rejected?",
        "the file starts with -----BEGIN {pem}----- as it should",
    ),
    _argument(
        r"""://[^\s:/'"]*:([!#-&(-.0-_a-~]+|[!#-&(-.:-?A-_a-~][!#-&(-9;-?A-_a-~]*)@[\w\[$<{]""",
        "postgres://app:«{a8}@{a8}»@db.internal/orders",
        "postgres://app:${DB_PASSWORD}@db/app and http://localhost:8080/@me",
    ),
    _argument(
        r"\w:([!#-&(-9;-~]+)@(?:tcp|unix)\(",
        "app:«{a9}»@tcp(db:3306)/shop",
        "app:%s@tcp(db:3306)/shop",
        "@(?:tcp|unix)",
    ),
    _argument(
        r"(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp|rman target) +)\w+/([!-~]+)@",
        "sqlplus scott/«{a9}»@orcl",
        "sqlplus / as sysdba",
    ),
    Rule(
        "token",
        r"://([A-Za-z0-9_-]{20,})(?::x-oauth-basic|:)?@",
        "https://«{h32}»@o1.ingest.example.com/42",
        "ssh://continuous-integration-runner@build",
        captured_if(is_random),
    ),
    Rule(
        "authorization",
        r"""(?i)(?:authorization[\\"'\]]*\s*(?:[:：=,]|=>)?\s*[\\"'`]*(?:[a-z-]{3,16} +)?"""
        r"""|\bbearer +)([A-Za-z0-9_~+/=:|.-]{7,}[A-Za-z0-9_=/+-])""",
        "Authorization: Bearer «{a24}»",
        "Authorization: required. We use Bearer authentication.",
        captured_if(lambda value: is_random(value, 8) or (value.isalnum() and _is_opaque(value))),
    ),
    Rule(
        "cookie",
        r"""(?i)(?:cookies?[\\"'\]]*\s*(?:[:：=,是为]|=>)|--cookie|\s-b)\s*[$\\"'`]*([\w.$%-]+=[ -&(-_a-~]+)""",
        "Cookie: theme=dark; sid=«{a26}»; Path=/",
        "cookie: should we show a banner?",
        _cookie_values,
    ),
    Rule(
        "cookie",
        rf"""(?i)\b(?:{_SESSION_COOKIES})(?:=|[\\"']*\s*[:：是]\s*[\\"']*|[ \t|]+)({_COOKIE_VALUE}{{12,}})""",
        "我的SESSDATA=«{h8}%2C{d10}%2C{a20}»帮我下载",
        "JSESSIONID=<your-session> and session_id: 123e4567-e89b-42d3-a456-426614174000",
        lambda text, matches: (match.span(1) for match in matches if _is_session_cookie(match[0], match[1])),
    ),
    Rule(
        "cookie",
        rf"""(?m)\w{_GAP}({_COOKIE_VALUE}{{12,}}){_GAP}{_DOMAIN}{_GAP}/"""
        rf"""|\s(?:TRUE|FALSE)\s+[0-9]+\s+\S+[ \t]+({_COOKIE_VALUE}{{12,}})"""
        rf"""|^[\w.$-]+\t({_COOKIE_VALUE}{{12,}})\t\.[\w-]+\.[a-z]""",
        "uid_tt\t«{h32}»\t.example.com\t/\tSession",
        "language\tsimplified-chinese\t.example.com\t/\tSession",
        captured_if(lambda value: is_random(value) or (len(value) > 24 and _is_opaque(value))),
        trigger=rf"{_DOMAIN}{_GAP}/|(?:TRUE|FALSE)\s+[0-9]|\t\.\w",
    ),
    _flag(r"mysql\w*|mariadb[\w-]*|7za?|(?:un)?rar", "-p", "mysql -u root -p«{a9}» shop", "mysql -u root -p shop"),
    _flag("sshpass", "-p ?", "sshpass -p '«{a9}»' ssh -p 2222 build", "sshpass -p $PASSWORD ssh -p 2222 build"),
    _flag(
        r"(?:docker|podman|helm registry|az|oc|cf|skopeo|nerdctl) login|mongo(?:sh|dump|restore|export|import)?",
        "-p +",
        "docker login -u ci -p «{a9}»",
        "docker run -p 8080:80 web",
    ),
    _flag(r"(?:redis|valkey)-(?:cli|benchmark)", "-a +", "redis-cli -a «{a9}» ping", "ls -a build"),
    _flag(r"sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|(?:un)?zip", "-P ?", "sqlcmd -U sa -P «{a9}»", "grep -P pattern"),
    _flag(r"ossutil\w*|obsutil", "-k[ =]+", "ossutil config -k «{a30}»", "curl -k example.com"),
    _flag(r"ldap[a-z]+", "-w +", "ldapsearch -x -w «{a9}»", "grep -w pattern"),
    _flag(
        "curl|wget|https?|smbclient|lftp",
        r"(?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])",
        "curl -u admin:«{a9}» https://example.com",
        "docker run -u 1000:1000 web",
        value=r"""['"]?[\w.@\\-]+[:%,]([!#-&(-_a-~]+)""",
    ),
    _argument(
        r"""(?i)(?:passphrase|seed phrase|助记词)(?: is| was|是|为)? ?["“「]([a-z]+(?: [a-z]+){2,})["”」]""",
        'unlock it with the passphrase "«correct horse battery»"',
        'it says passphrase "required"',
    ),
    _argument(r"\bpass:([!#-&(-_a-~]{4,})", "openssl rsa -passin pass:«{a9}»", "openssl rsa -passin pass:$PASS"),
    _argument(
        r"""(?i)(?:\bidentified(?: with \w+)? by|\bpassword(?: for \S+ *=)? *[ (])"""
        r""" *N?['"]([^'"\s,:)][^'"\s]{3,})['"]""",
        "CREATE USER app IDENTIFIED BY '«{a9}»';",
        "CREATE USER app IDENTIFIED BY '<password>';",
    ),
)
