"""What an operation runs in: a config, a store, and a way to know how far the logs have been read."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import Literal, NamedTuple

from echo_daemon import sources
from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure, Unavailable
from echo_daemon.core.notices import Notice
from echo_daemon.core.processes import is_listening
from echo_daemon.ingest import scanning, upkeep
from echo_daemon.ingest.intake import Intake, with_lasting_exclusions
from echo_daemon.search.notes import Coverage
from echo_daemon.store import erasure, index, logs
from echo_daemon.store.database import Store, explained

_LOOKUP_PATIENCE_MS = 1_500


class Freshness(NamedTuple):
    logs: int
    pending: int
    closed_folders: dict[str, Notice]
    newer_format: list[str]


class Following(NamedTuple):
    """What the daemon knows at the moment of a request. It reads the logs itself, so a lookup need not."""

    pid: int
    watching: Literal["events", "polling"]
    freshness: Freshness
    backlog_since: int | None
    """When the reading of the pending logs began, if it is under way."""
    behind: Notice | None
    config_error: Notice | None
    model: Literal["elsewhere", "here"] | Notice = "elsewhere"
    """Whether this process is the one that loads the model for search by meaning, or why none can just now."""


class Context:
    def __init__(
        self,
        config: Config,
        progress: scanning.Progress | None = None,
        *,
        may_fork: bool = False,
        following: Following | None = None,
        open_store: Callable[[], Store] | None = None,
    ) -> None:
        """A store that comes from `open_store` is its caller's to close."""
        self.config, self.progress, self.following = config, progress, following
        self._may_fork, self._open_store = may_fork, open_store
        self._closed_folders = following.freshness.closed_folders if following else {}

    @cached_property
    def store(self) -> Store:
        return self._open_store() if self._open_store else Store(self.config.data_dir)

    @cached_property
    def intake(self) -> Intake:
        return Intake(self.config.settings)

    def close(self) -> None:
        if (store := vars(self).pop("store", None)) and not self._open_store:
            store.close()

    def explained(self) -> AbstractContextManager[None]:
        return explained(self.config.data_dir)

    def require_valid_config(self) -> None:
        if self.following and self.following.config_error:
            raise Unavailable.of(self.following.config_error)

    def require_enabled(self) -> None:
        self.require_valid_config()
        if not self.config.settings.enabled:
            raise Unavailable("turned-off", file=self.config.file)

    def scan(self) -> int:
        """Read every log to its end, unless scanning is turned off. Returns the number of new messages."""
        if not self.following:  # the daemon has seen to both
            self._adopt_lasting_config()
        upkeep.update_rows(self.store)
        if not self.config.settings.enabled:
            return 0
        found = self._survey()
        due = found.changed + found.failing
        added = scanning.read_all(self.store, self.intake, due, self.progress, may_fork=self._may_fork).added
        scanning.drop_gone(self.store, found)
        return added

    def _adopt_lasting_config(self) -> None:
        beside_daemon = is_listening(self.config.socket)
        lasting = with_lasting_exclusions(self.store, self.config, beside_daemon=beside_daemon)
        if lasting is not self.config:
            self.config, self.intake = lasting, Intake(lasting.settings)
        elif not beside_daemon:
            upkeep.record_settings(self.store, self.config)

    def catch_up(self) -> Notice | None:
        """Get ready for a lookup, as far as that is quickly possible. Returns why some logs are unread, if they are."""
        if self.following:
            return self.following.behind
        store, behind = self.store, None
        try:
            with store.with_patience(_LOOKUP_PATIENCE_MS), self.explained():
                self.scan()
        except (Failure, OSError) as error:
            if self._has_unread_logs():
                cause = error if isinstance(error, Failure) else Failure.from_os(error)
                behind = Notice("logs-held-up", cause=cause.notice)
        if erasure.is_owed(store):
            with suppress(Failure), store.with_patience(0):
                erasure.erase(store, wait=False)
        return behind

    def _has_unread_logs(self) -> bool:
        return bool(self._survey().changed)

    def coverage(self) -> Coverage:
        """Catches up first."""
        behind, trouble = self.catch_up(), logs.trouble(self.store)
        if not behind and trouble.passing:
            behind = Notice("logs-to-retry", count=trouble.passing)
        if not behind and not index.is_usable(self.store):
            behind = Notice("index-being-rebuilt")
        gaps = list(self._beyond_reach().values())
        if unreadable := trouble.unreadable + len(self._closed_folders):
            gaps.append(Notice("logs-unreadable", count=unreadable))
        if limits := self._limiting_settings():
            gaps.append(Notice("config-limits", settings=limits))
        roots = (str(root) for source in sources.SOURCES for root in source.roots(self.config))
        return Coverage(behind, tuple(gaps), tuple(roots))

    def _limiting_settings(self) -> list[str]:
        settings = self.config.settings
        limits = {
            "exclude": settings.exclude,
            "auto_scan_days": settings.auto_scan_days,
            "auto_scan": not settings.auto_scan,
        }
        return [name for name, is_limiting in limits.items() if is_limiting]

    def _beyond_reach(self) -> dict[str, Notice]:
        return {path: why for source in sources.SOURCES for path, why in source.beyond_reach(self.config).items()}

    def unreadable(self) -> dict[str, Notice]:
        """By path, as of the last look at the logs."""
        return self._closed_folders | self._beyond_reach() | logs.problems(self.store)

    def freshness(self) -> Freshness:
        if not self.following:
            found = self._survey()
            pending = len(found.changed) if self.config.settings.enabled else 0
            return Freshness(len(found.listing.logs), pending, found.listing.closed, found.newer_format)
        self.require_valid_config()
        fresh, since = self.following.freshness, self.following.backlog_since
        if since is None:
            return fresh
        return fresh._replace(pending=max(1, fresh.pending - logs.count(self.store, read_since=since)))

    def _survey(self) -> scanning.Survey:
        found = scanning.survey(self.store, self.config, self.intake)
        self._closed_folders = found.listing.closed
        return found
