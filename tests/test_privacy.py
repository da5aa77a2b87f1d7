"""Secrets never reach our files, and forgotten text leaves them."""

import json
import random
import stat
from contextlib import closing

import apsw
import pytest

from echo_daemon.api.context import Context
from echo_daemon.api.table import OPERATIONS
from echo_daemon.core.errors import Failure
from echo_daemon.core.messages import Tombstone
from echo_daemon.store.database import Store
from echo_daemon.store.messages import replace_text
from support.home import in_english, texts, until
from support.logs import DAY, now, titled, typed
from support.secrets import api_key
from support.vendors import chatgpt

PRIVATE = "xylophonist 魑魅魍魉"
TRACES = ("xylophonist", "phonist", "魑魅", "魍魉")


def traces(home):
    return [(trace, name) for trace in TRACES for name in home.files_holding(trace)]


def test_no_secret_reaches_any_file_by_any_path(home, tmp_path):
    keys = [api_key(seed) for seed in range(8)]
    log = home.log().append(
        typed(f"backfill {keys[0]}"), titled(f"cut {keys[1][:20]}", "fallback"), titled(f"my {keys[1]}")
    )
    (tmp_path / "ours.jsonl").write_text(
        json.dumps({"id": "ab" * 12, "text": keys[2], "saidAt": now(), "sessionId": "s"})
    )
    (tmp_path / "theirs.json").write_text(json.dumps([chatgpt("c", keys[3])]))
    with home.daemon() as daemon:
        log.say(f"tail {keys[4]}")
        until(lambda: daemon.echo("tail")["hits"])
        daemon.echo(keys[4])
        for command in (
            ("import", tmp_path / "ours.jsonl"),
            ("import", tmp_path / "theirs.json"),
            ("memory", "add", "deploy", keys[5]),
            ("memory", "add", "数据库密码", keys[5][3:15]),
            ("recall", "save", keys[6]),
            ("recovery", "create", keys[7]),
        ):
            assert home.run(*command).returncode == 0
        assert [name for key in keys for name in home.files_holding(key[3:15])] == []
        written = [
            path for folder in (home.path / "data", home.path / "recovery") for path in (folder, *folder.rglob("*"))
        ]
        assert {stat.S_IMODE(path.stat().st_mode) for path in written} == {0o600, 0o700}
    listed = home.run("secrets").stdout
    assert (listed.count("api-key"), "rotate" in listed, "incomplete" in listed) == (4, True, True)


def test_forgotten_text_is_erased_while_the_daemon_serves_and_never_returns(home, tmp_path):
    rng = random.Random(1)
    log = home.log(version=3)
    with home.daemon() as daemon:
        for batch in range(30):  # enough to split pages and merge index segments
            log.append(
                *(typed(f"filler {rng.random()} " * rng.randint(1, 30), now() - rng.randrange(DAY)) for _ in range(40))
            )
            log.append(*([typed(f"{PRIVATE} {batch}"), titled(PRIVATE)] if batch % 10 == 3 else [typed("ok")]))
            daemon.echo()
        fork = log.fork()
        home.log().append(titled(f"about the {PRIVATE}"))
        daemon.settle()
        (tmp_path / "before.jsonl").write_text(home.run("export").stdout, encoding="utf-8")
        assert traces(home)
        result = home.ask("forget", "--match", "XYLOPHONIST", "--yes")
        assert (result["count"], result["stillIn"]["logs"]) == (3, sorted((str(log.path), str(fork.path))))
        assert traces(home) == []
        log.upgrade().fork()
        home.run("import", tmp_path / "before.jsonl")
        assert daemon.echo("xylophonist")["miss"] == "not-found"
    for file in home.data.glob("echo.db*"):
        file.unlink()
    assert len(home.said()) == 30 * 41 - 3
    assert traces(home) == []
    assert (
        "xylophonist"
        not in home.run("recovery", "show", home.ask("recovery", "create", "--session", log.id)["code"]).stdout
    )


def test_forget_shows_what_will_go_and_asks(home):
    home.log().say(PRIVATE, "stays")
    for arguments, stdin, status in ((["--dry-run"], "", 0), ([], "n\n", 1), ([], "", 2)):
        done = home.run("forget", "--match", "魑魅", *arguments, stdin=stdin)
        assert (done.returncode, PRIVATE in done.stdout, len(home.said())) == (status, True, 2)
    assert home.run("forget", "--match", "魑魅", stdin="y\n").returncode == 0
    assert home.said() == ["stays"]


@pytest.mark.parametrize(
    "arguments", [[], ["--match", ""], ["--match", " "], ["--session", "", "--expired"], ["--before", "1/2"]]
)
def test_forget_refuses_to_guess(home, arguments):
    home.log().say("stays")
    assert home.run("forget", *arguments, "--yes").returncode == 2
    assert home.said() == ["stays"]


@pytest.mark.parametrize(
    ("choice", "left"),
    [
        ({"session": "a"}, ["b new"]),
        ({"project": "/srv/b"}, ["a old", "a recent"]),
        ({"before": "2d"}, ["b new"]),
        ({"expired": True}, ["a recent", "b new"]),
        ({"match": "recent", "session": "b"}, ["a old", "a recent", "b new"]),
        ({"match": "what did I say about recents?"}, ["a old", "a recent", "b new"]),
    ],
)
def test_what_each_choice_forgets(home, choice, left):
    home.log("/srv/a", "a").say("a old", at=now() - 40 * DAY).say("a recent", at=now() - 3 * DAY)
    home.log("/srv/b", "b").say("b new")
    home.call("forget", **choice)
    assert home.call("status")["messages"] == len(left)
    assert home.said() == left


def test_forget_names_the_other_memories_that_hold_the_words(home):
    home.log(str(home.path)).say(PRIVATE)
    code = home.call("recovery_create")["code"]
    excerpt = home.call("recall_save", root=str(home.path), role="user", text=f"quoted: {PRIVATE}")
    home.call("memory_add", key="music", value=PRIVATE)
    copies = home.call("forget", ids=[home.echo()["hits"][0]["id"][:6]])["stillIn"]
    assert (copies["recovery"], copies["excerpts"][0].split()[0], copies["memories"]) == (
        [code],
        excerpt["id"],
        ["1 (music)"],
    )


def test_an_erasure_that_cannot_finish_fails_and_is_taken_up_again(home):
    home.log().say(PRIVATE, "stays")
    with closing(Context(home.config)) as context, closing(Store(home.data)) as reader:
        context.scan()
        context.store.wait_for_locks(50)
        with reader.reading():
            reader.value("SELECT count(*) FROM messages")
            with pytest.raises(Failure, match="not yet erased"), in_english():
                OPERATIONS["forget"].call(context, {"match": "魑魅"})
        home.call("scan")
        assert traces(home) == []


def test_a_crash_after_the_record_was_written_is_completed(home):
    home.log().say(PRIVATE, "stays")
    (hit,) = home.echo("魑魅")["hits"]
    tombstone = Tombstone(bytes.fromhex(hit["id"]), "dsh", hit["sessionId"], hit["saidAt"])
    (home.data / "forgotten.jsonl").write_text(f'{{"forgotten": "to\n{json.dumps(tombstone.to_json())}\n')
    assert home.said() == ["stays"]
    assert traces(home) == []


def test_better_rules_reach_stored_rows_but_a_users_patterns_only_when_applied(home):
    home.log().say("placeholder", "badge EMP-123456")
    home.call("scan")
    with closing(Store(home.data)) as store, store.writing():
        replace_text(
            store, store.value("SELECT key FROM messages WHERE text = 'placeholder'"), "placeholder", api_key()
        )
        store.run("DELETE FROM state WHERE name = 'rules'")
    home.configure('[redaction]\npatterns = ["EMP-[0-9]+"]')
    assert home.said() == ["[REDACTED:api-key]", "badge EMP-123456"]
    assert home.files_holding(api_key()[3:]) == []
    assert "badge [REDACTED:custom]" in home.run("secrets", "--apply", stdin="n\n").stdout
    assert texts(home.ask("query", "123456")) == ["badge EMP-123456"]
    assert home.run("secrets", "--apply", "--yes").returncode == 0
    assert home.said()[1] == "badge [REDACTED:custom]"
    assert home.files_holding("123456") == []


def test_forgetting_deletes_the_backups_of_a_repair(home):
    home.log().say(PRIVATE, "stays")
    home.call("scan")
    with closing(apsw.Connection(str(home.data / "echo.db"))) as db:
        db.execute("DROP TABLE logs")
    assert "repaired" in home.run("doctor", "--repair").stdout
    assert home.ask("forget", "--match", "魑魅", "--yes")["deletedBackups"]
    assert traces(home) == []
