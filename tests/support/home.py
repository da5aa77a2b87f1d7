"""Drive the installed `echod` from outside, in a scratch HOME and DSH_HOME."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from echo_daemon.api.context import Context
from echo_daemon.api.table import OPERATIONS
from echo_daemon.core.config import Config, Settings
from echo_daemon.core.errors import Failure
from echo_daemon.doors.dsh.methods import METHODS
from echo_daemon.render import model
from echo_daemon.render.voice import Voice
from support.logs import Log

ECHOD = os.environ.get("ECHOD") or str(Path(sys.executable).with_name("echod"))


def until(check, seconds=60, pause=0.01):
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return value


@contextmanager
def in_english():
    """So that `pytest.raises(match=…)` sees a failure's sentence, and not its code."""
    try:
        yield
    except Failure as error:
        raise type(error)(Voice().say(error.notice)) from error


def children(pid):
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
    return [int(child) for child, parent in map(str.split, listed.splitlines()) if int(parent) == pid]


def texts(answer):
    return [hit["text"] for hit in answer["hits"]]


class Client:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(120)
        try:
            self.socket.connect(str(path))
        except OSError:
            self.socket.close()
            raise
        self.replies = self.socket.makefile("rb")

    def close(self):
        self.replies.close()
        self.socket.close()

    def send(self, data):
        self.socket.sendall(data + b"\n")
        return json.loads(self.replies.readline())

    def call(self, method, **params):
        reply = self.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
        assert "error" not in reply, reply
        return reply["result"]

    def echo(self, query="", **params):
        return self.call("memory_echo", query=query, **params)

    def settle(self):
        until(lambda: self.call("status")["pendingLogs"] == 0, 900, 0.05)


class Home:
    def __init__(self, path):
        self.path, self.sessions = path, path / "sessions"
        self.config = Config(path, path / "echo-daemon.toml", Settings())
        self.data = self.config.data_dir
        (path / "user").mkdir(parents=True, exist_ok=True)
        self.env = {
            "DSH_HOME": str(path),
            "HOME": str(path / "user"),
            "PATH": os.defpath,
            "TZ": "UTC",
            "LANG": "C.UTF-8",
        }

    def log(self, *arguments, **header):
        return Log(self.sessions, *arguments, **header)

    def configure(self, text):
        self.config.file.write_text(text, encoding="utf-8")

    def run(self, *arguments, stdin="", cwd=None, preexec_fn=None, **env):
        return subprocess.run(
            [ECHOD, *map(str, arguments)],
            env=self.env | env,
            input=stdin,
            cwd=cwd or self.path / "user",
            preexec_fn=preexec_fn,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )

    def ask(self, *arguments, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def call(self, operation, settings=None, **arguments):
        """In this process, for tests that make many calls."""
        with closing(Context(Config(self.path, self.config.file, Settings(**settings or {})))) as context, in_english():
            result = (OPERATIONS | METHODS)[operation].call(context, {"timeZone": "UTC", **arguments})
        return json.loads(json.dumps(result, default=Voice(arguments.get("language", "en")).say))

    def tool(self, operation, **arguments):
        """The reply that a model gets."""
        tool = OPERATIONS[operation]
        return model.reply(tool, tool.parse(arguments), self.call(operation, **arguments))

    def echo(self, query="", **arguments):
        return self.call("memory_echo", query=query, **arguments)

    def stored(self):
        done = self.run("export")
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def said(self):
        return [message["text"] for message in self.stored()]

    def files_holding(self, text):
        """Among those that we wrote: everything but DSH's logs."""
        ours = (path for path in self.path.rglob("*") if path.is_file() and self.sessions not in path.parents)
        return [path.name for path in ours if text.encode() in path.read_bytes()]

    def connect(self):
        with suppress(OSError):
            return Client(self.config.socket)
        return None

    def start(self, preexec_fn=None, **env):
        with (self.path / "serve.log").open("ab") as log:
            return subprocess.Popen([ECHOD, "serve"], env=self.env | env, stdout=log, stderr=log, preexec_fn=preexec_fn)

    @contextmanager
    def daemon(self, settle=True, **env):
        process = self.start(**env)
        try:
            with closing(until(self.connect)) as client:
                client.process = process
                if settle:
                    client.settle()
                yield client
        finally:
            process.kill()
            process.wait()
