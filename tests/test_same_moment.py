"""A tombstone keeps out the copies of its message, and nothing else that was said at that millisecond."""

import json
from contextlib import closing

import apsw

from support.conversations import nameless_fork, pack, record_of, returned
from support.exports import written
from support.logs import DAY, now
from support.vendors import claude

CLAUDES_MOMENT = 1_750_000_000_000


def forget_the_old_plugins_copy(home, text, at, session):
    import_from_the_old_plugin(home, text, at, session)
    assert home.ask("forget", "--match", text, "--yes")["count"] == 1


def import_from_the_old_plugin(home, text, at, session):
    with closing(apsw.Connection(str(path := home.path / "old.db"))) as db:
        db.execute("CREATE TABLE utterance (id INTEGER PRIMARY KEY, text, said_at, session_id)")
        db.execute("INSERT INTO utterance VALUES (1, ?, ?, ?)", (text, at, session))
    home.run("import", path).check_returncode()


def test_a_vendors_message_and_a_logs_do_not_keep_each_other_out(new_home):
    first, second = new_home(), new_home()
    first.log().say("regretted", at=CLAUDES_MOMENT)
    second.run("import", written(second, "claude.json", [claude("c", "regretted")]))
    for home in (first, second):
        assert home.ask("forget", "--match", "regretted", "--yes")["count"] == 1
    first.run("import", written(first, "claude.json", [claude("c", "innocent")]))
    second.log().say("innocent", at=CLAUDES_MOMENT)
    assert first.said() == second.said() == ["innocent"]


def test_the_old_plugins_tombstone_spares_other_sessions_however_they_arrive(home):
    at = now() - DAY
    forget_the_old_plugins_copy(home, "regretted", at, "one")
    nameless_fork(home.log(id="one").say("regretted", at=at))
    home.log().say("from a log", at=at)
    line = {"id": "ab" * 12, "text": "from another machine", "saidAt": at, "sessionId": "two"}
    (export := home.path / "laptop.jsonl").write_text(json.dumps(line))
    home.run("import", export)
    assert sorted(home.said()) == ["from a log", "from another machine"]
    with closing(apsw.Connection(str(home.data / "echo.db"))) as db:
        db.execute("DROP TABLE logs")
    assert "repaired" in home.run("doctor", "--repair").stdout
    assert sorted(home.said()) == ["from a log", "from another machine"]


def test_a_message_forgotten_as_the_old_plugins_copy_stays_out_of_a_record_of_its_log(home):
    forget_the_old_plugins_copy(home, "regretted", at := now() - DAY, "one")
    record = record_of(home, pack(home, home.log(id="one").say("regretted", "harmless", at=at)))
    assert ("regretted" in record, "harmless" in record) == (False, True)


def test_a_quotation_under_the_old_plugins_id_goes_when_the_logs_message_is_forgotten(home):
    import_from_the_old_plugin(home, "regretted", at := now() - DAY, "one")
    log = home.log().say("look it up").append(returned(home.run("query", "regretted").stdout))
    home.log(id="one").say("regretted", at=at)
    home.run("forget", "--match", "regretted", "--yes")
    assert "regretted" not in record_of(home, pack(home, log))
