"""Decode a log's zstd frames, from any frame boundary on, in bounded memory.

- Frames are measured by their block headers before they are decoded, because libzstd's stream reader cannot tell a
  torn frame from a whole one. Whole frames are then decoded many at a time, which is what makes reading fast.
- Nothing is handed on until its checksum has passed.
- A torn last frame is an ordinary end. After damage, reading goes on at the next frame that decodes.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

import zstandard

CHUNK = 1 << 17  # stays in the processor's cache from decoding to searching
_WINDOW = 1 << 20
_MAGIC = zstandard.FRAME_HEADER
_SKIPPABLE = b"\x2a\x4d\x18"
_TORN, _NOT_A_FRAME = -1, -2

Row = TypeVar("Row")


class Bytes(Protocol):
    """Bytes in memory or in a file."""

    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> bytes: ...


class Stretch(NamedTuple, Generic[Row]):
    rows: list[Row]
    end: int
    """Where reading can resume."""
    damage_at: int | None = None


def _header_size(descriptor: int) -> int:
    single_segment = descriptor >> 5 & 1
    return 6 - single_segment + (0, 1, 2, 4)[descriptor & 3] + (single_segment, 2, 4, 8)[descriptor >> 6]


_HEADER_SIZES = [_header_size(descriptor) for descriptor in range(256)]


def _frame_end(data: Bytes, start: int, size: int) -> int:
    """Where the frame at `start` ends (RFC 8878, section 3), else _TORN or _NOT_A_FRAME."""
    head = data[start : start + 8]
    if len(head) < 8:
        return _TORN if _MAGIC.startswith(head[:4]) else _NOT_A_FRAME
    if not head.startswith(_MAGIC):
        if head[1:4] != _SKIPPABLE or head[0] >> 4 != 5:
            return _NOT_A_FRAME
        end = start + 8 + int.from_bytes(head[4:], "little")
        return end if end <= size else _TORN
    position = start + _HEADER_SIZES[head[4]]
    while position + 3 <= size:
        block = int.from_bytes(data[position : position + 3], "little")
        if not block:  # zero fill, which would otherwise be walked three bytes at a time
            return _NOT_A_FRAME
        position += 4 if block & 6 == 2 else 3 + (block >> 3)
        if block & 1:
            end = position + (head[4] & 4)
            return end if end <= size else _TORN
    return _TORN


def _frame_ends(data: Bytes, start: int) -> list[int]:
    """The ends of the next whole frames: a window's worth, or one frame that is larger than the window."""
    window = data[start : start + _WINDOW]
    ends, position, size = [], 0, len(window)
    while (position := _frame_end(window, position, size)) > 0:
        ends.append(start + position)
    if not ends and (end := _frame_end(data, start, len(data))) > 0:
        ends.append(end)
    return ends


def _magic_numbers(data: Bytes, start: int) -> Iterator[int]:
    for base in range(start, len(data), CHUNK):
        window, at = data[base : base + CHUNK + len(_MAGIC) - 1], -1
        while (at := window.find(_MAGIC, at + 1)) >= 0:
            yield base + at


class _Part:
    def __init__(self, data: Bytes, start: int, end: int) -> None:
        self._data, self._position, self._end = data, start, end

    def read(self, size: int) -> bytes:
        start, self._position = self._position, min(self._position + size, self._end)
        return self._data[start : self._position]


def read_frames(data: Bytes, start: int, pick: Callable[[Iterable[bytes]], Iterable[Row]]) -> Iterator[Stretch[Row]]:
    """What `pick` keeps of the decoded bytes. Damage with nothing sound behind it does not move `end`."""
    decompressor = zstandard.ZstdDecompressor()

    def decode(start: int, end: int) -> list[Row] | None:
        reader = decompressor.stream_reader(_Part(data, start, end), read_across_frames=True)  # type: ignore[arg-type]
        try:
            return list(pick(iter(lambda: reader.read(CHUNK), b"")))
        except zstandard.ZstdError:
            return None

    def after_damage(start: int) -> Stretch[Row] | None:
        for candidate in _magic_numbers(data, start + 1):
            if (end := _frame_end(data, candidate, len(data))) > 0 and (rows := decode(candidate, end)) is not None:
                return Stretch(rows, end, damage_at=start)
        return None

    while start < len(data):
        ends = _frame_ends(data, start)
        if ends and (rows := decode(start, ends[-1])) is not None:
            yield Stretch(rows, start := ends[-1])
            continue
        for end in ends:
            if (rows := decode(start, end)) is None:
                break
            yield Stretch(rows, start := end)
        if (stretch := after_damage(start)) is None:
            if _frame_end(data, start, len(data)) != _TORN:
                yield Stretch([], start, damage_at=start)
            return
        yield stretch
        start = stretch.end


def read_plain(data: Bytes, start: int, pick: Callable[[Iterable[bytes]], Iterable[Row]]) -> Iterator[Stretch[Row]]:
    """The same for an uncompressed log, where a line is whole once it has its line end."""
    for upto in range(len(data), start, -CHUNK):
        base = max(start, upto - CHUNK)
        if (last := data[base:upto].rfind(b"\n")) >= 0:
            part = _Part(data, start, end := base + last + 1)
            yield Stretch(list(pick(iter(lambda part=part: part.read(CHUNK), b""))), end)  # type: ignore[misc]
            return
