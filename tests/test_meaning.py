"""Search by meaning, with the real model."""

import os
import re
import shutil
import signal
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import apsw
import pytest

from echo_daemon.core.files import locked
from echo_daemon.meaning import model
from support.home import Home, children, texts, until
from support.logs import DAY, now, typed
from support.terminal import on_a_terminal

# Tests have a scratch HOME, and should still use the hub's cache and settings of whoever runs them.
HUB = {"HF_HOME": str(Path.home() / ".cache/huggingface")} | {
    name: value for name, value in os.environ.items() if re.match("HF_|SSL_CERT|HTTPS?_PROXY|NO_PROXY", name, re.I)
}
NO_HUB = {"HF_HUB_OFFLINE": "1"}
DISK, ASKED = "NAS 的硬盘快满了，先别删旧的快照", "is the storage drive running out of space?"


@pytest.fixture(scope="session")
def published():
    """The model's files in the hub's cache."""
    if not model.has_libraries() and not os.environ.get("CI"):
        pytest.skip("search by meaning is not tested: `./run meaning` installs its extra and fetches its model")
    from huggingface_hub import hf_hub_download

    try:
        paths = [
            hf_hub_download(model.REPOSITORY, name, revision=model.REVISION, local_files_only=True)
            for name in model.SHA256
        ]
    except FileNotFoundError:
        assert not os.environ.get("CI")
        pytest.skip("search by meaning is not tested: `./run meaning` fetches its model")
    return Path(paths[0]).parent


@pytest.fixture(scope="session")
def converted(published, tmp_path_factory):
    """Once for all workers, since converting takes seconds."""
    shared = (
        tmp_path_factory.getbasetemp().parent
        if os.environ.get("PYTEST_XDIST_WORKER")
        else tmp_path_factory.getbasetemp()
    )
    with locked(shared):
        home = Home(shared / "model-home")
        done = home.run("meaning", "on", "--from", published, **NO_HUB)
        assert done.returncode == 0, done.stderr
    return model.folder(home.config)


@pytest.fixture
def talk(home):
    home.log("/srv/nas").say(DISK, at=now() - 3 * DAY)
    home.log("/srv/shop").say(
        "Let's cache prices in Redis for five minutes", "库存不要缓存，it has to be exact", at=now() - DAY
    )
    home.log("/srv/blog").say("把首页的字体换成思源宋体", "好的，就这样", "Never push with --no-verify")
    return home


@pytest.fixture
def meaningful(talk, converted):
    shutil.copytree(converted, model.folder(talk.config))
    assert talk.ask("meaning", "on", **NO_HUB)["on"]
    return talk


@pytest.fixture
def mirror():
    """One that has nothing."""

    class Nothing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.paths.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Nothing) as server:
        server.paths, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def embedded(daemon):
    until(lambda: daemon.call("status")["meaning"] == {"on": True, "pending": 0})
    return daemon


def by_meaning(daemon, query, **arguments):
    """On a busy machine, the first answers come by words alone."""
    return until(lambda: "starting" not in (answer := daemon.echo(query, **arguments))["note"] and answer)


def vectors(home):
    with closing(apsw.Connection(str(home.data / "echo.db"))) as db:
        return dict(db.execute("SELECT text, vector FROM vectors LEFT JOIN messages USING (key)"))


def test_it_is_off_until_asked_for_and_neither_setup_nor_the_demo_downloads(talk):
    for command in (["setup", "--no-service"], ["demo"]):
        assert talk.run(*command).returncode == 0
    assert talk.ask("status")["meaning"] == {"on": False, "pending": 0}
    assert (talk.ask("query", ASKED)["miss"], list(talk.path.rglob("huggingface"))) == ("not-found", [])


def test_fetching_from_the_hub_says_the_size_first(talk, published):
    done = talk.run("meaning", "on", **HUB)
    assert (done.returncode, f"{model.DOWNLOAD_MB} MB" in done.stderr) == (0, True)
    assert texts(talk.ask("query", ASKED)) == [DISK]


def test_setup_offers_it_on_a_terminal(talk, converted):
    shutil.copytree(converted, model.folder(talk.config))
    for reply, is_on in (("n", False), ("y", True)):
        assert f"{model.DOWNLOAD_MB} MB" in on_a_terminal(talk, "setup", "--no-service", typed=f"{reply}\n")
        assert talk.ask("meaning", "status")["on"] is is_on


def test_a_mirror_is_asked_instead_of_the_hub_and_a_wrong_file_is_refused(talk, published, tmp_path, mirror):
    done = talk.run("meaning", "on", HF_ENDPOINT=mirror.url)
    assert (done.returncode, mirror.url in done.stderr, "--from" in done.stderr) == (1, True, True)
    assert model.REVISION in mirror.paths[0]
    (tmp_path / model.WEIGHTS).write_bytes(b"something else")
    assert "download it again" in talk.run("meaning", "on", "--from", tmp_path).stderr
    assert not talk.ask("status")["meaning"]["on"]


def test_the_other_language_is_found_as_related_and_nothing_else_changes(meaningful):
    with meaningful.daemon() as daemon:
        (hit,) = by_meaning(embedded(daemon), ASKED)["hits"]
        assert (hit["text"], hit["match"]) == (DISK, "related")
        assert "库存不要缓存，it has to be exact" in texts(daemon.echo("what did I say about caching"))
        assert texts(daemon.echo("cache")) == ["Let's cache prices in Redis for five minutes"]
        for query in ("what did I say about my grandmother's birthday?", "kubernetes", "zq8f3a1c"):
            assert daemon.echo(query)["miss"] == "not-found"
        assert daemon.echo(ASKED, exact=True)["miss"] == "not-found"
        assert "the filters hid 1" in daemon.echo(ASKED, project="/srv/shop")["note"]
        assert daemon.echo(ASKED, mode="bucket")["total"] == 1
        meaningful.configure("retention_days = 2")
        assert by_meaning(daemon, ASKED)["miss"] == "expired"
        assert "ctranslate2" not in Path(f"/proc/{daemon.process.pid}/maps").read_text()


def test_a_long_message_is_found_by_its_middle_and_by_its_end(meaningful):
    filler = "The quarterly report lists the revenue of each region in a separate table. "
    middle = filler * 9 + "我的猫生病了，下午要带它去宠物医院看兽医，医生说猫需要打针吃药。" * 5 + filler * 9
    end = filler * 400 + "周末我们去海边游泳，记得带上泳衣、防晒霜和沙滩伞。" * 6
    meaningful.log().say(middle)
    meaningful.log().say(end)
    assert texts(meaningful.ask("query", "when do I take my sick cat to the vet?"))[0] == middle
    assert texts(meaningful.ask("query", "what should I bring for swimming at the beach?"))[0] == end


def test_the_newest_are_embedded_first_and_a_killed_daemon_goes_on(meaningful):
    meaningful.log().append(*(typed(f"note {n} on the weather", now() - DAY // 2 + 1000 * n) for n in range(1500)))
    with meaningful.daemon() as daemon:
        until(lambda: 0 < daemon.call("status")["meaning"]["pending"] < 1500)
        for pid in children(daemon.process.pid):
            os.kill(pid, signal.SIGSTOP)
        done = vectors(meaningful)
        assert "note 1499 on the weather" in done and DISK not in done
        answer = by_meaning(daemon, "what about the weather tomorrow?")
        assert (answer["complete"], "not yet searched by meaning" in answer["note"]) == (False, True)
        for pid in children(daemon.process.pid):
            os.kill(pid, signal.SIGKILL)
    with meaningful.daemon() as daemon:
        embedded(daemon)
    assert len(vectors(meaningful)) == 1506


def test_a_worker_that_hangs_costs_only_the_meaning(meaningful):
    with meaningful.daemon() as daemon:
        by_meaning(embedded(daemon), ASKED)
        workers = children(daemon.process.pid)
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
        answer = daemon.echo("what did I say about Redis?")
        for pid in workers:
            os.kill(pid, signal.SIGKILL)
        assert (len(answer["hits"]), "only words were compared" in answer["note"]) == (1, True)
        until(lambda: texts(daemon.echo(ASKED)) == [DISK])


def test_a_vector_follows_its_text(meaningful):
    meaningful.log().say("my badge is EMP-123456 and opens the lab")
    with meaningful.daemon() as daemon:
        by_meaning(embedded(daemon), ASKED)
        before = vectors(meaningful)
        meaningful.run("forget", "--match", "硬盘", "--yes")
        assert daemon.echo(ASKED)["miss"] == "not-found"
        meaningful.configure('[redaction]\npatterns = ["EMP-[0-9]+"]')
        meaningful.run("secrets", "--apply", "--yes")
        embedded(daemon)
        assert "my badge is [REDACTED:custom] and opens the lab" in vectors(meaningful)
        on_disk = b"".join(path.read_bytes() for path in meaningful.data.glob("echo.db*"))
        gone = [text for text, vector in before.items() if vector not in on_disk]
        assert sorted(gone) == [DISK, "my badge is EMP-123456 and opens the lab"]

        assert meaningful.ask("meaning", "off") == {"on": False, "pending": 0}
        on_disk = b"".join(path.read_bytes() for path in meaningful.data.glob("echo.db*"))
        assert not any(vector in on_disk for vector in before.values())
        assert (model.folder(meaningful.config).exists(), daemon.echo("what about fonts?")["complete"]) == (False, True)


def test_another_model_means_other_vectors(meaningful):
    meaningful.ask("query", ASKED)
    with closing(apsw.Connection(str(meaningful.data / "echo.db"))) as db:
        db.execute("UPDATE state SET value = 'another' WHERE name = 'meaning_model'")
    assert "echod meaning on" in meaningful.ask("query", ASKED)["note"]
    assert meaningful.ask("meaning", "on", **NO_HUB) == {"on": True, "pending": 6}


@pytest.mark.parametrize("damage", [shutil.rmtree, lambda folder: os.truncate(folder / "model.bin", 10**8)])
def test_without_a_sound_model_all_else_works_and_doctor_names_the_fix(meaningful, published, damage):
    damage(model.folder(meaningful.config))
    with meaningful.daemon() as daemon:
        answer = by_meaning(daemon, "what did I say about Redis?")
        assert (len(answer["hits"]), "echod meaning on" in answer["note"]) == (1, True)
        (failed,) = [check for check in meaningful.ask("doctor")["checks"] if check["verdict"] == "failed"]
        assert (failed["name"], failed["fix"]) == ("meaning", "run `echod meaning on`")
        meaningful.run("meaning", "on", "--from", published)
        assert texts(by_meaning(daemon, ASKED)) == [DISK]


def test_purging_takes_the_model_too(meaningful):
    meaningful.run("uninstall", "--purge", "--yes")
    assert not model.folder(meaningful.config).exists()


def test_the_nearest_by_signs_are_the_nearest_by_value(published):
    import numpy as np

    from echo_daemon.meaning import nearness, packing
    from echo_daemon.meaning.encoder import of_unit_length
    from echo_daemon.store.selection import Bounds

    rng = np.random.default_rng(1)
    stored = of_unit_length(rng.normal(size=(20_000, model.DIMENSIONS)).astype(np.float32))
    index = nearness.Nearness()
    index.add(list(range(len(stored))), [row.tobytes() for row in packing.pack(stored)])
    query = of_unit_length(stored[:5].sum(axis=0))
    found = index.nearest(query, Bounds([(0, len(stored))], None, {4}), 4)
    assert found == pytest.approx({key: float(stored[key] @ query) for key in range(4)}, abs=0.02)
