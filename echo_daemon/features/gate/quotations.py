"""Take forgotten words out of the replies of ours that a conversation holds.

They are there as a tool's reply, as a restored conversation, and as the output of an `echod` that the agent ran. Logs
outlive releases, so a shape that any release has printed stays on this list. A command's output can also be reshaped
past recognition, by `--raw`, `jq` or `tail`; there a line stays only if it is known to be harmless.
"""

import json
import re
from contextlib import suppress

from echo_daemon.core.messages import well_formed
from echo_daemon.features.gate.holdings import Holdings
from echo_daemon.features.recovery import block

_TELLING_BYTES = 12  # a shorter line is in many others by chance

_ID = r"(?<![0-9a-f])(?P<id>[0-9a-f]{24}|[0-9a-f]{12}|[0-9a-f]{10})(?![0-9a-f])"
_ANY_ID = re.compile(_ID)

# JSON, for a model or from --json. It may have been spread over lines, or cut short inside a string.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_ANY_STRING = re.compile(_STRING)
_JSON_HIT = re.compile(rf'"id":\s*"{_ID}"(?:,\s*"\w+":\s*{_STRING})*?,\s*"text":\s*(?P<words>{_STRING})')
_JSON_TIME = re.compile(r'"said(?:At)?":')  # tells our hits from other programs' ids and texts
_JSON_SAMPLES = re.compile(rf'(?<="samples":)\s*\[(?:\s*{_STRING},?)*\s*\]?')
_JSON_TITLE = re.compile(rf'(?:(?<="sessionTitle":)|(?<="title":)(?=\s*{_STRING},\s*"sessionId"))\s*{_STRING}')
_JSON_VALUE = re.compile(rf'(?P<before>":\s*)(?P<value>{_STRING})')
_JSON_DOCUMENT = r'\{"(?:id|note|code|records)": '

# A terminal. Words are indented under a heading, or end a line.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m|\r(?=\n)")
_DATE, _TIME = "[0-9]{4}-[0-9]{2}-[0-9]{2}", "[0-9]{2}:[0-9]{2}"
_INDENTED = r"(?P<words>(?:\n+  .*)+)"
_HIT_HEADING = rf"{_DATE} {_TIME}  .*?  {_ID}.*"
_BUCKET_HEADING = rf"{_DATE} +[0-9]+[ █]*$"
_RECORD_HEADING = rf"[A-Z]{{5}}(?:-[A-Z]{{5}}){{3}}  {_DATE} {_TIME}  .+?  "
_SESSION_HEADING = r"(?:Session|会话) +\S+  \("
_PRINTED_HIT = re.compile(rf"^{_HIT_HEADING}{_INDENTED}", re.M)
_PRINTED_SAMPLES = re.compile(rf"^(?P<heading>{_BUCKET_HEADING}){_INDENTED}", re.M)
_PRINTED_MARKDOWN = re.compile(rf"^\*\*{_TIME}\*\* `.*`{_INDENTED}", re.M)
_PRINTED_TITLE = re.compile(rf"^(?P<heading>{_RECORD_HEADING}|{_SESSION_HEADING})(?P<words>.+?)\)?$", re.M)

_ALREADY_SIFTED = re.compile(
    "|".join((_JSON_DOCUMENT, _HIT_HEADING, _BUCKET_HEADING, _RECORD_HEADING, _SESSION_HEADING))
)


class Sieve:
    """For one conversation. It remembers what it has stopped."""

    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings
        self._stopped: set[str] = set()

    def passes(self, words: str, id: bytes | None = None, *, is_suspect: bool = True) -> bool:
        """An id that is neither stored nor forgotten proves nothing: the old plugin's copy of a message has another."""
        if id and self._holdings.has_message(id):
            return True
        if (id and self._holdings.has_forgotten(id)) or (is_suspect and not self._holdings.has_words(words)):
            lines = (line.strip().strip("…") for line in words.split("\n") if not block.is_tag(line))
            self._stopped.update(line for line in lines if len(line.encode()) >= _TELLING_BYTES)
            return False
        return True

    def without_repeats(self, text: str) -> str:
        repeated = [words for words in self._stopped if words in text]
        return "\n".join(line for line in text.split("\n") if not any(words in line for words in repeated))

    def reply(self, text: str) -> str:
        """Any text that may hold replies of ours."""
        text = self._printed(self._json(self._restored(_COLOUR.sub("", text))))
        return "\n".join(line for line in text.split("\n") if not self._names_forgotten(line))

    def output_of_echod(self, text: str) -> str:
        return self._harmless_lines(self.reply(text))

    def _harmless_lines(self, text: str) -> str:
        if block.codes_in(text):  # a restored conversation, whose turns have been sifted
            return text
        return "\n".join(
            line
            for line in text.split("\n")
            if not line.strip() or block.is_tag(line) or _ALREADY_SIFTED.match(line) or self.passes(line)
        )

    def _names_forgotten(self, line: str) -> bool:
        return any(self._holdings.has_forgotten(bytes.fromhex(id)) for id in _ANY_ID.findall(line))

    def _restored(self, text: str) -> str:
        sessions = (code and self._holdings.session_of_record(code) for code in block.sources_of_user_turns(text))
        if any(map(self._holdings.may_have_lost, sessions)):
            text = block.keeping_user_turns(text, self.passes)
        return block.changing_output_of_echod(text, self.output_of_echod)

    def _json(self, text: str) -> str:
        has_hits = bool(_JSON_TIME.search(text))

        def hit(found: re.Match[str]) -> str:
            passes = self.passes(_decoded(found["words"]), bytes.fromhex(found["id"]), is_suspect=has_hits)
            return found[0] if passes else '"id":"","text":""'

        def samples(found: re.Match[str]) -> str:
            kept = filter(self.passes, map(_decoded, _ANY_STRING.findall(found[0])))
            return json.dumps(list(kept), ensure_ascii=False)

        def title(found: re.Match[str]) -> str:
            return found[0] if self._holdings.has_words(_decoded(found[0].lstrip())) else '""'

        def wrapped_reply(found: re.Match[str]) -> str:
            """Such as the block that `recovery show --json` prints."""
            if "\\" not in found["value"] or (sifted := self.reply(inner := _decoded(found["value"]))) == inner:
                return found[0]
            return found["before"] + json.dumps(sifted, ensure_ascii=False)

        text = _JSON_TITLE.sub(title, _JSON_SAMPLES.sub(samples, _JSON_HIT.sub(hit, text)))
        return _JSON_VALUE.sub(wrapped_reply, text)

    def _printed(self, text: str) -> str:
        def hit(found: re.Match[str]) -> str:
            return found[0] if self.passes(found["words"], bytes.fromhex(found["id"])) else ""

        def markdown(found: re.Match[str]) -> str:
            return found[0] if self.passes(found["words"]) else ""

        def samples(found: re.Match[str]) -> str:
            return "\n".join((found["heading"], *filter(self.passes, found["words"].split("\n")[1:])))

        def title(found: re.Match[str]) -> str:
            return found[0] if self._holdings.has_words(found["words"]) else found["heading"].rstrip("(")

        text = _PRINTED_MARKDOWN.sub(markdown, _PRINTED_HIT.sub(hit, text))
        return _PRINTED_TITLE.sub(title, _PRINTED_SAMPLES.sub(samples, text))


def _decoded(literal: str) -> str:
    """A JSON string, which may have lost its end."""
    for whole in (literal, f'{literal}"'):
        with suppress(ValueError):
            return well_formed(json.loads(whole, strict=False))
    return literal[1:]
