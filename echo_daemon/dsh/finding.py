"""Find the logs: ROOT/PROJECT/SESSION/session[.vN].jsonl[.zstd]."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

NEWEST_KNOWN_GENERATION = 4
_LOG_NAME = re.compile(r"session(?:\.v([0-9]+))?\.jsonl(?:\.zstd)?")
_DEPTH = 3


class LogFile(NamedTuple):
    path: str
    size: int
    modified_ms: int
    stamp: str
    """Size, inode and ctime. Unlike the mtime, the ctime moves when permissions are mended or a copy is restored."""


class Listing(NamedTuple):
    logs: list[LogFile]
    closed_folders: dict[str, str]
    """The folders that could not be listed, each with the reason."""


def generation(path: str) -> int | None:
    """The format version in a log's name, or None if this is not a log."""
    name = _LOG_NAME.fullmatch(path, path.rfind("/") + 1)
    return int(name[1] or 0) if name else None


def look_at(path: str) -> LogFile | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    stamp = f"{status.st_size}:{status.st_ino}:{status.st_ctime_ns}"
    return LogFile(path, status.st_size, status.st_mtime_ns // 1_000_000, stamp)


def find_logs(folder: Path | str) -> Listing:
    closed: dict[str, str] = {}

    def walk(folder: str, depth: int) -> Iterator[LogFile]:
        try:
            entries = list(os.scandir(folder))
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            closed[folder] = str(error.strerror)
            return
        for entry in entries:
            if _LOG_NAME.fullmatch(entry.name):
                if log := look_at(entry.path):
                    yield log
            elif depth > 1 and (entry.is_dir(follow_symlinks=False) or entry.is_symlink()):
                yield from walk(entry.path, depth - 1)

    return Listing(list(walk(str(folder), _DEPTH)), closed)
