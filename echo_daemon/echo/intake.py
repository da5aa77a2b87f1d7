"""What may enter the store, and in what form."""

import json
from dataclasses import dataclass
from functools import cached_property

from echo_daemon.config import Settings
from echo_daemon.echo.projects import is_within
from echo_daemon.messages import DAY_MS, now_ms
from echo_daemon.redaction import Redactor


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

    def excludes(self, project: str) -> bool:
        return bool(project and self.settings.exclude) and is_within(project, self.settings.exclude, globs=True)
