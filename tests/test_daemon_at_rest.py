"""With nothing to do, or nothing that it can do, the daemon sleeps. When it ends, so do its processes."""

import random
import signal
from contextlib import closing

import pytest

from support.hindrances import heeding_permissions, only_on_linux, write_locked
from support.home import until
from support.processes import descendants, is_running
from support.spy import REDACTING, Spy

pytestmark = only_on_linux

_NOTING_SLEEP = """
import selectors
select = selectors.DefaultSelector.select
def noting(self, timeout=None):
    if timeout is None or timeout <= 0.7:
        return select(self, timeout)
    if not (events := select(self, 0.7)):
        open({path!r}, "a").write(".")
    return events
selectors.DefaultSelector.select = noting
"""


def note_sleeps(folder, more=""):
    """The file grows when the event loop has slept for most of a second, as one that spins or hurries never does."""
    (sleeps := folder / "sleeps").touch()
    (folder / "sitecustomize.py").write_text(_NOTING_SLEEP.format(path=str(sleeps)) + more)
    return sleeps


def no_sessions_folder(home):
    home.sessions.rename(home.path / "away")


def a_file_for_a_sessions_folder(home):
    no_sessions_folder(home)
    home.sessions.touch()


def a_closed_sessions_folder(home):
    home.sessions.chmod(0o000)


def links_that_lead_nowhere(home):
    (home.sessions / "loop").symlink_to("loop")
    (home.sessions / "dangling").symlink_to("nowhere")


def an_unreadable_log(home):
    home.log().say("out of reach").path.chmod(0o000)


def a_garbage_log(home):
    home.log().path.write_bytes(random.Random(1).randbytes(500_000))


def a_damaged_store(home):
    (garbage := home.data / "garbage").write_bytes(b"garbage!" * 1000)
    garbage.replace(home.data / "echo.db")


def a_bad_config(home):
    home.configure("exclude = [")


@pytest.mark.parametrize(
    "trouble",
    [
        no_sessions_folder,
        a_file_for_a_sessions_folder,
        a_closed_sessions_folder,
        links_that_lead_nowhere,
        an_unreadable_log,
        a_garbage_log,
        a_damaged_store,
        a_bad_config,
    ],
)
def test_the_daemon_comes_to_rest(home, tmp_path, trouble):
    sleeps = note_sleeps(tmp_path)
    home.log().say("hello")
    with home.daemon(preexec_fn=heeding_permissions, PYTHONPATH=str(tmp_path)) as daemon:
        trouble(home)
        daemon.echo("hello")  # which makes it notice
        sleeps.write_text("")
        until(lambda: sleeps.read_text() and not descendants(daemon.process.pid))
        assert "event=bug" not in (home.path / "serve.log").read_text()
    if home.sessions.is_dir():
        home.sessions.chmod(0o700)


def test_upkeep_that_never_satisfies_the_daemon_is_tried_less_and_less_often(home, tmp_path):
    """As after an upgrade, when the daemon's helpers run other code than it does."""
    sleeps = note_sleeps(
        tmp_path, "import sys, unicodedata\nif 'serve' in sys.orig_argv: unicodedata.unidata_version = '99.0.0'\n"
    )
    home.log().say("hello")
    home.run("scan")
    with home.daemon(PYTHONPATH=str(tmp_path)):
        until(sleeps.read_text)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_workers_in_the_middle_of_a_backlog_end_with_the_daemon(home, tmp_path, ending):
    spy, rng = Spy(tmp_path, REDACTING, "held"), random.Random(1)
    for _ in range(4):
        home.log().say("held").append({"type": "x", "data": rng.randbytes(1_200_000).hex()})
    with spy.holding(), home.daemon(settle=False, **spy.env) as daemon:
        until(spy.calls)
        assert_all_end_with(daemon, ending, at_least=2)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_helpers_that_are_idle_or_wait_for_a_lock_end_with_the_daemon(home, tmp_path, ending):
    spy = Spy(tmp_path, REDACTING, "Helix")
    with home.daemon(**spy.env) as daemon, write_locked(home), closing(home.connect()) as waiting:
        waiting.socket.sendall(
            b'{"jsonrpc": "2.0", "id": 1, "method": "memory_add", "params": {"key": "editor", "value": "Helix"}}\n'
        )
        until(spy.calls)
        daemon.call("overview")
        assert_all_end_with(daemon, ending, at_least=2)


def assert_all_end_with(daemon, ending, at_least):
    family = descendants(daemon.process.pid)
    assert len(family) >= at_least
    daemon.process.send_signal(ending)
    daemon.process.wait(60)
    until(lambda: not any(map(is_running, family)), seconds=30)  # less than a helper waits for a lock
