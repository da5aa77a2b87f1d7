"""Logins with no word for password in them: `10.0.3.7 ubuntu / …`.

What gives the password away is its place, after an account. The surer the account, the less the password's looks
matter. A name is an account if it is a well-known one, if it follows a host, or if a word for a login introduces it.
"""

from collections.abc import Iterator

from echo_daemon.redaction.passwords import Likeness, likeness
from echo_daemon.redaction.patterns import any_of, regex, verbose
from echo_daemon.redaction.rule import Finder, Matches, Rule, Span
from echo_daemon.redaction.values import SPACE, TOKEN_CHARACTER
from echo_daemon.redaction.vocabulary import FAMOUS_PASSWORDS, GRAMMAR

_SYSTEM_ACCOUNT = any_of("""
    root (?:super|sys)?admin administrator ubuntu centos debian ec2-user pi sa postgres oracle elastic deploy guest
    nacos minioadmin
""")
_MAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"  # also `user@host`, as ssh takes it
_MOBILE_NUMBER = "1[3-9][0-9]{9}"
WELL_KNOWN_ACCOUNT = rf"(?:(?i:{_SYSTEM_ACCOUNT})|{_MAIL})"

_NAME = r"(?P<account>[A-Za-z0-9][\w.@\\-]*)"
_HOST = verbose(r"""
    (?: \b [0-9]+\.[0-9]+\.[0-9]+\.[0-9]+
      | https?://[!-~]+
      | \b [\w.-]+ \. (?:com|cn|net|org|io|dev|internal|local|lan|corp|example|test) )
    (?: [: ] [0-9]+ )?   # its port
""")
_SLASH = r"[ ]?[/／][ ]?"
_MARK = rf"(?:{_SLASH}|:|[ ]\|[ ]|-{{4}})"
_PAUSE = rf"(?:[ ][/|][ ]|-{{4}}|[,，、]?{SPACE}+|[,，、]|[ ]*\r?\n[ ]*)"  # no bare slash, which would continue a URL
_GAP = rf"(?:{_MARK}|{_PAUSE})"
_ANYTHING = rf"""["'`]?(?P<password>{TOKEN_CHARACTER}+)"""
_WITH_A_DIGIT = rf"""["'`]?(?P<password>{TOKEN_CHARACTER}*[0-9]{TOKEN_CHARACTER}*)"""

_BOTH_HALVES_ANNOUNCED = verbose(r"""(?i)
      (?:[账帐][号户]|用户名?) [/和与及、]? (?:密码|口令) | [账帐]密
    | \b (?:user(?:name)?|login|u) [ ]? (?:/|:|and|&) [ ]? (?:pass(?:word)?|pwd?|p) \b | \b cred(?:ential)?s \b
""")
_LOGIN_ANNOUNCED = verbose(r"""(?i)
      \b (?: log[ ]?in | sign[ ]?in | account | user | auth | wi-?fi | ssid | ssh | rdp | vpn | ftp ) \b
    | [账帐][号户] | 用户名? | 登[录陆] | 管理员 | 后台 | 无线网?
""")
_LEAD = r"(?:[ :：=,，是为用填]|\b(?:is|are|as|with|using)\b|分别|默认|还|都|连)*"

_PATH_OR_CALL_GOES_ON = regex(r"[(=\\] | :\w")
_COLUMN_OF_NUMBERS = regex(r"[ \t]+[0-9]")  # as `ps` and `ls -l` print after a user


def _passwords(least: Likeness) -> Finder:
    def find(text: str, logins: Matches) -> Iterator[Span]:
        for login in logins:
            password, start = login["password"].rstrip(".?"), login.start(login.re.groupindex["password"])
            end = start + len(password)
            is_in_path = text.endswith(("/", "\\", ".", "-"), 0, login.start())
            if is_in_path or "/" in password or _PATH_OR_CALL_GOES_ON.match(text, end):
                continue
            if login["account"].lower() not in GRAMMAR and _is_password(text, start, end, least):
                yield start, end

    return find


def _is_password(text: str, start: int, end: int, least: Likeness) -> bool:
    password = text[start:end]
    follows_slash = text.endswith(("/", "/ ", "／"), 0, start)
    if password.isdigit() and not follows_slash:  # a process id, a size, a port or a time
        return password in FAMOUS_PASSWORDS and likeness(password) >= least and not _COLUMN_OF_NUMBERS.match(text, end)
    return likeness(password) >= least


def _login(pattern: str, least: Likeness, example: str, near_miss: str, trigger: str | None = None) -> Rule:
    return Rule("password", pattern, example, near_miss, _passwords(least), trigger)


RULES = (
    _login(
        rf"(?:{_BOTH_HALVES_ANNOUNCED})(?: for(?: [\w.-]+)+?)?{_LEAD}\s*{_NAME}{_MARK}{_ANYTHING}",
        Likeness.WORD,
        "账号密码是 al / «{word}»",
        "账号密码是 username/password 这种格式",
        trigger=_BOTH_HALVES_ANNOUNCED,
    ),
    _login(
        rf"(?:{_BOTH_HALVES_ANNOUNCED}){_LEAD}\s*{_NAME}(?:{_GAP}| ?和 ?| and ){_ANYTHING}",
        Likeness.ODD,
        "账密 al «{name}»",
        "credentials are stored elsewhere",
        trigger=_BOTH_HALVES_ANNOUNCED,
    ),
    _login(
        rf"(?:{_LOGIN_ANNOUNCED}){_LEAD}{_NAME}{_GAP}{_WITH_A_DIGIT}",
        Likeness.LIKELY,
        "wifi: Office-5G / «{word}{d4}»",
        "login fails 401, 账号 al / web01",
    ),
    _login(
        rf"\b(?P<account>{WELL_KNOWN_ACCOUNT}|{_MOBILE_NUMBER}){_GAP}{_WITH_A_DIGIT}",
        Likeness.LIKELY,
        "新机器 10.0.3.7，ubuntu / «{Word}#{d4}»，先装个 node",
        "FROM ubuntu:22.04, /root/data2024, root 481516 0.0",
    ),
    _login(
        rf"\b(?P<account>{WELL_KNOWN_ACCOUNT}) / {_ANYTHING}",
        Likeness.ODD,
        "root / «{name}»",
        "admin / editor / viewer",
    ),
    _login(
        rf"{_HOST}{_PAUSE}(?P<account>{WELL_KNOWN_ACCOUNT}){_GAP}{_ANYTHING}",
        Likeness.ODD,
        "10.0.3.7\nroot\n«{name}»\n",
        "10.0.3.7 root partition is full",
    ),
    _login(
        rf"{_HOST}{_PAUSE}(?P<account>[A-Za-z][\w.@\\-]*){_GAP}{_WITH_A_DIGIT}",
        Likeness.LIKELY,
        "db.example.com:3306 report «{name}{d3}»",
        "10.0.3.7 port 51234, https://example.com/issues/1838699",
    ),
    _login(
        rf"\b(?P<account>[a-z][\w.-]*) / {_WITH_A_DIGIT}",
        Likeness.STRONG,
        "al / «{Word}{d4}»",
        "train / val2017",
    ),
)
