"""`echod serve`.

One event loop owns one connection to the store. It answers lookups and reads small appends itself, so they need no
locks and never wait for the GIL. Slow operations go to a thread, and a large backlog to a process of its own.
"""

import asyncio
import os
import signal
import socket
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from echo_daemon import __version__
from echo_daemon.config import Config
from echo_daemon.doors.daemon.journal import Event, record
from echo_daemon.doors.daemon.rpc import MAX_REQUEST_BYTES, Dispatcher
from echo_daemon.doors.daemon.tailer import Tailer
from echo_daemon.errors import Failure
from echo_daemon.files import identity, locked, private_folder


def serve(config: Config) -> None:
    private_folder(config.data_dir)
    config.lock.touch(mode=0o600)  # never deleted: that would let a second daemon in
    with ExitStack() as held:
        try:
            held.enter_context(locked(config.lock, wait=False))
        except BlockingIOError:
            raise Failure(f"another echod is already serving {config.data_dir}") from None
        config.lock.write_text(str(os.getpid()))
        asyncio.run(_run(config))


async def _run(config: Config) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    with closing(Tailer(config)) as tailer:
        tailer.start()
        dispatcher = Dispatcher(tailer)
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
            raise Failure("db_dir was changed, or the socket was deleted; start the daemon again")


def _bound(path: Path) -> socket.socket:
    folder = private_folder(path.parent).stat()
    if folder.st_uid != os.getuid():
        raise Failure(f"{path.parent} belongs to another user, so the socket cannot go there; change db_dir")
    path.unlink(missing_ok=True)  # we hold the lock, so it is a leftover
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(bytes(path))
    path.chmod(0o600)  # before listen(), so that nobody else can connect meanwhile
    return listener


def _tell_systemd(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(state.encode(), "\0" + address[1:] if address.startswith("@") else address)
