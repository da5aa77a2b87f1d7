"""setup, uninstall and doctor."""

from typing import Annotated

import typer
from typer import Option

from echo_daemon.config import load_config, locate_config
from echo_daemon.doors.cli.terminal import DryRun, Json, Yes, call, confirm, local_time, say, styled, write_json
from echo_daemon.doors.install import checks, plugin, process, remains, rivals
from echo_daemon.doors.install.service import service_for
from echo_daemon.dsh.finding import find_logs
from echo_daemon.errors import BadRequest
from echo_daemon.files import private_folder
from echo_daemon.memory.jobs import INBOX
from echo_daemon.text.display import counted

_PROJECTS_NAMED = 5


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
        say(f"Would read {counted(len(find_logs(config.sessions_root).logs), 'log')} in {config.sessions_root}.")
        say(*(f"Would write {path}" for path in (*changes, *([manager.path] if manager else []))))
    else:
        if config.settings.enabled:
            _first_scan(config.settings.retention_days, str(config.file))
        plugin.write(changes)
        private_folder(config.resolve(INBOX))
        say(
            *(f"Wrote {path}" for path in changes),
            "DSH has the memory_echo tool, /recovery and /memory from its next start.",
        )
        if manager:
            manager.install()
            say(
                f"Installed {manager.path}, which starts it at every login.",
                f"The daemon answers (pid {process.wait_for_daemon(config)}).",
            )
        else:
            process.stop_if_outdated(config)
            if service:
                say(f"The daemon answers (pid {process.start_detached(config)}).")
    if not manager:
        why = "No service manager is running here" if service else "No service was asked for"
        say(f"{why}, so the plugin starts the daemon whenever it finds none.")
    say(*(f"\n{rival}" for rival in rivals.notices(config)))


def _first_scan(retention_days: int, config_file: str) -> None:
    scanned, seen = call("scan"), call("overview")
    say(
        f"Read {counted(scanned['logs'], 'log')}: "
        f"{counted(scanned['messages'], 'message')}, {scanned['added']:,} of them new."
    )
    if scanned["unreadable"]:
        say(f"{len(scanned['unreadable']):,} could not be read in full; `echod status` names them.")
    if scanned["messages"]:
        first, last = (local_time(seen[end], "%Y-%m-%d") for end in ("oldest", "newest"))
        say(f"They span {first} to {last}, in {counted(len(seen['projects']), 'project')}:")
        say(*(f"{project['messages']:>9,}  {project['path']}" for project in seen["projects"][:_PROJECTS_NAMED]))
    say(
        f"{seen['live']:,} are live and {seen['expired']:,} have faded; --include-expired finds those.",
        f"To change that, set retention_days (now {retention_days}; 0 never fades), "
        f"auto_scan_days or exclude in {config_file}.",
    )


def uninstall(
    purge: Annotated[bool, Option("--purge", help="Also delete what echod has stored.")] = False, yes: Yes = False
) -> None:
    """Stop the daemon, and remove the service and the plugin.

    Example: echod uninstall --purge
    """
    config = load_config()
    data = remains.our_data(config)
    if purge and data:
        say("These will be deleted:", *(f"  {path}" for path in data))
        if not yes:
            confirm("Delete them? Messages whose logs are gone, and long-term memory, cannot be got back.")
    say(*(f"Removed {what}" for what in plugin.remove(config)))
    if (manager := service_for(config)).remove():
        say(f"Removed {manager.path}")
    if process.stop(config):
        say("Stopped the daemon.")
    if purge:
        remains.purge(config)
        say("Deleted echod's data.")
    elif data:
        say(
            "Your data remains; `echod uninstall --purge` deletes it:",
            *(f"  {path}" for path in remains.our_data(config)),
        )
    say("A DSH that is running keeps the tools' names until it is restarted.")
    say("Left as they are:", *(f"  {what}" for what in remains.never_purged(config)))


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
        fix = f"correct {locate_config().file}; config.example.toml lists the keys"
        found = [checks.Check("config", "failed", str(error), fix)]
    is_well = all(check.verdict != "failed" for check in found)
    if as_json:
        write_json({"ok": is_well, "checks": [check._asdict() for check in found]})
    for check in () if as_json else found:
        colour = {"ok": "green", "note": "yellow", "failed": "red"}[check.verdict]
        print(styled(f"{check.verdict:7}", fg=colour), end="")
        say(
            f"{check.name:12}{check.detail}".replace("\n", "\n" + " " * 19),
            *([f"{'':19}Fix: {check.fix}"] if check.fix else []),
        )
    raise typer.Exit(0 if is_well else 1)
