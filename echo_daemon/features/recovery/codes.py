"""A code is 20 random letters, without the I and O that read as digits."""

import re
import secrets
import unicodedata

from echo_daemon.core.errors import BadRequest

_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
CODE = re.compile(f"[{_LETTERS}]{{20}}")


def new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(20))


def shown(code: str) -> str:
    return "-".join(code[start : start + 5] for start in range(0, len(code), 5))


def parse_code(typed: str) -> str:
    code = re.sub(r"[\s+:\-–—]", "", unicodedata.normalize("NFKC", typed)).upper()
    if not CODE.fullmatch(code):
        raise BadRequest("not-a-recovery-code", typed=typed[:60], example=shown(_LETTERS[:20]))
    return code
