"""DSH's slash commands."""

import os
import re
import shlex
from collections.abc import Callable
from typing import Any, NamedTuple

from echo_daemon.api import table
from echo_daemon.api.context import Context
from echo_daemon.api.operation import Operation, Result
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.notices import Notice
from echo_daemon.core.requests import Request, Text
from echo_daemon.doors.dsh.instructions import Injection, Instructions
from echo_daemon.features.recovery.block import SUMMARY_REQUEST
from echo_daemon.render import reports
from echo_daemon.render.voice import Voice
from echo_daemon.sources.dsh.transcript import RESTORED_KIND

_KEY_AND_VALUE = re.compile(r"""(?:["“「]([^"”」]+)["”」]\s*|'([^']+)'\s+|(\S+)\s+)(.+)""", re.S)
_LONGEST_PAGE_NUMBER = 2  # digits; a longer number at the end of `list` is a word to search for


class CommandRequest(Request):
    name: str
    input: Text = ""
    seen: list[str] = []


class _Line(NamedTuple):
    """A slash command's arguments, and the means to carry it out."""

    context: Context
    request: CommandRequest
    voice: Voice
    verb: str
    rest: str

    def call(self, operation: Operation[Any, Result], **arguments: object) -> Result:
        return operation.call(self.context, {**arguments, "caller": self.request.caller.model_dump(by_alias=True)})

    def words(self) -> list[str]:
        try:
            return shlex.split(self.rest)
        except ValueError:  # an apostrophe, as in "don't"
            return self.rest.split()

    def key_and_value(self) -> dict[str, str]:
        if not (pair := _KEY_AND_VALUE.fullmatch(self.rest)):
            raise BadRequest("key-then-value")
        value = re.sub(r'(?s)^"([^"]*)"$', r"\1", pair[4])
        return {"key": next(filter(None, pair.groups())), "value": value}

    def path(self) -> str:
        typed = self.rest if os.path.exists(self.rest) else " ".join(self.words())
        return os.path.join(self.request.caller.cwd, os.path.expanduser(typed))


def _recovery(line: _Line) -> Instructions | str:
    voice = line.voice
    match line.verb:
        case "" | "help":
            return voice("slash-recovery-usage")
        case "create":
            return reports.recovery_created(voice, line.call(table.RECOVERY_CREATE, note=line.rest))
        case "list":
            return reports.recovery_listed(voice, line.call(table.RECOVERY_LIST), line.request.time_zone)
        case "delete":
            return reports.deleted(voice, line.call(table.RECOVERY_DELETE, code=line.rest))
        case "where":
            return reports.recovery_whereabouts(voice, line.call(table.RECOVERY_WHERE))
    return _restore(line)


def _restore(line: _Line) -> Instructions | str:
    line.context.require_enabled()
    words = line.request.input.split()
    typed = [word for word in words if word not in ("-n", "--no-summary")]
    restored = line.call(table.RECOVERY_SHOW, code=re.sub(r"(?i)^memory", "", " ".join(typed)))  # no code has an O
    if (code := restored["code"]) in line.request.seen:
        return line.voice("recovery-already-here", code=code)
    result = Instructions(
        text=line.voice("recovery-restored", loaded=restored["loaded"], total=restored["messages"], code=code),
        inject=Injection(kind=RESTORED_KIND, text=restored["block"], marks=[code]),
    )
    if typed == words and line.context.config.settings.recovery.auto_summary:
        result["followUp"] = Injection(kind="echo-summary-request", text=SUMMARY_REQUEST, marks=[])
    return result


def _memory(line: _Line) -> Instructions | str:
    voice = line.voice
    match line.verb, line.words():
        case "add", _:
            return reports.memory_entry(voice, line.call(table.MEMORY_ADD, **line.key_and_value()))
        case "list", words:
            page = words.pop() if words and words[-1].isdecimal() and len(words[-1]) <= _LONGEST_PAGE_NUMBER else 1
            return reports.memory_page(voice, line.call(table.MEMORY_LIST, search=" ".join(words), page=page))
        case "edit" | "rename", [id, _, *_]:
            change = {"value" if line.verb == "edit" else "key": line.rest.split(None, 1)[1]}
            return reports.memory_entry(voice, line.call(table.MEMORY_EDIT, id=id, **change))
        case "delete", [_, *_] as ids:
            return reports.memory_deleted(voice, line.call(table.MEMORY_DELETE, ids=ids))
        case "on" | "off", []:
            return reports.memory_switched(voice, line.call(table.MEMORY_SWITCH, on=line.verb == "on"))
        case "match", [_, *_]:
            return reports.memory_matched(voice, line.call(table.MEMORY_MATCH, text=line.rest))
        case "import", [_, *_]:
            imported = line.call(table.MEMORY_IMPORT, file=line.path())
            return "\n".join((reports.memory_imported(voice, imported), *reports.skipped(voice, imported["problems"])))
        case "migrate", words:
            return _migrate(line, words)
    return voice("slash-memory-usage")


def _migrate(line: _Line, words: list[str]) -> Instructions | str:
    match words:
        case []:
            return reports.migration_jobs(line.voice, line.call(table.MIGRATION_STATUS))
        case ["--cancel", *ids]:
            return reports.migration_jobs(line.voice, line.call(table.MIGRATION_CANCEL, id=" ".join(ids) or None))
    started = line.call(table.MIGRATION_START, file=line.path())
    lines = reports.migration_started(line.voice, started), *reports.skipped(line.voice, started["problems"])
    return Instructions(text="\n".join(lines), migrate=True)


class SlashCommand(NamedTuple):
    description: Notice
    hint: str
    handler: Callable[[_Line], Instructions | str]


COMMANDS = {
    "recovery": SlashCommand(
        Notice("slash-recovery"), "create [note] | memory CODE [-n] | list | delete CODE | where", _recovery
    ),
    "memory": SlashCommand(
        Notice("slash-memory"), "add KEY VALUE | list | edit | delete | on | off | match TEXT | migrate FILE", _memory
    ),
}


def run(context: Context, request: CommandRequest) -> Instructions:
    if request.name not in COMMANDS:
        raise BadRequest("no-such-slash-command", name=request.name[:40])
    verb, rest, *_ = (*request.input.strip().split(None, 1), "", "")
    line = _Line(context, request, Voice(request.language, "dsh"), verb.lower(), rest)
    outcome = COMMANDS[request.name].handler(line)
    return Instructions(text=outcome) if isinstance(outcome, str) else outcome
