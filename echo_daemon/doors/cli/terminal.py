"""What every command shares: calling an operation, and printing so that no stored text can steer the terminal."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Any

import typer

from echo_daemon.api.operation import Operation, Result
from echo_daemon.core.config import load_config
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.notices import Prose
from echo_daemon.doors import client
from echo_daemon.render.voice import Voice, language_of_environment
from echo_daemon.text.display import inert

Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and change nothing.")]

SHORT_ID = 10
_BAR_WIDTH = 30


voice = Voice(language_of_environment(), "cli")
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=voice.say)


def call(operation: Operation[Any, Result], **arguments: object) -> Result:
    asker = {"caller": {"cwd": _cwd()}, "language": voice.language, "door": voice.door}
    with progress_bar() as progress:
        return client.call(load_config(), operation, asker | arguments, progress=progress, may_fork=True)


def _cwd() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return ""


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """Drawn by hand: rich's has a thread, and a process that forks workers must not."""
    is_drawn = False

    def draw(done: int, total: int) -> None:
        nonlocal is_drawn
        if done < total or is_drawn:
            is_drawn, filled = True, _BAR_WIDTH * min(done, total) // total
            bar = "█" * filled + "░" * (_BAR_WIDTH - filled)
            print(
                "\r" + voice("reading", bar=bar, done=done / 1e6, total=total / 1e6),
                end="",
                file=sys.stderr,
                flush=True,
            )

    try:
        yield draw if sys.stderr.isatty() else None
    finally:
        if is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def say(*lines: Prose) -> None:
    for line in lines:
        print(inert(voice.say(line)))


def warn(*lines: Prose) -> None:
    """On stderr, where someone who pipes the output still sees it."""
    for line in lines:
        print(inert(voice.say(line)), file=sys.stderr)


def styled(text: str, **style: Any) -> str:
    return typer.style(inert(text), **style) if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else inert(text)


def write_exactly(text: str) -> None:
    """In UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))


def write_json(document: object) -> None:
    write_exactly(_ENCODER.encode(document) + "\n")


def report(result: Result, as_json: bool, words: Callable[[Voice, Result], str]) -> None:
    if as_json:
        write_json(result)
    else:
        say(words(voice, result))


def agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if not (reply := sys.stdin.readline()) and not sys.stdin.isatty():
        raise BadRequest("nobody-to-confirm")
    return reply.strip().lower() in ("y", "yes", "是", "好")


def confirm(question: str) -> None:
    if not agrees(question):
        raise typer.Abort


def local_time(moment: int, form: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromtimestamp(moment / 1000).strftime(form)


def absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(os.path.expanduser(path))


def project_filter(project: str | None) -> str | None:
    """A bare name that is no folder here is left as it is, and matches a project of that name."""
    return absolute(project) if project and ("/" in project or os.path.isdir(os.path.expanduser(project))) else project
