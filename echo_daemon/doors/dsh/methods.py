"""The socket methods that are the plugin's own. They may change in any release."""

import hashlib
from collections.abc import Callable
from typing import Any

from echo_daemon import api
from echo_daemon.api.context import Context
from echo_daemon.api.operation import Operation
from echo_daemon.core.requests import Model, Request, Text
from echo_daemon.doors.dsh.instructions import Injection, Instructions
from echo_daemon.features.memory import inbox
from echo_daemon.render.model import memories_to_inject
from echo_daemon.sources.dsh.events import is_human
from echo_daemon.store import export_jobs
from echo_daemon.store.memories import Entry


class Typed(Model):
    source: dict[str, Any]
    text: Text


class TurnRequest(Request):
    messages: list[Typed]
    origin: Text = ""
    seen: list[str] = []


def turn(context: Context, request: TurnRequest) -> Instructions:
    in_subagent = request.origin == "subagent"
    typed = [one.text for one in request.messages if is_human({"source": one.source}, in_subagent=in_subagent)]
    if not typed:
        return {}
    context.require_enabled()
    result: Instructions = {}
    matched = api.memory.match(context, api.memory.MatchRequest(text="\n".join(typed)))
    if fresh := [entry for entry in matched["entries"] if _mark(entry) not in request.seen]:
        result["inject"] = Injection(kind="echo-memory", text=memories_to_inject(fresh), marks=list(map(_mark, fresh)))
    if export_jobs.is_any_open(context.store) or inbox.new_zips(context.store, context.config):
        result["migrate"] = True
    return result


def _mark(entry: Entry) -> str:
    return hashlib.sha256(f"{entry['key']}\0{entry['value']}".encode()).hexdigest()[:12]


def _slash_commands() -> Callable[[Context, Any], Instructions]:
    from echo_daemon.doors.dsh import commands  # they run in a helper, so the daemon need not hold them

    return commands.run


METHODS: dict[str, Operation[Any, Any]] = {
    "dsh_turn": Operation("dsh_turn", lambda: turn, "What to add to a message that the human typed.", is_quick=True),
    "dsh_command": Operation("dsh_command", _slash_commands, "Run a slash command.", "removes"),
}
