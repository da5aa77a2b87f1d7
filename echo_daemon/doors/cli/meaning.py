"""echod meaning …"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from echo_daemon.api import table
from echo_daemon.api.meaning import MeaningState
from echo_daemon.core.config import Config, load_config
from echo_daemon.core.errors import Unavailable
from echo_daemon.doors.cli.terminal import Json, agrees, call, report, say, voice, warn
from echo_daemon.doors.client import greet
from echo_daemon.features import meaning
from echo_daemon.meaning import model
from echo_daemon.render import reports

app = Typer(help="Search by meaning, with a model that runs on this machine.\n\nExample: echod meaning on")


@app.command()
def on(
    folder: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Take the model's files from this folder, not its hub.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Fetch the model, and find messages by what they mean too. It also mends a damaged model.

    Example: HF_ENDPOINT=https://hf-mirror.com echod meaning on
    """
    config = load_config()
    model.require_libraries()
    if not folder and not meaning.is_installed(config):
        warn(voice("meaning-fetching", model=model.REPOSITORY, download=model.DOWNLOAD_MB, kept=model.INSTALLED_MB))
    state = _turned_on(config, folder and folder.expanduser())
    report(state, as_json, reports.meaning_state)
    if state["pending"] and not greet(config):
        warn(voice("meaning-needs-daemon"))


def _turned_on(config: Config, folder: Path | None) -> MeaningState:
    if not meaning.is_installed(config):
        meaning.install(config, folder)
    return call(table.MEANING_SWITCH, on=True)


def offer(config: Config) -> None:
    """For setup. Nothing is downloaded unless someone is there to agree."""
    if not (sys.stdin.isatty() and model.has_libraries()) or call(table.STATUS)["meaning"]["on"]:
        return
    if agrees(voice("meaning-offer", download=model.DOWNLOAD_MB, kept=model.INSTALLED_MB)):
        say(reports.meaning_state(voice, _turned_on(config, None)))


@app.command()
def off(as_json: Json = False) -> None:
    """Search by words alone, and delete the model and all vectors.

    Example: echod meaning off
    """
    report(call(table.MEANING_SWITCH, on=False), as_json, reports.meaning_state)


@app.command()
def status(as_json: Json = False) -> None:
    """Whether it is on, and how many messages wait for it.

    Example: echod meaning status
    """
    result = call(table.STATUS)
    if result["problem"]:
        raise Unavailable("verbatim", text=result["problem"])
    report(result["meaning"], as_json, reports.meaning_state)
    if result["meaning"]["on"]:
        model.require_sound(load_config())
