"""Write session logs with DSH's rows and framing."""

import json
import time
import uuid

import zstandard

DAY = 86_400_000


def now():
    return time.time_ns() // 1_000_000


def line(row):
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace") + b"\n"


def frame(data):
    return zstandard.ZstdCompressor(write_checksum=True, write_content_size=False).compress(data)


def typed(text, at=None, id=None, seq=1, **source):
    data = {
        "content": [{"type": "text", "text": text}],
        "source": {"kind": "user", **source},
        "id": id or str(uuid.uuid4()),
    }
    return {"type": "user/message", "seq": seq, "time": at or now(), "data": data, "surfaceOp": "append"}


def event(kind, **message):
    return {"type": kind, "seq": 1, "time": now(), "data": {"message": message}, "surfaceOp": "append"}


def text_blocks(text):
    return [{"type": "text", "text": text}]


def titled(title, kind="user"):
    return {"type": "session/title", "seq": 1, "time": now(), "data": {"title": title, "source": {"kind": kind}}}


END_OF_SEED = {"type": "session/end-seed", "seq": 1, "time": 1, "data": {"inherited": True}}


class Log:
    def __init__(self, root, cwd="/srv/shop", id=None, version=4, plain=False, **header):
        self.root, self.id, self.cwd, self.rows = root, id or f"session-{uuid.uuid4()}", cwd, []
        self.encode = bytes if plain else frame
        name = f"session{f'.v{version}' if version else ''}.jsonl{'' if plain else '.zstd'}"
        self.path = root / f"-{cwd.replace('/', '-')[-80:]}--" / self.id / name
        self.path.parent.mkdir(parents=True, exist_ok=True)
        head = {"type": "session", "version": version, "id": self.id, "createdAt": now(), "cwd": cwd, **header}
        self.path.write_bytes(self.encode(line(head)))

    def write(self, data):
        with self.path.open("ab") as file:
            file.write(data)

    def append(self, *rows):
        self.rows += rows
        self.write(self.encode(b"".join(map(line, rows))))
        return self

    def say(self, *texts, at=None):
        """One frame each, a second apart if a time is given."""
        for turn, text in enumerate(texts):
            self.append(typed(text, at and at + 1000 * turn))
        return self

    def fork(self, **header):
        child = Log(self.root, self.cwd, parentSession=self.id, isSeeded=True, **header)
        return child.append(*self.rows, END_OF_SEED)

    def upgrade(self, version=4, **header):
        return Log(self.root, self.cwd, self.id, version, **header).append(*self.rows)
