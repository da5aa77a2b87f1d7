"""Call an operation: through the daemon if it answers and is of our version, and otherwise in this process."""

import json
import os
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any
from zoneinfo import ZoneInfo

from echo_daemon import __version__
from echo_daemon.config import Config
from echo_daemon.errors import BY_RPC_CODE, Failure

# The daemon has these warm. The rest gain nothing from it, and some want a progress bar.
_FASTER_IN_DAEMON = ("memory_echo", "status", "memory_match", "memory_list")
_HELLO_SECONDS, _REPLY_SECONDS = 1.5, 30


class NoDaemon(Exception):
    """None is listening, or it does not answer."""


def local_zone() -> str:
    """The asker's zone, which need not be the daemon's."""
    name = (os.environ.get("TZ") or os.path.realpath("/etc/localtime")).lstrip(":").rpartition("zoneinfo/")[2]
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        return time.strftime("%z")  # a rule such as CST-8 has no name


class Connection:
    def __init__(self, config: Config) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._replies = self._socket.makefile("rb")
        try:
            if config.socket.stat().st_uid != os.getuid():
                raise PermissionError("the socket is another user's")
            self._socket.settimeout(_HELLO_SECONDS)
            self._socket.connect(bytes(config.socket))
            self.hello = self.call("hello", {})
            self._socket.settimeout(_REPLY_SECONDS)
        except (OSError, NoDaemon) as error:
            self.close()
            raise NoDaemon(str(error)) from None

    def close(self) -> None:
        self._replies.close()
        self._socket.close()

    def call(self, method: str, params: Mapping[str, object]) -> Any:
        try:
            self._socket.sendall(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
            )
            reply = json.loads(self._replies.readline())
        except (OSError, ValueError) as error:
            raise NoDaemon(str(error)) from None
        if "error" in reply:
            raise BY_RPC_CODE.get(reply["error"]["code"], Failure)(reply["error"]["message"])
        return reply["result"]


def greet(config: Config) -> dict[str, Any] | None:
    """The running daemon's version and pid."""
    with suppress(NoDaemon), closing(Connection(config)) as daemon:
        return dict(daemon.hello)
    return None


def call(
    config: Config,
    name: str,
    arguments: Mapping[str, object],
    *,
    progress: Callable[[int, int], None] | None = None,
    may_fork: bool = False,
) -> Any:
    arguments = {"timeZone": local_zone(), **arguments}
    if name in _FASTER_IN_DAEMON:
        with suppress(NoDaemon), closing(Connection(config)) as daemon:
            if daemon.hello["version"] == __version__ or name == "status":
                return daemon.call(name, arguments)

    from echo_daemon.operations import OPERATIONS
    from echo_daemon.operations.context import Context

    with closing(Context(config, progress, may_fork=may_fork)) as context:
        return OPERATIONS[name].run(context, arguments)
