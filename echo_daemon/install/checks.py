"""What `echod doctor` looks at. Something that was never set up is a note; something that is broken is a failure."""

import shlex
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from echo_daemon import __version__, sources
from echo_daemon.api import table
from echo_daemon.core.config import Config
from echo_daemon.core.errors import Damaged, Failure
from echo_daemon.core.notices import Notice, Prose
from echo_daemon.doors import client
from echo_daemon.features import meaning
from echo_daemon.install import plugin, process, remains, rivals
from echo_daemon.install.service import service_for
from echo_daemon.meaning import model
from echo_daemon.redaction import Redactor
from echo_daemon.render.voice import language_of_environment
from echo_daemon.store import erasure
from echo_daemon.store import repair as repairing
from echo_daemon.store.database import FILE_NAME, Store, explained

Part = Literal["config", "permissions", "database", "logs", "daemon", "service", "plugin", "meaning", "rival"]
Verdict = Literal["ok", "note", "failed"]

_SETUP = Notice("fix-setup")


class Check(NamedTuple):
    name: Part
    verdict: Verdict
    detail: Prose
    fix: Prose | None = None


def examine(config: Config, *, repair: bool) -> Iterator[Check]:
    yield _config(config)
    yield _permissions(config)
    yield (database := _database(config, repair=repair))
    if database.verdict != "failed":
        yield from _logs(config)
        yield _meaning(config)
    yield _daemon(config)
    yield _service(config)
    yield _plugin(config)
    yield from (Check("rival", "failed", notice) for notice in rivals.notices(config))


def _config(config: Config) -> Check:
    if not config.settings.enabled:
        return Check("config", "note", Notice("config-off"), Notice("fix-enable", file=config.file))
    return Check("config", "ok", str(config.file) if config.file.exists() else Notice("config-default"))


def _permissions(config: Config) -> Check:
    paths = (config.data_dir, config.socket, *remains.our_data(config))
    if loose := [str(path) for path in paths if path.exists() and path.stat().st_mode & 0o077]:
        fix = f"chmod go-rwx {shlex.join(loose)}"
        return Check("permissions", "failed", Notice("permissions-loose", paths=loose), fix)
    return Check("permissions", "ok", Notice("permissions-ok"))


def _database(config: Config, *, repair: bool) -> Check:
    path = config.data_dir / FILE_NAME
    try:
        with explained(config.data_dir):
            if not path.exists() and not any(folder.is_file() for folder in path.parents):
                return Check("database", "note", Notice("database-none"), Notice("fix-scan"))
            with closing(Store(config.data_dir)) as store:
                repairing.verify(store)
                if erasure.is_owed(store):
                    return Check("database", "note", Notice("erasure-owed"), Notice("fix-scan"))
    except Damaged as damage:
        if repair:
            return _repaired(config)
        detail = Notice("database-damaged", folder=config.data_dir, detail=damage.notice.arguments["detail"])
        return Check("database", "failed", detail, Notice("fix-repair"))
    except Failure as error:
        return Check("database", "failed", error.notice, Notice("fix-disk", path=path))
    return Check("database", "ok", Notice("database-ok", path=path))


def _repaired(config: Config) -> Check:
    with explained(config.data_dir):
        messages, memories, path = repairing.repair(config.data_dir, Redactor())
        with closing(Store(config.data_dir)) as store:
            if erasure.is_owed(store):
                erasure.erase(store)
    added = client.call(config, table.SCAN, {}, may_fork=True)["added"] if config.settings.enabled else 0
    backup = Notice("backup-kept", path=path) if path.exists() else Notice("backup-erased")
    detail = Notice("database-repaired", messages=messages, memories=memories, added=added, backup=backup)
    return Check("database", "ok", detail)


def _logs(config: Config) -> Iterator[Check]:
    if (config.data_dir / FILE_NAME).exists():
        # A log is only known to be damaged once it is read.
        client.call(config, table.MEMORY_ECHO, {"limit": 1}, may_fork=True)
    status = client.call(config, table.STATUS, {"language": language_of_environment()})
    beyond_reach = {path for source in sources.SOURCES for path in source.beyond_reach(config)}
    for log in status["unreadable"]:
        fix = Notice("fix-segments") if log["path"] in beyond_reach else Notice("fix-log")
        yield Check("logs", "failed", Notice("at", place=log["path"], problem=log["reason"]), fix)
    if not status["logs"]:
        yield Check("logs", "note", Notice("logs-none", folder=config.sessions_root), Notice("fix-no-logs"))
    elif not status["unreadable"]:
        yield Check("logs", "ok", Notice("logs-ok", count=status["logs"], folder=config.sessions_root))


def _meaning(config: Config) -> Check:
    if not client.call(config, table.STATUS, {})["meaning"]["on"]:
        return Check("meaning", "note", Notice("meaning-is-off"))
    try:
        with explained(config.data_dir), closing(Store(config.data_dir)) as store:
            meaning.require_usable(store, config)
    except Failure as error:
        fix = Notice("fix-meaning-model") if model.has_libraries() else Notice("fix-meaning-extra")
        return Check("meaning", "failed", error.notice, fix)
    return Check("meaning", "ok", model.REPOSITORY)


def _daemon(config: Config) -> Check:
    if hello := client.greet(config):
        if hello["version"] != __version__:
            return Check(
                "daemon", "failed", Notice("daemon-version", theirs=hello["version"], ours=__version__), _SETUP
            )
        return Check("daemon", "ok", Notice("daemon-ok", socket=config.socket))
    if pid := process.holder(config):
        return Check("daemon", "failed", Notice("daemon-hung", pid=pid), Notice("fix-restart"))
    if service_for(config).path.exists():
        return Check("daemon", "failed", Notice("service-not-running"), Notice("fix-see-why"))
    if plugin.starts_daemon(config):
        return Check("daemon", "note", Notice("daemon-on-demand"))
    return Check("daemon", "note", Notice("daemon-absent"), _SETUP)


def _service(config: Config) -> Check:
    manager = service_for(config)
    if manager.path.exists():
        if manager.path.read_text(encoding="utf-8") == manager.text:
            return Check("service", "ok", str(manager.path))
        return Check("service", "note", Notice("service-differs", path=manager.path), Notice("fix-unless-edited"))
    if manager.is_running():
        return Check("service", "note", Notice("service-absent"), _SETUP)
    return Check("service", "note", Notice("service-impossible"))


def _plugin(config: Config) -> Check:
    try:
        if not plugin.is_installed(config):
            return Check("plugin", "note", Notice("plugin-absent"), _SETUP)
        if plugin.is_disabled(config):
            return Check("plugin", "failed", Notice("plugin-disabled"), Notice("fix-plugin-disabled"))
        if stale := plugin.files_to_write(config, starts_daemon=plugin.starts_daemon(config)):
            return Check("plugin", "failed", Notice("plugin-stale", paths=list(stale)), _SETUP)
    except Failure as error:
        return Check("plugin", "failed", error.notice, Notice("fix-patch"))
    return Check("plugin", "ok", Notice("plugin-ok"))
