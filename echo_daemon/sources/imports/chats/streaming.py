"""The records of a JSON file, one at a time: memory follows the largest record, not the file.

The standard decoder does the parsing. The streaming libraries abort on, or garble, the lone surrogates that chats hold.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from echo_daemon.core.notices import Notice

MAX_RECORD_CHARACTERS = 64_000_000
_READ = 1 << 20
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_DECODER = json.JSONDecoder(strict=False)


class Unreadable(ValueError):
    def __init__(self, notice: Notice) -> None:
        super().__init__(notice.code)
        self.notice = notice


class _Scanner:
    def __init__(self, stream: IO[bytes]) -> None:
        self._text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        self._buffer, self._at = "", 0

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while not (found := _NOT_SPACE.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def take(self, expected: str) -> bool:
        is_next = self.peek() == expected
        self._at += is_next
        return is_next

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                may_go_on = error.pos > len(self._buffer) - 16 or error.msg.startswith("Unterminated")
                if may_go_on and self._read_more():
                    continue
                raise Unreadable(
                    Notice("json-cut-short") if may_go_on else Notice("json-broken", detail=error.msg)
                ) from None
            # A number can seem whole at the end of the buffer, and not be.
            if not isinstance(value, int | float) or end < len(self._buffer) - 2 or not self._read_more():
                self._at = end
                return value

    def until(self, closer: str) -> Iterator[None]:
        """Stops before each member of an array or an object."""
        while not self.take(closer):
            yield
            self.take(",")

    def _read_more(self) -> bool:
        if (held := len(self._buffer) - self._at) > MAX_RECORD_CHARACTERS:
            raise Unreadable(Notice("conversation-too-long"))
        try:
            more = self._text.read(max(_READ, min(held, MAX_RECORD_CHARACTERS + 1 - held)))
        except UnicodeDecodeError:
            raise Unreadable(Notice("not-utf8")) from None
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


def records(stream: IO[bytes]) -> Iterator[Any]:
    """From an array, a lone object, `{"conversations": [...]}`, or several of these in a row."""
    scanner = _Scanner(stream)
    while scanner.peek():
        if scanner.take("["):
            yield from (scanner.value() for _ in scanner.until("]"))
        elif scanner.take("{"):
            yield from _object(scanner)
        else:
            raise Unreadable(Notice("not-json"))


def _object(scanner: _Scanner) -> Iterator[Any]:
    whole: dict[str, Any] = {}
    is_wrapper = False
    for _ in scanner.until("}"):
        if not isinstance(key := scanner.value(), str) or not scanner.take(":"):
            raise Unreadable(Notice("not-json"))
        if key == "conversations" and scanner.take("["):
            is_wrapper = True
            yield from (scanner.value() for _ in scanner.until("]"))
        else:
            whole[key] = scanner.value()
    if not is_wrapper:
        yield whole
