"""Typer's help and its complaints, in the user's language. Commands are written in English and translated here."""

import inspect
from collections.abc import Iterable, Sequence
from typing import Any

import typer
from typer import _click

from echo_daemon.core.notices import Notice
from echo_daemon.render.catalogue.help import CHINESE

_EXAMPLE = "Example: "


def in_chinese(text: str) -> str:
    """By paragraph. An example is a command line, and stays as it is."""
    return "\n\n".join(map(_paragraph, inspect.cleandoc(text).split("\n\n")))


def _paragraph(english: str) -> str:
    if english.startswith(_EXAMPLE):
        return CHINESE[_EXAMPLE] + english.removeprefix(_EXAMPLE)
    return CHINESE.get(english, english)


class _ChineseFormatter(_click.HelpFormatter):
    """For the words that typer adds itself."""

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, CHINESE["Usage: "])

    def write_heading(self, heading: str) -> None:
        super().write_heading(CHINESE[heading])

    def write_dl(self, rows: Sequence[tuple[str, str]], *arguments: Any, **named: Any) -> None:
        super().write_dl([(name, _remarks_in_chinese(text)) for name, text in rows], *arguments, **named)


def _remarks_in_chinese(text: str) -> str:
    for remark in ("Show this message and exit.", "[default: ", "[required]", "[env var: "):
        text = text.replace(remark, CHINESE[remark])
    return text


class _ChineseContext(typer.Context):
    formatter_class = _ChineseFormatter


def every_command(command: Any) -> Iterable[Any]:
    yield command
    for inner in getattr(command, "commands", {}).values():
        yield from every_command(inner)


def translate(root: Any) -> None:
    for command in every_command(root):
        command.context_class, command.help = _ChineseContext, in_chinese(command.help)
        command.short_help = command.help.partition("\n")[0]  # typer would cut it at a space, and it has none
        for parameter in command.params:
            parameter.help = parameter.help and in_chinese(parameter.help)


def complaint_about(error: typer.TyperException) -> Notice:
    """Typer's own sentence serves in English."""
    errors, complaint = _click.exceptions, error.format_message()
    command = context.command_path if (context := getattr(error, "ctx", None)) else "echod"
    if isinstance(error, errors.NoSuchOption):
        problem = Notice("usage-no-such-option", complaint=complaint, option=error.option_name)
        return Notice("usage-dash-text", problem=problem) if command.endswith(" query") else problem
    if isinstance(error, errors.MissingParameter) and error.param:
        return Notice("usage-missing", complaint=complaint, name=error.param.get_error_hint())
    if isinstance(error, errors.BadParameter) and error.param:
        return Notice("usage-invalid", complaint=complaint, name=error.param.get_error_hint(), command=command)
    return Notice("usage-other", complaint=complaint, command=command)
