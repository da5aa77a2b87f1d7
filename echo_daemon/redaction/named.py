"""Values that stand under a credential's name: in env files, JSON, YAML, TOML, XML, URLs, headers, flags and code.

The name says how much doubt the value gets. Under `password`, any literal goes; under `key`, only a random one.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values import (
    PUBLIC_PREFIX,
    UUID,
    is_path,
    is_placeholder,
    is_random,
    is_technical_term,
    word_share,
)

_SUFFIX = r"(?:[_.-]?(?:[0-9]{1,2}|prod|dev|test|staging|old|new|value|base|b64|base64|hex|data|str|string))?"
_LINK = (
    r"""(?:[\\"'`\]*]*[ \t]*(?:=>|:=|[=:：＝])[ \t]*"""  # name = value
    r"""|["'],[ \t]*"""  # set("name", value)
    r"""|["']?>"""  # <name>value
    r"""|["']?,?\s+["']?value["']?[ \t]*[=:][ \t]*"""  # name: …, value: …
    r"""|[ \t]*:[ \t]*&?(?:str|string|String)[ \t]*=[ \t]*"""  # name: str = value
    r"""|\()"""  # setName(value)
)
_VALUE = re.compile(
    r"""(?:[rbu@]?(?P<quote>\\*["'`])(?P<quoted>[^\n]{0,4096}?)(?<!\\)(?P=quote)|[“‘「](?P<curly>[^\n”’」]{0,200})[”’」]"""
    r"""|["'`]?(?P<bare>[!#-&(-_a-~]+))"""
)
_END_OF_BARE = re.compile(r"&[\w.%\[\]-]+=|[;,][\w .-]+=|</|\\[nr]|(?<![.,;:)\]}>\\])[.,;:)\]}>\\]+$")
_CODE = re.compile(r"[&*!@:(\[{]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_]\w*)*(?:(?P<call>[(\[<].*)|[!?])?")
_NAME = re.compile(r"[\w.-]+", re.A)
_ABBREVIATIONS = re.compile(r"(?i)passwd|pwd|(?<![a-z])pw(?![a-z])")
_WORDING = re.compile(r"[A-Za-z_. -]+[:?!]?|[a-z]+(?:[A-Z_][a-z]+)+[0-9]")
_HARMLESS_NAME = re.compile(
    r"(?i)(?:pub(?:lic|lishable)?|cache|primary|foreign|sort|partition|idempotency|object|row|site|host|routing|dedup"
    r"|s3|page|next|continuation|num|max|min)[_. -]?(?:key|token)$"
    r"|(?:by|com|sur|first|second|one|multi|single|render|low|high)[_.-]?pass$"
    r"|(?:checksum|hash|sha256)[/_.-]\w+$|\barn:[\w:-]+$"
)
_CREDENTIAL_WORD = re.compile(r"(?i)pass(?!w0)|pwd|secret|token|key|cred|auth|^pw$|hash")
_VOCABULARY = frozenset(
    """true false yes no on off none null nil undefined empty required optional string str text bytes int integer number
    bool boolean any object varchar char secure hidden masked encrypted hashed plain plaintext enabled disabled default
    unset unknown invalid incorrect wrong expired missing denied await new self this value input prompt ask env same
    include omit inherit auto ok not set changed reset bcrypt scrypt utf-8""".split()
)


class Assignment(NamedTuple):
    name: str
    link: str
    value: str
    is_quoted: bool
    after: str


def _is_password(found: Assignment) -> bool:
    name, link, value, is_quoted, after = found
    if len(value) < 3 or value.lower() in _VOCABULARY or is_technical_term(value):
        return False
    ends_line = after[:1] in ("", "\n", "\r", "&")
    is_wording = bool(_WORDING.fullmatch(value)) and word_share(_ABBREVIATIONS.sub("password", value)) > 0.6
    if is_wording and (_CREDENTIAL_WORD.search(value) or (value.isupper() and "_" in value)):
        # A variable or a label, unless it is assigned as a literal, as in `password = "mysecretpass"`.
        is_assigned = (is_quoted and "=" in link) or (name.isupper() and link == "=")
        is_literal = is_assigned or (link == ": " and ends_line and value.isalpha() and value.islower())
        return is_literal and not value.isupper() and " " not in value and value.lower() not in name.lower()
    if is_quoted:
        is_sentence = " " in value and (value[0].isupper() or not _VOCABULARY.isdisjoint(value.split()))
        return value.isascii() and not is_sentence
    if value.isdigit():
        return len(value) >= 4 and not re.match(r" ?[位个次秒]", after)
    code = _CODE.fullmatch(value)
    if code and code["call"]:
        return False
    if name.isupper() and link == "=":
        return True
    if code and is_wording:
        # A lone word is a password in `password: word` at the end of a line, and a variable or prose elsewhere.
        return value.isalpha() and value.islower() and link in ("=", ": ") and ends_line
    return value[0].isalnum() or is_random(value, 8) or bool(re.search(r"[A-Za-z].*[0-9]", value[:64]))


def _is_token(found: Assignment) -> bool:
    value = found.value
    if not value.isascii() or " " in value or (not found.is_quoted and re.match(r"[\w./:]*[(\[]", value)):
        return False
    has_digits = bool(re.search("[0-9]{3}", value)) and "." not in value and not is_technical_term(value)
    if len(value) >= 12 and value.replace(".", "", 1).isalnum() and word_share(value) < 0.3 and not value.isdigit():
        return True
    return is_random(value, 8) or (has_digits and len(value) >= (12 if value.isdigit() else 8))


def _is_random_token(found: Assignment) -> bool:
    return is_random(found.value, 16) and _is_token(found) and (found.link == "=" or not UUID.fullmatch(found.value))


def _assignments(text: str, matches: Matches) -> Iterator[tuple[Assignment, Span]]:
    examined = 0
    for match in matches:
        if match.end() <= examined or not (found := _VALUE.match(text, match.end())):
            continue
        group = "bare" if found["bare"] else "curly" if found["curly"] else "quoted"
        (start, end), value = found.span(group), found[group] or ""
        if len(value) > 512:
            examined = end  # or a long run of names would be read once for each of them
        if group == "bare" and (stop := _END_OF_BARE.search(value)) and not is_placeholder(value[: stop.end()]):
            end, value = start + stop.start(), value[: stop.start()]
        name = _NAME.findall(text, max(0, match.start() - 40), match.end(1))[-1]
        if not value or is_placeholder(value) or is_path(value) or PUBLIC_PREFIX.match(value):
            continue
        if not _HARMLESS_NAME.search(text, max(0, match.start() - 120), match.end(1)):
            yield Assignment(name, match[2], value, group != "bare", text[end : end + 2]), (start, end)


def _is_really_linked(found: Assignment) -> bool:
    if found.link.isspace():
        return found.name.startswith("-") and not found.value.startswith("-")
    is_argument = found.link == "(" or ("," in found.link and "value" not in found.link)
    return not is_argument or (found.is_quoted and _is_token(found))  # the next argument is often another name


def _rule(kind: str, names: str, is_secret: Callable[[Assignment], bool], example: str, near_miss: str) -> Rule:
    def find(text: str, matches: Matches) -> Iterator[Span]:
        return (span for found, span in _assignments(text, matches) if _is_really_linked(found) and is_secret(found))

    name = f"(?i:(?:{names}){_SUFFIX})"
    return Rule(kind, f"({name})({_LINK}| +)", example, near_miss, find, trigger=rf"{name}{_LINK}|-[\w-]*{name} ")


RULES = (
    _rule(
        "password",
        r"pass(?:word|wd|phrase|code)?|pwd|[_.-]pw|psk|secret(?:[_-]?key)?",
        _is_password,
        'DB_PASSWORD=«{a9}»\n{"password": "«correct horse battery»"}',
        "connect(password=db_password)\npassword: required\nPWD=/home/dev",
    ),
    _rule(
        "token",
        r"token|(?:api|app|access|private|auth|master|license|signing|encryption|account|subscription|client|admin|aes)"
        r"[_ -]?key|credentials?|[cx]srf|auth|[_.-]pat|\bsk|[A-Z]_SK",
        _is_token,
        "https://example.com/a?token=«{a24}»&page=2 --api-key «{h32}»",
        "max_tokens=4096, token = await getToken(), token: str",
    ),
    _rule(
        "secret",
        r"key|sig|sign|signature|sid|session|cookie|ticket|salt|seed|jwt|\bak|[?&]code",
        _is_random_token,
        "?X-Amz-Expires=3600&X-Amz-Signature=«{h64}»",
        "cache_key = 'user_profile_v2', sorted(rows, key=itemgetter(1))",
    ),
)
