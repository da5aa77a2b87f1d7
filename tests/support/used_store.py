"""A well-used store of format 1, pinned with the logs that it was made from and what its release exported of it.

To write it again, run `python -m support.used_store` in tests/, with ECHOD naming an echod of that format.
"""

import gzip
import json
import shutil
from contextlib import closing
from pathlib import Path

import apsw

from support.conversations import nameless_fork
from support.exports import claim, with_memories, written
from support.home import Home
from support.logs import titled, typed
from support.vendors import chatgpt, claude, deepseek, gemini

PINNED = Path(__file__).parent.parent / "stores/used"
EXCLUDE = 'exclude = ["/clients"]'
_MADE_IN = Path("/tmp/echod-used-store")
_START = 1_760_000_000_000


def write_logs(home):
    def said(number, text):
        return typed(text, _START + 1000 * number, id=f"m{number}")

    parent = home.log(id="parent").append(said(1, "硬盘快满了"), said(2, "regretted Quince"), titled("About the Sloe"))
    parent.fork(id="fork").append(said(3, "cache the prices"))
    nameless_fork(parent, id="nameless").append(said(4, "try the other way"))
    home.log(id="plain").append(said(5, "rotate the logs"), said(10, "unerased Medlar " * 900))
    home.log(id="named").append(said(6, "plan the trip"), titled("Lisbon in May"))
    home.log("/clients/acme", "excluded").append(said(7, "confidential"))
    damaged = home.log(id="damaged").append(said(8, "before the damage"))
    damaged.write(b"not a frame" * 9)
    damaged.append(said(9, "after the damage"))


def write_chats(home):
    chats = [vendor(vendor.__name__, f"asked {vendor.__name__}") for vendor in (chatgpt, claude, deepseek)]
    return written(
        home, "chats.json", [*chats, claude("other", "regretted Quince too"), gemini("Prompted asked gemini")]
    )


def install(home):
    """With its logs and its config, as an upgrade would find them. Returns the records that it holds."""
    write_logs(home)
    home.configure(EXCLUDE)
    home.data.mkdir(parents=True)
    (home.data / "echo.db").write_bytes(gzip.decompress((PINNED / "echo.db.gz").read_bytes()))
    shutil.copy(PINNED / "forgotten.jsonl", home.data)
    with closing(apsw.Connection(str(home.data / "echo.db"))) as db:
        places = str(_MADE_IN), str(home.path)
        db.execute("UPDATE logs SET path = CAST(replace(CAST(path AS TEXT), ?, ?) AS BLOB)", places)
        db.execute("UPDATE export_jobs SET path = replace(path, ?, ?)", places)
    return [json.loads(line) for line in (PINNED / "export.jsonl").read_text(encoding="utf-8").splitlines()]


def _use(home):
    write_logs(home)
    home.configure(EXCLUDE)
    gone = home.log(id="gone").say("its log is gone", at=_START)
    home.run("import", write_chats(home))
    shutil.rmtree(gone.path.parent)
    home.run("forget", "--match", "Quince", "--yes")
    home.run("memory", "add", "提交信息", "用英文")
    home.run("memory", "migrate", with_memories(home.path / "failed.zip", "Keeps bees in Yunnan"))
    with home.daemon() as daemon:
        daemon.call("migration_finish", id=claim(daemon)["id"], error="no credit")
    home.run("memory", "migrate", with_memories(home.path / "waiting.zip", "Allergic to walnuts"))
    home.run("memory", "delete", "3")


def _pin(home):
    with closing(apsw.Connection(str(home.data / "echo.db"))) as reader:
        reader.execute("BEGIN; SELECT count(*) FROM messages").fetchall()
        assert home.run("forget", "--match", "Medlar", "--yes").returncode, "a reader keeps it from erasing"
        reader.execute("COMMIT")
    (PINNED / "echo.db.gz").write_bytes(gzip.compress((home.data / "echo.db").read_bytes(), mtime=0))
    shutil.copyfile(home.data / "forgotten.jsonl", PINNED / "forgotten.jsonl")
    (PINNED / "export.jsonl").write_text(home.run("export", "--all").stdout, encoding="utf-8")


if __name__ == "__main__":
    _MADE_IN.mkdir()
    _use(Home(_MADE_IN))
    _pin(Home(_MADE_IN))
    shutil.rmtree(_MADE_IN)
