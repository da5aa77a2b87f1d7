"""Logins with no word for password in them: `10.0.3.7 ubuntu / …`.

What gives the password away is its place, after an account. The surer the account, the less the password's looks
matter. A name is an account if it is a well-known one, if it follows a host, or if a word for a login introduces it.
"""

from collections.abc import Iterator

from echo_daemon.redaction.cues import LABEL
from echo_daemon.redaction.passwords import Likeness, likeness
from echo_daemon.redaction.patterns import any_of, regex, verbose
from echo_daemon.redaction.rule import Finder, Matches, Rule, Span
from echo_daemon.redaction.values import SPACE, TOKEN_CHARACTER, WORD_AND_NUMBER
from echo_daemon.redaction.vocabulary import FAMOUS_PASSWORDS, GRAMMAR, PINYIN

_SYSTEM_ACCOUNT = any_of("""
    root root@pam administrator sysdba ubuntu centos ec2-user pi sa postgres oracle elastic guest nacos
""")
_MAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"  # also `user@host`, as ssh takes it
_MOBILE_NUMBER = "1[3-9][0-9]{9}"
WELL_KNOWN_ACCOUNT = rf"(?:(?i:{_SYSTEM_ACCOUNT}|\w*admin)|{_MAIL})"

_NAME = r"(?P<account>[A-Za-z0-9][\w.@\\-]*)"
_DOMAIN_ENDING = any_of("com cn net org io dev internal local lan corp arpa home example test")
_HOST = verbose(rf"""
    (?: \b [0-9]+\.[0-9]+\.[0-9]+\.[0-9]+
      | https?://[!-~]+
      | \b [\w.-]+ \. {_DOMAIN_ENDING} )
    (?: [: ] [0-9]+ )?   # its port
""")
_END_OF_A_HOST = rf"\.[0-9]+\.[0-9]+\.[0-9]|://|\.{_DOMAIN_ENDING}\b"
_SPACED_SLASH = " / "

# What can stand between the parts of a login. A pause has no bare slash or colon, which would continue a URL.
_SLASH = r"[ ]?[/／][ ]?"
_MARK = rf"(?:{_SLASH}|:|[ ]\|[ ]|-{{4}})"
_PAUSE = verbose(rf"(?: [ ][/|][ ] | -{{4}} | [ ]?(?:→|->)[ ]? | [,，、]?{SPACE}+ | [,，、] | [ ]*\r?\n[ ]* )")
_GAP = rf"(?:{_MARK}|{_PAUSE})"

_ANYTHING = rf"""["'`]?(?P<password>{TOKEN_CHARACTER}+)"""
_NO_PLAIN_WORD = rf"""["'`]?(?P<password>{TOKEN_CHARACTER}*[0-9@#!$&*]{TOKEN_CHARACTER}*)"""

_BOTH_HALVES_ANNOUNCED = verbose(r"""(?i)
      (?:[账帐][号户]|用户名?) [/和与及、]? (?:密码|口令) | [账帐]密
    | \b (?:user(?:name)?|login|u) [ ]? (?:/|:|and|&) [ ]? (?:pass(?:word)?|pwd?|p) \b | \b cred(?:ential)?s \b
""")
_LOGIN_ANNOUNCED = verbose(r"""(?i)
      \b (?: log[ ]?in | sign[ ]?in | account | user | auth | wi-?fi | ssid | ssh | rdp | vpn | ftp ) \b
    | [账帐][号户] | 用户名? | 登[录陆] | 管理员 | 后台 | 无线网?
""")
# What leads from the announcement to the account.
_LEAD = r"(?:[ :：=,，是为用填]|\b(?:is|are|as|with|using|connect)\b|分别|默认|还|都|连)*"

_PATH_OR_CALL_GOES_ON = regex(r"[(=\\] | :\w")
_BIRTHDAY = regex(r"(?:19[5-9]|200)[0-9] [01][0-9] [0-3][0-9]")
_COLUMN_OF_NUMBERS = regex(r"[ \t]+[0-9]")  # as `ps` and `ls -l` print after a user


def _passwords(least: Likeness) -> Finder:
    def find(text: str, logins: Matches) -> Iterator[Span]:
        for login in logins:
            password, start = login["password"].rstrip(".?"), login.start(login.re.groupindex["password"])
            end = start + len(password)
            is_in_path = text.endswith(("/", "\\", ".", "-"), 0, login.start())
            if is_in_path or "/" in password or _PATH_OR_CALL_GOES_ON.match(text, end):
                continue
            if _is_account(login["account"]) and _is_password(text, start, end, least):
                yield start, end

    return find


def _is_account(name: str) -> bool:
    return name.lower() not in GRAMMAR and not LABEL.fullmatch(name)


def _is_password(text: str, start: int, end: int, least: Likeness) -> bool:
    password = text[start:end]
    follows_slash = text.endswith(("/", "/ ", "／"), 0, start)
    if password.isdigit() and not follows_slash:  # mostly a process id, a size, a port or a time
        is_plausible = password in FAMOUS_PASSWORDS or _BIRTHDAY.fullmatch(password)
        if not is_plausible or _COLUMN_OF_NUMBERS.match(text, end):
            return False
    return likeness(password) >= least


def _named_after_the_account(text: str, logins: Matches) -> Iterator[Span]:
    return (login.span(2) for login in logins if PINYIN.fullmatch(login[1]) and login[2].lower().startswith(login[1]))


def _login(pattern: str, least: Likeness, example: str, near_miss: str, trigger: str) -> Rule:
    return Rule("password", pattern, example, near_miss, _passwords(least), trigger)


_ANNOUNCED = (
    _login(
        rf"(?:{_BOTH_HALVES_ANNOUNCED})(?: for(?: [\w.-]+)+?)?{_LEAD}\s*{_NAME}{_MARK}{_ANYTHING}",
        Likeness.WORD,
        "账号密码是 al / «{word}»",
        "账号密码是 username/password 这种格式",
        trigger=_BOTH_HALVES_ANNOUNCED,
    ),
    _login(
        rf"(?:{_BOTH_HALVES_ANNOUNCED}){_LEAD}\s*{_NAME}(?: ?和 ?| and |{_GAP}){_ANYTHING}",
        Likeness.ODD,
        "账密 al «{name}»",
        "credentials are stored elsewhere",
        trigger=_BOTH_HALVES_ANNOUNCED,
    ),
    _login(
        rf"(?:{_LOGIN_ANNOUNCED}){_LEAD}{_NAME}{_GAP}{_NO_PLAIN_WORD}",
        Likeness.LIKELY,
        "wifi: Office-5G / «{word}{d4}»",
        "login fails 401, 账号 al / web01",
        trigger=rf"(?:{_LOGIN_ANNOUNCED}){_LEAD}\w",
    ),
    _login(
        rf"用 ?{_NAME}(?: ?[和跟加] ?|{_GAP}){_ANYTHING} ?[来去就]?[能可]?以?登",
        Likeness.ODD,
        "用 al 和 «{name}» 登录",
        "用 GitHub 和 Google 登录",
        trigger=r"\w ?[来去就]?[能可]?以?登",
    ),
    _login(
        rf"(?i)\b(?:log|sign) ?in (?:\S+ ){{0,3}}?(?:as|with|using) {_NAME}(?: and | with |{_MARK}){_ANYTHING}",
        Likeness.ODD,
        "log in to Jenkins as al with «{word}{d2}»",
        "sign in with Google and Apple",
        trigger=r"(?i)\b(?:log|sign) ?in (?:as|with|using|to|at|on) ",
    ),
    _login(
        rf"(?i)\b(?:u|user|usr)[:：=] ?{_NAME}{_PAUSE}(?:p|pass|mm)[:：=] ?{_ANYTHING}",
        Likeness.WORD,
        "u: al p: «{word}»",
        "u: 0.25 p: 0.05",
        trigger=r"(?i)\b(?:p|pass|mm)[:：=]",
    ),
)

_AFTER_A_WELL_KNOWN_ACCOUNT = (
    _login(
        rf"\b(?P<account>{WELL_KNOWN_ACCOUNT}|{_MOBILE_NUMBER}){_GAP}{_NO_PLAIN_WORD}",
        Likeness.COINED,
        "新机器 10.0.3.7，ubuntu / «{Word}#{d4}»，先装个 node",
        "FROM ubuntu:22.04, /root/data2024, root 481516 0.0",
        trigger=rf"(?i:admin\b|\b{_SYSTEM_ACCOUNT}\b)|\w@\w|\b1[3-9][0-9][0-9][0-9][0-9]",
    ),
    _login(
        rf"\b(?P<account>{WELL_KNOWN_ACCOUNT}) / {_ANYTHING}",
        Likeness.ODD,
        "root / «{name}»",
        "admin / editor / viewer",
        trigger=_SPACED_SLASH,
    ),
    _login(
        rf"(?m)\b(?P<account>\w+@[0-9.]+){_PAUSE}{_ANYTHING}(?:\s*$|[ ]?[^ -~])",
        Likeness.COINED,
        "ssh al@10.0.3.7 «{name}»\n",
        "ssh al@10.0.3.7 uptime\n",
        trigger=r"@[0-9]",
    ),
)

_AFTER_A_HOST = (
    _login(
        rf"{_HOST}{_PAUSE}(?P<account>{WELL_KNOWN_ACCOUNT}){_GAP}{_ANYTHING}",
        Likeness.ODD,
        "10.0.3.7\nroot\n«{name}»\n",
        "10.0.3.7 root partition is full",
        trigger=_END_OF_A_HOST,
    ),
    _login(
        rf"{_HOST}{_PAUSE}(?P<account>[A-Za-z][\w.@\\-]*){_GAP}{_NO_PLAIN_WORD}",
        Likeness.LIKELY,
        "db.example.com:3306 report «{name}{d3}»",
        "10.0.3.7 port 51234, https://example.com/issues/1838699",
        trigger=_END_OF_A_HOST,
    ),
    _login(
        rf"(?m){_HOST}\s*\n{_NAME}\s*\n{_ANYTHING}\s*$",
        Likeness.COINED,
        "10.0.3.7\nal\n«{name}»\n",
        "10.0.3.7\nweb\nfrontend\n",
        trigger=_END_OF_A_HOST,
    ),
)

_AFTER_ANY_NAME = (
    _login(
        rf"\b(?P<account>[a-z][\w.-]*) / (?P<password>[A-Za-z]{{4,}}{TOKEN_CHARACTER}*[0-9]{TOKEN_CHARACTER}*)",
        Likeness.LIKELY,
        "al / «{word}{d4}»",
        "train / val2017",
        trigger=_SPACED_SLASH,
    ),
    _login(
        rf"\b(?P<account>[a-z][\w.-]*) / {_NO_PLAIN_WORD}",
        Likeness.STRONG,
        "al / «{a2}#{d4}{a3}»",
        "loss / 1e-4",
        trigger=_SPACED_SLASH,
    ),
    Rule(
        "password",
        rf"\b([a-z]{{4,}})(?:{_SLASH}| +)([A-Za-z]{{4,}}[._@#!]?[0-9]{{3,}}[!@#]*)",
        "禅道 lihua «lihua.{d3}»",
        "the report report2024",
        _named_after_the_account,
        trigger=WORD_AND_NUMBER,
    ),
)

RULES = (*_ANNOUNCED, *_AFTER_A_WELL_KNOWN_ACCOUNT, *_AFTER_A_HOST, *_AFTER_ANY_NAME)
