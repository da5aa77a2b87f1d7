"""Make text safe to show or to cut."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, width: int = 80) -> str:
    flat = " ".join(text[: width * 8].split())
    return flat if len(flat) <= width and len(text) <= width * 8 else flat[: width - 1] + "…"


def window(length: int, focus: int, width: int) -> tuple[int, int]:
    """The part of a text to show, with `focus` a little way in."""
    start = max(0, min(focus - width // 4, length - width))
    return start, min(length, start + width)
