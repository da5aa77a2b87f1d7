"""setup, uninstall and doctor."""

from typing import Annotated

import typer
from typer import Option

from echo_daemon import sources
from echo_daemon.api import table
from echo_daemon.core.config import Config, load_config, locate_config
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.files import private_folder
from echo_daemon.core.notices import Notice
from echo_daemon.doors.cli import meaning
from echo_daemon.doors.cli.terminal import DryRun, Json, Yes, call, confirm, local_time, say, styled, voice, write_json
from echo_daemon.features.memory import inbox
from echo_daemon.install import checks, plugin, process, remains, rivals
from echo_daemon.install.service import service_for

_PROJECTS_NAMED = 5
_VERDICTS: dict[checks.Verdict, tuple[Notice, str]] = {
    "ok": (Notice("verdict-ok"), "green"),
    "note": (Notice("verdict-note"), "yellow"),
    "failed": (Notice("verdict-failed"), "red"),
}
_PARTS: dict[checks.Part, Notice] = {
    "config": Notice("check-config"),
    "permissions": Notice("check-permissions"),
    "database": Notice("check-database"),
    "logs": Notice("check-logs"),
    "daemon": Notice("check-daemon"),
    "service": Notice("check-service"),
    "plugin": Notice("check-plugin"),
    "meaning": Notice("check-meaning"),
    "rival": Notice("check-rival"),
}
_UNDER_THE_DETAIL = "\n" + " " * 19


def setup(
    service: Annotated[bool, Option("--service/--no-service", help="Run the daemon at every login.")] = True,
    dry_run: DryRun = False,
) -> None:
    """Read your history, start the daemon, and add the plugin to DSH. Safe to repeat, and needed after an upgrade.

    Example: echod setup --dry-run
    """
    config = load_config()
    native = service_for(config)
    manager = native if service and native.is_running() else None
    changes = plugin.files_to_write(config, starts_daemon=manager is None)  # a broken patch file stops us here
    if dry_run:
        say(voice("would-read", count=len(sources.find_logs(config).logs), folder=config.sessions_root))
        say(*(voice("would-write", path=path) for path in (*changes, *([manager.path] if manager else []))))
    else:
        process.stop_if_outdated(config)  # before the scan, which may migrate the store under it
        if config.settings.enabled:
            _first_scan(config)
        plugin.write(changes)
        private_folder(inbox.folder(config))
        say(*(voice("wrote", path=path) for path in changes), voice("plugin-added"))
        if manager:
            manager.install()
            say(voice("service-installed", path=manager.path))
            say(voice("daemon-answers", pid=process.wait_for_daemon(config)))
        elif service:
            say(voice("daemon-answers", pid=process.start_detached(config)))
    if not manager:
        say(voice("no-service-manager") if service else voice("no-service-wanted"))
    for rival in rivals.notices(config):
        say("", rival)
    if not dry_run and config.settings.enabled:
        meaning.offer(config)  # last, so that a download that fails leaves the rest set up


def _first_scan(config: Config) -> None:
    scanned, seen = call(table.SCAN), call(table.OVERVIEW)
    say(voice("first-scan", logs=scanned["logs"], messages=scanned["messages"], added=scanned["added"]))
    if scanned["unreadable"]:
        say(voice("first-scan-unreadable", count=len(scanned["unreadable"])))
    if seen["oldest"] is not None and seen["newest"] is not None:
        first, last = (local_time(moment, "%Y-%m-%d") for moment in (seen["oldest"], seen["newest"]))
        say(voice("first-scan-span", first=first, last=last, projects=len(seen["projects"])))
        say(*(f"{project['messages']:>9,}  {project['path']}" for project in seen["projects"][:_PROJECTS_NAMED]))
    days = config.settings.retention_days
    say(voice("first-scan-faded", live=seen["live"], expired=seen["expired"], days=days, file=config.file))


def uninstall(
    purge: Annotated[bool, Option("--purge", help="Also delete what echod has stored.")] = False, yes: Yes = False
) -> None:
    """Stop the daemon, and remove the service and the plugin.

    Example: echod uninstall --purge
    """
    config = load_config()
    data = remains.our_data(config)
    if purge and data:
        say(voice("purge-list"), *(f"  {path}" for path in data))
        if not yes:
            confirm(voice("purge-question"))
    say(*(voice("removed", what=what) for what in plugin.remove(config)))
    if (manager := service_for(config)).remove():
        say(voice("removed", what=manager.path))
    if process.stop(config):
        say(voice("daemon-stopped"))
    if purge:
        remains.purge(config)
        say(voice("purged"))
    elif data:
        say(
            voice("data-remains"),
            *(f"  {path}" for path in remains.our_data(config)),
        )
    say(voice("restart-dsh"))
    say(voice("left-alone"), *(f"  {voice.say(what)}" for what in remains.never_purged(config)))


def _print_check(check: checks.Check) -> None:
    verdict, colour = _VERDICTS[check.verdict]
    lines = [*voice.say(check.detail).split("\n"), *([voice("fix", fix=check.fix)] if check.fix else [])]
    print(styled(voice.say(verdict), fg=colour), end="")
    say(voice.say(_PARTS[check.name]) + _UNDER_THE_DETAIL.join(lines))


def doctor(
    repair: Annotated[bool, Option("--repair", help="Rebuild a damaged store from what can be saved.")] = False,
    as_json: Json = False,
) -> None:
    """Check the config, permissions, store, logs, daemon, service and plugin. Each failure names its fix.

    Example: echod doctor --repair
    """
    try:
        found = list(checks.examine(load_config(), repair=repair))
    except BadRequest as error:
        found = [checks.Check("config", "failed", error.notice, Notice("fix-config", file=locate_config().file))]
    is_well = all(check.verdict != "failed" for check in found)
    if as_json:
        write_json({"ok": is_well, "checks": [check._asdict() for check in found]})
    else:
        for check in found:
            _print_check(check)
    raise typer.Exit(0 if is_well else 1)
