"""Forget messages for good: record their ids, delete them, erase their bytes, and say where copies remain."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from typing_extensions import TypedDict

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.messages import Tombstone
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.features.excerpts import Shelf
from echo_daemon.features.memory import migration
from echo_daemon.features.recovery.folder import Folder
from echo_daemon.search.exact import Exact
from echo_daemon.store import erasure, forgotten, logs, memories, messages, sessions
from echo_daemon.store.database import Store
from echo_daemon.store.keys import time_of
from echo_daemon.store.messages import Stored
from echo_daemon.store.selection import Selection
from echo_daemon.text.folding import contains_all, fold

_TELLING_BYTES = 6  # "ok" is in every record, and was nobody's secret
_MOST_TRACED = 500


class Copies(TypedDict):
    logs: list[str]
    recovery: list[str]
    excerpts: list[Prose]
    memories: list[str]


class Doomed(NamedTuple):
    """What a request would forget."""

    tombstones: list[Tombstone]
    newest: list[Stored]
    titles: list[str]
    """The sessions whose titles hold the words."""
    words: "Words"


class Words:
    """Tells whether other texts hold what is to be forgotten."""

    def __init__(self, pieces: list[str], said: list[Stored]) -> None:
        self._pieces = pieces
        self._wholes = {fold(stored.text).strip() for stored in said}
        self._telling = [text for text in self._wholes if len(text.encode()) >= _TELLING_BYTES]

    def are_in(self, *texts: str) -> bool:
        return any(self.match(text) or self.are_quoted_by(text) for text in texts)

    def match(self, text: str) -> bool:
        """As the messages did."""
        return bool(self._pieces) and contains_all(text, self._pieces)

    def are_quoted_by(self, text: str) -> bool:
        folded = fold(text)
        return folded.strip() in self._wholes or any(whole in folded for whole in self._telling)


def find(store: Store, pieces: list[str], selection: Selection) -> Doomed:
    with store.reading():
        keys = sorted(Exact(store, pieces, selection).keys(), key=time_of, reverse=True)
        newest = list(messages.load(store, keys[:_MOST_TRACED]))
        words = Words(pieces, newest)
        is_of_whole_sessions = not pieces and selection == Selection(sessions=selection.sessions or [])

        def goes(session: int, title: str) -> bool:
            """One that quotes a forgotten message goes wherever it is. Any other must fit the filters."""
            if words.are_quoted_by(title):
                return True
            return (is_of_whole_sessions or words.match(title)) and _is_selected(store, session, selection)

        titles = [name for id, name, title in sessions.titles(store) if goes(id, title)]
        return Doomed(messages.tombstones_for(store, keys), newest, titles, words)


def _is_selected(store: Store, session: int, selection: Selection) -> bool:
    if selection.sessions is not None and session not in selection.sessions:
        return False
    of_the_session = Selection(selection.since, selection.until, sessions=[session], keys=selection.keys)
    return of_the_session == Selection(sessions=[session]) or bool(Exact(store, [], of_the_session).count(1))


def forget(store: Store, config: Config, tombstones: Iterable[Tombstone]) -> tuple[int, list[Path]]:
    """Returns how many were not forgotten already, and the backups that went with them."""
    tombstones = list(tombstones)
    new = forgotten.bury(store, tombstones)
    migration.cancel_uploads_holding(store, config, tombstones)
    return new, erasure.erase(store) if erasure.is_owed(store) else []


def copies_of(store: Store, config: Config, doomed: Doomed) -> Copies:
    """Logs are not ours, and the other memories were saved on purpose. So they are named, and left to the user."""
    if not doomed.tombstones and not doomed.titles:
        return Copies(logs=[], recovery=[], excerpts=[], memories=[])
    holders = {tombstone.session for tombstone in doomed.tombstones} or set(doomed.titles)
    holders |= sessions.holding_copies(store, [tombstone.id for tombstone in doomed.tombstones])
    words = doomed.words
    return Copies(
        logs=sorted(log.path for session in holders for log in logs.of_session(store, session)),
        recovery=[
            record.shown_code
            for record in Folder.of(config).records()
            if words.are_in(record.title, record.label or "", *(line.text for line in record.messages))
        ],
        excerpts=_excerpts_holding(store, config, words),
        memories=[
            f"{entry['id']} ({entry['key']})"
            for entry in reversed(memories.newest_first(store))
            if words.are_in(entry["key"], entry["value"])
        ],
    )


def _excerpts_holding(store: Store, config: Config, words: Words) -> list[Prose]:
    found: list[Prose] = []
    roots = {config.settings.recall.root, *(place.project for place in sessions.places(store))} - {""}
    for shelf in (Shelf(config.resolve(root), config.settings.recall) for root in sorted(roots)):
        try:
            held = [record["id"] for record in shelf.read() if words.are_in(record["text"])]
            found += [Notice("excerpt-in", id=id, path=shelf.path) for id in held]
        except (Failure, OSError):
            found.append(Notice("excerpts-perhaps-in", path=shelf.path))
    return found
