"""echod recall …"""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from echo_daemon.api import table
from echo_daemon.doors.cli.terminal import Json, call, report
from echo_daemon.render import reports
from echo_daemon.render.voice import Voice

if TYPE_CHECKING:
    from echo_daemon.api.excerpts import Excerpt, Found

app = typer.Typer(help="Excerpts saved in this project's folder.\n\nExample: echod recall search postgres")


def _in_words(voice: Voice, excerpt: "Excerpt") -> str:
    heading = voice(
        "excerpt", id=excerpt["id"], revision=excerpt["revision"], role=excerpt["role"], saved=excerpt["savedAt"]
    )
    return "\n  ".join((heading, *excerpt["text"].split("\n")))


def _all_in_words(voice: Voice, found: "Found") -> str:
    return "\n".join(_in_words(voice, excerpt) for excerpt in found["records"]) or voice("excerpts-none")


@app.command()
def save(
    text: Annotated[list[str], Argument(help="The excerpt.")],
    role: Annotated[str, Option(help="Who said it: user, assistant, tool or system.")] = "user",
    session: Annotated[str | None, Option(metavar="ID", help="Where it was said.")] = None,
    as_json: Json = False,
) -> None:
    """Save a decision in this project.

    Example: echod recall save "We stay on Postgres 15 until the audit"
    """
    report(call(table.RECALL_SAVE, role=role, text=" ".join(text), sessionId=session), as_json, _in_words)


@app.command()
def search(
    query: Annotated[list[str] | None, Argument(help="Words that must all occur.")] = None,
    limit: Annotated[int, Option(metavar="N", help="How many, up to 50.")] = 10,
    as_json: Json = False,
) -> None:
    """Search this project's excerpts. With no words, list the newest.

    Example: echod recall search postgres
    """
    found = call(table.RECALL_SEARCH, query=" ".join(query or ()), limit=limit)
    report(found, as_json, _all_in_words)
    raise typer.Exit(1 if query and not found["records"] else 0)


@app.command()
def delete(
    id: Annotated[str, Argument(help="The excerpt's id.")],
    revision: Annotated[str, Option("--revision", "--expected-revision", help="As search showed it.")] = "1",
    as_json: Json = False,
) -> None:
    """Delete an excerpt.

    Example: echod recall delete 6f1c0e52-93b7-4c55-8a0e-2d7c41f0b9a3
    """
    report(call(table.RECALL_DELETE, id=id, expectedRevision=revision), as_json, reports.deleted)
