"""The one table of operations. Every door is made from it, and only parses and prints.

A handler is `(Context, Request) -> Result`; its annotations are the operation's types. Handlers are named and not
imported, so that a command loads only the feature that it uses.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Literal, get_type_hints

from pydantic import ValidationError

from echo_daemon.errors import BadRequest, Failure, wrong_keys
from echo_daemon.operations.context import Context
from echo_daemon.requests import Request
from echo_daemon.store.database import explained

Audience = Literal["dsh", "mcp"]
_EVERY_MODEL: tuple[Audience, ...] = ("dsh", "mcp")


@dataclass(frozen=True)
class Operation:
    name: str
    handler_name: str
    description: str
    effect: Literal["reads", "adds", "removes"] = "reads"
    is_quick: bool = False
    """Milliseconds, and never a wait for a lock: the daemon answers it without leaving its event loop."""
    tool_for: tuple[Audience, ...] = ()
    wording_name: str = "wording:as_json"
    """`(Request, Result) -> str`: the result as a model is to read it."""

    @cached_property
    def handler(self) -> Callable[[Context, Any], Any]:
        return _load(self.handler_name)

    @cached_property
    def request_type(self) -> type[Request]:
        return get_type_hints(self.handler)["request"]  # type: ignore[no-any-return]

    def parse(self, arguments: object) -> Request:
        try:
            return self.request_type.model_validate(arguments)
        except ValidationError as error:
            raise BadRequest(wrong_keys(error)) from None

    def run(self, context: Context, arguments: object) -> Any:
        request = self.parse(arguments)
        try:
            with explained(context.config.data_dir):
                return self.handler(context, request)
        except OSError as error:
            raise Failure(f"{error.filename or self.name}: {error.strerror or error}") from None

    def word(self, arguments: object, result: Any) -> str:
        return str(_load(self.wording_name)(self.parse(arguments), result))


def _load(name: str) -> Callable[..., Any]:
    return resolve_name(f"{__name__}.{name}")  # type: ignore[no-any-return]


_TABLE = (
    Operation(
        "memory_echo",
        "echo:memory_echo",
        "Look up what the user typed in earlier conversations, in their own words. Use it when they refer to something "
        "they said before (我之前说过…, “what did I say about…”), or to get this conversation's instructions back "
        'after compaction (session "current", order "oldest"). Takes keywords or a whole question. A miss names '
        'its reason; only "not-found" means that it was never said.',
        is_quick=True,
        tool_for=_EVERY_MODEL,
        wording_name="wording:echo_reply",
    ),
    Operation("status", "echo:status", "What is stored, and how fresh it is.", is_quick=True, tool_for=("mcp",)),
    Operation("overview", "echo:overview", "The projects, the dates, and how many messages have faded."),
    Operation("scan", "echo:scan", "Read whatever is new in the logs.", "adds"),
    Operation("forget", "privacy:forget", "Erase messages for good.", "removes"),
    Operation("secrets", "privacy:secrets", "When and where credentials were pasted, by kind."),
    Operation("redact_stored", "privacy:redact_stored", "Apply the user's own patterns to stored rows.", "removes"),
    Operation("import", "transfer:import_file", "Merge an export, or the old plugin's database.", "adds"),
    Operation(
        "recovery_create",
        "recovery:create",
        "Pack a DSH conversation under a code, so that it can be continued elsewhere.",
        "adds",
        tool_for=("mcp",),
    ),
    Operation(
        "recovery_show",
        "recovery:show",
        "The conversation that was packed under a recovery code.",
        tool_for=("mcp",),
        wording_name="wording:restored_block",
    ),
    Operation("recovery_list", "recovery:newest", "The newest recovery codes.", tool_for=("mcp",)),
    Operation("recovery_delete", "recovery:delete", "Delete a recovery record.", "removes", tool_for=("mcp",)),
    Operation("recovery_where", "recovery:where", "The folder of recovery records, and its state."),
    Operation(
        "recall_save",
        "excerpts:save",
        "Save an excerpt in this project, word for word: a decision or a constraint that later conversations will "
        "need. Use it when the user asks to keep something.",
        "adds",
        tool_for=_EVERY_MODEL,
    ),
    Operation(
        "recall_search",
        "excerpts:search",
        "Search the excerpts saved in this project. Every word must occur; no query lists the newest.",
        tool_for=_EVERY_MODEL,
        wording_name="wording:excerpts_reply",
    ),
    Operation(
        "recall_delete",
        "excerpts:delete",
        "Delete one of this project's excerpts, by the id and revision that recall_search gave.",
        "removes",
        tool_for=_EVERY_MODEL,
    ),
    Operation(
        "memory_match",
        "memory:match",
        "The user's long-term memories (who they are, how they work) that fit a message.",
        is_quick=True,
        tool_for=("mcp",),
        wording_name="wording:memories_reply",
    ),
    Operation("memory_list", "memory:page", "Long-term memories, a page at a time.", is_quick=True),
    Operation("memory_add", "memory:add", "Add a long-term memory.", "adds"),
    Operation("memory_edit", "memory:edit", "Change a long-term memory.", "removes"),
    Operation("memory_delete", "memory:delete", "Delete long-term memories.", "removes"),
    Operation("memory_switch", "memory:switch", "Turn the recall of long-term memory on or off.", "adds"),
    Operation("memory_import", "memory:import_file", "Add the keys and values in a JSON file.", "adds"),
    Operation("migration_start", "migration:start", "Take memories from a chat export.", "adds"),
    Operation("migration_status", "migration:status", "Exports that wait for DSH's model, and recent results."),
    Operation("migration_cancel", "migration:cancel", "Drop the exports that wait.", "removes"),
    Operation("migration_claim", "migration:claim", "The prompt for the next export that waits.", "adds"),
    Operation("migration_finish", "migration:finish", "Store what the model replied to that prompt.", "adds"),
    Operation("dsh_turn", "dsh:turn", "What the plugin is to add to a message that the human typed.", is_quick=True),
    Operation("dsh_command", "dsh:command", "Run a slash command.", "removes"),
)

OPERATIONS = {operation.name: operation for operation in _TABLE}
