from echo_daemon.sources.imports.chats.conversation import (
    Conversation,
    Fact,
    Json,
    Prompt,
    branch,
    fields_of,
    keyword,
    moment,
    prompts_of,
)


def is_conversation(record: Json) -> bool:
    return "mapping" in record or ("conversation_id" in record and "create_time" in record and "title" in record)


def read(record: Json) -> list[Conversation]:
    if record.get("is_do_not_remember") is True:
        return []
    nodes = record.get("mapping") or {}
    path = branch(nodes, "parent", record.get("current_node"), lambda node: _time(fields_of(node.get("message"))))
    prompts = prompts_of(path, lambda id: _prompt(id, nodes[id].get("message") or {}))
    started = moment(record.get("create_time")) or moment(record.get("update_time"))
    return [Conversation("chatgpt", record.get("conversation_id") or record.get("id"), started, prompts)]


def _prompt(node: object, message: Json) -> Prompt | None:
    return Prompt(message.get("id") or node, _time(message), _text(message)) if _is_typed(message) else None


def _time(message: Json) -> int | None:
    return moment(message.get("create_time"))


def _is_typed(message: Json) -> bool:
    metadata = message.get("metadata") or {}
    is_hidden = metadata.get("is_visually_hidden_from_conversation") or metadata.get("is_user_system_message")
    return keyword((message.get("author") or {}).get("role")) == "user" and not is_hidden


def _text(message: Json) -> str:
    content = message.get("content") or {}
    if keyword(content.get("content_type")) not in ("text", "multimodal_text"):
        return ""
    spoken_or_typed = (
        part if isinstance(part, str) else part.get("content_type") == "audio_transcription" and part.get("text")
        for part in content.get("parts") or ()
        if part
    )
    return "\n".join(filter(None, spoken_or_typed))


def is_memory(file_name: str, record: Json) -> bool:
    is_named_so = file_name.lower() in ("memory.json", "memories.json")
    return is_named_so and any(name in record for name in ("content", "memories", "memory"))


def facts(record: Json) -> list[Fact]:
    items = [record] if "content" in record else record.get("memories") or record.get("memory") or []
    return [Fact(item["content"].strip()) for item in items if item.get("enabled", True) is True]
