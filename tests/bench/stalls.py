"""The worst `memory_match` on a second connection, while the daemon does each of the large things that it can do.

On a busy machine a process also waits for a core. Linux counts that wait, so it is shown apart, as is the most
processor time that the event loop's thread used during any one call.
"""

import json
import multiprocessing
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import apsw

from bench.corpus import Talk
from support.home import Home, until
from support.logs import Log, now, typed

LIMIT_MS = 50
_MESSAGES, _MEMORIES, _LOGS = 60_000, 10_000, 25_000
_PAUSE_SECONDS = 0.002
_NARROWEST_BUCKET_DAYS = 1 / 1440


class Worst(NamedTuple):
    """In milliseconds. Each is the worst of its own kind, so they may come from different calls."""

    latency: float
    without_waits_for_a_core: float
    loop_cpu: float


def _ran_and_waited(pid):
    """The milliseconds that a process's main thread has run, and has waited for a core. Zeros, but on Linux."""
    path = Path(f"/proc/{pid}/task/{pid}/schedstat")
    ran, waited, _ = path.read_text().split() if path.exists() else (0, 0, 0)
    return int(ran) / 1e6, int(waited) / 1e6


def _probe(home, daemon_pid, text, pipe):
    """In a process of its own, since parsing a large reply here would hold the GIL."""
    own_pid, calls = multiprocessing.current_process().pid, []
    with closing(home.connect()) as client:
        pipe.send("ready")
        while not calls or not pipe.poll(_PAUSE_SECONDS):
            (ran, waited), (_, own_wait) = _ran_and_waited(daemon_pid), _ran_and_waited(own_pid)
            start = time.perf_counter()
            client.call("memory_match", text=text)
            latency = 1000 * (time.perf_counter() - start)
            (ran_after, waited_after), (_, own_wait_after) = _ran_and_waited(daemon_pid), _ran_and_waited(own_pid)
            calls.append((latency, latency - (waited_after - waited) - (own_wait_after - own_wait), ran_after - ran))
    pipe.send(Worst(*map(max, zip(*calls, strict=True))))


class Bench:
    def __init__(self, home, talk, daemon):
        self.home, self.talk, self.daemon = home, talk, daemon
        self.worst = {}

    @contextmanager
    def probing(self, what):
        ours, theirs = multiprocessing.Pipe()
        arguments = (self.home, self.daemon.process.pid, self.talk.message(), theirs)
        probe = multiprocessing.get_context("fork").Process(target=_probe, args=arguments, daemon=True)
        probe.start()
        theirs.close()
        ours.recv()
        yield
        ours.send("stop")
        self.worst[what] = ours.recv()
        probe.join()

    def paste(self, megabytes, ending):
        """Few lines, many times over: it is small on disk, and only large once decompressed."""
        lines = "".join(f"{self.talk.message()} token=none\n" for _ in range(50)).encode()
        return (lines * (megabytes * 2**20 // len(lines) - 1)).decode() + ending

    def until_stored(self, count):
        until(lambda: self.daemon.call("status")["messages"] >= count, 900, 0.05)
        self.daemon.settle()


def _memories(bench):
    talk, file = bench.talk, bench.home.path / "memories.json"
    file.write_text(json.dumps([{"key": talk.english(2), "value": talk.message()} for _ in range(_MEMORIES)]))
    with bench.probing("has 10,000 memories imported"):
        assert bench.daemon.call("memory_import", file=str(file))["read"] == _MEMORIES
    with bench.probing("searches and lists 10,000 memories"):
        bench.daemon.call("memory_list", search=talk.chinese(1))
        bench.daemon.call("memory_list", pageSize=_MEMORIES)


def _listing(bench):
    with bench.probing("lists 50,000 messages"):
        assert len(bench.daemon.echo(limit=50_000)["hits"]) == 50_000
    with bench.probing("makes 50,000 buckets"):
        answer = bench.daemon.echo(mode="bucket", days=_NARROWEST_BUCKET_DAYS, includeExpired=True)
        assert len(answer["buckets"]) >= 50_000


def _pastes(bench):
    log, stored = bench.home.log(), bench.daemon.call("status")["messages"]
    paste = bench.paste(8, "the end")
    with bench.probing("takes in an 8 MB paste"):
        log.say(paste)
        bench.until_stored(stored + 1)
    log.say(*(bench.paste(2, "quillfeather") for _ in range(10)))
    bench.until_stored(stored + 11)
    with bench.probing("answers a lookup that hits ten 2 MB pastes"):
        assert len(bench.daemon.echo("quillfeather", limit=10)["hits"]) == 10


def _reindex(bench):
    with closing(apsw.Connection(str(bench.home.data / "echo.db"))) as db, bench.probing("reindexes"):
        db.set_busy_timeout(60_000)
        db.execute("UPDATE state SET value = 0 WHERE name = 'tokens_version'")
        until(lambda: db.execute("SELECT value FROM state WHERE name = 'tokens_version'").get, 900, 0.1)


def _sweeps(bench):
    home, stored = bench.home, bench.daemon.call("status")["messages"]
    for number in range(_LOGS):
        Log(home.path / "many", f"/srv/project{number % 50}").say(bench.talk.message())
    with bench.probing("sweeps and reads 25,000 new logs"):
        home.sessions.rename(home.path / "few")
        (home.path / "many").rename(home.sessions)
        bench.until_stored(stored + _LOGS)
    with bench.probing("sweeps 25,000 logs that it has read"):
        for days in (60, 90, 120):  # any change of the config starts a sweep
            home.configure(f"retention_days = {days}")
            bench.daemon.settle()


def _write_history(home, talk):
    """Over a minute apart, so that each message has a bucket to itself."""
    start = now() - _MESSAGES * 61_000
    for first in range(0, _MESSAGES, 100):
        home.log().append(*(typed(talk.message(), start + 61_000 * turn) for turn in range(first, first + 100)))


def report(seed):
    """Prints a table. True if nothing stalled."""
    with tempfile.TemporaryDirectory(prefix="echod-bench-", dir="/tmp") as folder:
        home, talk = Home(Path(folder)), Talk(seed)
        home.configure("retention_days = 0")
        _write_history(home, talk)
        with home.daemon() as daemon:
            bench = Bench(home, talk, daemon)
            with bench.probing("does nothing else"):
                time.sleep(3)
            for scenario in (_memories, _listing, _pastes, _reindex, _sweeps):
                scenario(bench)
    print(f"| Seed {seed}. The worst memory_match while the daemon | ms | without waits for a core | loop's CPU |")
    print("|---|--:|--:|--:|")
    for what, worst in bench.worst.items():
        print(f"| {what} |", *(f"{figure:.1f} |" for figure in worst))
    return all(worst.without_waits_for_a_core < LIMIT_MS for worst in bench.worst.values())
