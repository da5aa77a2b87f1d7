"""Made-up credentials, drawn at run time so that none stands in the repository."""

import random
import re
import string
import uuid

_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "h": "0123456789abcdef",
    "u": string.ascii_uppercase + string.digits,
    "c": string.ascii_uppercase,
    "l": string.ascii_lowercase,
    "d": string.digits,
}
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_SURNAMES = "zhang wang huang zhao guo liang zheng xiao feng jiang".split()
_GIVEN_NAMES = "wei ming tao jun lei xiaoyu haoran jiahui yifan qiang".split()
_WORDS = """
    walnut harbor meadow lantern falcon pepper marble cactus violin tunnel ginger rocket saddle monkey winter basket
    copper dragon garden island mango orange planet silver timber velvet
""".split()


def _characters(alphabet, length, rng):
    """With every class of the alphabet in it, if there is room."""
    classes = [kind for kind in _CLASSES if set(kind) & set(alphabet)]
    while True:
        value = "".join(rng.choices(alphabet, k=length))
        if length < len(classes) or all(set(value) & set(kind) for kind in classes):
            return value


def expand(template, rng):
    """Fill in the templates that the rules' examples have.

    Machine-made: {a32} alphanumerics, {b32} base64, {h32} hex, {u32} capitals and digits, {c32} capitals, {l32} small
    letters, {d32} digits, and {uuid}. The parts of a person's password: {name} and {Name} in pinyin, {word} and {Word}
    in English, and {words12}.
    """
    parts = {
        "name": lambda: rng.choice(_SURNAMES) + rng.choice(_GIVEN_NAMES),
        "Name": lambda: parts["name"]().title(),
        "word": lambda: rng.choice(_WORDS),
        "Word": lambda: rng.choice(_WORDS).title(),
        "words12": lambda: " ".join(rng.sample(_WORDS, 12)),
        "uuid": lambda: str(uuid.UUID(int=rng.getrandbits(128), version=4)),
        "pem": lambda: "RSA PRIV" + "ATE KEY",
    }

    def draw(match):
        return parts[match[3]]() if match[3] else _characters(_ALPHABETS[match[1]], int(match[2]), rng)

    return re.sub(rf"\{{(?:([{''.join(_ALPHABETS)}])([0-9]+)|({'|'.join(parts)}))\}}", draw, template)


def api_key(seed=0):
    return expand("sk" + "-{h32}", random.Random(seed))
