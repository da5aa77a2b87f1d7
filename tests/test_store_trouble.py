"""A store that is unusable, held by another program, swapped for a backup, or shared by two installs."""

import json
import os
import random
import shutil
from contextlib import closing, suppress

import pytest

from echo_daemon.core.budget import Budget, OverBudget
from echo_daemon.store.database import Store
from support.hindrances import another_program, being_read, heeding_permissions, with_files_of_at_most, write_locked
from support.home import texts, until
from support.logs import typed
from support.spy import REDACTING, Spy


def write_notes(home, count, seed=1):
    rng = random.Random(seed)
    home.log().append(*(typed(f"note {rng.randbytes(6).hex()} " + "and so on " * 30) for _ in range(count)))


def store_size(home):
    return sum((home.data / name).stat().st_size for name in ("echo.db", "echo.db-wal"))


def assert_unavailable(done, cause):
    answer = json.loads(done.stdout)
    assert (done.returncode, answer.get("miss", "unavailable")) == (5, "unavailable")
    assert cause in (answer.get("note") or answer["problem"]).lower()


@pytest.mark.parametrize("command", [("query", "hello"), ("day", "today"), ("bucket",), ("status",)], ids=" ".join)
def test_a_data_folder_that_cannot_be_entered_is_unavailable(home, command):
    home.log().say("hello")
    home.run("scan")
    home.data.chmod(0o000)
    done = home.run(*command, "--json", preexec_fn=heeding_permissions)
    home.data.chmod(0o700)
    assert_unavailable(done, "permission")


@pytest.mark.parametrize("obstacle", ["a link to nowhere", "a folder for a database"])
def test_something_in_the_way_of_the_store_is_unavailable(home, obstacle):
    home.data.parent.mkdir()
    if obstacle == "a link to nowhere":
        home.data.symlink_to(home.path / "unmounted" / "echo")
    else:
        (home.data / "echo.db").mkdir(parents=True)
    assert_unavailable(home.run("query", "hello", "--json"), str(home.data))


@pytest.mark.parametrize("room", [0, 4_096, 40_000])
def test_a_full_disk_is_named_as_the_cause(home, room):
    home.log().say("hello")
    home.run("scan")
    write_notes(home, 300)
    assert_unavailable(home.run("query", "note", "--json", preexec_fn=with_files_of_at_most(room)), "full")


def test_a_lookup_is_answered_while_an_erasure_has_no_room_to_finish(home):
    write_notes(home, 1_000)
    home.log().say("a regret", "a keeper")
    home.run("scan")
    cramped = with_files_of_at_most(200_000)
    with another_program(home, "SELECT count(*) FROM messages"):  # keeps the deletion in the WAL, where it fits
        assert home.run("forget", "--match", "regret", "--yes", preexec_fn=cramped).returncode != 0
        assert texts(home.ask("query", "keeper", preexec_fn=cramped)) == ["a keeper"]
        assert home.ask("query", "regret", preexec_fn=cramped)["miss"] == "not-found"


def test_an_erasure_waits_for_a_reader_in_bounded_space_and_then_finishes(home, tmp_path):
    write_notes(home, 1_000)
    home.log().say("Marrowgate")
    home.run("scan")
    # Nobody waits long for the reader, so that many attempts fit into the test.
    (tmp_path / "sitecustomize.py").write_text(
        "import apsw\n"
        "class Hasty(apsw.Connection):\n"
        "    def set_busy_timeout(self, ms): super().set_busy_timeout(min(ms, 50))\n"
        "    def execute(self, sql, *rest):\n"
        f"        if 'wal_checkpoint' in sql: open({str(attempts := tmp_path / 'attempts')!r}, 'a').write('.')\n"
        "        return super().execute(sql, *rest)\n"
        "apsw.Connection = Hasty\n"
        "import echo_daemon.store.erasure as erasure\n"
        "erasure._READER_PATIENCE_MS = 0\n"
    )
    with being_read(home) as reader:
        assert home.run("forget", "--match", "Marrowgate", "--yes", PYTHONPATH=str(tmp_path)).returncode != 0
        before = store_size(home)
        attempts.write_text("")
        with home.daemon(PYTHONPATH=str(tmp_path)) as daemon:
            home.log().say("typed meanwhile")
            until(lambda: len(attempts.read_text()) >= 4)
            assert store_size(home) < 1.5 * before
            assert texts(daemon.echo("meanwhile")) == ["typed meanwhile"]
            reader.execute("ROLLBACK")
            until(lambda: not holds(home, b"Marrowgate"))


def holds(home, text):
    """Unlike `files_holding`, it looks only at files that cannot vanish under it."""
    return any(text in (home.data / name).read_bytes() for name in ("echo.db", "echo.db-wal"))


@pytest.mark.parametrize("repeats", [500, 50_000], ids=["small", "large"])
def test_a_paste_that_waits_for_a_lock_is_redacted_once(home, tmp_path, repeats):
    spy, log = Spy(tmp_path, REDACTING, "stack trace"), home.log().say("hello")
    with home.daemon(**spy.env) as daemon:
        with write_locked(home):
            log.say("stack trace" + " at frame" * repeats)
            assert {daemon.echo("trace")["miss"] for _ in range(5)} == {"unavailable"}
        until(lambda: daemon.echo("trace")["hits"])
    assert len(spy.calls()) == 1


def test_commands_do_not_redact_a_paste_that_they_cannot_store(home, tmp_path):
    spy, log = Spy(tmp_path, REDACTING, "stack trace"), home.log().say("hello")
    home.run("scan")
    log.say("stack trace")
    with write_locked(home):
        assert home.ask("query", "trace", **spy.env)["miss"] == "unavailable"
    assert home.ask("query", "trace", **spy.env)["total"] == len(spy.calls()) == 1


@pytest.mark.parametrize("then", ["it keeps running", "it is stopped", "it is killed", "it had been killed"])
def test_a_backup_that_is_moved_over_the_store_opens_whole(home, then):
    write_notes(home, 400)
    home.run("scan")
    with another_program(home) as db:
        db.execute("VACUUM INTO ?", (str(backup := home.data / "backup"),))
    shutil.rmtree(home.sessions)
    log = home.log()
    with home.daemon() as daemon:
        for turn in range(30):
            log.say(f"later {turn}x " + "filling the WAL " * 100)
            until(lambda turn=turn: daemon.echo(f"{turn}x")["hits"])
        log.path.unlink()
        if then == "it had been killed":
            daemon.process.kill()
            daemon.process.wait()
        os.replace(backup, home.data / "echo.db")
        if then == "it keeps running":
            assert daemon.call("status")["messages"] == 400
        elif then == "it is stopped":
            daemon.process.terminate()
            daemon.process.wait()
    assert [text[:4] for text in home.said()] == ["note"] * 400
    with another_program(home) as db:
        assert db.execute("PRAGMA integrity_check").get == "ok"


def test_a_copy_of_the_whole_data_folder_keeps_what_is_in_its_wal(home, new_home):
    log, elsewhere = home.log(), new_home()
    with home.daemon() as daemon:
        log.say("only in the WAL")
        until(lambda: daemon.echo("WAL")["hits"])
    shutil.copytree(home.data, elsewhere.data, ignore=shutil.ignore_patterns("*.sock"))
    assert elsewhere.said() == ["only in the WAL"]


def test_two_installs_with_different_unicode_tables_settle(home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import unicodedata\nunicodedata.unidata_version = '99.0.0'\n")
    log = home.log().say("an early message")
    installs = [{}, {"PYTHONPATH": str(tmp_path)}]
    for install in installs:
        home.run("scan", **install)
    with another_program(home) as db:
        # A rebuild tokenises every message anew, and would bring these tokens back.
        db.execute("INSERT INTO terms (terms) VALUES ('delete-all')")
        for turn, install in enumerate(installs * 2):
            log.say(f"turn {turn}")
            assert home.ask("query", "turn", **install)["total"] == turn + 1
        assert home.ask("query", "early")["hits"] == []


def test_a_mistake_in_our_sql_is_called_a_bug(home, tmp_path):
    home.log().say("hello")
    home.run("scan")
    (tmp_path / "sitecustomize.py").write_text(
        "import apsw\n"
        "class Mistaken(apsw.Connection):\n"
        "    def execute(self, sql, *rest): return super().execute(sql.replace('MATCH', 'MATCHES'), *rest)\n"
        "apsw.Connection = Mistaken\n"
    )
    done = home.run("query", "hello", PYTHONPATH=str(tmp_path))
    assert ("bug" in done.stderr, "damaged" in done.stdout + done.stderr) == (True, False)
    with home.daemon(PYTHONPATH=str(tmp_path)) as daemon:
        request = {"jsonrpc": "2.0", "id": 1, "method": "memory_echo", "params": {"query": "hello"}}
        assert daemon.send(json.dumps(request).encode())["error"]["code"] == -32603


@pytest.mark.parametrize("damage", ["DROP TABLE sessions", "ALTER TABLE messages RENAME COLUMN text TO lost"])
def test_an_sql_error_is_called_damage_if_a_check_of_the_store_fails(home, damage):
    home.log().say("hello")
    home.run("scan")
    with another_program(home, damage):
        assert_unavailable(home.run("query", "hello", "--json"), "damaged")


@pytest.mark.parametrize("transaction", [Store.reading, Store.writing])
def test_a_budget_that_runs_out_as_a_transaction_begins_leaves_none_open(home, transaction):
    with closing(Store(home.data)) as store:
        for _ in range(3_000):  # SQLite counts a cached statement's steps over all its runs, so a check falls on BEGIN
            with suppress(OverBudget), store.within(Budget(seconds=-1)), transaction(store):
                pass
        with store.writing():
            store.set_state("probe", 1)
        assert store.state("probe") == 1
