"""A config that is being saved, has just been edited, or is given to one command."""

import socket

import pytest

from echo_daemon.core.config import load_config
from echo_daemon.doors.daemon.config_watch import ConfigWatch
from support.hindrances import another_program
from support.home import texts, until
from support.logs import DAY, now
from support.spy import REDACTING, Spy

WHOLE = 'retention_days = 90\nauto_scan_days = 7\nexclude = [\n  "/srv/clinic",\n  "/srv/lawyer",\n]\n'
MID_SAVE = {
    "missing": None,
    "empty": "",
    "only a comment": "# echo-daemon\n",
    "cut after a key": "retention_days = 90\n",
    "cut within a list": WHOLE.partition('  "/srv/lawyer"')[0],
}


def leave_mid_save(home, state):
    if MID_SAVE[state] is None:
        home.config.file.unlink()
    else:
        home.configure(MID_SAVE[state])


@pytest.mark.parametrize("state", MID_SAVE)
def test_the_daemon_reads_nothing_that_was_kept_out_while_the_config_is_being_saved(home, state):
    home.configure(WHOLE)
    private = home.log("/srv/lawyer/will").say("who inherits")
    home.log().say("too old", at=now() - 20 * DAY).say("allowed")
    with home.daemon() as daemon:
        leave_mid_save(home, state)
        private.say("and who does not")
        daemon.echo("inherits")
        daemon.settle()
        home.configure(WHOLE)
        assert texts(daemon.echo()) == ["allowed"]


def test_redaction_patterns_hold_while_the_config_is_being_saved(home):
    home.configure("[redaction]\npatterns = ['PATIENT-[0-9]+']\n")
    log = home.log().say("hello")
    with home.daemon() as daemon:
        home.configure("[redaction]\n")
        daemon.echo()
        log.say("the chart of PATIENT-4471")
        until(lambda: daemon.echo("chart")["hits"])
    assert home.files_holding("4471") == []


def test_a_command_that_starts_while_the_config_is_being_saved_keeps_its_exclusions(home, tmp_path):
    home.configure(WHOLE)
    home.log("/srv/clinic").say("the diagnosis")
    home.run("scan")
    home.configure("")
    # The editor finishes as soon as the command has read the empty file.
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, tomllib\n"
        "loads = tomllib.loads\n"
        f"def save_after(text): pathlib.Path({str(home.config.file)!r}).write_text({WHOLE!r}); return loads(text)\n"
        "tomllib.loads = save_after\n"
    )
    assert home.ask("scan", PYTHONPATH=str(tmp_path))["messages"] == 0


@pytest.mark.parametrize("state", ["missing", "empty"])
def test_a_command_beside_the_daemon_waits_as_long_as_the_daemon_does(home, state):
    home.configure(WHOLE)
    home.log("/srv/clinic").say("the diagnosis")
    with home.daemon():
        leave_mid_save(home, state)
        assert home.ask("scan")["messages"] == 0


def test_the_socket_of_a_killed_daemon_does_not_keep_an_exclusion_in_force(home):
    home.configure(WHOLE)
    home.log("/srv/clinic").say("the diagnosis")
    home.run("scan")
    with socket.socket(socket.AF_UNIX) as leftover:
        leftover.bind(bytes(home.config.socket))
    home.config.file.unlink()
    assert home.ask("scan")["messages"] == 1


def test_an_exclusion_is_lifted_once_the_change_has_lasted_and_each_save_starts_the_wait_again(home, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(home.path))
    home.configure(WHOLE)
    watch = ConfigWatch(load_config(), now=0)

    def excluded_at(second):
        watch.has_changed(second)
        return sorted(watch.config.settings.exclude)

    home.configure('exclude = ["/srv/bank"]')
    assert excluded_at(100) == excluded_at(105) == ["/srv/bank", "/srv/clinic", "/srv/lawyer"]
    home.configure("")
    assert excluded_at(109) == excluded_at(115) == ["/srv/bank", "/srv/clinic", "/srv/lawyer"]
    assert excluded_at(200) == []


def test_each_edit_of_exclude_holds_for_the_very_next_message(home):
    logs = [home.log(f"/srv/client{number}").say(f"before {number}") for number in range(5)]
    witness = home.log()
    with home.daemon():
        for number, log in enumerate(logs):
            home.configure(f"exclude = {[log.cwd for log in logs[: number + 1]]}")
            log.say(f"after {number}")
            witness.say(f"witness {number}")
            until(lambda number=number: home.files_holding(f"witness {number}"))  # a lookup would check the config
    assert home.files_holding("after ") == []


@pytest.mark.parametrize("padding", [0, 100_000], ids=["on the loop", "in a process"])
def test_an_edit_of_exclude_holds_for_a_read_that_is_under_way(home, tmp_path, padding):
    spy, log = Spy(tmp_path, REDACTING, "the verdict"), home.log("/srv/court")
    with home.daemon(**spy.env) as daemon:
        with spy.holding():
            log.say("the verdict" + " etc" * padding)
            until(spy.calls)
            home.configure('exclude = ["/srv/court"]')
        until(lambda: "config_reloaded" in (home.path / "serve.log").read_text())
        daemon.settle()
        assert daemon.call("status")["messages"] == 0


def test_the_config_option_holds_for_its_command_and_for_nothing_else(home):
    home.configure('retention_days = 60\nexclude = ["/srv/clinic"]')
    home.log().say("ten days ago", at=now() - 10 * DAY)
    home.log("/srv/clinic").say("the diagnosis")
    (other := home.path / "other.toml").write_text("retention_days = 3")
    with home.daemon() as daemon, another_program(home) as db:
        assert home.ask("query", "ten days", "--config", other)["miss"] == "expired"
        assert home.ask("status", ECHOD_CONFIG=str(other))["retentionDays"] == 3
        assert home.run("--config", other, "scan").returncode == 0
        assert db.execute("SELECT valid_until - said_at FROM messages").fetchall() == [(60 * DAY,)]
        assert texts(daemon.echo()) == texts(home.ask("query")) == ["ten days ago"]
