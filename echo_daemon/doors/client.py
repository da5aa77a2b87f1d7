"""Call an operation: through the daemon if it answers and is of our version and config, or else in this process."""

import json
import os
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any, NotRequired, cast
from zoneinfo import ZoneInfo

from typing_extensions import TypedDict

from echo_daemon import __version__
from echo_daemon.api.operation import Operation, Result
from echo_daemon.api.table import STATUS
from echo_daemon.core.config import Config, is_config_named
from echo_daemon.core.errors import BY_RPC_CODE, Failure

_HELLO_SECONDS, _REPLY_SECONDS = 1.5, 30


class NoDaemon(Exception):
    """None is listening, or it does not answer."""


class Hello(TypedDict):
    version: str
    pid: int
    config: NotRequired[str]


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
            self.hello: Hello = self._exchange("hello", {})
            self._socket.settimeout(_REPLY_SECONDS)
        except (OSError, NoDaemon) as error:
            self.close()
            raise NoDaemon(str(error)) from None

    def close(self) -> None:
        self._replies.close()
        self._socket.close()

    def call(self, operation: Operation[Any, Result], arguments: Mapping[str, object]) -> Result:
        return cast(Result, self._exchange(operation.name, arguments))

    def _exchange(self, method: str, params: Mapping[str, object]) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        try:
            self._socket.sendall(json.dumps(request).encode() + b"\n")
            reply = json.loads(self._replies.readline())
        except (OSError, ValueError) as error:
            raise NoDaemon(str(error)) from None
        if "error" in reply:
            raise BY_RPC_CODE.get(reply["error"]["code"], Failure)("verbatim", text=reply["error"]["message"])
        return reply["result"]


def greet(config: Config) -> Hello | None:
    with suppress(NoDaemon), closing(Connection(config)) as daemon:
        return daemon.hello
    return None


def call(
    config: Config,
    operation: Operation[Any, Result],
    arguments: Mapping[str, object],
    *,
    progress: Callable[[int, int], None] | None = None,
    may_fork: bool = False,
) -> Result:
    """Only what is quick gains from the daemon, which has it warm. Some of the rest wants a progress bar."""
    arguments, hello = {"timeZone": local_zone(), **arguments}, None
    if operation.is_quick:
        with suppress(NoDaemon), closing(Connection(config)) as daemon:
            if _answers_for_us(hello := daemon.hello, config):
                return daemon.call(operation, arguments)

    from echo_daemon.api.context import Context

    with closing(Context(config, progress, may_fork=may_fork)) as context:
        result = operation.call(context, arguments)
    if hello and operation.name == STATUS.name:  # a daemon that we passed by is running all the same
        cast(dict[str, object], result).update(running=True, pid=hello["pid"], version=hello["version"])
    return result


def _answers_for_us(hello: Hello, config: Config) -> bool:
    return hello["version"] == __version__ and (not is_config_named() or hello.get("config") == str(config.file))
