"""Both layouts: v3 has a list of `messages`, and the older one a `mapping` like ChatGPT's."""

from echo_daemon.sources.imports.chats.conversation import (
    Conversation,
    Json,
    Prompt,
    branch,
    fields_of,
    keyword,
    moment,
    prompts_of,
)


def is_conversation(record: Json) -> bool:
    if isinstance(nodes := record.get("mapping"), dict):
        messages = [node.get("message") for node in nodes.values() if isinstance(node, dict)]
    else:
        messages = record["messages"] if isinstance(record.get("messages"), list) else []
    has_fragments = any(isinstance(message, dict) and "fragments" in message for message in messages)
    return has_fragments or "current_message_id" in record


def read(record: Json) -> Conversation:
    if nodes := record.get("mapping"):
        path = branch(nodes, "parent", record.get("current_node"), lambda node: _time(fields_of(node.get("message"))))
        messages = [(id, nodes[id].get("message") or {}) for id in path]
    else:
        nodes = {message["id"]: message for message in record["messages"]}
        path = branch(nodes, "parent_id", record.get("current_message_id"), lambda message: message.get("id"))
        messages = [(id, nodes[id]) for id in path]
    prompts = prompts_of(messages, lambda turn: _prompt(*turn))
    return Conversation("deepseek", record.get("id"), _time(record) or moment(record.get("create_time")), prompts)


def _prompt(id: object, message: Json) -> Prompt | None:
    return Prompt(id, _time(message), text) if (text := _request(message)) else None


def _time(item: Json) -> int | None:
    return moment(item.get("inserted_at"))


def _request(message: Json) -> str:
    fragments = message.get("fragments") or ()
    return "\n".join(
        fragment["content"]
        for fragment in fragments
        if keyword(fragment.get("type")) == "request" and fragment.get("content")
    )
