"""`echod`. Only the command that is asked for is imported and built, which keeps a lookup near typer's own start-up."""

import gc
import io
import os
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, NoReturn

import typer
from typer._click import Command
from typer._click.exceptions import NoArgsIsHelpError

from echo_daemon import __version__
from echo_daemon.core.errors import BadRequest, Bug, Failure
from echo_daemon.doors.cli.terminal import voice, warn

COMMANDS = {
    "query": "lookup:query",
    "day": "lookup:day",
    "bucket": "lookup:bucket",
    "show": "lookup:show",
    "scan": "running:scan",
    "serve": "running:serve",
    "status": "running:status",
    "doctor": "installing:doctor",
    "demo": "demo:demo",
    "forget": "privacy:forget",
    "secrets": "privacy:secrets",
    "export": "moving:export",
    "import": "moving:import_file",
    "setup": "installing:setup",
    "uninstall": "installing:uninstall",
    "mcp": "running:mcp",
    "ui": "running:ui",
    "recovery": "recovery:app",
    "recall": "excerpts:app",
    "memory": "memory:app",
    "meaning": "meaning:app",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"echod {__version__}")
        raise typer.Exit


def _root(
    config: Annotated[Path | None, typer.Option(help="Use this config file.", envvar="ECHOD_CONFIG")] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_print_version)] = False,
) -> None:
    """Memory for DeepSeek Harness: what you said, in your own words.

    Example: echod query 硬盘
    """
    if config:
        os.environ["ECHOD_CONFIG"] = os.path.abspath(config.expanduser())  # so that our child processes have it too


def build(only: str | None = None) -> typer.Typer:
    app = typer.Typer(add_completion=only is None, no_args_is_help=True, rich_markup_mode=None)
    app.callback()(_root)
    for name in [only] if only else COMMANDS:
        command = resolve_name(f"{__name__}.{COMMANDS[name]}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, no_args_is_help=True)
        else:
            app.command(name)(command)
    return app


def _command(only: str | None) -> Command:
    command = typer.main.get_command(build(only))
    if voice.language == "zh":
        from echo_daemon.doors.cli.usage import translate

        translate(command)
    return command


def _split_config(arguments: list[str]) -> tuple[list[str], list[str]]:
    """`--config` belongs to `echod` itself, but people type it after the command too."""
    for index, argument in enumerate(arguments):
        if argument == "--":
            break
        if argument.partition("=")[0] == "--config":
            end = index + (1 if "=" in argument else 2)
            return arguments[index:end], arguments[:index] + arguments[end:]
    return [], arguments


def _run(arguments: list[str]) -> int:
    config, rest = _split_config(arguments)
    only = rest[0] if rest and rest[0] in COMMANDS else None
    try:
        status = _command(only).main(config + rest, prog_name="echod", standalone_mode=False)
        sys.stdout.flush()
    except typer.Abort:
        raise Failure("stopped") from None
    except typer.TyperException as error:
        if isinstance(error, NoArgsIsHelpError):
            print(error.format_message())
            return BadRequest.exit_status

        from echo_daemon.doors.cli.usage import complaint_about

        raise BadRequest.of(complaint_about(error)) from None
    return int(status or 0)


def main() -> None:
    gc.freeze()  # what has been imported stays for good, so neither collections nor the exit need walk it
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(_run(sys.argv[1:]))
    except BrokenPipeError:
        os._exit(_PIPE_CLOSED)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Failure as error:
        _fail(error)
    except OSError as error:
        _fail(Failure.from_os(error))
    except Exception as error:  # noqa: BLE001
        _fail(Bug.behind(error))


def _fail(failure: Failure) -> NoReturn:
    warn(f"echod: {voice.say(failure.notice)}")
    sys.exit(failure.exit_status)
