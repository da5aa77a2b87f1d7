"""File events, as hints of where to look. Nothing depends on them but speed."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from echo_daemon import sources
from echo_daemon.core.config import Config
from echo_daemon.core.files import identity
from echo_daemon.doors.daemon.journal import Event, record
from echo_daemon.sources.source import Listing, LogFile, Source

# Without a filter, our own reads would be reported. An overflow is reported only if it is listed.
_WANTED = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.EventsLostEvent),
]
_MOST_LINKS = 16  # each takes an inotify instance, of which a user has 128; with more, we poll

Hint = Callable[[LogFile | None], None]
"""Told on another thread of a log that has changed, or with None that only a sweep can say what has."""


class _Watch(events.FileSystemEventHandler):
    """Of whichever folder had this name when it began."""

    def __init__(self, source: Source, folder: str, level: int, hint: Hint) -> None:
        self.source, self._folder, self._level, self._hint = source, folder, level, hint
        self._resolved, self._identity = os.path.realpath(folder), identity(Path(folder))
        self._observer: BaseObserver | None = Observer()
        try:
            self._observer.schedule(self, self._resolved, recursive=True, event_filter=_WANTED)
            self._observer.start()
        except OSError as error:
            self._observer = None
            record(Event.POLLING, root=folder, reason=error.strerror)
        else:
            record(Event.WATCHING, root=folder)

    @property
    def is_working(self) -> bool:
        return self._observer is not None and all(emitter.is_alive() for emitter in self._observer.emitters)

    @property
    def has_no_folder(self) -> bool:
        return self._identity is None

    @property
    def is_outdated(self) -> bool:
        has_died = self._observer is not None and not self.is_working  # a new folder can get the old one's inode
        return has_died or identity(Path(self._folder)) != self._identity

    def close(self) -> None:
        if self._observer:
            with suppress(OSError):
                self._observer.stop()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        """An exception here would end the observer."""
        path = self._folder + str(event.dest_path or event.src_path).removeprefix(self._resolved)
        try:
            if isinstance(event, events.EventsLostEvent):
                self._hint(None)
            elif event.is_directory:
                self._look_under(path)
            elif self.source.is_log(os.path.basename(path)):
                if log := self.source.look_at(path):
                    self._hint(log)
            elif not isinstance(event, events.FileModifiedEvent) and os.path.islink(path):
                self._hint(None)  # a link to a folder needs a watch of its own
        except OSError:
            self._hint(None)

    def _look_under(self, folder: str) -> None:
        listing = Listing()
        self.source.find_logs(folder, listing, self._level + folder.removeprefix(self._folder).count("/"))
        for log in listing.logs:
            self._hint(log)
        if listing.closed or listing.links:
            self._hint(None)


class Watcher:
    """Starting a watch walks its whole tree, so the methods that do are for a thread."""

    def __init__(self, hint: Hint) -> None:
        self._hint = hint
        self._changing = threading.Lock()
        # Replaced whole, never changed in place, for the event loop reads them meanwhile.
        self._roots: dict[str, _Watch] = {}
        self._links: dict[str, _Watch] = {}
        self._has_too_many_links = False

    @property
    def is_working(self) -> bool:
        """A link that leads nowhere needs no events: its watch is outdated once it leads somewhere."""
        watches = (*self._roots.values(), *(watch for watch in self._links.values() if not watch.has_no_folder))
        return not self._has_too_many_links and all(watch.is_working for watch in watches)

    def is_outdated(self, config: Config) -> bool:
        watches = (*self._roots.values(), *self._links.values())
        return self._roots.keys() != _roots_of(config).keys() or any(watch.is_outdated for watch in watches)

    def follow_roots(self, config: Config) -> None:
        with self._changing:
            self._roots = self._following(
                self._roots, {root: (source, 1) for root, source in _roots_of(config).items()}
            )

    def follow_links(self, links: list[str]) -> bool:
        """True if any was not followed before."""
        with self._changing:
            wanted = {
                link: (watch.source, 1 + link.removeprefix(root).count("/"))
                for link in links[:_MOST_LINKS]
                for root, watch in self._roots.items()
                if link.startswith(f"{root}/")
            }
            before, self._links = self._links, self._following(self._links, wanted)
            self._has_too_many_links = len(links) > _MOST_LINKS
            return any(watch is not before.get(link) for link, watch in self._links.items())

    def close(self) -> None:
        for watch in (*self._roots.values(), *self._links.values()):
            watch.close()

    def _following(self, watches: dict[str, _Watch], wanted: dict[str, tuple[Source, int]]) -> dict[str, _Watch]:
        kept = {folder: watch for folder, watch in watches.items() if folder in wanted and not watch.is_outdated}
        for folder in watches.keys() - kept.keys():
            watches[folder].close()
        return {
            folder: kept.get(folder) or _Watch(source, folder, level, self._hint)
            for folder, (source, level) in wanted.items()
        }


def _roots_of(config: Config) -> dict[str, Source]:
    return {str(root): source for source in sources.SOURCES for root in source.roots(config)}
