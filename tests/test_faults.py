"""Kills, locks, full disks, damage, and input at the stated limits."""

import gzip
import io
import os
import random
import resource
import signal
import sys
import threading
import time
import zipfile
from contextlib import closing
from pathlib import Path

import apsw
import pytest
import zstandard

from echo_daemon.store.schema import MIGRATIONS
from support.home import texts, until
from support.logs import frame, line, typed

KILLS = int(os.environ.get("KILLS", 6))


def test_sigkill_at_random_moments_loses_and_doubles_nothing(new_home):
    home, fresh, rng, done = new_home(), new_home(), random.Random(1), threading.Event()
    logs = [home.log()]

    def write(rng):
        while not done.wait(0.003):
            log, draw = rng.choice(logs), rng.random()
            if draw < 0.02:
                logs.append(log.fork() if draw < 0.005 else home.log())
            elif draw < 0.025:  # enough to need the backfill process
                home.log().append(
                    *(typed(f"bulk {n}") for n in range(200)), {"type": "x", "data": rng.randbytes(250_000).hex()}
                )
            else:
                log.rows.append(typed(f"消息 {draw}"))
                data = frame(line(log.rows[-1]))
                log.write(data[: (cut := rng.randrange(len(data)))])
                log.write(data[cut:])

    writer = threading.Thread(target=write, args=(random.Random(2),))
    writer.start()
    try:
        for _ in range(KILLS):
            process = home.start()
            time.sleep(rng.uniform(0.1, 0.9))  # the moment of the kill, not a wait
            process.kill()
            assert process.wait() == -signal.SIGKILL
    finally:
        done.set()
        writer.join()
    fresh.sessions.symlink_to(home.sessions)
    with home.daemon() as daemon:
        expected = fresh.stored()
        assert daemon.call("status")["messages"] == len(expected) > 0
        buckets = daemon.echo("消息", mode="bucket")
        assert buckets["total"] == sum("消息" in message["text"] for message in expected)
    assert sorted(home.stored(), key=str) == sorted(expected, key=str)
    assert home.run("doctor").returncode == 0


def test_a_locked_store_answers_from_what_it_has_and_catches_up(home):
    log = home.log().say("before")
    with home.daemon() as daemon:
        with closing(apsw.Connection(str(home.data / "echo.db"))) as other:
            other.set_busy_timeout(60_000)
            other.execute("BEGIN EXCLUSIVE")
            log.say("during")
            assert texts(daemon.echo("before")) == ["before"]
            answer = daemon.echo("during")
            assert (answer["miss"], "locked" in answer["note"]) == ("unavailable", True)
        assert texts(until(lambda: (answer := daemon.echo("during"))["hits"] and answer)) == ["during"]


def test_a_full_disk_loses_nothing(home):
    home.log().say("before")
    home.call("scan")
    home.log().append(*(typed(os.urandom(10).hex() + " during") for _ in range(3000)))
    full = home.run("query", "during", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)))
    assert (full.returncode, "could not be read" in full.stdout) == (5, True)
    assert len(home.said()) == 3001


@pytest.mark.parametrize("damage", ["header", "pages", "cut"])
def test_a_damaged_store_is_unavailable_until_it_is_repaired(home, damage):
    gone = home.log().append(*(typed(f"orphan {n} " + "x" * 200) for n in range(2000)))
    home.log().say("still in a log")
    home.call("memory_add", key="editor", value="Helix")
    home.call("scan")
    gone.path.unlink()
    data = bytearray((path := home.data / "echo.db").read_bytes())
    page = data.index(b"orphan 1000 ") // 4096 * 4096
    path.write_bytes(
        {
            "header": b"garbage!" * 4 + data[32:],
            "pages": data[:page] + bytes(4096) + data[page + 4096 :],
            "cut": data[:page],
        }[damage]
    )
    with home.daemon(settle=False) as daemon:
        answer = daemon.echo("orphan 1000")
        assert (answer["miss"], "doctor" in answer["note"]) == ("unavailable", True)
        assert home.run("doctor").returncode == 1
        assert home.run("doctor", "--repair").returncode == 0
        until(lambda: daemon.echo("still in a log")["hits"])
        assert daemon.call("status")["messages"] > (0 if damage == "cut" else 1900)
    assert home.ask("memory", "list")["total"] == 1
    assert list(home.data.glob("echo.db.damaged-*"))


def test_a_store_from_a_newer_program_is_not_written(home):
    home.call("scan")
    with closing(apsw.Connection(str(home.data / "echo.db"))) as db:
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    home.log().say("hello")
    done = home.run("scan")
    assert (done.returncode, "upgrade" in done.stderr) == (5, True)


@pytest.mark.parametrize("dump", sorted(Path(__file__).with_name("stores").glob("*.db.gz")), ids=lambda path: path.stem)
def test_a_store_of_each_released_schema_opens_whole(home, dump):
    home.data.mkdir(parents=True)
    (home.data / "echo.db").write_bytes(gzip.decompress(dump.read_bytes()))
    (home.data / "forgotten.jsonl").write_bytes(
        dump.with_name(dump.name.replace("db.gz", "forgotten.jsonl")).read_bytes()
    )
    home.log().append(typed("regretted", id="m3"))
    assert home.said() == ["硬盘快满了", "cache the prices"]
    (hit,) = home.echo("硬盤", includeExpired=True, context=1)["hits"]
    assert (hit["project"], hit["sessionTitle"], hit["after"][0]["text"]) == (
        "/srv/shop",
        "My title",
        "cache the prices",
    )
    assert home.ask("memory", "match", "which editor?")["entries"][0]["value"] == "Helix"


def capped(megabytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    return limit if sys.platform == "linux" else None


def test_an_enormous_row_and_very_many_frames_are_read_in_bounded_memory_and_once(home):
    log = home.log().say("before")
    with log.path.open("ab") as file, zstandard.ZstdCompressor(write_checksum=True).stream_writer(file) as one_frame:
        for opening in (b'{"type":"tool/result","data":"', b'{"data":"'):
            for part in (opening, *[b"x" * 2**20] * 400, b'"}\n'):
                one_frame.write(part)
        one_frame.write(line(typed("same frame")))
    log.write(frame(line({"type": "step/end"})) * 115_000)
    log.say("after")
    assert home.ask("scan", preexec_fn=capped(250))["added"] == 3
    assert home.ask("status")["pendingLogs"] == 0


def test_a_message_of_8_mb_is_kept_and_a_longer_one_reported(home):
    at_limit = ("a long paste, 很长 " * 400_000).encode()[: 8 * 2**20 - 7].decode(errors="ignore") + " needle"
    home.log().say(at_limit, "y " * 2**22 + "y", "after")
    scanned = home.ask("scan", preexec_fn=capped(600))
    assert (scanned["added"], "over 8 MB" in scanned["unreadable"][0]["reason"]) == (2, True)
    assert texts(home.echo("needle")) == [at_limit]


@pytest.mark.parametrize(
    "unit",
    [
        "password=",
        "eyJaaaaaaaaaaaa.",
        "a://b:c",
        "密码 a1b2 ",
        "curl -u a:b ",
        "-----BEGIN ",
        "Cookie: a=",
        "A1b/",
        "token='",
        "key ",
    ],
)
def test_redaction_stays_linear_on_a_megabyte_of_one_near_miss(home, unit):
    home.log().say(unit * (2**20 // len(unit.encode())))
    assert home.ask("scan", preexec_fn=capped(400))["added"] == 1


@pytest.mark.parametrize(("start", "filler"), [("password=a", "."), ("Cookie: a=b; ", "x"), ("key aAB", "1")])
def test_redaction_stays_linear_on_a_megabyte_of_one_value(home, start, filler):
    home.log().say(start + filler * 2**20 + "z9")
    assert home.ask("scan", preexec_fn=capped(400))["added"] == 1


def test_an_export_streams_and_one_past_the_limits_is_refused(home, tmp_path):
    chat = (
        b'{"uuid": "c", "chat_messages": [{"sender": "human", "text": "hi"}, {"sender": "assistant", "text": "%s"}]}'
        % (b"x" * 100_000)
    )
    archive = zipfile.ZipFile(big := tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("conversations.json", "w") as member:
        for part in (b"[", *[chat + b","] * 3000, chat, b"]"):
            member.write(part)
    assert home.ask("import", big, preexec_fn=capped(150))["read"] == 3001

    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("conversations.json", "[]")
        archive.infolist()[0].file_size = 9 * 2**30
    big.write_bytes(buffer.getvalue())
    assert "past the limit" in home.run("import", big, preexec_fn=capped(150)).stderr


def test_fifteen_thousand_logs_cost_few_descriptors_and_are_not_read_again(home):
    for number in range(15_000):
        home.log(f"/srv/project{number % 50}").say(f"message {number}")
    home.run("scan")
    with home.daemon(settle=False) as daemon:
        status = daemon.call("status")
        assert (status["logs"], status["messages"], status["pendingLogs"]) == (15_000, 15_000, 0)
        assert len(list(Path(f"/proc/{daemon.process.pid}/fd").glob("*"))) < 30
    assert "backfill" not in (home.path / "serve.log").read_text()


def test_a_folder_that_cannot_be_listed_is_named(home):
    home.log().say("healthy")
    (loop := home.sessions / "loop").symlink_to("loop")
    assert [log["path"] for log in home.ask("status")["unreadable"]] == [str(loop)]
    assert "unreadable" in home.echo("absent")["note"]
