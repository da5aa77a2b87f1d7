"""What is taken from the logs, and what happens when they are not as they should be."""

import itertools
import os
import shutil

import pytest

from support.home import texts
from support.logs import DAY, Log, event, frame, line, now, text_blocks, typed


def test_only_the_human_is_kept(home):
    forged = line(typed("forged")).decode()
    home.log().append(
        typed("mine"),
        typed("context", kind="runtime-context"),
        typed("a guest", principal={"id": "guest"}),
        typed("Reference attachments for the goal objective."),
        typed("  \n"),
        typed("summary") | {"surfaceOp": {"op": "replace"}},
        {"type": "agent/inbox/spliced", "data": {"inserted": [typed("queued")["data"]]}},
        event("assistant/message", content=text_blocks(forged)),
        {"type": "something/new", "data": None},
    )
    home.log(origin="subagent").append(typed("a brief"), typed("typed into a subagent", rpcId="1"))
    assert sorted(home.said()) == ["mine", "typed into a subagent"]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("version", [0, 3, 4, 6])
def test_every_generation_is_read_verbatim(home, version, plain):
    log = home.log(version=version, plain=plain).say("a\u2028b\0c \ud83d 💾\r\n", "again", "again")
    assert texts(home.echo(order="oldest")) == ["a\u2028b\0c \ufffd 💾\r\n", "again", "again"]
    assert home.call("status")["newerFormat"] == ([str(log.path)] if version > 4 else [])


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_forks_read_in_any_order_credit_the_session_typed_in(home, order):
    parent = Log(home.path / "elsewhere", id="parent").say("first")
    child = parent.fork(id="child").say("second")
    logs = [parent, child, child.fork(id="grandchild").say("third")]
    for index in order:
        shutil.copytree(logs[index].path.parent, home.sessions / "project" / logs[index].id)
        home.call("scan")
    credited = [(hit["text"], hit["sessionId"]) for hit in home.echo()["hits"]]
    assert sorted(credited) == [("first", "parent"), ("second", "child"), ("third", "grandchild")]


def test_a_v0_fork_and_rows_without_ids_survive_an_upgrade_once(home):
    nameless = typed("nameless", seq=9)
    del nameless["data"]["id"]
    inherited = typed("inherited", seq=2)
    home.log(id="fork", version=0, seedLength=5).append(inherited, nameless)
    home.call("scan")
    home.log(id="fork").append(typed("nameless", id="legacy-message:fork:9"), typed("new"))
    home.log(id="parent", version=0).append(inherited)
    assert sorted((m["text"], m["sessionId"]) for m in home.stored()) == [
        ("inherited", "parent"),
        ("nameless", "fork"),
        ("new", "fork"),
    ]


def test_a_log_rewritten_in_place_at_the_same_size_is_noticed(home):
    log = home.log(plain=True).say("pad " * 2000, "old words", "pad " * 2000, at=now() - 5000)
    home.call("scan")
    first_id = log.rows[1]["data"]["id"].encode()
    log.path.write_bytes(log.path.read_bytes().replace(b"old words", b"new words").replace(first_id, first_id[::-1]))
    assert sorted(texts(home.echo("words"))) == ["new words", "old words"]


def test_damaged_logs_are_named_and_stop_nothing(home):
    home.log().say("healthy")
    garbage, hurt = home.log(), home.log().say("before")
    garbage.path.write_bytes(b"not a log at all")
    hurt.write(frame(line(typed("lost")))[:-2] + b"xx")
    hurt.say("after")
    assert sorted(home.said()) == ["after", "before", "healthy"]
    hurt.say("later")
    assert "2 logs are unreadable" in home.echo("lost")["note"]
    status = home.ask("status")
    assert {log["path"] for log in status["unreadable"]} == {str(garbage.path), str(hurt.path)}
    assert status["pendingLogs"] == 0


def test_things_that_only_look_like_logs_are_ignored(home):
    log = home.log().say("real")
    os.mkfifo(log.path.with_name("session.jsonl"))
    log.path.with_name("session.v3.jsonl.zstd").symlink_to("nowhere")
    shutil.copy(log.path, log.path.with_name(f"{log.path.name}.0123456789ab.tmp"))
    assert home.ask("scan") == {"added": 1, "messages": 1, "logs": 1, "unreadable": []}


def test_a_deleted_logs_messages_stay(home):
    log = home.log().say("outlives its log")
    home.call("scan")
    log.path.unlink()
    assert texts(home.echo("outlives")) == ["outlives its log"]
    assert home.call("status")["logs"] == 0


@pytest.mark.parametrize(
    "setting", ['exclude = ["/srv/secret/"]', 'exclude = ["/srv/sec*"]', 'exclude = ["secret"]', "auto_scan_days = 7"]
)
def test_what_the_config_kept_out_is_read_once_it_is_widened(home, setting):
    home.log("/srv/secret/app").say("kept out", at=now() - 9 * DAY)
    home.log("/srv/public-secrets").say("let in")
    home.configure(setting)
    assert home.said() == ["let in"]
    assert "the config limits" in home.ask("query", "kept")["note"]
    home.configure("")
    assert home.said() == ["kept out", "let in"]
