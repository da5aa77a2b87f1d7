"""A well-used store of format 1 opens whole, however often its upgrade is killed."""

import json
import random
import subprocess
from contextlib import closing, suppress

import apsw
import pytest

from support import used_store
from support.exports import claim, remembered, with_memories
from support.home import ECHOD, texts, until

FILLERS = 5_000


@pytest.fixture
def records(home):
    return used_store.install(home)


def database(home):
    return closing(apsw.Connection(str(home.data / "echo.db")))


def assert_holds(home, records):
    """Every record that the store's own release exported, with every field that it had."""
    found = [json.loads(line) for line in home.run("export", "--all").stdout.splitlines() if "filler" not in line]
    assert len(found) == len(records)
    assert [record for record in records if not any(record.items() <= one.items() for one in found)] == []


def test_messages_memories_and_forgotten_ids_are_unchanged(home, records):
    assert_holds(home, records)
    assert home.ask("import", used_store.write_chats(home))["added"] == 0
    assert texts(home.ask("query", "硬盤", "--include-expired")) == ["硬盘快满了"]
    (trip,) = home.ask("query", "trip", "--include-expired")["hits"]
    assert home.ask("show", trip["id"])["hits"][0]["sessionTitle"] == "Lisbon in May"
    assert home.ask("memory", "match", "写提交信息")["entries"][0]["value"] == "用英文"
    assert ["damaged" in log["path"] for log in home.ask("status")["unreadable"]] == [True]


def test_the_unfinished_erasure_is_finished_and_a_forks_title_goes_too(home, records):
    def is_owed():
        with database(home) as db:
            return bool(db.execute("SELECT value FROM state WHERE name = 'unerased'").get)

    (home.data / "echo.db.damaged-20260101-000000").write_text("unerased Medlar")
    assert is_owed() and home.files_holding("Sloe")
    home.run("scan").check_returncode()
    assert (is_owed(), home.files_holding("Medlar"), home.files_holding("Sloe")) == (False, [], [])


def test_what_was_excluded_stays_out_until_the_config_lifts_it(home, records):
    assert "confidential" not in home.said()
    home.configure("")
    assert "confidential" in home.said()


def test_migration_jobs_go_on_where_they_were(home, records):
    with_memories(home.path / "waiting.zip", "Allergic to walnuts")
    waiting, failed = home.ask("memory", "migrate")["jobs"]
    assert (waiting["state"], failed["state"], "no credit" in failed["note"]) == ("waiting", "failed", True)
    with home.daemon() as daemon:
        assert "Tuesdays" in claim(daemon)["prompt"]
    assert remembered(home) == ["Keeps bees in Yunnan", "用英文"]


def add_fillers(home, rng):
    """So that there is time to kill each step: memories slow the migration, and messages the reindex."""

    def filler():
        return " ".join(("filler", *(rng.randbytes(3).hex() for _ in range(8))))

    with database(home) as db, db:
        rows = [(n, n.to_bytes(12), n * 1000, filler()) for n in range(1, FILLERS + 1)]
        db.executemany("INSERT INTO messages VALUES (?, ?, 'dsh', 1, ?, NULL, 0, ?)", rows)
        db.execute("UPDATE state SET value = value + ? WHERE name = 'messages'", (FILLERS,))
        db.executemany("INSERT INTO memories VALUES (NULL, ?, 'x', 'manual', 1)", [(filler(),) for _ in rows])


def kill_scan_once_it_has_written(home, size):
    """The WAL grows within the migration, the reindex and the erasure, so its size picks a moment in one of them."""

    def written():
        with suppress(FileNotFoundError):
            return (home.data / "echo.db-wal").stat().st_size
        return 0

    with subprocess.Popen([ECHOD, "scan"], env=home.env, stdout=subprocess.DEVNULL) as scan:
        until(lambda: scan.poll() is not None or written() > size, pause=0.0002)
        scan.kill()


@pytest.mark.parametrize("seed", range(2))
def test_an_upgrade_that_is_killed_again_and_again_loses_nothing(home, records, seed):
    add_fillers(home, rng := random.Random(seed))
    for megabytes in (0, 1, 2, 2, 3, 3, 4):
        kill_scan_once_it_has_written(home, (megabytes + rng.random()) * 2**20)
        with database(home) as db:
            assert db.execute("PRAGMA integrity_check").get == "ok"
    assert_holds(home, records)
    assert sum(bucket["count"] for bucket in home.ask("bucket", "filler", "--include-expired")["buckets"]) == FILLERS
    assert home.ask("memory", "list", "filler")["total"] == FILLERS
    assert home.files_holding("Medlar") == home.files_holding("Sloe") == []
