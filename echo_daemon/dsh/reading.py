"""Turn a log's new bytes into messages. DSH's files are only ever read, and its `session.lock` is never touched."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from echo_daemon.dsh.events import ROW_TYPES, Header, HumanWords
from echo_daemon.dsh.frames import Stretch, read_frames, read_plain
from echo_daemon.dsh.rows import RowPicker
from echo_daemon.messages import Bookmark, Message, Session

_SEALED_BYTES = 4096
_PICK = RowPicker(*ROW_TYPES)


class Reading(NamedTuple):
    bookmark: Bookmark
    problem: str | None
    session: Session | None = None
    title: str | None = None
    messages: tuple[Message, ...] = ()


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

    def stretches(self, offset: int, pick: RowPicker) -> Iterator[Stretch[bytes]]:
        return self._read(self, offset, pick)

    def seal(self, offset: int) -> bytes:
        """Changes if the file was replaced, or if its first bytes or those just behind `offset` were."""
        ends = self[0 : min(offset, _SEALED_BYTES)] + self[max(0, offset - _SEALED_BYTES) : offset]
        return hashlib.sha256(b"%d:%s" % (self._status.st_ino, ends)).digest()[:8]


@contextmanager
def open_log(path: str) -> Iterator[OpenLog]:
    with open(path, "rb", buffering=0) as file:
        yield OpenLog(path, file.fileno())


def read_log(path: str, bookmark: Bookmark) -> Reading:
    """Read on from the bookmark, or from the start if the bytes behind it are no longer the same."""
    try:
        with open_log(path) as log:
            return _read(log, bookmark if log.seal(bookmark.offset) == bookmark.seal else Bookmark())
    except OSError as error:
        return Reading(bookmark, str(error.strerror))


def _read(log: OpenLog, bookmark: Bookmark) -> Reading:
    offset, _, header_row, flaw = bookmark
    header = Header.parse(header_row)
    words = HumanWords(header) if header else None
    damaged_tail = None
    for stretch in log.stretches(offset, _PICK):
        if stretch.damage_at == stretch.end:
            damaged_tail = f"damaged from byte {stretch.end} on"
        elif stretch.damage_at is not None:
            flaw = f"damaged at byte {stretch.damage_at}; what comes before and after was read"
        for row in stretch.rows:
            if words:
                words.take(row)
            elif header := Header.parse(row):
                header_row, words = row, HumanWords(header)
        offset = stretch.end
    if not words:
        # Without the header, a subagent's brief cannot be told from the human's words.
        return Reading(Bookmark(), "not a DSH log: it has no session header" if offset or damaged_tail else None)
    flaw = words.flaw or flaw
    bookmark = Bookmark(offset, log.seal(offset), header_row, flaw)
    return Reading(bookmark, damaged_tail or flaw, words.header.session, words.title, tuple(words.messages))
