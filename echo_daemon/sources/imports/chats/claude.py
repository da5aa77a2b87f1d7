import re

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

_PARENT = "parent_message_uuid"
_PASTE_NAME = re.compile(r"(?:paste(?:d[ _-]?(?:text|content))?(?:[ _-]?[0-9]+)?(?:\.txt)?)?", re.I)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_HEADING = re.compile(r"#+ .*|\*+[^*]+\*+:?|[-=]{3,}")
_BULLET = re.compile(r"^(?:[-*•] +|[0-9]+\. +)?(?:\[\w+\] *)?")


def read(record: Json) -> Conversation:
    messages = record["chat_messages"] or []
    if all(fields_of(message).get("uuid") for message in messages) and any(
        message.get(_PARENT) for message in messages
    ):
        nodes = {message["uuid"]: message for message in messages}
        messages = [nodes[id] for id in branch(nodes, _PARENT, record.get("current_leaf_message_uuid"), _time)]
    return Conversation("claude", record.get("uuid"), moment(record.get("created_at")), prompts_of(messages, _prompt))


def _prompt(message: Json) -> Prompt | None:
    is_typed = keyword(message.get("sender")) == "human"
    return Prompt(message.get("uuid"), _time(message), _text(message)) if is_typed else None


def _time(message: Json) -> int | None:
    return moment(message.get("created_at"))


def _text(message: Json) -> str:
    """Claude turns a long paste into an attachment with no name, or a stock one. Others are uploaded files."""
    pastes = (
        attachment.get("extracted_content")
        for attachment in message.get("attachments") or ()
        if _PASTE_NAME.fullmatch(attachment.get("file_name") or "")
    )
    return "\n\n".join(filter(None, (_typed(message), *pastes)))


def _typed(message: Json) -> str:
    """The flat `text` can hold what the service injected, so it is used only where there are no blocks."""
    if blocks := message.get("content"):
        return "\n".join(
            block["text"] for block in blocks if keyword(block.get("type")) == "text" and block.get("text")
        )
    return str(message.get("text") or "")


def is_memory(record: Json) -> bool:
    return any(name in record for name in ("conversations_memory", "project_memories", "memory_files"))


def facts(record: Json) -> list[Fact]:
    """Each paragraph or bullet of Claude's notes."""
    notes = (
        record.get("conversations_memory") or "",
        *(record.get("project_memories") or {}).values(),
        *(file["content"] for file in record.get("memory_files") or ()),
    )
    lines = (line.strip() for note in notes for line in _FRONT_MATTER.sub("", note).splitlines())
    return [Fact(_BULLET.sub("", line)) for line in lines if line and not _HEADING.fullmatch(line)]
