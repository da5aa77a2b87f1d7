"""Pick the few rows that matter out of a stream of JSON lines, without parsing the rest.

DSH writes `type` first, so a row is nearly always judged by its first bytes and skipped with one memchr. A row laid
out any other way is searched for the type's name. What comes out is a candidate: the parser has the last word.
"""

from collections.abc import Iterable, Iterator

from echo_daemon.core.messages import MAX_ROW_BYTES

OVERSIZED = b""
_TYPE_FIRST = b'{"type":"'
_LONGEST_TYPE = 64


class RowPicker:
    def __init__(self, *types: str) -> None:
        self._names = [f'"{name}"'.encode() for name in types]
        self._openings = tuple(b'{"type":' + name for name in self._names)

    def __call__(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Candidate rows, with OVERSIZED in place of one that is too large to hold."""
        openings = self._openings
        held: bytearray | None = bytearray()  # the start of a row that spans chunks; None while one is skipped
        for chunk in chunks:
            start, end = 0, chunk.find(b"\n")
            if end >= 0:
                if held is not None and self._is_candidate(row := b"".join((held, chunk[:end]))):
                    yield row
                held, start = bytearray(), end + 1
                while (end := chunk.find(b"\n", start)) >= 0:
                    if chunk.startswith(openings, start) or (
                        not chunk.startswith(_TYPE_FIRST, start) and self._is_candidate(chunk[start:end])
                    ):
                        yield chunk[start:end]
                    start = end + 1
            if held is not None:
                held += memoryview(chunk)[start:]
                if len(held) > _LONGEST_TYPE and held.startswith(_TYPE_FIRST) and not held.startswith(openings):
                    held = None
                elif len(held) > MAX_ROW_BYTES:
                    if self._is_candidate(held):
                        yield OVERSIZED
                    held = None
        if held and self._is_candidate(held):
            yield bytes(held)

    def _is_candidate(self, row: bytes | bytearray) -> bool:
        if row.startswith(_TYPE_FIRST):
            return row.startswith(self._openings)
        return any(name in row for name in self._names)
