"""The DSH plugin's files. They lie outside the data folder, which a user may delete without breaking DSH."""

import json
import stat
from contextlib import suppress
from pathlib import Path

from echo_daemon import __version__
from echo_daemon.config import Config
from echo_daemon.doors.install import process
from echo_daemon.doors.install.patch_file import PatchFile
from echo_daemon.files import write_atomically
from echo_daemon.operations.dsh import COMMANDS
from echo_daemon.operations.tools import tools

_SOURCE = Path(__file__).with_name("plugin.mjs")
_UNAVAILABLE = (
    "unavailable: the echod daemon did not answer, so nothing could be looked up or changed. "
    "This does not mean that it was never said. The user can run `echod doctor`."
)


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
        "unavailable": _UNAVAILABLE,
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
            {"name": name, "description": description, "hint": hint}
            for name, (description, hint, _) in COMMANDS.items()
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


def remove(config: Config) -> list[str]:
    plugin, manifest, patch = _places(config)
    removed, patch_file = [], PatchFile(patch)
    if text := patch_file.without_plugin():
        write({patch_file.path: text})
        removed.append(f"the plugin's entry in {patch}")
    for path in (plugin, manifest):
        with suppress(FileNotFoundError):
            path.unlink()
            removed.append(str(path))
    with suppress(OSError):
        plugin.parent.rmdir()
    return removed
