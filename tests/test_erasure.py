"""An erasure covers every file of ours, and what was forgotten survives the loss of either record of it."""

import shutil
from contextlib import closing

import apsw
import pytest

from support.conversations import nameless_fork
from support.home import until

PRIVATE = "the safe behind the Vermeer"


def damage_table(home, table):
    path = home.data / "echo.db"
    with closing(apsw.Connection(str(path))) as db:
        page = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", (table,)).get
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    "command", [("forget", "--match", "Vermeer", "--yes"), ("memory", "edit", "1", "--value", "sold")]
)
def test_an_erasure_that_damage_stopped_is_finished_by_the_repair(home, command):
    if command[0] == "forget":
        home.log().say(PRIVATE)
    else:
        home.run("memory", "add", "valuables", PRIVATE)
    home.log().say("stays")
    home.run("scan")
    damage_table(home, "sqlite_autoindex_export_jobs_1")
    damage_table(home, "export_jobs")
    assert home.run(*command).returncode == 5
    assert "repaired" in home.run("doctor", "--repair").stdout
    home.run("scan")
    assert (home.files_holding("Vermeer"), home.said()) == ([], ["stays"])


def test_what_a_killed_repair_left_is_erased_too(home):
    home.log().say(PRIVATE, "stays")
    home.run("scan")
    for name in ("echo.db.new", "echo.db.new-wal", "echo.db.damaged-20260101-000000-wal"):
        shutil.copy(home.data / "echo.db", home.data / name)
    home.run("forget", "--match", "Vermeer", "--yes")
    assert home.files_holding("Vermeer") == []


@pytest.mark.parametrize("part", ["key", "value"])
def test_editing_a_memory_erases_its_old_words_and_their_tokens(home, part):
    old = {"key": "valuables", "value": "insured"} | {part: "Vermeer 维米尔 " * 15}
    with home.daemon() as daemon:
        entry = daemon.call("memory_add", **old)
        daemon.call("memory_edit", id=entry["id"], **{part: "sold"})
        assert [home.files_holding(trace) for trace in ("ermeer", "维米")] == [[], []]


@pytest.mark.parametrize("loss", [lambda file: file.unlink(), lambda file: file.write_text("")], ids=["gone", "empty"])
def test_each_record_of_the_forgotten_restores_the_other(home, loss):
    log, record = home.log().say(PRIVATE, "stays"), home.data / "forgotten.jsonl"
    home.run("forget", "--match", "Vermeer", "--yes")
    with home.daemon() as daemon:
        loss(record)
        nameless_fork(log).say("later")
        until(lambda: daemon.echo("later")["hits"])
        assert daemon.echo("Vermeer")["miss"] == "not-found"
    for file in home.data.glob("echo.db*"):
        file.unlink()
    assert home.said() == ["stays", "later"]


def test_the_table_alone_keeps_a_message_out_through_a_repair(home):
    home.log().say(PRIVATE, "stays")
    home.run("forget", "--match", "Vermeer", "--yes")
    (home.data / "forgotten.jsonl").unlink()
    damage_table(home, "logs")
    assert "repaired" in home.run("doctor", "--repair").stdout
    assert (home.said(), (home.data / "forgotten.jsonl").exists()) == (["stays"], True)
