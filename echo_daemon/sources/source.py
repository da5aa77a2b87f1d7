"""What the rest of the program knows of an agent's logs. They are only ever read, and never locked."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from echo_daemon.core.budget import Budget
from echo_daemon.core.config import Config
from echo_daemon.core.messages import Bookmark, Message, Session, Turn
from echo_daemon.core.notices import Notice, cause_of


class LogFile(NamedTuple):
    source: str
    path: str
    size: int
    modified_ms: int
    stamp: str
    """Size, inode and ctime. Unlike the mtime, the ctime moves when permissions are mended or a copy is restored."""


@dataclass
class Listing:
    logs: list[LogFile] = field(default_factory=list)
    closed: dict[str, Notice] = field(default_factory=dict)
    """The folders that could not be entered, each with the reason."""
    links: list[str] = field(default_factory=list)
    """The links to folders, and those that lead nowhere yet. A watch on the root does not see through them."""


class Reading(NamedTuple):
    bookmark: Bookmark
    problem: Notice | None = None
    session: Session | None = None
    title: str | None = None
    """Only one that the user set."""
    messages: tuple[Message, ...] = ()
    """In the order of the log."""
    started_over: bool = False
    """The bytes behind the bookmark were no longer the same."""


class Source(ABC):
    name: str
    parser_version: int
    """Raise it when the reader takes more from the same bytes. Every log is then read again."""
    depth: int
    """How many levels under a root a log can lie."""

    @abstractmethod
    def roots(self, config: Config) -> list[Path]:
        """The folders to search and to watch. They need not exist."""

    @abstractmethod
    def is_log(self, file_name: str) -> bool: ...

    @abstractmethod
    def read(self, path: str, bookmark: Bookmark, budget: Budget) -> Reading:
        """What the human typed after the bookmark. Raises OSError if the file cannot be read just now."""

    @abstractmethod
    def transcript(self, paths: list[str]) -> Iterator[Turn]:
        """The whole conversation of the session that has these logs."""

    def is_newer_than_known(self, path: str) -> bool:
        return False

    def beyond_reach(self, config: Config) -> dict[str, Notice]:
        """History that is kept in a form that we cannot read, by path. Asked at every lookup, so it must be quick."""
        return {}

    def look_at(self, path: str) -> LogFile | None:
        """None if there is no such file. Raises OSError if we cannot tell."""
        try:
            status = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        stamp = f"{status.st_size}:{status.st_ino}:{status.st_ctime_ns}"
        return LogFile(self.name, path, status.st_size, status.st_mtime_ns // 1_000_000, stamp)

    def find_logs(self, folder: str, listing: Listing, level: int = 1) -> None:
        """Add what lies under a folder to the listing."""
        try:
            for entry in list(os.scandir(folder)):
                if self.is_log(entry.name):
                    listing.logs += filter(None, [self.look_at(entry.path)])
                elif level < self.depth and (entry.is_dir(follow_symlinks=False) or entry.is_symlink()):
                    if entry.is_symlink() and not os.path.isfile(entry.path):
                        listing.links.append(entry.path)
                    self.find_logs(entry.path, listing, level + 1)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            listing.closed[folder] = cause_of(error)
