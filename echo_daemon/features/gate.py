"""The one gate between the user's past words and anywhere else: a model's prompt, or a recovery record.

A log or an export still holds what was forgotten, and so does every reply of ours that once quoted it. We keep nothing
of a forgotten text, not even a hash, so it cannot be recognised. The gate works the other way round:

- A message with an id passes unless that id was forgotten.
- A quotation without one passes only if the store still has those words, wherever something may have been forgotten.
- Once a turn is known to be forgotten, lines that repeat it in the same conversation go too.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.messages import Message, Turn
from echo_daemon.features.recovery import block
from echo_daemon.features.recovery.folder import Folder
from echo_daemon.features.recovery.record import CUT
from echo_daemon.ingest.intake import Intake
from echo_daemon.search.exact import Exact
from echo_daemon.store import forgotten, messages
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Selection
from echo_daemon.text.folding import pieces_of

_SEARCHED_CHARACTERS, _CANDIDATES = 200, 50
_TELLING_BYTES = 12  # a shorter message is in many lines by chance

# How our replies quote, to a model and on a terminal, whose output an agent may have run as a tool.
_ID = re.compile(r"(?<![0-9a-f])([0-9a-f]{10})(?:[0-9a-f]{2}|[0-9a-f]{14})?(?![0-9a-f])")
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_SAMPLES = re.compile(rf'(?<="samples":) ?\[(?:{_STRING},? ?)*\]')
_TITLE = re.compile(rf'(?:(?<="sessionTitle":)|(?<="title":)(?= ?{_STRING}, ?"sessionId")) ?{_STRING}')
_BUCKET_HEADING = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2} +[0-9]+ *")
_LISTED_RECORD = re.compile(r"^[A-Z]{5}(?:-[A-Z]{5}){3}  [0-9: -]{16}  [^\n]+?  (.+)$", re.M)
_SHOWN_SESSION = re.compile(r"^(?:Session|会话) +\S+  \((.+)\)$", re.M)

T = TypeVar("T")


class Gate:
    def __init__(self, store: Store, config: Config, intake: Intake) -> None:
        self._store, self._config, self._intake = store, config, intake
        if not forgotten.is_reconciled(store):
            with store.writing():
                forgotten.reconcile(store)

    @cached_property
    def _is_any_forgotten(self) -> bool:
        return forgotten.is_any(self._store)

    def admits(self, message: Message) -> bool:
        if self._intake.excludes(message.session):
            return False
        return not (self._is_any_forgotten and forgotten.covers(self._store, message))

    def admits_quotation(self, text: str, session: str | None) -> bool:
        """Of something that the user typed in this session, or in one that we cannot name."""
        return not self._may_have_lost(session) or self._is_stored(text)

    def conversation(self, turns: Iterable[Turn], session: str | None) -> list[Turn]:
        """`exclude` does not apply, for the user has asked for this very conversation."""
        if not self._is_any_forgotten:
            return list(turns)
        is_suspect, kept, dropped = self._may_have_lost(session), [], list[str]()
        for turn in turns:
            if turn.role != "user" or (turn.id is None and block.is_restored(turn.text)):
                kept.append((turn._replace(text=self._without_quotations(turn.text, dropped)), False))
            elif forgotten.with_id(self._store, turn.id) if turn.id else is_suspect and not self._is_stored(turn.text):
                dropped.append(turn.text)
            else:
                kept.append((turn, True))
        lines = {line.strip() for text in dropped for line in text.split("\n")}
        telling = [line for line in lines if len(line.encode()) >= _TELLING_BYTES]
        cleared = (
            turn if is_typed else turn._replace(text=_without_lines(turn.text, telling)) for turn, is_typed in kept
        )
        return [turn for turn in cleared if turn.text.strip()]

    def _may_have_lost(self, session: str | None) -> bool:
        return forgotten.touches_family_of(self._store, session) if session else self._is_any_forgotten

    def _is_stored(self, quotation: str) -> bool:
        """It may have been cut, put on one line, or written before the rules redacted what they do now."""
        parts = [" ".join(part.split()).strip("…") for part in CUT.split(self._intake.redact(quotation))]
        holders = Exact(self._store, pieces_of(parts[0][:_SEARCHED_CHARACTERS]), Selection()).page(_CANDIDATES)
        texts = (" ".join(stored.text.split()) for stored in messages.load(self._store, [key for _, key in holders]))
        return any(all(part in text for part in parts) for text in texts)

    def _without_quotations(self, text: str, dropped: list[str]) -> str:
        """Of forgotten messages, in any reply of ours. Whole turns that go are added to `dropped`."""

        def keeps_turn(words: str) -> bool:
            if not (is_stored := self._is_stored(words)):
                dropped.append(words)
            return is_stored

        def kept_samples(samples: re.Match[str]) -> str:
            return json.dumps(list(filter(self._is_stored, _parsed(samples[0], []))), ensure_ascii=False)

        def kept_title(title: re.Match[str]) -> str:
            return title[0] if self._is_stored(_parsed(title[0], "\0")) else '""'

        def kept_line(line: re.Match[str]) -> str:
            return line[0] if self._is_stored(line[1]) else line[0].replace(line[1], "")

        if self._restores_suspect_conversation(text):
            text = block.keeping_user_turns(text, keeps_turn)
        text = _TITLE.sub(kept_title, _SAMPLES.sub(kept_samples, text))
        text = _SHOWN_SESSION.sub(kept_line, _LISTED_RECORD.sub(kept_line, text))
        return "\n".join(self._lines_without_hits(text.split("\n")))

    def _restores_suspect_conversation(self, text: str) -> bool:
        def session_of(code: str) -> str | None:
            with suppress(Failure, OSError):
                return Folder.of(self._config).read(code).source.session_id
            return None

        sessions = [session_of(code) for code in block.codes_in(text)] or [None]
        return block.has_user_turns(text) and any(map(self._may_have_lost, sessions))

    def _lines_without_hits(self, lines: list[str]) -> Iterable[str]:
        """On a terminal, a message or a sample is indented under the line that names it."""
        heading = ""
        is_under_forgotten = False
        for line in lines:
            if not line.startswith("  "):
                heading, is_under_forgotten = line, self._names_forgotten(line)
            elif self._names_forgotten(line) or (_BUCKET_HEADING.fullmatch(heading) and not self._is_stored(line)):
                continue
            if not is_under_forgotten:
                yield line

    def _names_forgotten(self, line: str) -> bool:
        return any(forgotten.has_id_beginning(self._store, bytes.fromhex(start)) for start in _ID.findall(line))


def _parsed(literal: str, otherwise: T) -> T:
    with suppress(ValueError):
        value: T = json.loads(literal)
        return value
    return otherwise


def _without_lines(text: str, unwanted: list[str]) -> str:
    repeated = [words for words in unwanted if words in text]
    return "\n".join(line for line in text.split("\n") if not any(words in line for words in repeated))
