"""What the DSH plugin forwards: slash commands, and each message that the human types."""

import hashlib
import os
import re
import shlex
from collections.abc import Callable
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from echo_daemon.dsh.events import is_human
from echo_daemon.dsh.transcript import RESTORED_KIND
from echo_daemon.errors import BadRequest
from echo_daemon.memory import jobs
from echo_daemon.memory.entries import Entry
from echo_daemon.operations import OPERATIONS, memory, reports, wording
from echo_daemon.operations.context import Context
from echo_daemon.recovery.block import SUMMARY_REQUEST
from echo_daemon.requests import Model, Request, Text


class Injection(TypedDict):
    kind: str
    text: str
    marks: list[str]
    """The plugin reports back those that are still in the model's context, as `seen`."""


class Instructions(TypedDict, total=False):
    """For the plugin to carry out."""

    text: str
    inject: Injection
    followUp: Injection
    migrate: bool


class Typed(Model):
    source: dict[str, Any]
    text: Text


class TurnRequest(Request):
    messages: list[Typed]
    origin: Text = ""
    seen: list[str] = []


class CommandRequest(Request):
    name: str
    input: Text = ""
    seen: list[str] = []


def turn(context: Context, request: TurnRequest) -> Instructions:
    in_subagent = request.origin == "subagent"
    typed = [
        message.text for message in request.messages if is_human({"source": message.source}, in_subagent=in_subagent)
    ]
    if not typed:
        return {}
    context.require_enabled()
    result: Instructions = {}
    matched = memory.match(context, memory.MatchRequest(text="\n".join(typed)))
    if fresh := [entry for entry in matched["entries"] if _mark(entry) not in request.seen]:
        text = wording.memories_to_inject(fresh)
        result["inject"] = Injection(kind="echo-memory", text=text, marks=list(map(_mark, fresh)))
    if jobs.waiting(context.store) or jobs.new_in_inbox(context.store, context.config.resolve(jobs.INBOX)):
        result["migrate"] = True
    return result


def _mark(entry: Entry) -> str:
    return hashlib.sha256(f"{entry['key']}\0{entry['value']}".encode()).hexdigest()[:12]


class _Line(NamedTuple):
    """A slash command's arguments, and the means to carry it out."""

    context: Context
    request: CommandRequest
    verb: str
    rest: str

    def run(self, operation: str, **arguments: object) -> Any:
        caller = self.request.caller.model_dump(by_alias=True)
        return OPERATIONS[operation].run(self.context, {**arguments, "caller": caller})

    def words(self) -> list[str]:
        try:
            return shlex.split(self.rest)
        except ValueError:  # an apostrophe, as in "don't"
            return self.rest.split()

    def key_and_value(self) -> dict[str, str]:
        if not (pair := re.fullmatch(r"""(?:["“「]([^"”」]+)["”」]\s*|'([^']+)'\s+|(\S+)\s+)(.+)""", self.rest, re.S)):
            raise BadRequest('give a key and then its value; put a key of several words in "quotes"')
        value = re.sub(r'(?s)^"([^"]*)"$', r"\1", pair[4])
        return {"key": next(filter(None, pair.groups())), "value": value}

    def path(self) -> str:
        typed = self.rest if os.path.exists(self.rest) else " ".join(self.words())
        return os.path.join(self.request.caller.cwd, os.path.expanduser(typed))


_RECOVERY_USAGE = """\
/recovery create [note]   pack this conversation and get a code
/recovery memory CODE     continue it here; add -n or --no-summary to skip the summary
/recovery list            the newest 10
/recovery delete CODE     delete one
/recovery where           the folder that they are kept in"""


def _recovery(line: _Line) -> Instructions | str:
    match line.verb:
        case "" | "help":
            return _RECOVERY_USAGE
        case "create":
            return reports.recovery_created(line.run("recovery_create", note=line.rest))
        case "list":
            return reports.recovery_listed(line.run("recovery_list"), line.request.time_zone)
        case "delete":
            return reports.deleted(line.run("recovery_delete", code=line.rest))
        case "where":
            return reports.recovery_whereabouts(line.run("recovery_where"))
    return _restore(line)


def _restore(line: _Line) -> Instructions | str:
    line.context.require_enabled()
    words = line.request.input.split()
    code = [word for word in words if word not in ("-n", "--no-summary")]
    restored = line.run("recovery_show", code=re.sub(r"(?i)^memory", "", " ".join(code)))  # no code has an O
    if restored["code"] in line.request.seen:
        return f"{restored['code']} is already in this conversation."
    result = Instructions(
        text=f"Restored {restored['loaded']} of {restored['messages']} messages from {restored['code']}.",
        inject=Injection(kind=RESTORED_KIND, text=restored["block"], marks=[restored["code"]]),
    )
    if code == words and line.context.config.settings.recovery.auto_summary:
        result["followUp"] = Injection(kind="echo-summary-request", text=SUMMARY_REQUEST, marks=[])
    return result


_MEMORY_USAGE = """\
/memory add KEY VALUE          remember something; put a key of several words in "quotes"
/memory list [WORDS] [PAGE]    what is remembered
/memory edit ID VALUE          change its value
/memory rename ID KEY          change its key
/memory delete ID…             delete some
/memory on | off               whether memories are recalled
/memory match TEXT             what a message would recall
/memory import FILE            add a JSON list of {key, value}; `echod memory export` writes one
/memory migrate FILE           take memories from a ChatGPT, Claude, Gemini or DeepSeek export. What you typed in its
                               recent conversations is sent, redacted, to your model
/memory migrate [--cancel]     how that is going, or call it off"""


def _memory(line: _Line) -> Instructions | str:
    match line.verb, line.words():
        case "add", _:
            return reports.memory_entry(line.run("memory_add", **line.key_and_value()))
        case "list", words:
            page = words.pop() if words and words[-1].isdecimal() and len(words[-1]) < 3 else 1
            return reports.memory_page(line.run("memory_list", search=" ".join(words), page=page))
        case "edit" | "rename", [id, _, *_]:
            change = {"value" if line.verb == "edit" else "key": line.rest.split(None, 1)[1]}
            return reports.memory_entry(line.run("memory_edit", id=id, **change))
        case "delete", [_, *_] as ids:
            return reports.memory_deleted(line.run("memory_delete", ids=ids))
        case "on" | "off", []:
            return reports.memory_switched(line.run("memory_switch", on=line.verb == "on"))
        case "match", [_, *_]:
            return reports.memory_matched(line.run("memory_match", text=line.rest))
        case "import", [_, *_]:
            return reports.memory_imported(line.run("memory_import", file=line.path()))
        case "migrate", [] | ["--cancel"] as words:
            return reports.migration_jobs(line.run("migration_cancel" if words else "migration_status"))
        case "migrate", _:
            started = line.run("migration_start", file=line.path())
            return Instructions(text=reports.migration_started(started, "next", "/memory migrate"), migrate=True)
    return _MEMORY_USAGE


class SlashCommand(NamedTuple):
    description: str
    hint: str
    handler: Callable[[_Line], Instructions | str]


COMMANDS = {
    "recovery": SlashCommand(
        "Carry a conversation into a new one",
        "create [note] | memory CODE [-n] | list | delete CODE | where",
        _recovery,
    ),
    "memory": SlashCommand(
        "Long-term memory", "add KEY VALUE | list | edit | delete | on | off | match TEXT | migrate FILE", _memory
    ),
}


def command(context: Context, request: CommandRequest) -> Instructions:
    if request.name not in COMMANDS:
        raise BadRequest(f"there is no command /{request.name[:40]}; run `echod setup` again")
    verb, rest, *_ = (*request.input.strip().split(None, 1), "", "")
    outcome = COMMANDS[request.name].handler(_Line(context, request, verb.lower(), rest))
    return Instructions(text=outcome) if isinstance(outcome, str) else outcome
