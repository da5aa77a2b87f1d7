"""Made-up credentials, drawn at run time so that none stands in the repository."""

import random
import re
import string

_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "h": "0123456789abcdef",
    "u": string.ascii_uppercase + string.digits,
    "d": string.digits,
}


def expand(template, rng):
    """Fill in {a32}, {h32}, {u32}, {d32} and {pem}, as the rules' examples have them."""

    def draw(match):
        alphabet = _ALPHABETS[match[1]]
        classes = [
            kind
            for kind in (string.ascii_lowercase, string.ascii_uppercase, string.digits)
            if set(kind) & set(alphabet)
        ]
        while True:
            value = "".join(rng.choices(alphabet, k=int(match[2])))
            if all(set(value) & set(kind) for kind in classes):
                return value

    return re.sub(r"\{([ahud])([0-9]+)\}", draw, template).replace("{pem}", "RSA PRIV" + "ATE KEY")


def api_key(seed=0):
    return expand("sk" + "-{h32}", random.Random(seed))
