"""What `echod doctor` looks at. Something that was never set up is a note; something that is broken is a failure."""

import shlex
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from echo_daemon import __version__
from echo_daemon.config import Config
from echo_daemon.doors import client
from echo_daemon.doors.install import plugin, process, remains, rivals
from echo_daemon.doors.install.service import service_for
from echo_daemon.errors import Damaged, Failure
from echo_daemon.store import repair as repairing
from echo_daemon.store.database import FILE_NAME, Store, explained
from echo_daemon.text.display import counted

_SETUP = "run `echod setup`"


class Check(NamedTuple):
    name: str
    verdict: Literal["ok", "note", "failed"]
    detail: str
    fix: str | None = None


def examine(config: Config, *, repair: bool) -> Iterator[Check]:
    if config.settings.enabled:
        yield Check("config", "ok", str(config.file) if config.file.exists() else "none, so the defaults hold")
    else:
        yield Check("config", "note", "echo-daemon is turned off", f"set `enabled = true` in {config.file}")
    yield _permissions(config)
    yield (database := _database(config, repair=repair))
    if database.verdict != "failed":
        yield from _logs(config)
    yield _daemon(config)
    yield _service(config)
    yield _plugin(config)
    yield from (Check("rival", "failed", notice) for notice in rivals.notices(config))


def _permissions(config: Config) -> Check:
    paths = (config.data_dir, config.socket, *remains.our_data(config))
    if loose := [str(path) for path in paths if path.exists() and path.stat().st_mode & 0o077]:
        return Check(
            "permissions", "failed", f"other users can reach {', '.join(loose)}", f"chmod go-rwx {shlex.join(loose)}"
        )
    return Check("permissions", "ok", "only you can read the data")


def _database(config: Config, *, repair: bool) -> Check:
    path = config.data_dir / FILE_NAME
    if not path.exists():
        return Check("database", "note", "there is none yet", "run `echod scan`")
    try:
        with explained(config.data_dir), closing(Store(config.data_dir)) as store:
            repairing.verify(store)
    except Damaged as damage:
        if not repair:
            fix = "run `echod doctor --repair`, which keeps all that can be read, and a copy of the damaged file"
            return Check("database", "failed", str(damage).partition(";")[0], fix)
        with explained(config.data_dir):
            messages, memories, backup = repairing.repair(config.data_dir, config.settings)
        added = client.call(config, "scan", {}, may_fork=True)["added"] if config.settings.enabled else 0
        saved = f"{counted(messages, 'message')} and {counted(memories, 'memory', 'memories')}"
        return Check(
            "database",
            "ok",
            f"repaired: saved {saved}, and read {added:,} more from the logs; the old file is {backup}",
        )
    except Failure as error:
        return Check("database", "failed", str(error), f"check the owner of {path}, and the disk")
    return Check("database", "ok", f"{path} is sound")


def _logs(config: Config) -> Iterator[Check]:
    if (config.data_dir / FILE_NAME).exists():
        # A log is only known to be damaged once it is read.
        client.call(config, "memory_echo", {"limit": 1}, may_fork=True)
    status = client.call(config, "status", {})
    for log in status["unreadable"]:
        fix = "mend its permissions or restore it from a backup; or move it away, which keeps what was read"
        yield Check("logs", "failed", f"{log['path']}: {log['reason']}", fix)
    if not status["logs"]:
        yield Check("logs", "note", f"none in {config.sessions_root}", "talk to DSH, or set DSH_HOME or sessions_root")
    elif not status["unreadable"]:
        yield Check("logs", "ok", f"{status['logs']:,} in {config.sessions_root}")


def _daemon(config: Config) -> Check:
    if hello := client.greet(config):
        if hello["version"] != __version__:
            return Check("daemon", "failed", f"it is version {hello['version']}, and this is {__version__}", _SETUP)
        return Check("daemon", "ok", f"it answers on {config.socket}")
    if pid := process.holder(config):
        return Check("daemon", "failed", f"process {pid} does not answer", f"{_SETUP}, which restarts it")
    if service_for(config).path.exists():
        return Check(
            "daemon", "failed", "the service is installed, but is not running", f"{_SETUP}, or `echod serve` to see why"
        )
    if plugin.starts_daemon(config):
        return Check("daemon", "note", "not running; the plugin starts it with DSH")
    return Check("daemon", "note", "not running; commands read the logs themselves", _SETUP)


def _service(config: Config) -> Check:
    manager = service_for(config)
    if manager.path.exists():
        if manager.path.read_text(encoding="utf-8") == manager.text:
            return Check("service", "ok", str(manager.path))
        return Check(
            "service", "note", f"{manager.path} is not what setup would write now", f"unless you edited it, {_SETUP}"
        )
    if manager.is_running():
        return Check("service", "note", "not installed", _SETUP)
    return Check("service", "note", "no service manager is running here")


def _plugin(config: Config) -> Check:
    try:
        if not plugin.is_installed(config):
            return Check("plugin", "note", "not added to DSH", _SETUP)
        if plugin.is_disabled(config):
            return Check("plugin", "failed", "cordis.patch.yml disables it", "remove `disabled: true` from its entry")
        if stale := plugin.files_to_write(config, starts_daemon=plugin.starts_daemon(config)):
            return Check("plugin", "failed", f"missing or out of date: {', '.join(map(str, stale))}", _SETUP)
    except Failure as error:
        return Check("plugin", "failed", str(error), "correct that file; DSH does not start while it is wrong")
    return Check("plugin", "ok", "added to DSH, and up to date")
