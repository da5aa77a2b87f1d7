"""What an operation runs in. The daemon keeps a subclass that is always caught up."""

from functools import cached_property
from typing import Literal, NamedTuple

from echo_daemon.config import Config
from echo_daemon.dsh.finding import find_logs
from echo_daemon.echo import scanning
from echo_daemon.echo.intake import Intake
from echo_daemon.errors import Unavailable
from echo_daemon.store.database import PATIENCE_MS, Store, explained
from echo_daemon.store.upkeep import keep_up

_LOOKUP_PATIENCE_MS = 1_500


class Freshness(NamedTuple):
    logs: list[str]
    pending: int
    watching: Literal["events", "polling"] | None = None
    """None outside the daemon."""


class Context:
    is_daemon = False

    def __init__(self, config: Config, progress: scanning.Progress | None = None, *, may_fork: bool = False) -> None:
        self.config, self.progress, self._may_fork = config, progress, may_fork
        self.intake = Intake(config.settings)
        self.closed_folders: dict[str, str] = {}

    @cached_property
    def store(self) -> Store:
        return Store(self.config.data_dir)

    def close(self) -> None:
        if store := vars(self).pop("store", None):
            store.close()

    def require_enabled(self) -> None:
        if not self.config.settings.enabled:
            raise Unavailable(f"echo-daemon is turned off; set `enabled = true` in {self.config.file}")

    def scan(self) -> int:
        """Read every log to its end, unless scanning is turned off. Returns the number of new messages."""
        keep_up(self.store, self.config.settings)
        if not self.config.settings.enabled:
            return 0
        found = self._survey()
        scanning.drop_gone(self.store, found)
        return scanning.read_logs(self.store, self.intake, found.stale, self.progress, may_fork=self._may_fork)

    def catch_up(self, session: str) -> str | None:
        """Get ready for a lookup from this session. Returns why some logs are still unread, if they are."""
        self.store.wait_for_locks(_LOOKUP_PATIENCE_MS)
        try:
            with explained(self.config.data_dir):
                self.scan()
        except Unavailable as error:
            return f"new logs could not be read: {error}"
        finally:
            self.store.wait_for_locks(PATIENCE_MS)
        return None

    def freshness(self) -> Freshness:
        found = self._survey()
        pending = len(found.stale) if self.config.settings.enabled else 0
        return Freshness([log.path for log in found.logs], pending)

    def _survey(self) -> scanning.Survey:
        on_disk, self.closed_folders = find_logs(self.config.sessions_root)
        return scanning.survey(self.store, self.intake, on_disk)
