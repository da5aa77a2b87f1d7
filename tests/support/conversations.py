"""Turns of a conversation in which an agent uses us, and what a recovery record keeps of them."""

import json

from support.logs import END_OF_SEED, Log, event, text_blocks


def answered(text):
    return event("assistant/message", content=text_blocks(text))


def returned(text):
    return event("tool/result", content=text_blocks(text))


def ran(command, output):
    call = {"type": "tool-call", "name": "bash", "arguments": json.dumps({"command": command})}
    return event("assistant/message", content=[call]), returned(output)


def nameless_fork(log, id=None):
    """As newer DSH writes one: without `parentSession`."""
    return Log(log.root, log.cwd, id, isSeeded=True).append(*log.rows, END_OF_SEED)


def pack(home, log):
    return home.ask("recovery", "create", "--session", log.id)["code"]


def record_of(home, code):
    return (home.path / "recovery" / f"{code.replace('-', '')}.json").read_text(encoding="utf-8")


def restored(home, code):
    return home.ask("recovery", "show", code)["block"]
