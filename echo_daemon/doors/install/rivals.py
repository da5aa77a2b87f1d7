"""The four plugins that we replace. Each registers the same names as we do, and only one of us can have a name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic.alias_generators import to_snake

from echo_daemon.config import Config
from echo_daemon.doors.install.patch_file import PatchFile
from echo_daemon.errors import Failure


class _Rival(NamedTuple):
    name: str
    shadows: str
    data: str
    settings: tuple[str, ...]


_RIVALS = (
    _Rival(
        "dsh-memory-echo",
        "the memory_echo tool",
        "`echod import` brings its messages over",
        ("enabled", "db_dir", "sessions_root", "retention_days", "auto_scan", "auto_scan_days"),
    ),
    _Rival(
        "dsh-recovery-memory",
        "/recovery",
        "its codes keep working",
        ("recovery.dir", "recovery.restore_chars", "recovery.auto_summary", "recovery.max_record_bytes"),
    ),
    _Rival(
        "dsh-recall",
        "recall_save, recall_search and recall_delete",
        "its .dsh-recall folders are used as they are",
        ("recall.root", "recall.max_records", "recall.max_bytes"),
    ),
    _Rival(
        "dsh-memory-migration",
        "/memory, and the recall of long-term memory",
        "`echod memory import` takes its entries as a JSON list of {key, value}",
        (),
    ),
)


def _sightings(config: Config, rival: _Rival) -> Iterator[tuple[str, dict[str, object]]]:
    """How to remove each installation, and the settings that it was given."""
    named = re.compile(rf"(?<![\w-]){rival.name}(?![\w-])")
    for package in sorted(config.home.glob("profiles/*/package.json")):
        if named.search(package.read_text(encoding="utf-8", errors="replace")):
            yield f"run `dsh plugin --profile {package.parent.name} remove {rival.name}`", {}
    patches: list[Path] = [config.home / "cordis.patch.yml", *sorted(config.home.glob("profiles/*/cordis.patch.yml"))]
    for patch in patches:
        with suppress(Failure):
            for entry, _ in PatchFile(patch).inserted():
                if named.search(f"{entry.get('id')} {entry.get('name')}") and entry.get("disabled") is not True:
                    settings = entry.get("config")
                    yield f"delete its entry from {patch}", settings if isinstance(settings, dict) else {}


def notices(config: Config) -> Iterator[str]:
    for rival in _RIVALS:
        if sightings := list(_sightings(config, rival)):
            theirs = {to_snake(str(key)): value for _, settings in sightings for key, value in settings.items()}
            ours = [
                f"{key} (it has {theirs[own]})" if (own := key.rpartition(".")[2]) in theirs else key
                for key in rival.settings
            ]
            yield (
                f"{rival.name} is installed too, and shadows {rival.shadows}.\n"
                f"To remove it, {' and '.join(step for step, _ in sightings)}; {rival.data}."
                + (f"\nOur settings that match its own: {', '.join(ours)}." if ours else "")
            )
