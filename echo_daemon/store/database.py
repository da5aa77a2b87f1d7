"""One connection to the store.

- Any process may write, in short immediate transactions. A program older than the store refuses to.
- The database outlives the logs, so it is migrated or repaired, and never reset.
- Under a budget, any statement may raise OverBudget. The transaction around it is then rolled back.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import apsw

from echo_daemon.core.budget import UNLIMITED, Budget
from echo_daemon.core.errors import Damaged, Failure, Unavailable
from echo_daemon.core.files import identity, locked, private_folder
from echo_daemon.core.notices import cause_of
from echo_daemon.store import memory_keys, wal
from echo_daemon.store.schema import MIGRATIONS
from echo_daemon.text.folding import contains_all

FILE_NAME = "echo.db"
PATIENCE_MS = 45_000
_STEPS_BETWEEN_CHECKS = 2_000  # of SQLite's virtual machine: well under a millisecond
_NEARLY_FULL_BYTES = 2**20
_CHECKPOINT_PAGES = 1_000  # SQLite's own default
_WRITE_ERRORS = (
    apsw.SQLITE_IOERR_WRITE,
    apsw.SQLITE_IOERR_TRUNCATE,
    apsw.SQLITE_IOERR_SHMOPEN,
    apsw.SQLITE_IOERR_SHMSIZE,
)

T = TypeVar("T")


class Store:
    def __init__(
        self, folder: Path, *, file_name: str = FILE_NAME, patience_ms: int = PATIENCE_MS, budget: Budget = UNLIMITED
    ) -> None:
        """The budget is for opening, which may mean migrating."""
        self.folder, self.path = folder, folder / file_name
        self.budget = UNLIMITED
        self._of_this_snapshot: dict[object, Any] | None = None
        try:
            with locked(private_folder(folder)):  # the switch to WAL does not wait for a process that is doing the same
                self._connect(patience_ms)
        except OSError as error:
            raise Unavailable("data-folder-unusable", folder=folder, cause=cause_of(error)) from None
        if self.schema_version < len(MIGRATIONS):
            budget.require_unlimited()
            self._migrate()

    def _connect(self, patience_ms: int) -> None:
        # SQLite would create the file 0644, and gives its mode to the WAL. An existing file must not be opened here:
        # closing any descriptor of it drops the locks of this process's other connections.
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        wal.discard_if_orphaned(self.path)
        self.identity = identity(self.path)
        self._db = apsw.Connection(str(self.path))
        self.wait_for_locks(patience_ms)
        self.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304")
        self.value("PRAGMA user_version")  # the first read creates the WAL
        wal.record_owner(self.path)
        self._db.create_scalar_function("holds_all", self._holds_all, 2)
        self._db.create_scalar_function("afford", self._afford, 1)

    def _migrate(self) -> None:
        """One transaction, so a migration that is killed half way has not begun."""
        with self.writing():
            for script in MIGRATIONS[self.schema_version :]:
                self.run(script)
            memory_keys.update(self)
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def close(self) -> None:
        self._db.close()

    def wait_for_locks(self, milliseconds: int) -> None:
        self.patience_ms = milliseconds
        self._db.set_busy_timeout(milliseconds)

    def wait_until_writable(self) -> None:
        """Raises as a write would. Another writer may still come first."""
        with self.writing():
            pass

    def leave_checkpoints_to(self, start_one: Callable[[], None]) -> None:
        """Otherwise, whichever commit finds the WAL long copies all of it into the database."""

        def after_commit(db: apsw.Connection, name: str, pages: int) -> int:
            if pages >= _CHECKPOINT_PAGES:
                start_one()
            return apsw.SQLITE_OK

        self._db.set_wal_hook(after_commit)

    def checkpoint(self) -> None:
        """As far as readers allow. It holds nobody up."""
        self.run("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def with_patience(self, at_most_ms: int) -> Iterator[None]:
        usual = self.patience_ms
        self.wait_for_locks(min(usual, at_most_ms))
        try:
            yield
        finally:
            self.wait_for_locks(usual)

    @contextmanager
    def within(self, budget: Budget) -> Iterator[None]:
        self.budget = budget
        self._db.set_progress_handler(self._check_budget, _STEPS_BETWEEN_CHECKS)
        try:
            yield
        finally:
            self.budget = UNLIMITED
            self._db.set_progress_handler(None)

    def _check_budget(self) -> bool:
        self.budget.spend()
        return False

    def _afford(self, *arguments: Any) -> bool:
        """In SQL, `afford(characters)` stands before work that no progress handler could interrupt."""
        self.budget.spend(arguments[0])
        return True

    def _holds_all(self, *arguments: Any) -> bool:
        text, pieces = arguments
        self.budget.spend()
        return contains_all(text, pieces.split())

    @property
    def schema_version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    @property
    def was_replaced(self) -> bool:
        return identity(self.path) != self.identity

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
        self._of_this_snapshot = {}
        try:
            self.run("BEGIN")
            yield
        finally:
            self._of_this_snapshot = None
            self._roll_back()

    def once_a_snapshot(self, read: Callable[["Store", int, int], T], first: int, second: int) -> T:
        """Within `reading`, the same question has the same answer."""
        known = {} if self._of_this_snapshot is None else self._of_this_snapshot
        if (question := (read, first, second)) not in known:
            known[question] = read(self, first, second)
        answer: T = known[question]
        return answer

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            self.run("BEGIN IMMEDIATE")  # the budget can run out just after it has taken the lock
            if self.schema_version > len(MIGRATIONS):
                raise Unavailable("store-is-newer")
            yield
            self.run("COMMIT")
        finally:
            self._roll_back()

    def _roll_back(self) -> None:
        budget, self.budget = self.budget, UNLIMITED
        try:
            if self._db.in_transaction:
                self.run("ROLLBACK")
        finally:
            self.budget = budget


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn SQLite's complaints into a cause and a next step."""
    try:
        yield
    except apsw.Error as error:
        if failure := explanation(error, folder):
            raise failure from None
        raise


def explanation(error: apsw.Error, folder: Path) -> Failure | None:
    """None if the mistake is ours."""
    match error:
        case apsw.BusyError() | apsw.LockedError():
            return Unavailable("store-locked", folder=folder)
        case apsw.CorruptError() | apsw.NotADBError():
            return Damaged("store-damaged", folder=folder, detail=str(error))
        case apsw.SQLError() if not has_its_tables(folder / FILE_NAME):
            return Damaged("store-damaged", folder=folder, detail=str(error))
        case apsw.FullError():
            return Unavailable("disk-full", folder=folder)
        case apsw.IOError() | apsw.CantOpenError() if _is_nearly_full(folder):
            return Unavailable("disk-full", folder=folder)
        case apsw.IOError() if getattr(error, "extendedresult", None) in _WRITE_ERRORS:
            return Unavailable("disk-refuses-writes", folder=folder)
        case apsw.IOError() | apsw.CantOpenError() | apsw.ReadOnlyError() | apsw.PermissionsError():
            return Unavailable("store-unusable", folder=folder, detail=str(error))
    return None


def _is_nearly_full(folder: Path) -> bool:
    return os.path.isdir(folder) and shutil.disk_usage(folder).free < _NEARLY_FULL_BYTES


def has_its_tables(path: Path) -> bool:
    """Whether every table and column of a new store can be read in this one."""
    with closing(apsw.Connection(":memory:")) as model:
        for script in MIGRATIONS:
            model.execute(script)
        probes = model.execute(
            """SELECT format('SELECT %s FROM %s LIMIT 0', group_concat('"' || columns.name || '"'), tables.name)
               FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
               WHERE tables.type IN ('table', 'virtual') AND tables.name NOT LIKE 'sqlite%' GROUP BY tables.name"""
        ).fetchall()
    try:
        with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE)) as db:
            db.config(apsw.SQLITE_DBCONFIG_DQS_DML, 0)  # or a missing column would pass for a string
            for (probe,) in probes:
                db.execute(str(probe)).fetchall()
    except (apsw.SQLError, apsw.CorruptError, apsw.NotADBError):
        return False
    return True
