"""The settings, and the places that follow from them. config.example.toml explains each key."""

import hashlib
import os
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from echo_daemon.core.errors import BadRequest, wrong_keys
from echo_daemon.core.messages import DAY_MS
from echo_daemon.core.notices import cause_of

LONGEST_SOCKET_PATH = 103  # macOS; Linux allows 107

Days = Annotated[int, Field(ge=0, le=100_000)]
NonEmpty = Annotated[str, Field(min_length=1)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class RedactionSettings(_Table):
    strict: bool = False
    patterns: list[NonEmpty] = []


class RecoverySettings(_Table):
    dir: str = ""
    restore_chars: int = Field(48_000, ge=1_000)
    auto_summary: bool = True
    max_record_bytes: int = Field(4_000_000, ge=2_000)


class RecallSettings(_Table):
    root: str = ""
    max_records: int = Field(200, ge=1)
    max_bytes: int = Field(4 * 2**20, ge=1)


class Settings(_Table):
    enabled: bool = True
    db_dir: NonEmpty = "data/echo-daemon"
    sessions_root: NonEmpty = "sessions"
    retention_days: Days = 30
    auto_scan: bool = True
    auto_scan_days: Days = 0
    exclude: list[NonEmpty] = []
    redaction: RedactionSettings = RedactionSettings.model_construct()
    recovery: RecoverySettings = RecoverySettings.model_construct()
    recall: RecallSettings = RecallSettings.model_construct()

    def faded_before(self, now: int) -> int:
        return max(0, now - self.retention_days * DAY_MS) if self.retention_days else 0


@dataclass(frozen=True)
class Config:
    home: Path
    file: Path
    settings: Settings

    def also_excluding(self, patterns: list[str]) -> "Config":
        exclude = list(dict.fromkeys((*self.settings.exclude, *patterns)))
        return Config(self.home, self.file, self.settings.model_copy(update={"exclude": exclude}))

    def resolve(self, path: str) -> Path:
        """`~` expands, and a relative path is under the DSH home."""
        return self.home / os.path.expanduser(path)

    @cached_property
    def data_dir(self) -> Path:
        return self.resolve(self.settings.db_dir)

    @cached_property
    def sessions_root(self) -> Path:
        return self.resolve(self.settings.sessions_root)

    @cached_property
    def lock(self) -> Path:
        """Held by the one daemon, and holds its pid."""
        return self.data_dir / "echo.lock"

    @cached_property
    def socket(self) -> Path:
        beside_store = self.data_dir / "echo.sock"
        if len(bytes(beside_store)) <= LONGEST_SOCKET_PATH:
            return beside_store
        # Not $TMPDIR or $XDG_RUNTIME_DIR: a service, a shell and DSH must agree on it, whatever their environments.
        name = hashlib.sha256(bytes(beside_store.resolve())).hexdigest()[:16]
        return Path(f"/tmp/echod-{os.getuid()}/{name}.sock")


def locate_config() -> Config:
    """Where the config is, with every setting at its default."""
    home = _absolute(os.environ.get("DSH_HOME") or "~/.dsh")
    named = os.environ.get("ECHOD_CONFIG")
    return Config(home, _absolute(named) if named else home / "echo-daemon.toml", Settings.model_construct())


def is_config_named() -> bool:
    """By `--config` or its variable."""
    return bool(os.environ.get("ECHOD_CONFIG"))


def load_config() -> Config:
    default = locate_config()
    return reread(default) if is_config_named() or default.file.exists() else default


def reread(config: Config) -> Config:
    try:
        settings = Settings.model_validate(tomllib.loads(config.file.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise BadRequest("at", place=config.file, problem=wrong_keys(error)) from None
    except OSError as error:
        raise BadRequest("at", place=config.file, problem=cause_of(error)) from None
    except ValueError as error:
        raise BadRequest("config-not-toml", path=config.file, detail=str(error)) from None
    for number, pattern in enumerate(settings.redaction.patterns):
        user_pattern(number, pattern)
    return Config(config.home, config.file, settings)


def user_pattern(number: int, pattern: str) -> Any:
    """One of `redaction.patterns`, compiled."""
    import re2  # few users have patterns, and a lookup need not load it for the rest

    options = re2.Options()
    options.log_errors = False
    try:
        expression = re2.compile(pattern, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").partition(":")[0]
        raise BadRequest("pattern-invalid", number=number, detail=reason) from None
    if expression.search(""):
        raise BadRequest("pattern-matches-all", number=number)
    return expression


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))
