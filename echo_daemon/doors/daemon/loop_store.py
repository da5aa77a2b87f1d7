"""The event loop's connection to the store. It hardly waits for a lock, and never migrates or checkpoints."""

import asyncio
from contextlib import closing, suppress
from pathlib import Path

from echo_daemon.core.budget import Budget
from echo_daemon.core.errors import Failure
from echo_daemon.doors.daemon.chore import Chore
from echo_daemon.store.database import Store, explained

PATIENCE_MS = 5


class LoopStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store: Store | None = None
        self._checkpoint = Chore()

    def open(self) -> Store:
        """Raises OverBudget until a helper or a sweep has migrated the store."""
        if self._store is None:
            self._store = Store(self.folder, patience_ms=PATIENCE_MS, budget=Budget(characters=0))
            self._store.leave_checkpoints_to(self._start_checkpoint)
        return self._store

    @property
    def was_replaced(self) -> bool:
        return self._store is not None and self._store.was_replaced

    def close(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _start_checkpoint(self) -> None:
        """It copies all that any process has left in the WAL, and waits for the disk. SQLite lets go of the GIL."""
        if not self._checkpoint.is_running:
            self._checkpoint.start(asyncio.to_thread(_checkpoint, self.folder))


def _checkpoint(folder: Path) -> None:
    # If it fails, the next commit asks again.
    with suppress(Failure), explained(folder), closing(Store(folder, patience_ms=PATIENCE_MS)) as store:
        store.checkpoint()
