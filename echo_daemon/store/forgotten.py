"""The ids of forgotten messages, without their text.

They live in a file of their own, so that they outlast a rebuilt or restored database. It is only appended to, and
only inside a write transaction, which is what orders its writers and its readers.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from echo_daemon.files import private_opener, revision

FILE_NAME = "forgotten.jsonl"


class Tombstone(NamedTuple):
    """Time, source and session let another source's copy, which has another id, be recognised."""

    id: bytes
    source: str
    session: str
    said_at: int

    def to_json(self) -> dict[str, object]:
        return {"forgotten": self.id.hex(), "source": self.source, "sessionId": self.session, "saidAt": self.said_at}

    @classmethod
    def from_json(cls, record: Any) -> "Tombstone":
        return cls(
            bytes.fromhex(record["forgotten"]), str(record["source"]), str(record["sessionId"]), int(record["saidAt"])
        )


class Forgotten:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self.by_id: dict[bytes, Tombstone] = {}
        self.by_time: dict[int, list[Tombstone]] = defaultdict(list)
        self.sessions: set[str] = set()
        self._revision: object = None

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def refreshed(self) -> "Forgotten":
        if (current := revision(self.path)) != self._revision:
            for collection in (self.by_id, self.by_time, self.sessions):
                collection.clear()
            for line in self.path.read_bytes().splitlines() if current else ():
                try:
                    tombstone = Tombstone.from_json(json.loads(line))
                except (ValueError, KeyError, TypeError, OverflowError):
                    continue  # torn by a crash, before its message was deleted
                self.by_id[tombstone.id] = tombstone
                self.by_time[tombstone.said_at].append(tombstone)
                self.sessions.add(tombstone.session)
            self._revision = current
        return self

    def add(self, tombstones: Iterable[Tombstone]) -> int:
        known = self.refreshed().by_id
        lines = [json.dumps(tombstone.to_json()) for tombstone in tombstones if tombstone.id not in known]
        if lines:
            with open(self.path, "a", encoding="ascii", opener=private_opener) as file:
                file.write("\n" + "\n".join(lines) + "\n")  # the first line end closes a torn line
                file.flush()
                os.fsync(file.fileno())
        return len(lines)
