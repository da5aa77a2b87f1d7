"""The DSH plugin's files. They lie outside the data folder, which a user may delete without breaking DSH."""

import json
import stat
from contextlib import suppress
from pathlib import Path

from echo_daemon import __version__
from echo_daemon.api.tools import tools
from echo_daemon.core.config import Config
from echo_daemon.core.files import write_atomically
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.doors.dsh import commands
from echo_daemon.install import process
from echo_daemon.install.patch_file import PatchFile
from echo_daemon.render.voice import Voice

_SOURCE = Path(commands.__file__).with_name("plugin.mjs")


def _in_each_language(notice: Notice) -> dict[str, str]:
    return {"en": Voice("en", "dsh").say(notice), "zh": Voice("zh", "dsh").say(notice)}


def _places(config: Config) -> tuple[Path, Path, Path]:
    folder = config.home / "echo-daemon"
    return folder / "plugin.mjs", folder / "manifest.json", config.home / "cordis.patch.yml"


def _manifest(config: Config, *, starts_daemon: bool) -> str:
    manifest = {
        "version": __version__,
        "socket": str(config.socket),
        "start": {"command": [*process.SERVE, "--detach"], "env": process.environment(config)}
        if starts_daemon
        else None,
        "unavailable": _in_each_language(Notice("plugin-unavailable")),
        "tools": [
            {
                "name": tool.name,
                "description": tool.description,
                "parameters": parameters,
                "seconds": 3 if tool.is_quick else 5,
            }
            for tool, parameters in tools("dsh")
        ],
        "commands": [
            {"name": name, "description": _in_each_language(description), "hint": hint}
            for name, (description, hint, _) in commands.COMMANDS.items()
        ],
    }
    return json.dumps(manifest, indent=1) + "\n"


def is_installed(config: Config) -> bool:
    plugin, _, patch = _places(config)
    return plugin.exists() or PatchFile(patch).without_plugin() is not None


def is_disabled(config: Config) -> bool:
    return PatchFile(_places(config)[2]).disables_plugin()


def starts_daemon(config: Config) -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return bool(json.loads(_places(config)[1].read_bytes())["start"])
    return False


def files_to_write(config: Config, *, starts_daemon: bool) -> dict[Path, str]:
    """Those that are missing or out of date. The patch file is last, so that it never names a missing plugin."""
    plugin, manifest, patch = _places(config)
    wanted = {plugin: _SOURCE.read_text(encoding="utf-8"), manifest: _manifest(config, starts_daemon=starts_daemon)}
    changes = {path: text for path, text in wanted.items() if not path.exists() or path.read_bytes() != text.encode()}
    patch_file = PatchFile(patch)
    return changes | ({patch_file.path: text} if (text := patch_file.with_plugin(plugin)) else {})


def write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        write_atomically(path, text, stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600)


def remove(config: Config) -> list[Prose]:
    plugin, manifest, patch = _places(config)
    removed, patch_file = list[Prose](), PatchFile(patch)
    if text := patch_file.without_plugin():
        write({patch_file.path: text})
        removed.append(Notice("plugin-entry", path=patch))
    for path in (plugin, manifest):
        with suppress(FileNotFoundError):
            path.unlink()
            removed.append(str(path))
    with suppress(OSError):
        plugin.parent.rmdir()
    return removed
