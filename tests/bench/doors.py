"""Each measurement yields (what, figure, unit)."""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from mcp import Client, StdioServerParameters

from support.dsh import real_dsh
from support.home import ECHOD, until
from support.page import CHROMIUM, chromium, served
from support.vendors import chatgpt

_EMPTY_TYPER = "import typer\ndef main(text: str = ''): pass\ntyper.run(main)"
_KEYSTROKE = """text => new Promise(done => {
  const box = document.getElementById('search'), start = performance.now()
  new MutationObserver((_, watcher) => {
    watcher.disconnect()
    requestAnimationFrame(() => done(performance.now() - start))
  }).observe(document.getElementById('results'), { childList: true })
  box.value = text
  box.dispatchEvent(new InputEvent('input'))
})"""


def timed(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def median(action, times):
    return statistics.median(timed(action) for _ in range(times))


def p99(times):
    return statistics.quantiles(times, n=100, method="inclusive")[98]


def succeeding(home, *arguments):
    def run():
        done = home.run(*arguments)
        assert done.returncode == 0, done.stderr + done.stdout

    return run


def backfill(home, talk):
    ask, times = talk.queries()["English word"], []
    with home.daemon(settle=False) as daemon:
        while daemon.call("status")["pendingLogs"]:
            for _ in range(50):
                times.append(timed(lambda: daemon.echo(ask())))
                time.sleep(0.005)
    if len(times) > 1:
        yield "socket: keyword during a backfill, 99th percentile", p99(times), "ms"


def socket_door(home, talk, daemon, log):
    for kind, ask in talk.queries().items():
        yield f"socket: {kind}", median(lambda ask=ask: daemon.echo(ask()), 100), "ms"
    word = talk.queries()["English word"]
    for what, request in {
        "newest": dict,
        "one day": lambda: {"day": "yesterday", "limit": 50},
        "one session": lambda: {"session": log.id, "order": "oldest"},
        "keyword in a project": lambda: {"query": word(), "project": log.cwd},
        "buckets of a keyword": lambda: {"query": word(), "mode": "bucket", "by": "day"},
        "buckets of everything": lambda: {"mode": "bucket", "by": "day"},
    }.items():
        yield f"socket: {what}", median(lambda request=request: daemon.echo(**request()), 15), "ms"
    yield "socket: status", median(lambda: daemon.call("status"), 15), "ms"
    yield "socket: memory_match, 500 keys", median(lambda: daemon.call("memory_match", text=talk.message()), 50), "ms"

    def written_to_findable():
        log.say(fresh := f"fresh{talk.rng.getrandbits(40):x}")
        until(lambda: daemon.echo(fresh)["hits"], pause=0)

    yield "socket: written to findable", median(written_to_findable, 15), "ms"

    def client(ask):
        with closing(home.connect()) as own:
            return [timed(lambda: own.echo(ask())) for _ in range(40)]

    for kind in ("English word", "Chinese question"):
        with ThreadPoolExecutor(32) as pool:
            times = [one for many in pool.map(client, [talk.queries()[kind]] * 32) for one in many]
        yield f"socket: {kind}, 32 clients flat out, 99th percentile", p99(times), "ms"
    if (status := Path(f"/proc/{daemon.process.pid}/status")).exists():
        yield "daemon memory", int(re.search(r"VmRSS:\s+(\d+)", status.read_text())[1]) / 1024, "MB"


def command_line(home, talk, daemon, log):
    word = talk.queries()["English word"]
    yield (
        "CLI: an empty typer command",
        median(lambda: subprocess.run([sys.executable, "-c", _EMPTY_TYPER], check=True), 9),
        "ms",
    )
    yield "CLI: query", median(lambda: home.run("query", word()), 9), "ms"
    for command in (
        "day yesterday",
        "bucket",
        "recovery create",
        "recall save x",
        "recall search",
        "memory list",
        "secrets",
        "export",
        "doctor",
    ):
        yield (
            f"CLI: {command}",
            median(succeeding(home, *command.split()), 1 if command in ("export", "doctor") else 3),
            "ms",
        )
    (export := home.path / "export.json").write_text(
        json.dumps([chatgpt(n, *(talk.message() for _ in range(5))) for n in range(1000)])
    )
    yield "CLI: import 5,000 messages", timed(succeeding(home, "import", export)), "ms"
    yield "CLI: forget one message", timed(succeeding(home, "forget", daemon.echo()["hits"][0]["id"], "--yes")), "ms"


def plugin(home, talk, daemon, log):
    word = talk.queries()["English word"]
    succeeding(home, "setup", "--no-service")()
    with real_dsh(home) as dsh:
        dsh.prompt("bench", "hello")
        yield "plugin: /memory match", median(lambda: dsh.command("bench", f"/memory match {word()}"), 15), "ms"
        yield "plugin: /recovery create", median(lambda: dsh.command("bench", "/recovery create"), 5), "ms"
        yield (
            "plugin: a whole DSH turn that calls memory_echo",
            median(lambda: dsh.use("bench", "memory_echo", query=word()), 9),
            "ms",
        )


def mcp(home, talk, daemon, log):
    async def session():
        async with Client(StdioServerParameters(command=ECHOD, args=["mcp"], env=home.env)) as client:
            times = []
            for _ in range(30):
                start = time.perf_counter()
                await client.call_tool("memory_echo", {"query": talk.queries()["English word"]()})
                times.append(1000 * (time.perf_counter() - start))
            return statistics.median(times)

    yield "MCP: memory_echo", asyncio.run(session()), "ms"


def page(home, talk, daemon, log):
    if CHROMIUM:
        with served(home) as url, chromium() as browser:
            tab = browser.new_page()
            tab.goto(url, wait_until="networkidle")
            typing = [text[:end] for text in (talk.english(3), talk.chinese(5)) for end in range(1, len(text))]
            times = [tab.evaluate(_KEYSTROKE, text) for text in typing]
        yield "page: keystroke to results", statistics.median(times), "ms"
        yield "page: keystroke to results, worst", max(times), "ms"


DOORS = (socket_door, command_line, plugin, mcp, page)
