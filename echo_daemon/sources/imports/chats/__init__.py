"""Read the exports of ChatGPT, Claude, Gemini and DeepSeek: streamed, and recognised record by record."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from echo_daemon.core.errors import Failure
from echo_daemon.core.notices import Notice
from echo_daemon.sources.imports.chats import chatgpt, claude, deepseek
from echo_daemon.sources.imports.chats.archive import DAMAGE, Archive
from echo_daemon.sources.imports.chats.conversation import MALFORMED, Conversation, Fact
from echo_daemon.sources.imports.chats.gemini import Activity
from echo_daemon.sources.imports.chats.streaming import Unreadable, records

_GEMINI_FOLDER = re.compile(r"(?:Takeout/.*gemini[^/]*|gemini[ -]apps)$", re.I)
_HOLDS_CHATS = re.compile(
    r"conversations(?:-[0-9]+)?\.json$|chat_sessions/[^/]+$|memor(?:y|ies)\.json$|MyActivity\.json$"
)


class Export:
    def __init__(
        self, path: Path, progress: Callable[[int, int], None] | None, report: Callable[[Notice], None]
    ) -> None:
        """`report` is told of each conversation or file that had to be skipped."""
        self._archive, self._report = Archive(path, progress, self._skip), report
        self._activity = Activity()
        self._complaint: Notice | None = None
        self.vendors: set[str] = set()

    def conversations(self) -> Iterator[Conversation]:
        return (item for item in self.items() if isinstance(item, Conversation))

    def items(self) -> Iterator[Conversation | Fact]:
        for name, stream in self._archive.json_files():
            yield from self._items_of(name, stream)
        if not self.vendors:
            raise Failure.of(self._advice())

    def _items_of(self, name: str, stream: IO[bytes]) -> Iterator[Conversation | Fact]:
        number, recognised = 0, False
        try:
            for number, record in enumerate(records(stream), 1):
                try:
                    found = self._read(PurePosixPath(name), record, expected=recognised)
                except MALFORMED:
                    self._skip(Notice("record-malformed", file=name, record=number))
                    continue
                recognised = recognised or found is not None
                for item in found or ():
                    if isinstance(item, Conversation) and None in item.prompts:
                        self._skip(Notice("turn-malformed", file=name, record=number))
                    yield item
        except DAMAGE as error:
            if not (recognised or _HOLDS_CHATS.search(name) or self._archive.is_one_file):
                return  # one of the many other files that an export holds
            cause = error.notice if isinstance(error, Unreadable) else str(error)
            if number:
                self._skip(Notice("file-unreadable-past", file=name, record=number, cause=cause))
            else:
                self._skip(Notice("file-unreadable", file=name, cause=cause))

    def _skip(self, problem: Notice) -> None:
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
                self._complaint = Notice("export-only-links")
            elif "saidAt" in record:
                self._complaint = Notice("our-export-reshaped")
            return None
        self.vendors.add(vendor)
        return found

    def _advice(self) -> Notice:
        path, pages = self._archive.path, [name.lower() for name in self._archive.pages]
        if any(self._archive.is_one_file or ("gemini" in name and "gemini_" not in name) for name in pages):
            return Notice("export-is-html", path=path)
        if any("gemini_" in name for name in pages):
            return Notice("export-only-gems", path=path)
        if self._complaint:
            return Notice("export-expected", problem=self._complaint)
        return Notice("export-without-chats", path=path)
