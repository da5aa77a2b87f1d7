"""Passwords that code passes by position: `connect("db", "root", "…")`, `auth=("al", "…")`.

A login is two string literals in a row. The second is a password if the first is plainly an account, or if the
function is one that logs in. With both signs, even a plain name is believed.
"""

from collections.abc import Iterator
from itertools import pairwise

from echo_daemon.redaction.logins import WELL_KNOWN_ACCOUNT
from echo_daemon.redaction.passwords import Likeness, likeness
from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.rule import Matches, Rule, Span

_LONGEST_CALL = 200  # from the function's name to the arguments
_LONGEST_NAME = 40  # of the function, with the object that it is called on
_LITERAL = r"""(?:"[^"\n]*"|'[^'\n]*')"""
_LITERALS = regex(_LITERAL)
_ACCOUNT = regex(WELL_KNOWN_ACCOUNT)
_LOGS_IN = regex(r"""(?i)
    (?: connect | log[io]n | sign_?in | auth | credential | sequelize | mysqli | pdo | wifi | ftp | smtp | imap | ldap
      | bind | (?:create|add)_?(?:super)?user | passw | datasource )
    [\w.]{0,40}+ [ =:]{0,3} \( [^()]*+ \Z
""")
_ENDS_WITH_THE_PASSWORD = regex(r"(?i) log[io]n | sign_?in | wifi\.begin | connection\(url")


def _least_likeness(function: str | None, follows_account: bool, is_last: bool) -> Likeness | None:
    """`function` is the call so far, if it is one that logs in."""
    logs_in = function is not None
    if function and (follows_account or (is_last and _ENDS_WITH_THE_PASSWORD.match(function))):
        return Likeness.WORD
    if logs_in and is_last:
        return Likeness.COINED
    return Likeness.LIKELY if logs_in or follows_account else None


def _passwords_passed(text: str, argument_lists: Matches) -> Iterator[Span]:
    for arguments in argument_lists:
        start, end = arguments.span()
        opening = text.rfind("(", max(0, start - _LONGEST_CALL), start)
        if opening < 0:
            continue
        call = _LOGS_IN.search(text, max(0, opening - _LONGEST_NAME), start)
        for first, second in pairwise(_LITERALS.finditer(text, start, end)):
            follows_account = bool(_ACCOUNT.fullmatch(first[0][1:-1]))
            is_last = text.startswith(")", second.end())
            least = _least_likeness(call[0] if call else None, follows_account, is_last)
            if least and " " not in second[0] and likeness(second[0][1:-1]) >= least:
                yield second.start() + 1, second.end() - 1
                break


RULES = (
    Rule(
        "password",
        rf"{_LITERAL}(?:,\s*{_LITERAL})+",
        "new Sequelize('blog', 'root', '«{name}{d3}»')",
        "connect('localhost', 'root', password), roles = ('admin', 'editor')",
        _passwords_passed,
        trigger=r"""['"],\s*['"]""",
    ),
)
