"""`echod demo`: the product at work in a throwaway home, with no DSH."""

import json
import os
import secrets
import subprocess
import tempfile
import uuid
from contextlib import closing
from pathlib import Path

import zstandard

from echo_daemon.api.table import MEMORY_ECHO
from echo_daemon.core.config import load_config
from echo_daemon.core.messages import DAY_MS, now_ms
from echo_daemon.doors.cli.answers import print_answer
from echo_daemon.doors.cli.terminal import say, styled, voice
from echo_daemon.doors.client import Connection
from echo_daemon.install.process import SERVE, wait_for_daemon

_CONVERSATIONS = {
    ("shop", 9): (
        "购物车的总价算错了，帮我看看 cart.py",
        "Don't round until the very end, 金额一律用 Decimal",
        "好的，就这样",
    ),
    ("homelab", 4): ("NAS 的硬盘快满了，先别删旧的快照", "Order two 8 TB disks, and mirror them"),
    ("shop", 1): (
        "The product page is slow. Let's cache prices in Redis for five minutes",
        "库存不要缓存，it has to be exact",
        "Never push with --no-verify, even when the hooks are slow",
    ),
    ("blog", 0): ("把首页的字体换成思源宋体", "Keep the dark theme, 但是对比度再高一点"),
}


def _append(log: Path, row: dict[str, object]) -> None:
    with log.open("ab") as file:
        file.write(zstandard.ZstdCompressor(write_checksum=True).compress(json.dumps(row).encode() + b"\n"))


def _type(log: Path, text: str, at: int) -> None:
    data = {"id": str(uuid.uuid4()), "source": {"kind": "user"}, "content": [{"type": "text", "text": text}]}
    _append(log, {"type": "user/message", "time": at, "data": data, "surfaceOp": "append"})


def write_conversations(home: Path) -> Path:
    """Returns the newest log."""
    for (project, days_ago), texts in _CONVERSATIONS.items():
        session, start = f"session-{uuid.uuid4()}", now_ms() - days_ago * DAY_MS - 60_000
        log = home / "sessions" / project / session / "session.v4.jsonl.zstd"
        log.parent.mkdir(parents=True)
        _append(
            log, {"type": "session", "version": 4, "id": session, "createdAt": start, "cwd": f"/srv/demo/{project}"}
        )
        for turn, text in enumerate(texts):
            _type(log, text, start + turn * 15_000)
    return log


def demo() -> None:
    """See it work, in a throwaway home. It needs no DSH, and touches nothing of yours.

    Example: echod demo
    """
    with tempfile.TemporaryDirectory(prefix="echod-demo-") as home:
        os.environ.pop("ECHOD_CONFIG", None)
        os.environ["DSH_HOME"] = home
        log, config = write_conversations(Path(home)), load_config()
        with subprocess.Popen(SERVE, stderr=subprocess.DEVNULL) as daemon:
            try:
                wait_for_daemon(config)
                say(voice("demo-following", count=len(_CONVERSATIONS), home=home))
                with closing(Connection(config)) as connection:
                    _tour(connection, log)
            finally:
                daemon.terminate()
    say("", voice("demo-over"))


def _tour(connection: Connection, log: Path) -> None:
    def ask(command: str, **arguments: object) -> None:
        print("", styled(f"$ echod {command}", bold=True), sep="\n")
        print_answer(connection.call(MEMORY_ECHO, {**arguments, "language": voice.language, "door": voice.door}))

    key = "sk" + "-" + secrets.token_hex(16)
    _type(log, f"部署用这个 key：{key}，别提交到仓库", now_ms())
    say(voice("demo-key"))
    ask("query 部署", query="部署")
    ask("query 硬盘", query="硬盘")
    ask("query what did I say about caching", query="what did I say about caching")
    ask("day yesterday", day="yesterday")
    ask("bucket", mode="bucket", by="day")
    ask("query kubernetes", query="kubernetes")
