"""The settings, and the places that follow from them. config.example.toml explains each key."""

import hashlib
import os
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from echo_daemon.errors import BadRequest, wrong_keys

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


@dataclass(frozen=True)
class Config:
    home: Path
    file: Path
    settings: Settings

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


def load_config() -> Config:
    default = locate_config()
    if not os.environ.get("ECHOD_CONFIG") and not default.file.exists():
        return default
    try:
        settings = Settings.model_validate(tomllib.loads(default.file.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise BadRequest(f"{default.file}: {wrong_keys(error)}") from None
    except OSError as error:
        raise BadRequest(f"{default.file}: {error.strerror}") from None
    except ValueError as error:
        raise BadRequest(f"{default.file} is not TOML in UTF-8: {error}") from None
    if settings.redaction.patterns:
        from echo_daemon.redaction import compile_user_patterns

        compile_user_patterns(settings.redaction.patterns)
    return Config(default.home, default.file, settings)


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))
