"""The socket and the watching, against the real process."""

import json
import os
import shutil
import signal
import socket
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echo_daemon.api.table import OPERATIONS
from echo_daemon.doors.dsh.methods import METHODS
from support.home import Client, children, texts, until
from support.logs import DAY, Log, now, typed


def request(method="status", **fields):
    return json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, **fields}).encode()


def test_an_append_is_found_by_the_very_next_lookup(home):
    log = home.log().say("first")
    with home.daemon() as daemon:
        for turn in range(20):
            log.say(f"turn{turn}x")
            assert texts(daemon.echo(f"turn{turn}x")) == [f"turn{turn}x"]
        assert daemon.call("status")["watching"] == "events"
    assert "turn" not in (home.path / "serve.log").read_text()


def test_a_bad_request_gets_an_error_and_the_connection_lives_on(home):
    with home.daemon() as daemon:
        for line, code in (
            (b"{", -32700),
            (b"\xff", -32700),
            (b"[" * 100_000, -32700),
            (b"[]", -32600),
            (b'{"id": 1, "method": "status"}', -32600),
            (request("memory_echo", params={"query": "x" * 3_000_000}), -32600),
            (request("nothing"), -32601),
            (request(params=[1]), -32602),
            (request("memory_echo", params={"since": "soon"}), -32602),
            (request("memory_echo", params={"timeZone": "../../etc"}), -32602),
        ):
            assert daemon.send(line)["error"]["code"] == code
        assert daemon.send(b'{"jsonrpc": "2.0", "method": "status"}\n\n' + request() + b"\r")["id"] == 7
        assert daemon.echo("\ud83d")["miss"] == "empty-db"


def test_no_request_reaches_a_bug(home):
    home.log().say("hello")
    values = st.sampled_from(
        [None, True, -1, 0, 2, 1e300, 10**30, "", "a", "last", "current", "\0", "\ud83d", "@9", [], [1], ["abcd"], {}]
    )
    # Not those that take a path, which chance could point anywhere.
    fields = {
        name: [field.alias for field in operation.request_type.model_fields.values()]
        for name, operation in (OPERATIONS | METHODS).items()
        if not {"file", "root"} & operation.request_type.model_fields.keys()
    }
    with home.daemon() as daemon:

        @given(st.data(), st.binary(min_size=1, max_size=20).filter(lambda junk: b"\n" not in junk and junk.strip()))
        def fuzz(data, junk):
            assert "error" in daemon.send(junk)
            for method, names in fields.items():
                params = data.draw(st.dictionaries(st.sampled_from(names), values, max_size=3))
                assert daemon.send(request(method, params=params)).get("error", {}).get("code") != -32603, (
                    method,
                    params,
                )

        fuzz()


def test_one_instance_readiness_and_a_clean_stop(home):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(home.path / "notify"))
        manager.settimeout(60)
        with home.daemon(NOTIFY_SOCKET=str(home.path / "notify")) as daemon:
            assert manager.recv(64) == b"READY=1"
            second = home.run("serve")
            assert (second.returncode, "already" in second.stderr) == (1, True)
            assert home.ask("status")["pid"] == daemon.process.pid
            daemon.process.terminate()
            assert daemon.process.wait(60) == 0
    assert not home.config.socket.exists()
    assert "Traceback" not in (home.path / "serve.log").read_text()


def test_a_sessions_folder_that_is_missing_then_a_link_then_replaced(home):
    with home.daemon() as daemon:
        assert str(home.sessions) in daemon.echo()["note"]
        Log(home.path / "real").say("behind a link")
        home.sessions.symlink_to(home.path / "real")
        until(lambda: daemon.echo("link")["hits"])
        home.log().say("through the link")
        until(lambda: daemon.echo("through")["hits"])
        for word in ("replaced", "recreated"):
            home.sessions.unlink() if home.sessions.is_symlink() else shutil.rmtree(home.sessions)
            home.log().say(word)
            until(lambda word=word: daemon.echo(word)["hits"])
        assert daemon.echo()["total"] == 4


def test_without_events_polling_finds_new_logs_and_status_says_so(home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import errno, watchdog.observers\n"
        "def start(self): raise OSError(errno.ENOSPC, 'inotify watch limit reached')\n"
        "watchdog.observers.Observer.start = start\n"
    )
    home.sessions.mkdir()
    with home.daemon(PYTHONPATH=str(tmp_path)) as daemon:
        home.log().say("unannounced")
        until(lambda: daemon.echo("unannounced")["hits"])
        assert "polling" in home.run("status").stdout


def test_the_callers_log_is_checked_even_if_no_event_tells_of_it(home):
    log = home.log().say("old")
    os.utime(log.path, (1, 1))
    for _ in range(12):
        home.log().say("newer")
    os.link(log.path, outside := home.path / "outside")
    with home.daemon() as daemon:
        log.path = outside  # writes through this name raise no event
        log.say("quietly", "asking")
        assert texts(daemon.echo("quietly", caller={"sessionId": log.id})) == ["quietly"]


def test_a_large_backlog_is_unavailable_until_read_and_leaves_no_workers(home):
    for _ in range(40):
        home.log().append(
            *(typed(os.urandom(12).hex() + " 词" * 9) for _ in range(150)),
            {"type": "x", "data": os.urandom(60_000).hex()},
        )
    with home.daemon(settle=False) as daemon:
        early = daemon.echo("absent")
        assert early["miss"] == "unavailable" or daemon.call("status")["pendingLogs"] == 0
        daemon.settle()
        assert (daemon.echo("absent")["miss"], daemon.call("status")["messages"]) == ("not-found", 6000)
        until(lambda: not children(daemon.process.pid))


def test_the_config_is_followed_while_serving(home):
    home.log().say("ancient", at=now() - 40 * DAY)
    with home.daemon() as daemon:
        assert daemon.echo("ancient")["miss"] == "expired"
        for setting, miss, why in (
            ("retention_days = 0", None, "Found"),
            ("enabled = false", "unavailable", "enabled"),
            ("exclud = []", "unavailable", "exclud: unknown key"),
        ):
            home.configure(setting)
            answer = daemon.echo("ancient")
            assert (answer["miss"], why in answer["note"]) == (miss, True)
        home.log("/srv/private").say("typed while the config was wrong")
        home.configure('exclude = ["/srv/private"]')
        assert daemon.echo("typed")["miss"] == "not-found"


def test_without_auto_scan_a_log_is_read_once_it_changes(home):
    home.configure("auto_scan = false")
    log = home.log().say("from before")
    with home.daemon() as daemon:
        assert "auto_scan" in daemon.echo("before")["note"]
        log.say("from after")
        assert daemon.echo("from")["total"] == 2


def test_a_stalled_client_or_a_stopped_daemon_holds_nobody_up(home):
    home.log().say("hello " * 50_000)
    with home.daemon() as daemon, closing(Client(home.config.socket)) as stalled:
        stalled.socket.sendall((request("memory_echo") + b"\n") * 50 + b'{"half')
        assert daemon.echo("hello")["total"] == 1
        daemon.process.send_signal(signal.SIGSTOP)
        assert home.ask("query", "hello")["total"] == 1
        assert "does not answer" in home.run("doctor").stdout


def test_an_older_daemon_is_noticed_and_passed_by(home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import echo_daemon, echo_daemon.render.catalogue\n"
        "echo_daemon.__version__ = '0.0.1'\n"
        "echo_daemon.render.catalogue.PHRASES['sentence'] = ('old', 'old')"
    )
    home.log().say("hello")
    with home.daemon(PYTHONPATH=str(tmp_path)) as daemon:
        assert (daemon.echo()["note"], home.ask("query")["note"]) == ("old", "Found 1 message.")
        assert "echod setup" in home.run("status").stdout
        assert home.run("doctor").returncode == 1


def test_the_daemon_leaves_when_its_data_folder_is_deleted(home):
    with home.daemon() as daemon:
        shutil.rmtree(home.data)
        assert daemon.process.wait(60) == 1


@pytest.mark.parametrize("name", ["我的 home 100%", "long" * 30])
def test_unusual_homes_and_an_empty_environment(new_home, name):
    home = new_home(name)
    home.env = {"DSH_HOME": str(home.path), "HOME": str(home.path), "LC_ALL": "C"}
    home.log("/srv/我的 博客").say("硬盘")
    with home.daemon():
        assert home.ask("status")["running"]
        assert "我的 博客" in home.run("query", "硬盘").stdout
    home.config.socket.unlink()


def test_a_tools_reply_is_capped_and_can_be_read_in_pages(home):
    long = "前言。" * 9_000 + "needle" + '"\n后记。' * 3_000
    home.log().say(*(f"短句 {n} " + "字" * 300 for n in range(50)), at=now() - DAY).say(long)
    with home.daemon() as daemon:

        def use(**arguments):
            reply = daemon.call("dsh_tool", name="memory_echo", arguments=arguments)["text"]
            assert len(reply.encode()) <= 8_000
            return [json.loads(line) for line in reply.split("\n") if line.startswith("{")], reply

        (hit,), _ = use(query="needle")
        assert "needle" in hit["text"]
        whole = ""
        while len(whole) < len(long):
            whole += use(ids=[hit["id"]], cursor=f"@{len(whole)}")[0][0]["text"]
        assert whole == long

        seen, cursor = [], ""
        while cursor is not None:
            hits, reply = use(query="短句", limit=500, order="oldest", cursor=cursor)
            seen += [hit["text"].split()[1] for hit in hits]
            cursor = reply.split('"')[-2] if "For the next page" in reply else None
        assert seen == list(map(str, range(50)))
        assert use(query="短句", context=50)[0]
        assert "not-found" in use(query="龘" * 4000)[1]
