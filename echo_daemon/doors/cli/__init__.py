"""`echod`. Only the command that is asked for is imported and built, which keeps a lookup near typer's own start-up."""

import gc
import io
import os
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

from echo_daemon import __version__
from echo_daemon.errors import BadRequest, Failure
from echo_daemon.text.display import inert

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
    "export": "transfer:export",
    "import": "transfer:import_file",
    "setup": "installing:setup",
    "uninstall": "installing:uninstall",
    "mcp": "running:mcp",
    "ui": "running:ui",
    "recovery": "recovery:app",
    "recall": "excerpts:app",
    "memory": "memory:app",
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
        status = build(only)(config + rest, prog_name="echod", standalone_mode=False)
        sys.stdout.flush()
    except typer.Abort:
        raise Failure("stopped; nothing was changed") from None
    except typer.TyperException as error:
        complaint = error.format_message()
        if complaint.startswith("Usage:"):
            print(complaint)
            return BadRequest.exit_status
        is_text = only == "query" and complaint.startswith("No such option")
        raise BadRequest(complaint + (" (to search for it, put -- first)" if is_text else "")) from None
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
    except (Failure, OSError) as error:
        print(f"echod: {inert(str(error))}", file=sys.stderr)
        sys.exit(error.exit_status if isinstance(error, Failure) else 1)
