"""The one table of operations. Every door is made from it, and only parses and prints."""

from typing import Any

from echo_daemon import api
from echo_daemon.api.operation import Operation

MEMORY_ECHO = Operation(
    "memory_echo",
    lambda: api.lookups.memory_echo,
    "Look up what the user typed in earlier conversations, in their own words. Look without being told to: before "
    "you ask them something that they may have said already (a preference, a constraint, a value, a decision), and "
    "whenever they refer to the past (我之前说过…, “like last time”). They seldom remember their wording, and they "
    "write in Chinese and English, so always send `also` with the query: the other language, synonyms, abbreviations, "
    "and the concrete words that they would have typed. For this conversation's instructions after compaction, use "
    'session "current" and order "oldest". A miss means only that these words were not found: it says what was '
    "searched and what to try next.",
    doors=("dsh", "mcp", "page"),
    is_quick=True,
    reads_logs=True,
)
STATUS = Operation(
    "status",
    lambda: api.lookups.status,
    "What is stored, and how fresh it is.",
    doors=("mcp", "page"),
    is_quick=True,
    reads_logs=True,
)
OVERVIEW = Operation("overview", lambda: api.lookups.overview, "The projects and the dates.", doors=("page",))
SCAN = Operation("scan", lambda: api.lookups.scan, "Read whatever is new in the logs.", "adds")
MEANING_SWITCH = Operation("meaning_switch", lambda: api.meaning.switch, "Turn search by meaning on or off.", "removes")

FORGET = Operation("forget", lambda: api.privacy.forget, "Erase messages for good.", "removes", doors=("page",))
SECRETS = Operation("secrets", lambda: api.privacy.secrets, "When and where credentials were pasted, by kind.")
REDACT_STORED = Operation(
    "redact_stored", lambda: api.privacy.redact_stored, "Apply the user's own patterns to stored rows.", "removes"
)
IMPORT = Operation("import", lambda: api.moving.import_file, "Merge an export, or the old plugin's database.", "adds")

RECOVERY_CREATE = Operation(
    "recovery_create",
    lambda: api.recovery.create,
    "Pack a DSH conversation under a code, so that it can be continued elsewhere.",
    "adds",
    doors=("mcp",),
)
RECOVERY_SHOW = Operation(
    "recovery_show",
    lambda: api.recovery.show,
    "The conversation that was packed under a recovery code, a page at a time. Read every page.",
    doors=("mcp", "page"),
)
RECOVERY_LIST = Operation(
    "recovery_list", lambda: api.recovery.newest, "The newest recovery codes.", doors=("mcp", "page")
)
RECOVERY_DELETE = Operation(
    "recovery_delete", lambda: api.recovery.delete, "Delete a recovery record.", "removes", doors=("mcp", "page")
)
RECOVERY_WHERE = Operation("recovery_where", lambda: api.recovery.where, "The folder of records, and its state.")

RECALL_SAVE = Operation(
    "recall_save",
    lambda: api.excerpts.save,
    "Save an excerpt in this project, word for word: a decision or a constraint that later conversations will need. "
    "Use it when the user asks to keep something.",
    "adds",
    doors=("dsh", "mcp"),
)
RECALL_SEARCH = Operation(
    "recall_search",
    lambda: api.excerpts.search,
    "Search the excerpts saved in this project. Every word must occur; no query lists the newest.",
    doors=("dsh", "mcp"),
)
RECALL_DELETE = Operation(
    "recall_delete",
    lambda: api.excerpts.delete,
    "Delete one of this project's excerpts, by the id and revision that recall_search gave.",
    "removes",
    doors=("dsh", "mcp"),
)

MEMORY_MATCH = Operation(
    "memory_match",
    lambda: api.memory.match,
    "The user's long-term memories (who they are, how they work) that fit a message.",
    doors=("mcp", "page"),
    is_quick=True,
)
MEMORY_LIST = Operation(
    "memory_list", lambda: api.memory.page, "Long-term memories, a page at a time.", doors=("page",), is_quick=True
)
MEMORY_ADD = Operation("memory_add", lambda: api.memory.add, "Add a long-term memory.", "adds", doors=("page",))
MEMORY_EDIT = Operation("memory_edit", lambda: api.memory.edit, "Change a memory.", "removes", doors=("page",))
MEMORY_DELETE = Operation("memory_delete", lambda: api.memory.delete, "Delete memories.", "removes", doors=("page",))
MEMORY_SWITCH = Operation("memory_switch", lambda: api.memory.switch, "Turn recall on or off.", "adds", doors=("page",))
MEMORY_IMPORT = Operation("memory_import", lambda: api.memory.import_file, "Add the memories in a JSON file.", "adds")

MIGRATION_START = Operation("migration_start", lambda: api.migration.start, "Take memories from an export.", "adds")
MIGRATION_STATUS = Operation(
    "migration_status", lambda: api.migration.status, "Exports that wait, and recent results.", doors=("page",)
)
MIGRATION_CANCEL = Operation(
    "migration_cancel", lambda: api.migration.cancel, "Drop an export that waits.", "removes", doors=("page",)
)
MIGRATION_CLAIM = Operation("migration_claim", lambda: api.migration.claim, "The next export's prompt.", "adds")
MIGRATION_FINISH = Operation("migration_finish", lambda: api.migration.finish, "Store the model's reply.", "adds")

OPERATIONS: dict[str, Operation[Any, Any]] = {
    entry.name: entry for entry in tuple(globals().values()) if isinstance(entry, Operation)
}
