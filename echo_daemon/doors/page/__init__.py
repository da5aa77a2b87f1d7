"""`echod ui`: a page on 127.0.0.1, in a process of its own, that calls the same operations as the other doors."""

import json
import secrets
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from echo_daemon.config import load_config
from echo_daemon.doors import client
from echo_daemon.doors.page.guard import Guard
from echo_daemon.errors import BadRequest, Failure
from echo_daemon.files import replacing
from echo_daemon.memory.jobs import INBOX, UPLOAD_PREFIX

# Not those that take a path: the page has no need to read or write files by name.
OFFERED = frozenset(
    """status overview memory_echo forget memory_list memory_add memory_edit memory_delete memory_switch memory_match
    migration_status migration_cancel recovery_list recovery_show recovery_delete""".split()
)
_MAX_REQUEST_BYTES, _MAX_UPLOAD_BYTES = 2**20, 16 * 2**30


def _json(document: object, status: int = 200) -> Response:
    return Response(json.dumps(document), status, media_type="application/json")


def _call(name: str, arguments: dict[str, object]) -> Response:
    return _json(client.call(load_config(), name, arguments))


def _require_size(request: Request, most: int) -> None:
    if not 0 < int(request.headers.get("content-length", 0)) <= most:
        raise BadRequest(f"expected 1 byte to {most // 2**20:,} MB")


async def _operation(request: Request) -> Response:
    if (name := request.path_params["name"]) not in OFFERED:
        return _json({"error": "there is no such operation"}, 404)
    _require_size(request, _MAX_REQUEST_BYTES)
    try:
        arguments = {**await request.json()}
    except (ValueError, TypeError, RecursionError):
        raise BadRequest("expected a JSON object") from None
    return await run_in_threadpool(_call, name, arguments)


async def _upload(request: Request) -> Response:
    _require_size(request, _MAX_UPLOAD_BYTES)
    copy = load_config().resolve(INBOX) / f"{UPLOAD_PREFIX}{secrets.token_hex(4)}"
    with replacing(copy) as file:
        async for chunk in request.stream():
            file.write(chunk)
    return await run_in_threadpool(_call, "migration_start", {"file": str(copy)})


async def _refusal(request: Request, error: Exception) -> Response:
    return _json({"error": str(error)}, 400)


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


def serve(*, open_browser: bool) -> None:
    # With the protocol named, asyncio turns Nagle's algorithm off, which would hold each reply for 40 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    url = f"http://127.0.0.1:{port}/#token={token}"  # a fragment is never sent, so it reaches no log
    print(url, flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    settings = uvicorn.Config(
        application(port, token), log_level="warning", lifespan="off", ws="none", server_header=False
    )
    uvicorn.Server(settings).run([listener])
