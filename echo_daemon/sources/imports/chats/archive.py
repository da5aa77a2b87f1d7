"""The JSON files in a ZIP, a ZIP of ZIPs, a folder or a single file. Nothing is unpacked to disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from echo_daemon.core.errors import Failure
from echo_daemon.core.notices import Notice

MAX_JSON_BYTES, MAX_MEMBERS, MAX_NESTING = 8 * 2**30, 200_000, 2
DAMAGE = (ValueError, RecursionError, EOFError, zipfile.BadZipFile, zlib.error)
# Identity and billing files, macOS's resource forks, and the user's own uploads.
_NEVER_CHATS = re.compile(
    r"(?:^|/)(?:users?\.json$|login_history\.json$|Financial/|\._|chat_sessions/[^/]+_files/|file[-_][^/]*\.zip$)"
    r"|/[^/]*Gemini[^/]*/[^/]*\.zip$"
)


def is_whole_zip(path: Path) -> bool:
    """A ZIP that is still being written has no directory yet, or only that of a ZIP inside it."""
    try:
        with zipfile.ZipFile(path) as archive:
            return min((member.header_offset for member in archive.infolist()), default=0) == 0
    except (OSError, *DAMAGE):
        return False


class _Metered(io.BufferedIOBase):
    def __init__(self, stream: IO[bytes], count: Callable[[int], None]) -> None:
        self._stream, self._count = stream, count

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1, /) -> bytes:
        self._count(len(data := self._stream.read(size)))
        return data


class Archive:
    def __init__(self, path: Path, progress: Callable[[int, int], None] | None, skip: Callable[[Notice], None]) -> None:
        self.path, self._progress, self._skip = path, progress, skip
        self.pages: list[str] = []
        """The HTML files that were passed over."""
        self.is_one_file = False
        self._done = self._total = 0

    def json_files(self) -> Iterator[tuple[str, Any]]:
        if self.path.is_dir():
            files = sorted(file for file in self.path.rglob("*") if file.is_file())
            names = {str(file.relative_to(self.path.parent)): file for file in files}
            for name in self._chosen({name: file.stat().st_size for name, file in names.items()}):
                with names[name].open("rb") as stream:
                    yield from self._member(name, stream, 0)
            return
        with self.path.open("rb") as stream:
            head = stream.peek(64).removeprefix(b"\xef\xbb\xbf").lstrip()
            if head.startswith(b"PK"):
                yield from self._unzipped(self.path.name, stream, 0)
            elif head.startswith(b"\x1f\x8b"):
                raise Failure("export-is-gzip", path=self.path)
            else:
                self.is_one_file, self._total = True, self.path.stat().st_size
                self.pages += [self.path.name] if head.startswith(b"<") else []
                yield self.path.name, _Metered(stream, self._count)

    def _chosen(self, sizes: dict[str, int]) -> list[str]:
        self.pages += [name for name in sizes if name.lower().endswith(".html")]
        chosen = [
            name for name in sorted(sizes) if name.lower().endswith((".json", ".zip")) and not _NEVER_CHATS.search(name)
        ]
        self._total += sum(sizes[name] for name in chosen if name.lower().endswith(".json"))
        if (
            len(sizes) > MAX_MEMBERS
            or self._total > MAX_JSON_BYTES
            or any(sizes[name] > MAX_JSON_BYTES for name in chosen)
        ):
            raise Failure("export-too-large", path=self.path, files=MAX_MEMBERS)
        return chosen

    def _member(self, name: str, stream: IO[bytes], depth: int) -> Iterator[tuple[str, Any]]:
        if name.lower().endswith(".json"):
            yield name, _Metered(stream, self._count)
        elif depth < MAX_NESTING:
            yield from self._unzipped(name, stream, depth)
        else:
            self._skip(Notice("zip-too-deep", file=name))

    def _unzipped(self, name: str, stream: IO[bytes], depth: int) -> Iterator[tuple[str, Any]]:
        try:
            with zipfile.ZipFile(stream) as archive:
                chosen = set(self._chosen({member.filename: member.file_size for member in archive.infolist()}))
                # In the order that they lie in: going back in a nested ZIP means decompressing it from the start.
                for member in sorted(archive.infolist(), key=lambda member: member.header_offset):
                    if member.filename in chosen:
                        with archive.open(member) as inner:
                            yield from self._member(member.filename, inner, depth + 1)
        except (RuntimeError, NotImplementedError, OSError, *DAMAGE) as error:
            self._skip(Notice("zip-broken", file=name, detail=str(error)))

    def _count(self, size: int) -> None:
        self._done += size
        if self._progress and self._done % 2**20 < size:
            self._progress(self._done, self._total)
