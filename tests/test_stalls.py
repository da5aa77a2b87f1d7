"""Large work never runs on the daemon's event loop, and nobody waits for it. `python -m bench --stalls` times it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.hindrances import another_program, being_read, only_on_linux
from support.home import until
from support.logs import DAY, now, typed
from support.spy import ENCODING, FOLDING, REDACTING, Spy

pytestmark = only_on_linux

MARKER = "Wrenfield"
PASTE = f"{MARKER}: 连接超时, retrying with backoff\n" * 25_000  # a few hundred bytes on disk


def assert_others_are_answered_meanwhile(home, daemon, spy, start_the_work):
    """The work is held at the function that is spied on, so a reply to another client has overtaken it."""
    with ThreadPoolExecutor(1) as thread, spy.holding(), closing(home.connect()) as other:
        work = thread.submit(start_the_work)
        until(spy.calls)
        assert spy.calls_on_the_loop(daemon) == []
        assert other.call("memory_match", text="which editor?") == {"entries": []}
    return work.result()


@pytest.mark.parametrize("plain", [False, True], ids=["zstd", "plain"])
def test_a_paste_is_taken_in_apart(home, tmp_path, plain):
    spy, log = Spy(tmp_path, REDACTING, MARKER), home.log(plain=plain).say("hello")
    with home.daemon(**spy.env) as daemon:
        assert_others_are_answered_meanwhile(home, daemon, spy, lambda: log.say(PASTE))
        until(lambda: daemon.call("status")["messages"] == 2)


@pytest.mark.parametrize("query", ["retrying", "超时", "why was it retrying?"])
def test_hits_in_pastes_are_found_apart(home, tmp_path, query):
    home.log().say(PASTE, PASTE + "again")
    home.run("scan")
    spy = Spy(tmp_path, FOLDING, PASTE[:20_000])
    with home.daemon(**spy.env) as daemon:
        answer = assert_others_are_answered_meanwhile(home, daemon, spy, lambda: daemon.echo(query))
    assert len(answer["hits"]) == 2


@pytest.mark.parametrize(
    ("part", "arguments"), [("hits", {"limit": 3_000}), ("buckets", {"mode": "bucket", "days": 0.001})]
)
def test_a_long_answer_is_made_apart(home, tmp_path, part, arguments):
    home.log().append(*(typed(f"{MARKER} {number}", now() - DAY - 100_000 * number) for number in range(3_000)))
    home.run("scan")
    spy = Spy(tmp_path, ENCODING, MARKER)
    with home.daemon(**spy.env) as daemon:
        answer = assert_others_are_answered_meanwhile(home, daemon, spy, lambda: daemon.echo(**arguments))
    assert len(answer[part]) == 3_000


def test_memories_are_indexed_by_their_import_and_not_by_the_next_turn(home, tmp_path):
    memories = [{"key": f"{MARKER} topic{number}", "value": f"fact {number}"} for number in range(1_000)]
    (file := home.path / "memories.json").write_text(json.dumps(memories))
    spy = Spy(tmp_path, FOLDING, MARKER)
    with home.daemon(**spy.env) as daemon:
        daemon.call("memory_import", file=str(file))
        assert daemon.call("memory_match", text="about topic77")["entries"][0]["value"] == "fact 77"
        assert spy.calls()
        assert spy.calls_on_the_loop(daemon) == []


def test_the_index_is_rebuilt_apart(home, tmp_path):
    home.log().say(f"{MARKER} is short, but there might be a million")
    home.run("scan")
    spy = Spy(tmp_path, FOLDING, MARKER)
    with (tmp_path / "sitecustomize.py").open("a") as file:
        file.write("import unicodedata\nunicodedata.unidata_version = '99.0.0'\n")
    with spy.holding():
        process = home.start(**spy.env)
        try:
            until(spy.calls)
            assert process.pid not in {call.pid for call in spy.calls()}
            with closing(until(home.connect)) as other:
                assert other.call("memory_match", text="which editor?") == {"entries": []}
        finally:
            process.kill()
            process.wait()


def test_a_sweep_lists_the_logs_on_a_thread(home, tmp_path):
    home.log(f"/srv/{MARKER}").say("hello")
    spy = Spy(tmp_path, "os:scandir", MARKER)
    with home.daemon(**spy.env) as daemon:
        spy.forget()
        assert_others_are_answered_meanwhile(home, daemon, spy, lambda: home.configure("auto_scan_days = 90"))


def test_a_long_wal_is_copied_into_the_store_on_a_thread(home, tmp_path):
    spy, log = Spy(tmp_path, "echo_daemon.store.database:Store.run", "wal_checkpoint"), home.log()
    with home.daemon(**spy.env) as daemon:
        with being_read(home), another_program(home) as db:
            db.execute("INSERT INTO state VALUES ('ballast', zeroblob(6000000))")
        log.say("a small append")
        until(lambda: (home.data / "echo.db").stat().st_size > 6_000_000)
        until(spy.calls)
        assert spy.calls_on_the_loop(daemon) == []
