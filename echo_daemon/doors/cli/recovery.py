"""echod recovery …"""

from typing import Annotated

from typer import Argument, Option, Typer

from echo_daemon.api import table
from echo_daemon.doors.cli.terminal import Json, call, report
from echo_daemon.render import reports

app = Typer(help="Carry a conversation into a new one.\n\nExample: echod recovery create --session last")

Code = Annotated[list[str], Argument(metavar="CODE", help="In any case, with or without its dashes.")]


@app.command()
def create(
    note: Annotated[list[str] | None, Argument(help="A note to know it by.")] = None,
    session: Annotated[str, Option(metavar="ID|last", help="It may be closed, or have crashed.")] = "last",
    as_json: Json = False,
) -> None:
    """Pack a session and print its code.

    Example: echod recovery create --session last checkout bug
    """
    report(call(table.RECOVERY_CREATE, session=session, note=" ".join(note or ())), as_json, reports.recovery_created)


@app.command()
def show(code: Code, as_json: Json = False) -> None:
    """Print the block that restores a conversation, for any agent.

    Example: echod recovery show ABCDE-FGHJK-LMNPQ-RSTUV
    """
    report(call(table.RECOVERY_SHOW, code="".join(code)), as_json, lambda _, restored: restored["block"])


@app.command("list")
def newest(limit: Annotated[int, Option(metavar="N", help="How many.")] = 10, as_json: Json = False) -> None:
    """The newest codes.

    Example: echod recovery list
    """
    report(call(table.RECOVERY_LIST, limit=limit), as_json, reports.recovery_listed)


@app.command()
def delete(code: Code, as_json: Json = False) -> None:
    """Delete a record.

    Example: echod recovery delete ABCDE-FGHJK-LMNPQ-RSTUV
    """
    report(call(table.RECOVERY_DELETE, code="".join(code)), as_json, reports.deleted)


@app.command()
def where(as_json: Json = False) -> None:
    """The folder of records, and which setting chose it.

    Example: echod recovery where
    """
    report(call(table.RECOVERY_WHERE), as_json, reports.recovery_whereabouts)
