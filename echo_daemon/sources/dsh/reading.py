"""Turn a log's new bytes into messages. DSH's files are only ever read, and its `session.lock` is never touched."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from echo_daemon.core.budget import Budget
from echo_daemon.core.messages import Bookmark
from echo_daemon.core.notices import Notice
from echo_daemon.sources.dsh.events import ROW_TYPES, Header, HumanWords
from echo_daemon.sources.dsh.frames import Stretch, read_frames, read_plain
from echo_daemon.sources.dsh.rows import RowPicker
from echo_daemon.sources.source import Reading

_SEALED_BYTES = 4096
# Skipping bytes costs far less than redacting text: this many of them count as one character of a budget.
_STORED_BYTES_A_CHARACTER, _DECODED_BYTES_A_CHARACTER = 16, 128
_PICK = RowPicker(*ROW_TYPES)


class OpenLog:
    """A log as long as it was when opened. Not an mmap, which would kill us if DSH cut the file meanwhile."""

    def __init__(self, path: str, descriptor: int) -> None:
        self._read = read_frames if path.endswith(".zstd") else read_plain
        self._descriptor = descriptor
        self._status = os.fstat(descriptor)

    def __len__(self) -> int:
        return self._status.st_size

    def __getitem__(self, part: slice, /) -> bytes:
        return os.pread(self._descriptor, max(0, min(part.stop, len(self)) - part.start), part.start)

    def stretches(self, offset: int, pick: Callable[[Iterable[bytes]], Iterable[bytes]]) -> Iterator[Stretch[bytes]]:
        return self._read(self, offset, pick)

    def seal(self, offset: int) -> bytes:
        """Changes if the file was replaced, or if its first bytes or those just behind `offset` were."""
        ends = self[0 : min(offset, _SEALED_BYTES)] + self[max(0, offset - _SEALED_BYTES) : offset]
        return hashlib.sha256(b"%d:%s" % (self._status.st_ino, ends)).digest()[:8]


@contextmanager
def open_log(path: str) -> Iterator[OpenLog]:
    with open(path, "rb", buffering=0) as file:
        yield OpenLog(path, file.fileno())


def read_log(path: str, bookmark: Bookmark, budget: Budget) -> Reading:
    """Read on from the bookmark, or from the start if the bytes behind it are no longer the same."""
    with open_log(path) as log:
        if not bookmark.offset or log.seal(bookmark.offset) == bookmark.seal:
            return _read(log, bookmark, budget)
        return _read(log, Bookmark(), budget)._replace(started_over=True)


def _metered(chunks: Iterable[bytes], budget: Budget) -> Iterator[bytes]:
    """A few kilobytes on disk can decode to gigabytes."""
    for chunk in chunks:
        budget.spend(len(chunk) / _DECODED_BYTES_A_CHARACTER)
        yield chunk


def _read(log: OpenLog, bookmark: Bookmark, budget: Budget) -> Reading:
    offset, _, header_row, flaw = bookmark
    budget.spend((len(log) - offset) / _STORED_BYTES_A_CHARACTER)
    header = Header.parse(header_row)
    words = HumanWords(header) if header else None
    damaged_tail = None
    for stretch in log.stretches(offset, lambda chunks: _PICK(_metered(chunks, budget))):
        if stretch.damage_at == stretch.end:
            damaged_tail = Notice("log-damaged-from", byte=stretch.end)
        elif stretch.damage_at is not None:
            flaw = Notice("log-damaged-at", byte=stretch.damage_at)
        for row in stretch.rows:
            if words:
                words.take(row, offset)
            elif header := Header.parse(row):
                header_row, words = row, HumanWords(header)
        offset = stretch.end
    if not words:
        # Without the header, a subagent's brief cannot be told from the human's words.
        return Reading(Bookmark(), Notice("log-without-header") if offset or damaged_tail else None)
    flaw = words.flaw or flaw
    bookmark = Bookmark(offset, log.seal(offset), header_row, flaw)
    return Reading(bookmark, damaged_tail or flaw, words.header.session, words.title, tuple(words.messages))
