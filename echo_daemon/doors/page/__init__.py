"""`echod ui`: a page on 127.0.0.1, in a process of its own, that calls the same operations as the other doors."""

import json
import secrets
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from echo_daemon.api import table
from echo_daemon.api.context import Context
from echo_daemon.api.operation import Operation
from echo_daemon.core.config import Config, load_config
from echo_daemon.core.errors import BadRequest, Failure
from echo_daemon.doors import client
from echo_daemon.doors.page.guard import Guard
from echo_daemon.features.memory import inbox
from echo_daemon.render.voice import Voice, language_of

_MAX_REQUEST_BYTES, _MAX_UPLOAD_BYTES = 2**20, 16 * 2**30
_GRACE_SECONDS = 1  # then an upload that is still arriving is cancelled, and so deleted


def _voice(request: Request) -> Voice:
    """The page sends the language that it is shown in."""
    return Voice(language_of(request.headers.get("accept-language", "")), "page")


def _json(voice: Voice, document: object, status: int = 200) -> Response:
    return Response(json.dumps(document, default=voice.say), status, media_type="application/json")


def _call(voice: Voice, operation: Operation[Any, Any], arguments: dict[str, object]) -> Response:
    asker = {"language": voice.language, "door": voice.door}
    return _json(voice, client.call(load_config(), operation, arguments | asker))


def _require_size(request: Request, most: int) -> None:
    if not 0 < int(request.headers.get("content-length", 0)) <= most:
        raise BadRequest("body-size", megabytes=most // 2**20)


async def _operation(request: Request) -> Response:
    operation, voice = table.OPERATIONS.get(name := request.path_params["name"]), _voice(request)
    if operation is None or "page" not in operation.doors:
        return _json(voice, {"error": voice("no-such-method", name=name[:60])}, 404)
    _require_size(request, _MAX_REQUEST_BYTES)
    try:
        arguments = {**await request.json()}
    except (ValueError, TypeError, RecursionError):
        raise BadRequest("keys-expected") from None
    return await run_in_threadpool(_call, voice, operation, arguments)


async def _upload(request: Request) -> Response:
    _require_size(request, _MAX_UPLOAD_BYTES)
    with inbox.uploading(load_config()) as file:
        async for chunk in request.stream():
            file.write(chunk)
        file.flush()
        return await run_in_threadpool(_call, _voice(request), table.MIGRATION_START, {"file": file.name})


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, OSError):
        error = Failure.from_os(error)
    failure = error if isinstance(error, Failure) else Failure("upload-cut-short")
    return _json(_voice(request), {"error": failure.notice}, 400)


def application(port: int, token: str) -> Starlette:
    return Starlette(
        routes=[
            Route("/api/upload", _upload, methods=["POST"]),
            Route("/api/{name}", _operation, methods=["POST"]),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        middleware=[Middleware(Guard, port=port, token=token)],
        exception_handlers=dict.fromkeys((Failure, OSError, ClientDisconnect), _refusal),
    )


def _discard_abandoned_uploads(config: Config) -> None:
    """Those of a page that was killed. If the store is unusable, the page will say so."""
    if inbox.uploads(config):
        with suppress(Failure), closing(Context(config)) as context, context.explained():
            inbox.discard_abandoned(context.store, config)


def serve(config: Config, announce: Callable[[str], None], *, open_browser: bool) -> None:
    _discard_abandoned_uploads(config)
    # With the protocol named, asyncio turns Nagle's algorithm off, which would hold each reply for 40 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    url = f"http://127.0.0.1:{port}/#token={token}"  # a fragment is never sent, so it reaches no log
    announce(url)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    settings = uvicorn.Config(
        application(port, token),
        log_level="warning",
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(settings)
    _stop_gently_on_signals(server)
    server.run([listener])


def _stop_gently_on_signals(server: uvicorn.Server) -> None:
    """By default they end the process before an upload is deleted. uvicorn catches SIGTERM, but raises it again."""

    def stop(*_: object) -> None:
        server.should_exit = True

    for ending in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as SIGHUP is under nohup
            signal.signal(ending, stop)
