"""A session's whole conversation, as it was first appended. Compaction replaces messages only for the model."""

from collections.abc import Iterator

from echo_daemon.core.messages import Turn, call_mark
from echo_daemon.sources.dsh.events import Header, Json, blocks, parse_row, table, text_of
from echo_daemon.sources.dsh.reading import open_log
from echo_daemon.sources.dsh.rows import OVERSIZED, RowPicker

RESTORED_KIND = "echo-recovery"
"""The `source.kind` under which our plugin injects a restored conversation."""

_PICK = RowPicker("session", "user/message", "assistant/message", "tool/result")


def read_transcript(path: str) -> Iterator[Turn]:
    header = None
    with open_log(path) as log:
        for row in (row for stretch in log.stretches(0, _PICK) for row in stretch.rows):
            if header is None:
                header = Header.parse(row)
            elif row == OVERSIZED:
                yield Turn("tool", "[a message too large to keep]")
            elif (event := parse_row(row)) and event.get("surfaceOp") == "append":
                turn = _turn(event, header)
                if turn and turn.text.strip():
                    yield turn


def _turn(event: Json, header: Header) -> Turn | None:
    data = table(event, "data")
    message = table(data, "message")
    match event.get("type"):
        case "user/message" if table(data, "source").get("kind") == "user":
            return Turn("user", text_of(data), header.id_of(event))
        case "user/message" if _is_restored(table(data, "source"), text_of(data)):
            return Turn("user", text_of(data))
        case "assistant/message":
            return Turn("assistant", "\n".join(filter(None, map(_said_or_called, blocks(message)))))
        case "tool/result":  # up to v3, the text lies one level down
            return Turn("tool", "\n".join(filter(None, map(text_of, (message, *blocks(message))))))
    return None


def _is_restored(source: Json, text: str) -> bool:
    is_old_plugins = "recovery-memory" in f"{source.get('kind')} {source.get('plugin')}"
    return source.get("kind") == RESTORED_KIND or (is_old_plugins and text.rstrip().endswith("记忆已恢复。"))


def _said_or_called(block: Json) -> str:
    if block.get("type") == "tool-call":
        return call_mark(block.get("name"), block.get("arguments"))
    return text_of({"content": [block]})
