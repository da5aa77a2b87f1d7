"""The folder of records: one file a code. It may be synced, so any file in it may be damaged or half there."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure, NotFound, wrong_keys
from echo_daemon.core.files import write_atomically
from echo_daemon.core.notices import Notice
from echo_daemon.features.recovery.codes import CODE, shown
from echo_daemon.features.recovery.record import Record

VARIABLE = "DSH_RECOVERY_DIR"
_LARGEST_FILE = 256 * 2**20


class Folder(NamedTuple):
    path: Path
    chosen_by: Notice

    @classmethod
    def of(cls, config: Config) -> "Folder":
        if configured := config.settings.recovery.dir:
            return cls(config.resolve(configured), Notice("chosen-by-config"))
        if named := os.environ.get(VARIABLE):
            return cls(config.resolve(named), Notice("verbatim", text=VARIABLE))
        return cls(config.resolve("recovery"), Notice("chosen-by-default"))

    def file(self, code: str) -> Path:
        return self.path / f"{code}.json"

    def codes(self) -> list[str]:
        return [file.stem for file in self.path.glob("*.json") if CODE.fullmatch(file.stem) and file.is_file()]

    def records(self) -> Iterator[Record]:
        """Those that can be read."""
        for code in self.codes():
            with suppress(Failure, OSError):
                yield self.read(code)

    def read(self, code: str) -> Record:
        file = self._existing(code)
        try:
            if file.stat().st_size > _LARGEST_FILE:
                raise Failure("record-damaged", path=file, cause=Notice("file-too-large"))
            return Record.model_validate(json.loads(file.read_bytes())).model_copy(update={"code": code})
        except (ValueError, RecursionError) as error:
            reason = wrong_keys(error) if isinstance(error, ValidationError) else str(error)
            raise Failure("record-damaged", path=file, cause=reason) from None

    def write(self, record: Record) -> None:
        write_atomically(self.file(record.code), record.to_json())

    def delete(self, code: str) -> None:
        self._existing(code).unlink()

    def _existing(self, code: str) -> Path:
        if not (file := self.file(code)).is_file():
            raise NotFound("no-such-record", code=shown(code), folder=self.path)
        return file
