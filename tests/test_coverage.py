"""When some history cannot be read, every answer says so, and it is read as soon as it can be."""

import shutil

import pytest

from support.hindrances import heeding_permissions, only_on_linux, out_of_descriptors, write_locked
from support.home import texts, until
from support.logs import DAY, Log, now
from support.spy import REDACTING, Spy


@only_on_linux
def test_the_daemon_reads_again_unasked_after_running_out_of_descriptors(home):
    known = home.log().say("first")
    with home.daemon() as daemon:
        with out_of_descriptors(daemon.process.pid):
            known.say("in a known log")
            home.log("/srv/new").say("in a new log")
            assert daemon.echo("known")["miss"] == "unavailable"
        until(lambda: home.files_holding("in a known log") and home.files_holding("in a new log"))
        until(lambda: daemon.echo("absent")["miss"] == "not-found")
        assert daemon.call("status")["unreadable"] == []


def test_a_scan_reads_again_what_an_input_error_kept_it_from(home, tmp_path):
    home.log().say("on a flaky disk")
    (tmp_path / "sitecustomize.py").write_text(
        "import errno, os\ndef pread(*_): raise OSError(errno.EIO, 'Input/output error')\nos.pread = pread\n"
    )
    assert home.ask("query", "flaky", PYTHONPATH=str(tmp_path))["miss"] == "unavailable"
    scanned = home.ask("scan")
    assert (scanned["added"], scanned["unreadable"]) == (1, [])


@pytest.mark.parametrize("mode", [0o644, 0o311, 0o000], ids=oct)
@pytest.mark.parametrize("level", [0, 1], ids=["session", "project"])
def test_a_folder_that_cannot_be_entered_is_named(home, mode, level):
    home.log().say("healthy")
    folder = home.log("/srv/shut").say("out of reach").path.parents[level]
    folder.chmod(mode)
    try:
        (named,) = home.ask("status", preexec_fn=heeding_permissions)["unreadable"]
        doctor = home.run("doctor", preexec_fn=heeding_permissions)
        miss = home.ask("query", "reach", preexec_fn=heeding_permissions)
    finally:
        folder.chmod(0o700)
    assert named["path"].startswith(str(folder))
    assert (doctor.returncode, str(folder) in doctor.stdout, "unreadable" in miss["note"]) == (1, True, True)


def test_the_daemon_names_a_closed_folder_and_reads_it_once_it_opens(home):
    folder = home.log().say("out of reach").path.parent
    folder.chmod(0o600)
    with home.daemon(preexec_fn=heeding_permissions) as daemon:
        named = [log["path"] for log in daemon.call("status")["unreadable"]]
        folder.chmod(0o700)
        assert named == [str(folder)]
        until(lambda: daemon.echo("reach")["hits"])
        assert daemon.call("status")["unreadable"] == []


@pytest.mark.parametrize("has_logs", [True, False])
def test_history_in_segments_is_said_to_be_unread(home, has_logs):
    if has_logs:
        home.log().say("from before the switch")
    with home.daemon() as daemon:
        (home.sessions / ".segments").mkdir(parents=True)
        (home.sessions / ".segments/sessions.sqlite").touch()
        assert "sessions.sqlite" in daemon.echo("absent")["note"]
        assert "sessions.sqlite" in home.run("status").stdout
    assert "sessions.sqlite" in home.ask("query", "absent")["note"]
    doctor = home.run("doctor")
    assert (doctor.returncode, "sessions.sqlite" in doctor.stdout) == (1, True)


def assert_admits_unread_logs(look_up):
    assert look_up("postgres")["miss"] == "unavailable"
    hit = look_up("nginx")
    assert (texts(hit), hit["totalIsExact"], "locked" in hit["note"]) == (["nginx yesterday"], False, True)


def test_a_locked_store_with_newer_matches_unread_gives_no_false_expired_and_no_exact_total(home):
    log = home.log().say("postgres last year", at=now() - 300 * DAY).say("nginx yesterday", at=now() - DAY)
    with home.daemon() as daemon, write_locked(home):
        log.say("postgres and nginx today")
        assert_admits_unread_logs(daemon.echo)
        assert daemon.echo("nginx", mode="bucket")["totalIsExact"] is False
        assert "locked" in daemon.call("dsh_tool", name="memory_echo", arguments={"query": "nginx"})["text"]
        daemon.process.kill()
        assert_admits_unread_logs(lambda query: home.ask("query", query))


def test_a_locked_store_with_nothing_unread_answers_in_full(home):
    home.log().say("postgres last year", at=now() - 300 * DAY)
    home.run("scan")
    home.configure("retention_days = 100")  # upkeep that cannot be done
    with write_locked(home):
        assert home.ask("query", "postgres")["miss"] == "expired"


def test_the_daemon_is_not_behind_once_a_command_has_read_what_it_was_reading(home, tmp_path):
    spy, log = Spy(tmp_path, REDACTING, "a long paste"), home.log()
    with home.daemon(**spy.env) as daemon, spy.holding():
        log.say("a long paste " * 10_000)
        until(spy.calls)
        assert daemon.echo("absent")["miss"] == "unavailable"
        assert home.ask("scan")["added"] == 1
        assert daemon.echo("absent")["miss"] == "not-found"


def link_project(home, target):
    (link := home.sessions / target.name).symlink_to(target)
    return link


def is_found_without_a_sweep(daemon, text):
    """Sweeps are a minute apart."""
    return until(lambda: daemon.echo(text)["hits"], seconds=30)


@pytest.mark.parametrize("linked", ["before the start", "while it runs", "before its target exists"])
def test_a_new_log_in_a_linked_project_folder_is_found_like_any_other(home, linked):
    home.sessions.mkdir()
    disk = home.path / "other-disk"
    project = Log(disk).path.parents[1]
    if linked == "before its target exists":
        shutil.rmtree(disk)
    if linked != "while it runs":
        link_project(home, project)
    with home.daemon() as daemon:
        if linked == "while it runs":
            link_project(home, project)
        for word in ("heron", "egret"):
            Log(disk).say(word)
            assert is_found_without_a_sweep(daemon, word)
        assert daemon.call("status")["watching"] == "events"


def test_a_project_link_that_is_pointed_elsewhere_is_followed(home):
    home.sessions.mkdir()
    link = link_project(home, Log(home.path / "old-disk").path.parents[1])
    with home.daemon() as daemon:
        link.unlink()
        link_project(home, Log(home.path / "new-disk").path.parents[1])
        daemon.echo()
        Log(home.path / "new-disk").say("moved")
        assert is_found_without_a_sweep(daemon, "moved")
