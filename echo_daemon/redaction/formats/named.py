"""Values that stand under a credential's name: in env files, JSON, YAML, TOML, XML, URLs, headers, flags and code.

The name says how much doubt the value gets:

- Under `password` or `secret`, any literal goes. What stays is code, a label on a form, or a word such as `required`.
- Under `token` or `api_key`, a value goes if it is random or has a number in it.
- Under `key` or `session`, which name all sorts of things, only a long random value goes.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from echo_daemon.redaction.patterns import any_of, regex, verbose
from echo_daemon.redaction.rule import HIDDEN, Matches, Rule, Span
from echo_daemon.redaction.values.everyday import is_everyday
from echo_daemon.redaction.values.lookalikes import (
    PUBLIC_PREFIX,
    is_path,
    is_placeholder,
    is_reference,
    is_technical_term,
)
from echo_daemon.redaction.values.passwords import SHORTEST_PASSWORD, could_be_password, is_coined, is_no_password
from echo_daemon.redaction.values.randomness import UUID, is_random, word_share
from echo_daemon.redaction.values.reading import Value, value_at
from echo_daemon.redaction.values.vocabulary import GRAMMAR, NOT_PASSWORDS

_LONGEST_NAME = 60  # bounds the search backwards
_LONG_VALUE = 512  # names inside a longer value are not read again, or a long run of them would take quadratic time
_SHORTEST_LITERAL = 3  # shorter values are variables and examples
_SHORTEST_TOKEN, _SHORTEST_NUMERIC_TOKEN, _SHORTEST_UNNAMED_KEY = 8, 12, 16  # shorter ones are counts and ids
_LEAST_WORD_SHARE_OF_WORDING = 0.6  # random letters have about 0.15
_MOST_WORD_SHARE_OF_A_TOKEN = 0.3  # for one that is not random by any other sign

_VARIANT = any_of("""
    [0-9]{1,2} prod dev test staging old new value base b64 base64 hex data str string confirm(?:ation)?
""")
_SUFFIX = f"(?:[_.-]?{_VARIANT})?"
_LINK = verbose(r"""
      [ \t]* : [ \t]* &?(?:str|string|String) [ \t]* = [ \t]*   # name: str = value
    | [\\"'`\]*]* [ \t]* (?:=>|:=|[=:：＝]) [ \t]*              # name = value
    | ["']?,? \s+ ["']?value["']? [ \t]* [=:] [ \t]*            # name: …, value: …
    | ["'], [ \t]*                                              # set("name", value)
    | ["']?>                                                    # <name>value
    | \(                                                        # setName(value)
""")
_START_OF_A_LINK = r"""[\\"'`\]*>(]|[ \t]*[=:：＝]|,?\s+["']?value"""
_NAME_BACKWARDS = regex(r"[\w.-]*")
_HARMLESS_NAME = regex(r"""(?i)
    (?: (?: pub(?:lic|lishable)? | cache | primary | foreign | sort | partition | idempotency | object | row | site
          | host | routing | dedup | s3 | page | next | continuation | num | max | min ) [_. -]? (?:key|token|keytoken)
      | (?:by|com|sur|first|second|one|multi|single|render|low|high|proxy|fastcgi|uwsgi|ask) [_.-]? pass
      | (?:checksum|hash|sha256) [/_.-] \w+
      | \barn:[\w:-]+
    ) \Z
""")

_CALL_OR_INDEX = regex(r"[&*!@:(\[{]* [A-Za-z_$][\w$]* (?:(?:\??\.|->|::)[A-Za-z_]\w*)* [(\[<].*")
_VARIABLE = regex(r"[&*!@:(\[{]* [A-Za-z_$][\w$]* (?:(?:\??\.|->|::)[A-Za-z_]\w*)* [!?]?")
_ATTRIBUTE = regex(r"[$]? [a-z_]\w* (?:(?:\.|->)\w+)* (?: \.\w*(?i:pass|pwd|secret)[a-z_]* | ->\{.* )")
_MORE_CODE_OR_PROSE = regex(r"[,)] | [ ][a-z]")
_WORDING = regex(r"[A-Za-z_. -]+ [:?!]? | [a-z]+ (?:[A-Z_][a-z]+)+ [0-9]")
_ABBREVIATION = regex(r"(?i) passwd | pwd | (?<![a-z])pw(?![a-z])")
_CREDENTIAL_WORD = regex(r"(?i) pass(?!w0) | pwd | secret | token | key | cred | auth | ^pw$ | hash")
_TRANSLATED_LABEL = regex(r"""(?i)
    密码 | 密碼 | 口令 | 密钥 | パスワード | 비밀번호 | [пП]ароль | contraseña | hasło | lösenord
    | 必 | 不能 | 错误 | 至少 | 长度 | [，。：？！]
""")
_CHINESE_TO_END_OF_LINE = regex(r"(?m) [^\x00-\x7f\uffff] [^\s\uffff]{2,24} (?=\r?$)")
_SETTER = regex(r"(?i) (?:set|with)_?pass")
_UNIT = regex(r"[ ]?[位个次秒]")
_LETTER_THEN_DIGIT = regex(r"[A-Za-z] .{0,64} [0-9]")
_CALL = regex(r"[\w./:]* [(\[]")
_NUMBER = regex("[0-9]{3}")
_SLUG = regex(r"[a-z]+ (?:[-_][a-z]+)* [-_][0-9]{1,4}")


class Assignment(NamedTuple):
    name: str
    link: str
    value: str
    is_quoted: bool
    after: str
    """The first few characters after the value."""

    @property
    def is_environment_variable(self) -> bool:
        return self.name.isupper() and self.link == "="

    @property
    def is_lone_word_of_a_setting(self) -> bool:
        """A word is a literal in `password: word` at the end of a line, and a variable or prose elsewhere."""
        ends_line = self.after[:1] in ("", "\n", "\r", "&", ";") or self.after == " #"
        is_setting = (self.link in ("=", ": ") and ends_line) or (self.link == "=" and self.after == " -")
        is_flag = self.name.startswith("--") and (self.link == "=" or ends_line or self.after == " -")
        return self.value.isalpha() and self.value.islower() and (is_setting or is_flag)


def _is_password(found: Assignment) -> bool:
    value = found.value
    if len(value) < _SHORTEST_LITERAL or value.lower() in NOT_PASSWORDS or is_technical_term(value):
        return False
    if not value.isascii():
        return _is_password_in_another_script(found)
    if _is_wording(value) and (_CREDENTIAL_WORD.search(value) or (value.isupper() and "_" in value)):
        return _is_password_despite_its_wording(found)
    if found.is_quoted:
        is_sentence = " " in value and (
            value[0].isupper() or not GRAMMAR.isdisjoint(value.split()) or _is_all_talk(value)
        )
        return not is_sentence
    return _is_unquoted_password(found)


def _is_all_talk(value: str) -> bool:
    return all(word in NOT_PASSWORDS or is_everyday(word) for word in value.split())


def _is_wording(value: str) -> bool:
    spelt_out = _ABBREVIATION.sub("password", value)
    return bool(_WORDING.fullmatch(value)) and word_share(spelt_out) > _LEAST_WORD_SHARE_OF_WORDING


def _is_password_in_another_script(found: Assignment) -> bool:
    """Most such values are the translations of a form's labels, and those have no digits."""
    if _NUMBER.search(found.value) and " " not in found.value and "位" not in found.value:
        return True
    return " " not in found.value and not _TRANSLATED_LABEL.search(found.value)


def _is_password_despite_its_wording(found: Assignment) -> bool:
    """`db_password` is a variable and "Your password" a label, but `password = "mysecretpass"` is a literal."""
    value = found.value
    is_assigned = found.is_environment_variable or (found.is_quoted and "=" in found.link)
    is_property = found.link == "=" and "-" in value and not found.name.startswith("-")  # no variable has a hyphen
    is_literal = is_assigned or is_property or (found.link == ": " and found.is_lone_word_of_a_setting)
    return is_literal and not value.isupper() and " " not in value and value.lower() not in found.name.lower()


def _is_unquoted_password(found: Assignment) -> bool:
    value = found.value
    if value.isdigit():
        return len(value) >= SHORTEST_PASSWORD and not _UNIT.match(found.after)
    if _CALL_OR_INDEX.fullmatch(value):
        return False
    if found.is_environment_variable or (found.link == "=" and found.after.startswith("&")):
        return True
    if _ATTRIBUTE.fullmatch(value) or value.strip("()").lower() in NOT_PASSWORDS:
        return False
    if _VARIABLE.fullmatch(value) and _is_wording(value):
        is_made_up = is_coined(value) and not _MORE_CODE_OR_PROSE.match(found.after)
        return could_be_password(value) and (is_made_up or found.is_lone_word_of_a_setting)
    return value[0].isalnum() or is_random(value, _SHORTEST_TOKEN) or bool(_LETTER_THEN_DIGIT.search(value))


def _is_token(found: Assignment) -> bool:
    value = found.value
    if len(value) < _SHORTEST_TOKEN or " " in value or (not found.is_quoted and _CALL.match(value)):
        return False
    if not value.isascii():
        return bool(_NUMBER.search(value)) and could_be_password(value)
    if is_reference(value):
        return False
    if value.isdigit():
        return len(value) >= _SHORTEST_NUMERIC_TOKEN
    if is_random(value, _SHORTEST_TOKEN):
        return True
    if _SLUG.fullmatch(value) and found.name.lower().endswith("token") and not found.is_environment_variable:
        return False  # a design token, such as `space-inline-200`
    if _NUMBER.search(value) and "." not in value:
        return not is_technical_term(value)
    is_one_run = len(value) >= _SHORTEST_NUMERIC_TOKEN and value.replace(".", "", 1).isalnum()
    return is_one_run and word_share(value) < _MOST_WORD_SHARE_OF_A_TOKEN


def _is_random_token(found: Assignment) -> bool:
    is_record_id = found.link != "=" and UUID.fullmatch(found.value)
    return is_random(found.value, _SHORTEST_UNNAMED_KEY) and not is_record_id and _is_token(found)


def _is_really_linked(found: Assignment) -> bool:
    if found.link.isspace():
        return found.name.startswith("-") and not found.value.startswith("-")
    if found.link.endswith(">") and "=" not in found.link:
        return found.after.startswith("<")  # or this is a placeholder, such as `<password>@host`
    is_argument = found.link == "(" or ("," in found.link and "value" not in found.link)
    return not is_argument or (found.is_quoted and _is_an_argument_that_sets_it(found))


def _is_an_argument_that_sets_it(found: Assignment) -> bool:
    """The next argument is often another name, but not in `setPassword("…")` or `getenv("DB_PASSWORD", "…")`."""
    is_setter = found.name.isupper() or _SETTER.search(found.name)
    is_last = found.after[1:] == ")"
    return _is_token(found) or bool(
        is_setter and is_last and not is_no_password(found.value) and not is_reference(found.value)
    )


def _value_under(name: str, text: str, start: int) -> Value | None:
    value = value_at(text, start, len(text))
    if not value and name.isupper() and (chinese := _CHINESE_TO_END_OF_LINE.match(text, start)):
        return Value(chinese[0], start)
    return value


def _secrets(text: str, matches: Matches, is_secret: Callable[[Assignment], bool]) -> Iterator[Span]:
    examined = 0
    for match in matches:
        link_start, link_end = match.span(1)
        if link_end <= examined:
            continue
        before = text[max(0, link_start - _LONGEST_NAME) : link_start]
        name = _name_at_end_of(before)
        if not (value := _value_under(name, text, link_end)) or not value.text:
            continue
        if len(value.text) > _LONG_VALUE:
            examined = value.end
        link, after = text[link_start:link_end], text[value.end : value.end + 2]
        found = Assignment(name, link, value.text, value.is_quoted, after)
        if _is_really_linked(found) and is_secret(found) and not _is_harmless(before, value.text):
            yield value.span


def _name_at_end_of(text: str) -> str:
    backwards = _NAME_BACKWARDS.match(text[::-1])
    return backwards[0][::-1] if backwards else ""


def _is_harmless(before: str, value: str) -> bool:
    return bool(is_placeholder(value) or is_path(value) or PUBLIC_PREFIX.match(value) or _HARMLESS_NAME.search(before))


def _rule(
    kind: str, names: str, value_start: str, is_secret: Callable[[Assignment], bool], example: str, near_miss: str
) -> Rule:
    name = f"(?i:{any_of(names)}{_SUFFIX})"
    return Rule(
        kind,
        f"{name}({_LINK}| +){value_start}",
        example,
        near_miss,
        lambda text, matches: _secrets(text, matches, is_secret),
        trigger=rf"{name}(?:{_START_OF_A_LINK})|[-_]{name} |--[a-z]+{name} ",
    )


RULES = (
    _rule(
        "password",
        r"pass(?:word|wd|phrase|code)? pwd [_.-]pw psk keymaterial secret(?:[_-]?key)?",
        "",
        _is_password,
        'DB_PASSWORD=«{Word}ö{d4}»\n{"password": "«{word} {word} {word}»"}',
        'connect(password=db_password)\npassword: required\nPWD=/home/dev\n"@inquirer/password": "4.0.2"',
    ),
    _rule(
        "token",
        r"""token credentials? [cx]srf auth auth_?code api_?hash [_.-]pat \bsk [A-Z]_SK
        (?:api|app|access|private|auth|master|license|signing|encryption|account|subscription|client|admin|aes)[_\x20-]?key
        """,
        rf"[^\s{HIDDEN}]",
        _is_token,
        "https://example.com/a?token=«{a24}»&page=2 --api-key «{h32}»",
        "max_tokens=4096, token = await getToken(), token: str, spacing token: space-inline-200",
    ),
    _rule(
        "secret",
        r"key sig sign signature sid session cookie ticket salt seed jwt \bak [?&]code",
        r"""[rbu@\\"'`“‘「]*[\w+/%.~:$!@#*-]{12}""",
        _is_random_token,
        "?X-Amz-Expires=3600&X-Amz-Signature=«{h64}»",
        "cache_key = 'user_profile_v2', sorted(rows, key=itemgetter(1)), key: ${{ matrix.os }}-py311-${{ env.week }}",
    ),
)
