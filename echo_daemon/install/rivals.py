"""The four plugins that we replace. Each registers the same names as we do, and only one of us can have a name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic.alias_generators import to_snake

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.notices import Notice
from echo_daemon.install.patch_file import PatchFile


class _Rival(NamedTuple):
    name: str
    shadows: tuple[str, ...]
    data: Notice
    settings: tuple[str, ...]


_RIVALS = (
    _Rival(
        "dsh-memory-echo",
        ("memory_echo",),
        Notice("rival-echo-data"),
        ("enabled", "db_dir", "sessions_root", "retention_days", "auto_scan", "auto_scan_days"),
    ),
    _Rival(
        "dsh-recovery-memory",
        ("/recovery",),
        Notice("rival-recovery-data"),
        ("recovery.dir", "recovery.restore_chars", "recovery.auto_summary", "recovery.max_record_bytes"),
    ),
    _Rival(
        "dsh-recall",
        ("recall_save", "recall_search", "recall_delete"),
        Notice("rival-recall-data"),
        ("recall.root", "recall.max_records", "recall.max_bytes"),
    ),
    _Rival(
        "dsh-memory-migration",
        ("/memory",),
        Notice("rival-migration-data"),
        (),
    ),
)


def _sightings(config: Config, rival: _Rival) -> Iterator[tuple[Notice, dict[str, object]]]:
    """How to remove each installation, and the settings that it was given."""
    named = re.compile(rf"(?<![\w-]){rival.name}(?![\w-])")
    for package in sorted(config.home.glob("profiles/*/package.json")):
        if named.search(package.read_text(encoding="utf-8", errors="replace")):
            command = f"dsh plugin --profile {package.parent.name} remove {rival.name}"
            yield Notice("rival-remove-package", command=command), {}
    patches: list[Path] = [config.home / "cordis.patch.yml", *sorted(config.home.glob("profiles/*/cordis.patch.yml"))]
    for patch in patches:
        with suppress(Failure):
            for entry, _ in PatchFile(patch).inserted():
                if named.search(f"{entry.get('id')} {entry.get('name')}") and entry.get("disabled") is not True:
                    settings = entry.get("config")
                    yield Notice("rival-remove-entry", path=patch), settings if isinstance(settings, dict) else {}


def notices(config: Config) -> Iterator[Notice]:
    for rival in _RIVALS:
        if sightings := list(_sightings(config, rival)):
            theirs = {to_snake(str(key)): value for _, settings in sightings for key, value in settings.items()}
            ours = [
                Notice("rival-setting", key=key, value=str(theirs[own]))
                if (own := key.rpartition(".")[2]) in theirs
                else key
                for key in rival.settings
            ]
            steps = [step for step, _ in sightings]
            found = Notice("rival", name=rival.name, shadows=list(rival.shadows), steps=steps, data=rival.data)
            yield Notice("rival-with-settings", rival=found, settings=ours) if ours else found
