"""echod memory …"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from echo_daemon.api import table
from echo_daemon.core.errors import BadRequest
from echo_daemon.doors.cli.terminal import Json, absolute, call, report, voice, warn, write_json
from echo_daemon.render import reports

app = Typer(help="Long-term memory: who you are and how you work.\n\nExample: echod memory list")

_ALL = 10**9


@app.command()
def add(
    key: Annotated[str, Argument(help="Words that a message on the subject would contain.")],
    value: Annotated[list[str], Argument(help="What to remember.")],
    as_json: Json = False,
) -> None:
    """Remember something. A key can have several values.

    Example: echod memory add "commit message" "Imperative, in English, no emoji"
    """
    report(call(table.MEMORY_ADD, key=key, value=" ".join(value)), as_json, reports.memory_entry)


@app.command("list")
def entries(
    search: Annotated[list[str] | None, Argument(help="Only those with these words.")] = None,
    page: Annotated[int, Option(metavar="N", help="Which page.")] = 1,
    page_size: Annotated[int, Option(metavar="N", help="How many on a page.")] = 50,
    as_json: Json = False,
) -> None:
    """What is remembered, newest first.

    Example: echod memory list commit --page 2
    """
    report(
        call(table.MEMORY_LIST, search=" ".join(search or ()), page=page, pageSize=page_size),
        as_json,
        reports.memory_page,
    )


@app.command()
def edit(
    id: Annotated[int, Argument(help="As the list shows it.")],
    key: Annotated[str | None, Option(help="The new key.")] = None,
    value: Annotated[str | None, Option(help="The new value.")] = None,
    as_json: Json = False,
) -> None:
    """Change a memory.

    Example: echod memory edit 3 --value "Imperative, in Chinese"
    """
    report(call(table.MEMORY_EDIT, id=id, key=key, value=value), as_json, reports.memory_entry)


@app.command()
def delete(ids: Annotated[list[int], Argument(help="As the list shows them.")], as_json: Json = False) -> None:
    """Delete memories.

    Example: echod memory delete 3 4 7
    """
    report(call(table.MEMORY_DELETE, ids=ids), as_json, reports.memory_deleted)


@app.command()
def on(as_json: Json = False) -> None:
    """Recall memories when a message fits them.

    Example: echod memory on
    """
    report(call(table.MEMORY_SWITCH, on=True), as_json, reports.memory_switched)


@app.command()
def off(as_json: Json = False) -> None:
    """Keep the memories, but recall none.

    Example: echod memory off
    """
    report(call(table.MEMORY_SWITCH, on=False), as_json, reports.memory_switched)


@app.command()
def match(text: Annotated[list[str], Argument(help="A message.")], as_json: Json = False) -> None:
    """Exactly what a message would recall.

    Example: echod memory match "write the commit message"
    """
    report(call(table.MEMORY_MATCH, text=" ".join(text)), as_json, reports.memory_matched)


@app.command()
def export() -> None:
    """Print every memory as a JSON list.

    Example: echod memory export > memories.json
    """
    write_json(call(table.MEMORY_LIST, pageSize=_ALL)["entries"][::-1])


@app.command("import")
def import_file(file: Annotated[Path, Argument(help="A JSON list of {key, value}.")], as_json: Json = False) -> None:
    """Add memories from a file.

    Example: echod memory import memories.json
    """
    imported = call(table.MEMORY_IMPORT, file=absolute(file))
    report(imported, as_json, reports.memory_imported)
    warn(*reports.skipped(voice, imported["problems"]))


@app.command()
def migrate(
    file: Annotated[
        Path | None, Argument(help="A ZIP, folder or JSON file. Without one, show what is pending.")
    ] = None,
    cancel: Annotated[
        bool, Option("--cancel", help="Call off the job whose number follows, or else all that are pending.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Take memories from a ChatGPT, Claude, Gemini or DeepSeek export.

    What you typed in its recent conversations goes, redacted, to your DSH model at your next message there.

    Example: echod memory migrate ~/Downloads/claude-export.zip
    """
    if cancel:
        if file and not str(file).isdecimal():
            raise BadRequest("not-a-migration-id")
        report(call(table.MIGRATION_CANCEL, id=file and int(str(file))), as_json, reports.migration_jobs)
    elif file:
        started = call(table.MIGRATION_START, file=absolute(file))
        report(started, as_json, reports.migration_started)
        warn(*reports.skipped(voice, started["problems"]))
    else:
        report(call(table.MIGRATION_STATUS), as_json, reports.migration_jobs)
