"""Follow the config file. What narrows reading holds at once, and what widens it only once the change has lasted.

A file is missing, empty or half written for a moment while an editor saves it, and what is read meanwhile would stay.
"""

from echo_daemon.core.config import Config, load_config
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.files import revision
from echo_daemon.core.notices import Notice

_LASTING_SECONDS = 10.0
_GUARDS = ("enabled", "db_dir", "sessions_root", "auto_scan", "auto_scan_days", "exclude", "redaction")


class ConfigWatch:
    def __init__(self, in_force: Config, now: float) -> None:
        self.config = in_force
        self.error: Notice | None = None
        """While the file is wrong nothing is read: the edit may have been meant to exclude a project."""
        self._revision: object = "not yet read"
        self._written, self._lasts_at = in_force, now

    @property
    def is_holding_back(self) -> bool:
        return self.config.settings != self._written.settings

    def has_changed(self, now: float) -> bool:
        """It costs one stat call, unless the file has been touched."""
        before = self.config, self.error
        # A wrong file is read each time, for the cause may have been a passing one, or its permissions.
        if (current := revision(self.config.file)) != self._revision or self.error:
            self._revision = current
            self._read(now)
        elif self._written is not self.config and now >= self._lasts_at:
            self.config = self._written
        else:
            return False
        return before != (self.config, self.error)

    def _read(self, now: float) -> None:
        try:
            self._written, self.error = load_config(), None
        except BadRequest as error:
            self.error = error.notice
            return
        in_force, written = self.config.settings, self._written.settings
        self._lasts_at = now + _LASTING_SECONDS
        if written.model_fields_set:
            self.config = self._written.also_excluding(in_force.exclude)
        else:
            guards = {name: getattr(in_force, name) for name in _GUARDS}
            self.config = Config(self.config.home, self.config.file, written.model_copy(update=guards))
