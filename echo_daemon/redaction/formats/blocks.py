"""Private keys in PEM or PGP armour. The body goes, even if its end was never pasted; the armour stays."""

from echo_daemon.redaction.patterns import verbose
from echo_daemon.redaction.rule import Rule

_BREAK = r"""(?:\s|\\+[nr]|["'+>,])"""  # between the lines of a key, which may be quoted or escaped
_BASE64 = "[A-Za-z0-9+/=]"
_PRIVATE_KEY = verbose(rf"""
    -{{4,5}} [ ]? BEGIN [ ] [A-Z0-9 ]* (?:PRIVATE|SECRET) [ ] KEY (?:[ ]BLOCK)? [ ]? -{{4,5}} {_BREAK}*
    (
        (?: [A-Z][\w-]+:[ ] [^\n\\]* {_BREAK}+ )*                     # headers, such as Proc-Type
        {_BASE64}{{16,}} (?: {_BREAK}+ {_BASE64}{{16,}} )*            # full lines
        (?: (?:{_BREAK}+ {_BASE64}+){{1,2}} {_BREAK}*                 # a short line and a checksum,
            -{{4,5}} [ ]? END [ ] [A-Z0-9 ]+ -{{4,5}}                 # if the end says that they belong to it,
          | \n {_BASE64}+ (?m:$) )?                                   # or else a short line on its own
    )
""")

RULES = (
    Rule(
        "private-key",
        _PRIVATE_KEY,
        "-----BEGIN {pem}-----\n«{a64}\n{a64}\n{a20}»\n\nwhy is it rejected?",
        "the file starts with -----BEGIN {pem}----- as it should",
    ),
)
