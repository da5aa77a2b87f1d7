"""Turn notices into sentences, in the asker's language and for the door that they came through.

A phrase is a format string, with a few specs of our own:

    {count:# log|# logs}   one or more, with the number for #
    {parts:clauses}        a list as clauses; `Clauses` begins with a capital. Any other list is joined by commas.

A phrase under `code@door` takes the place of `code` at that door, so that a page need never mention a flag.
"""

import os
from dataclasses import dataclass
from typing import NamedTuple

from echo_daemon.core.notices import Door, Language, Notice, Prose
from echo_daemon.render.catalogue import PHRASES

_BETWEEN_CLAUSES = {"en": "; ", "zh": "；"}
_BETWEEN_ITEMS = {"en": ", ", "zh": "、"}


def language_of(locale: str) -> Language:
    return "zh" if locale.lower().startswith("zh") else "en"


def language_of_environment() -> Language:
    """By the variables that gettext reads, in its order."""
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return language_of(next(filter(None, variables), ""))


@dataclass(frozen=True)
class Voice:
    language: Language = "en"
    door: Door = "socket"

    def __call__(self, code: str, /, **arguments: object) -> str:
        english, chinese = PHRASES.get(f"{code}@{self.door}") or PHRASES[code]
        fields = {name: value if isinstance(value, str) else _Field(self, value) for name, value in arguments.items()}
        return (chinese if self.language == "zh" else english).format_map(fields)

    def say(self, prose: Prose) -> str:
        """It also serves as a JSON encoder's `default`."""
        return prose if isinstance(prose, str) else self(prose.code, **prose.arguments)


class _Field(NamedTuple):
    voice: Voice
    value: object

    def __format__(self, spec: str) -> str:
        voice, value = self
        if isinstance(value, Notice):
            return voice.say(value)
        if isinstance(value, list):
            between = _BETWEEN_CLAUSES if spec.lower() == "clauses" else _BETWEEN_ITEMS
            joined = between[voice.language].join([format(_Field(voice, item)) for item in value])
            return joined[:1].upper() + joined[1:] if spec == "Clauses" else joined
        if "|" in spec:
            one, several = spec.split("|")
            return (one if value == 1 else several).replace("#", f"{value:,}")
        return format(value, spec)
