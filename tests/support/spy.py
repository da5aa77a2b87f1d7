"""See where and how often `echod` calls a function, in whichever of its processes, and hold it there."""

import json
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

FOLDING = "echo_daemon.text.folding:fold"
REDACTING = "echo_daemon.redaction:Redactor._redact"
ENCODING = "json:JSONEncoder.encode"

_SITECUSTOMIZE = """
import json, os, pkgutil, threading, time

def spy(target, marker, folder):
    owner_name, _, name = target.replace(":", ".").rpartition(".")
    owner = pkgutil.resolve_name(owner_name)
    original = getattr(owner, name)

    def spied(*arguments, **named):
        result = original(*arguments, **named)
        if any(isinstance(text, str) and marker in text for text in (*arguments, result)):
            with open(folder + "/calls", "a") as calls:
                calls.write(f"[{os.getpid()}, {threading.get_native_id()}]\\n")
            while os.path.exists(folder + "/hold"):
                time.sleep(0.01)
        return result

    setattr(owner, name, spied)
"""


class Call(NamedTuple):
    pid: int
    thread: int


class Spy:
    """On the calls that take or return a text with the marker in it. Give `env` to the command or the daemon."""

    def __init__(self, folder: Path, target, marker=""):
        self._calls, self._hold = folder / "calls", folder / "hold"
        self._calls.touch()
        (folder / "sitecustomize.py").write_text(f"{_SITECUSTOMIZE}\nspy({target!r}, {marker!r}, {str(folder)!r})\n")
        self.env = {"PYTHONPATH": str(folder)}

    def calls(self):
        return [Call(*json.loads(line)) for line in self._calls.read_text().split("\n")[:-1]]

    def calls_on_the_loop(self, daemon):
        """On Linux, a main thread's id is that of its process."""
        return [call for call in self.calls() if call.thread == daemon.process.pid]

    def forget(self):
        self._calls.write_text("")

    @contextmanager
    def holding(self):
        self._hold.touch()
        try:
            yield
        finally:
            self._hold.unlink()
