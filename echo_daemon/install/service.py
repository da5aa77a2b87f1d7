"""Run the daemon at every login: a systemd user unit, or a launchd agent."""

import os
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.files import private_folder, write_atomically
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.install import process

UNIT, LABEL = "echo-daemon.service", "local.echo-daemon"

# Only hardening that needs no privilege. The options that need a user namespace stop the unit where those are barred.
_UNIT = """\
[Unit]
Description=echo-daemon, memory for DeepSeek Harness

[Service]
Type=notify
{launch}
Restart=on-failure
RestartSec=5
TimeoutStartSec=10min
UMask=0077
NoNewPrivileges=yes
RestrictSUIDSGID=yes
RestrictRealtime=yes
RestrictNamespaces=yes
LockPersonality=yes
RestrictAddressFamilies=AF_UNIX
SystemCallArchitectures=native

[Install]
WantedBy=default.target
"""

UNIT_BY_HAND = _UNIT.format(
    launch="Environment=PATH=%h/.local/bin:/usr/local/bin:/usr/bin\nExecStart=/usr/bin/env echod serve"
)


def _quoted(word: str) -> str:
    """As systemd.syntax(7) reads it, with `%` kept from becoming a specifier."""
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r"), ("%", "%%")):
        word = word.replace(plain, escaped)
    return f'"{word}"'


def unit_text(command: list[str], environment: dict[str, str]) -> str:
    lines = [f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()]
    program, *arguments = map(_quoted, command)
    return _UNIT.format(launch="\n".join((*lines, f"ExecStart={program} {' '.join(arguments).replace('$', '$$')}")))


def plist_text(command: list[str], environment: dict[str, str], log: Path) -> str:
    agent = {
        "Label": LABEL,
        "ProgramArguments": command,
        "EnvironmentVariables": environment,
        "KeepAlive": {"SuccessfulExit": False},
        "RunAtLoad": True,
        "Umask": 0o077,
        "StandardErrorPath": str(log),
    }
    return plistlib.dumps(agent).decode()


def _attempt(*command: str) -> Prose | None:
    """Returns the complaint, if there was one."""
    if not shutil.which(command[0]):
        return Notice("not-installed", program=command[0])
    done = subprocess.run(
        command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL, check=False
    )
    return (done.stderr.strip() or Notice("exit-status", status=done.returncode)) if done.returncode else None


def _insist(*command: str, tries: int = 1) -> None:
    while complaint := _attempt(*command):
        if not (tries := tries - 1):
            raise Failure("command-failed", command=" ".join(command), detail=complaint)
        time.sleep(1)


class Systemd:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user" / UNIT
        self.text = unit_text(process.SERVE, process.environment(config))

    @staticmethod
    def is_running() -> bool:
        return not _attempt("systemctl", "--user", "show-environment")  # `enable` succeeds even with no manager

    def install(self) -> None:
        write_atomically(self.path, self.text)
        _insist("systemctl", "--user", "daemon-reload")
        _insist("systemctl", "--user", "enable", UNIT)
        _attempt("systemctl", "--user", "stop", UNIT)
        process.stop(self._config)  # one that the plugin or the user started
        _insist("systemctl", "--user", "start", UNIT)

    def remove(self) -> bool:
        if not self.path.exists():
            return False
        _attempt("systemctl", "--user", "disable", "--now", UNIT)
        self.path.unlink()
        _attempt("systemctl", "--user", "daemon-reload")
        return True


class Launchd:
    def __init__(self, config: Config) -> None:
        self._config, self._domain = config, f"gui/{os.getuid()}"
        self._log = Path.home() / "Library/Logs/echo-daemon/daemon.log"
        self.path = Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist"
        self.text = plist_text(process.SERVE, process.environment(config), self._log)

    def is_running(self) -> bool:
        return not _attempt("launchctl", "print", self._domain)

    def install(self) -> None:
        private_folder(self._log.parent)  # launchd gives up on a job whose log it cannot open
        write_atomically(self.path, self.text)
        _attempt("launchctl", "bootout", f"{self._domain}/{LABEL}")
        process.stop(self._config)
        _insist("launchctl", "enable", f"{self._domain}/{LABEL}")
        # It is refused for some seconds after a bootout.
        _insist("launchctl", "bootstrap", self._domain, str(self.path), tries=10)
        _insist("launchctl", "kickstart", f"{self._domain}/{LABEL}")

    def remove(self) -> bool:
        if not self.path.exists():
            return False
        _attempt("launchctl", "bootout", f"{self._domain}/{LABEL}")
        self.path.unlink()
        self._log.unlink(missing_ok=True)
        return True


def service_for(config: Config) -> Systemd | Launchd:
    return Launchd(config) if sys.platform == "darwin" else Systemd(config)
