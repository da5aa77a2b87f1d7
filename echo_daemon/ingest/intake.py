"""What may enter the store, and in what form."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from echo_daemon.core.config import Config, Settings, reread
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.messages import DAY_MS, Session, now_ms
from echo_daemon.core.projects import Projects
from echo_daemon.redaction import Redactor
from echo_daemon.store import logs
from echo_daemon.store.database import Store

_SETTLE_SECONDS = 2.0  # far longer than an editor takes to save, and short enough for a command to wait out


@dataclass(frozen=True)
class Intake:
    settings: Settings

    @cached_property
    def redact(self) -> Redactor:
        return Redactor(strict=self.settings.redaction.strict, patterns=self.settings.redaction.patterns)

    @cached_property
    def narrowing(self) -> str:
        """The settings that can keep a log's messages out. When they change, what they kept out is read again."""
        return json.dumps([self.settings.auto_scan_days, self.settings.exclude])

    @property
    def earliest(self) -> int:
        return now_ms() - self.settings.auto_scan_days * DAY_MS if self.settings.auto_scan_days else 0

    def excludes(self, session: Session) -> bool:
        return self._excluded.include(session.project, session.repository)

    @cached_property
    def _excluded(self) -> Projects:
        return Projects(self.settings.exclude, globs=True)


def with_lasting_exclusions(store: Store, config: Config, *, beside_daemon: bool) -> Config:
    """What has been read stays, so an exclusion is lifted only by a change that lasts, to the file that set it.

    A config is missing or empty for a moment while an editor saves it.
    """
    in_force = logs.exclusions(store)
    lifted = [pattern for pattern in in_force.patterns if pattern not in config.settings.exclude]
    if not lifted:
        return config
    # A daemon waits longer than a command can, and records what it lifts.
    is_in_doubt = in_force.file != str(config.file) or not config.settings.model_fields_set
    if (beside_daemon and is_in_doubt) or not _stays_without(config, lifted):
        return config.also_excluding(lifted)
    return config


def _stays_without(config: Config, patterns: list[str]) -> bool:
    age = 0.0
    with suppress(OSError):
        age = max(0, time.time() - config.file.stat().st_ctime)
    time.sleep(max(0, _SETTLE_SECONDS - age))
    try:
        return not config.file.exists() or set(patterns).isdisjoint(reread(config).settings.exclude)
    except BadRequest:
        return False
