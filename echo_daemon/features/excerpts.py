"""A project's `.dsh-recall/records.json`.

The dsh-recall plugin may have written it, so whatever else it holds is kept, and a file that is not understood is
never changed. It may also have come with a cloned repository, so links are refused: they could lead anywhere.
"""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from echo_daemon.core.config import RecallSettings
from echo_daemon.core.errors import Failure
from echo_daemon.core.files import locked, private_folder, write_atomically
from echo_daemon.core.notices import Notice

Record = dict[str, Any]
_LARGEST_FILE = 256 * 2**20


class Shelf:
    def __init__(self, root: Path, limits: RecallSettings) -> None:
        self._root, self._limits = root, limits
        self.path = root / ".dsh-recall" / "records.json"

    def read(self) -> list[Record]:
        return self._records(self._load())

    @contextmanager
    def changing(self) -> Iterator[list[Record]]:
        """The records, to be changed in place. Writers wait their turn."""
        if not self._root.is_dir():
            raise Failure("project-folder-missing", folder=self._root)
        self._exists(self.path.parent, stat.S_IFDIR)
        with locked(private_folder(self.path.parent)):
            records = self._records(document := self._load())
            count, before = len(records), json.dumps(document)
            yield records
            if json.dumps(document) != before:
                self._save(document, has_grown=len(records) > count)

    def _save(self, document: Any, *, has_grown: bool) -> None:
        content = json.dumps(document, ensure_ascii=False, indent=1).encode(errors="backslashreplace")
        most_records, most_bytes = self._limits.max_records, self._limits.max_bytes
        if has_grown and (len(self._records(document)) > most_records or len(content) > most_bytes):
            raise Failure("excerpts-full", path=self.path, records=most_records, bytes=most_bytes)
        if not os.path.lexists(ignore := self.path.with_name(".gitignore")):
            write_atomically(ignore, "*\n")
        write_atomically(self.path, content.decode())

    def _load(self) -> Any:
        if not (self._exists(self.path.parent, stat.S_IFDIR) and self._exists(self.path, stat.S_IFREG)):
            return {"version": 1, "records": []}
        try:
            if self.path.stat().st_size > max(_LARGEST_FILE, self._limits.max_bytes):
                raise Failure("excerpts-unreadable", path=self.path, cause=Notice("file-too-large"))
            return json.loads(self.path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise Failure("excerpts-unreadable", path=self.path, cause=str(error)) from None

    def _records(self, document: Any) -> list[Record]:
        records = document.get("records") if isinstance(document, dict) else document
        if not isinstance(records, list) or not all(
            isinstance(record, dict) and "id" in record and isinstance(record.get("text"), str) for record in records
        ):
            raise Failure("excerpts-not-a-list", path=self.path)
        return records

    @staticmethod
    def _exists(path: Path, kind: int) -> bool:
        if not os.path.lexists(path):
            return False
        if stat.S_IFMT(path.lstat().st_mode) != kind:
            raise Failure("excerpts-a-link", path=path)
        return True
