"""Follow the config file. What narrows reading holds at once, and what is taken out of it only once that has lasted.

A file is missing, empty or half written for a moment while an editor saves it, and what is read meanwhile would stay.
"""

from pathlib import Path
from typing import NamedTuple

from echo_daemon.core.config import Config, RedactionSettings, Settings, load_config
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.files import revision
from echo_daemon.core.notices import Notice

_LASTING_SECONDS = 10.0
_KEPT_IF_LEFT_OUT = ("db_dir", "sessions_root", "auto_scan", "auto_scan_days")


class Seen(NamedTuple):
    """The file as it was when last read. Another process can check it too."""

    file: Path
    revision: object

    def is_current(self) -> bool:
        return revision(self.file) == self.revision


class ConfigWatch:
    def __init__(self, in_force: Config, now: float) -> None:
        self.config = in_force
        self.error: Notice | None = None
        """While the file is wrong nothing is read: the edit may have been meant to exclude a project."""
        self._written, self._lasts_at = in_force, now
        self._read(now)

    @property
    def is_holding_back(self) -> bool:
        return self.config is not self._written

    def has_changed(self, now: float) -> bool:
        """It costs one stat call, unless the file has been touched."""
        settings, error = self.config.settings, self.error
        # A wrong file is read each time, for the cause may have been a passing one, or its permissions.
        if self.error or not self.seen.is_current():
            self._read(now)
        elif self.is_holding_back and now >= self._lasts_at:
            self.config = self._written
        else:
            return False
        return (settings.model_dump(), error) != (self.config.settings.model_dump(), self.error)

    def _read(self, now: float) -> None:
        self.seen = Seen(self.config.file, revision(self.config.file))
        try:
            self._written, self.error = load_config(), None
        except BadRequest as error:
            self.error = error.notice
            return
        self._lasts_at = now + _LASTING_SECONDS
        self.config = Config(self.config.home, self.config.file, _wary(self._written.settings, self.config.settings))


def _wary(written: Settings, in_force: Settings) -> Settings:
    """As written, but for the safeguards that a part of the file would lack."""
    kept = {name: getattr(in_force, name) for name in _KEPT_IF_LEFT_OUT if name not in written.model_fields_set}
    if not written.model_fields_set:
        kept["enabled"] = in_force.enabled
    kept["exclude"] = _both(written.exclude, in_force.exclude)
    kept["redaction"] = RedactionSettings.model_construct(
        strict=written.redaction.strict or in_force.redaction.strict,
        patterns=_both(written.redaction.patterns, in_force.redaction.patterns),
    )
    return written.model_copy(update=kept)


def _both(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys((*first, *second)))
