"""One connection to the store. Any process may write, in short immediate transactions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from echo_daemon.errors import Damaged, Unavailable
from echo_daemon.files import identity, locked, private_folder
from echo_daemon.store.forgotten import Forgotten
from echo_daemon.store.schema import MIGRATIONS
from echo_daemon.text.folding import contains_all

FILE_NAME = "echo.db"
BACKUPS = "echo.db.damaged-*"
PATIENCE_MS = 45_000
TOO_OLD = "a newer echod has written this store; upgrade this one, and restart the daemon"


def _holds_all(*arguments: Any) -> bool:
    text, pieces = arguments
    return contains_all(text, pieces.split())


class Store:
    def __init__(self, folder: Path, *, file_name: str = FILE_NAME) -> None:
        self.path = private_folder(folder) / file_name
        self.forgotten = Forgotten(folder)
        # SQLite would create the file 0644, and gives its mode to the WAL. An existing file must not be opened here:
        # closing any descriptor of it drops the locks of this process's other connections.
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        self._identity = identity(self.path)
        self._db = apsw.Connection(str(self.path))
        self.wait_for_locks(PATIENCE_MS)
        self._db.create_scalar_function("holds_all", _holds_all, 2, deterministic=True)
        self.run("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304")
        if self.schema_version < len(MIGRATIONS):
            self._migrate()

    def close(self) -> None:
        self._db.close()

    def wait_for_locks(self, milliseconds: int) -> None:
        self._db.set_busy_timeout(milliseconds)

    @property
    def schema_version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    @property
    def was_replaced(self) -> bool:
        return identity(self.path) != self._identity

    def run(self, sql: str, *arguments: Any) -> int:
        """Returns the number of rows changed."""
        self._db.execute(sql, arguments).fetchall()
        return self._db.changes()

    def run_many(self, sql: str, rows: Any) -> None:
        self._db.executemany(sql, rows)

    def each(self, sql: str, *arguments: Any) -> Iterator[Any]:
        return self._db.execute(sql, arguments)

    def rows(self, sql: str, *arguments: Any) -> list[Any]:
        return self._db.execute(sql, arguments).fetchall()

    def column(self, sql: str, *arguments: Any) -> list[Any]:
        return [row[0] for row in self._db.execute(sql, arguments)]

    def value(self, sql: str, *arguments: Any) -> Any:
        return self._db.execute(sql, arguments).get

    def state(self, name: str) -> Any:
        return self.value("SELECT value FROM state WHERE name = ?", name)

    def set_state(self, name: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO state VALUES (?, ?)", name, value)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One snapshot for several queries."""
        with self._db:
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        try:
            if self.schema_version > len(MIGRATIONS):
                raise Unavailable(TOO_OLD)
            yield
            self.run("COMMIT")
        finally:
            if self._db.in_transaction:
                self.run("ROLLBACK")

    def _migrate(self) -> None:
        with locked(self.path.parent):  # the switch to WAL does not wait for a process that is doing the same
            self.run("PRAGMA journal_mode = WAL")
        with self.writing():
            for script in MIGRATIONS[self.schema_version :]:
                self.run(script)
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn SQLite's complaints into a cause and a next step."""
    try:
        yield
    except (apsw.BusyError, apsw.LockedError):
        raise Unavailable(f"another process has locked the store in {folder}; try again when it is done") from None
    except apsw.FullError:
        raise Unavailable(f"the disk that holds {folder} is full; free some space and nothing will be lost") from None
    except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError) as error:
        raise Damaged(f"the store in {folder} is damaged ({error}); run `echod doctor --repair`") from None
    except (apsw.CantOpenError, apsw.IOError, apsw.ReadOnlyError, apsw.PermissionsError) as error:
        raise Unavailable(f"the store in {folder} cannot be used ({error}); run `echod doctor`") from None
