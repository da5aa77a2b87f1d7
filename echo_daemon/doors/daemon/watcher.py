"""File events, as hints of where to look. Nothing depends on them but speed."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from echo_daemon.doors.daemon.journal import Event, record
from echo_daemon.dsh.finding import generation
from echo_daemon.files import identity

# Without a filter, our own reads would be reported. An overflow is reported only if it is listed.
_WANTED = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.EventsLostEvent),
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, hint: Callable[[str], None]) -> None:
        """`hint` is given a log or a folder, on another thread."""
        self._hint = hint
        self._observer: BaseObserver | None = None
        self._root, self._resolved = "", ""
        self._identity: tuple[int, int] | None = None

    @property
    def is_working(self) -> bool:
        return self._observer is not None and all(emitter.is_alive() for emitter in self._observer.emitters)

    def follow(self, root: Path) -> bool:
        """Watch whichever folder now has this name. True if that is another than before."""
        has_died = self._observer is not None and not self.is_working  # a new folder can get the old one's inode
        if (str(root), current := identity(root)) == (self._root, self._identity) and not has_died:
            return False
        self.close()
        self._root, self._resolved, self._identity = str(root), str(root.resolve()), current
        observer = Observer()
        try:
            observer.schedule(self, self._resolved, recursive=True, event_filter=_WANTED)
            observer.start()
        except OSError as error:
            record(Event.POLLING, root=self._root, reason=error.strerror)
        else:
            self._observer = observer
            record(Event.WATCHING, root=self._root)
        return True

    def close(self) -> None:
        if self._observer:
            with suppress(OSError):
                self._observer.stop()
            self._observer = None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        path = str(event.dest_path or event.src_path)
        if isinstance(event, events.EventsLostEvent):
            self._hint(self._root)
        elif event.is_directory or generation(path) is not None:
            self._hint(self._root + path.removeprefix(self._resolved))
