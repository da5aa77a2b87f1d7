"""Export files, and the migration of them as DSH's plugin drives it."""

import json
import zipfile

from support.vendors import chatgpt


def written(home, name, document):
    (path := home.path / name).write_text(json.dumps(document), encoding="utf-8")
    return path


def with_memories(path, *facts, typed="I always deploy on Tuesdays"):
    """A ChatGPT ZIP with one conversation and memories of its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("conversations.json", json.dumps([chatgpt("c", typed)]))
        archive.writestr("memory.json", json.dumps([{"content": fact} for fact in facts]))
    return path


def claim(daemon, **runner):
    return daemon.call("migration_claim", **runner)["task"]


def finish(daemon, task, **pairs):
    reply = json.dumps([{"key": key, "value": value} for key, value in pairs.items()])
    return daemon.call("migration_finish", id=task["id"], reply=reply)


def remembered(home):
    return sorted(entry["value"] for entry in home.ask("memory", "list")["entries"])
