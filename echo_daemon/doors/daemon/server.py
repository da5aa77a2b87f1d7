"""The daemon's life: its lock, its socket, and its start and stop."""

import asyncio
import gc
import os
import signal
import socket
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from echo_daemon import __version__
from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.files import identity, locked, private_folder
from echo_daemon.doors.daemon.journal import Event, record
from echo_daemon.doors.daemon.rpc import MAX_REQUEST_BYTES, Dispatcher
from echo_daemon.doors.daemon.tailer import Tailer

_THREAD_TURN_SECONDS = 0.001  # how long a sweep may keep the loop from the GIL; Python's default is five times that


def serve(config: Config) -> None:
    private_folder(config.data_dir)
    config.lock.touch(mode=0o600)  # never deleted: that would let a second daemon in
    with ExitStack() as held:
        try:
            held.enter_context(locked(config.lock, wait=False))
        except BlockingIOError:
            raise Failure("already-serving", folder=config.data_dir) from None
        config.lock.write_text(str(os.getpid()))
        sys.modules.setdefault("rich", None)  # type: ignore[arg-type]  # or structlog loads 4 MB of it, for nothing
        sys.setswitchinterval(_THREAD_TURN_SECONDS)
        asyncio.run(_run(config))


async def _run(config: Config) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    with closing(Tailer(config)) as tailer, closing(Dispatcher(tailer)) as dispatcher:
        await tailer.start()
        dispatcher.warm_up()
        gc.freeze()  # what is loaded by now stays, and a full collection over it would stall the loop
        server = await asyncio.start_unix_server(
            dispatcher.converse, sock=_bound(config.socket), limit=MAX_REQUEST_BYTES, backlog=256
        )
        ours = identity(config.socket)
        record(Event.STARTED, version=__version__, socket=str(config.socket))
        _tell_systemd("READY=1")
        following = asyncio.create_task(tailer.follow(lambda: identity(config.socket) == ours))
        await asyncio.wait((following, asyncio.create_task(stopping.wait())), return_when=asyncio.FIRST_COMPLETED)
        _tell_systemd("STOPPING=1")
        server.close()
        if identity(config.socket) == ours:
            config.socket.unlink()
        record(Event.STOPPED)
        if following.done():
            following.result()
            raise Failure("daemon-unreachable")


def _bound(path: Path) -> socket.socket:
    folder = private_folder(path.parent).stat()
    if folder.st_uid != os.getuid():
        raise Failure("socket-folder-foreign", folder=path.parent)
    path.unlink(missing_ok=True)  # we hold the lock, so it is a leftover
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(bytes(path))
    path.chmod(0o600)  # before listen(), so that nobody else can connect meanwhile
    return listener


def _tell_systemd(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(state.encode(), "\0" + address[1:] if address.startswith("@") else address)
