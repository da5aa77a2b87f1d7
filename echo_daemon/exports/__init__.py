"""Read the exports of ChatGPT, Claude, Gemini and DeepSeek: streamed, and recognised record by record."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from echo_daemon.errors import Failure
from echo_daemon.exports import chatgpt, claude, deepseek
from echo_daemon.exports.archive import DAMAGE, Archive
from echo_daemon.exports.conversation import Conversation, Fact
from echo_daemon.exports.gemini import Activity
from echo_daemon.exports.streaming import records

_GEMINI_FOLDER = re.compile(r"(?:Takeout/.*gemini[^/]*|gemini[ -]apps)$", re.I)
_HOLDS_CHATS = re.compile(
    r"conversations(?:-[0-9]+)?\.json$|chat_sessions/[^/]+$|memor(?:y|ies)\.json$|MyActivity\.json$"
)
_MALFORMED = (AttributeError, KeyError, TypeError, ValueError)
_GEMINI_STEPS = "in Google Takeout choose My Activity, then only Gemini Apps, and set its format to JSON"


class Export:
    def __init__(self, path: Path, progress: Callable[[int, int], None] | None, report: Callable[[str], None]) -> None:
        """`report` is told of each conversation or file that had to be skipped."""
        self._archive, self._report = Archive(path, progress, self._skip), report
        self._activity = Activity()
        self._complaint: str | None = None
        self.vendors: set[str] = set()

    def conversations(self) -> Iterator[Conversation]:
        return (item for item in self.items() if isinstance(item, Conversation))

    def items(self) -> Iterator[Conversation | Fact]:
        for name, stream in self._archive.json_files():
            number, recognised = 0, False
            try:
                for number, record in enumerate(records(stream), 1):
                    try:
                        found = self._read(PurePosixPath(name), record, expected=recognised)
                    except _MALFORMED:
                        self._skip(f"{name}: record {number} is malformed")
                        continue
                    recognised = recognised or found is not None
                    yield from found or ()
            except DAMAGE as error:
                if recognised or _HOLDS_CHATS.search(name) or self._archive.is_one_file:
                    self._skip(f"{name} cannot be read{f' past record {number}' if number else ''}: {error}")
        if not self.vendors:
            raise Failure(self._advice())

    def _skip(self, problem: str) -> None:
        self._complaint = self._complaint or problem
        self._report(problem)

    def _read(self, file: PurePosixPath, record: Any, *, expected: bool) -> list[Conversation] | list[Fact] | None:
        """None if the record is no vendor's. One that stands among a vendor's records and is not, is malformed."""
        if not isinstance(record, dict):
            if expected:
                raise TypeError
            return None
        found: list[Conversation] | list[Fact]
        if Activity.is_row(record):
            if not Activity.is_gemini(record):
                return None
            vendor, found = "gemini", self._activity.read(record)
        elif _GEMINI_FOLDER.search(str(file.parent)) and not self._archive.is_one_file:
            return None  # an upload, whatever it looks like
        elif deepseek.is_conversation(record):
            vendor, found = "deepseek", [deepseek.read(record)]
        elif chatgpt.is_conversation(record):
            vendor, found = "chatgpt", chatgpt.read(record)
        elif "chat_messages" in record:
            vendor, found = "claude", [claude.read(record)]
        elif claude.is_memory(record):
            vendor, found = "claude", claude.facts(record)
        elif chatgpt.is_memory(file.name, record):
            vendor, found = "chatgpt", chatgpt.facts(record)
        elif expected:
            raise TypeError
        else:
            if "data_files" in record:
                self._complaint = (
                    "this is Claude's list of download links, which holds no chats; "
                    "download conversations-000.zip and memories-000.zip from it, and give those"
                )
            return None
        self.vendors.add(vendor)
        return found

    def _advice(self) -> str:
        path, others = self._archive.path, [name.lower() for name in self._archive.pages]
        if any(self._archive.is_one_file or ("gemini" in name and "gemini_" not in name) for name in others):
            return f"{path} is HTML, which cannot be read; for Gemini, {_GEMINI_STEPS}"
        if any("gemini_" in name for name in others):
            return f"{path} holds only Gems, and no chats; {_GEMINI_STEPS}"
        what = "the ZIP, folder or JSON file of a data export from ChatGPT, Claude, Gemini or DeepSeek"
        return f"{self._complaint} (expected {what})" if self._complaint else f"{path} holds no chats; give {what}"
