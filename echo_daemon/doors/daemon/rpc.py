"""JSON-RPC 2.0, a document a line. A bad request gets an error, and the connection lives on."""

import asyncio
import json
import os
import socket
import struct
import sys
from contextlib import closing, suppress
from typing import Any

from echo_daemon import __version__
from echo_daemon.doors.daemon.journal import record_bug
from echo_daemon.doors.daemon.tailer import Tailer
from echo_daemon.errors import BadRequest, Failure
from echo_daemon.operations import OPERATIONS, Operation, tools
from echo_daemon.operations.context import Context

MAX_REQUEST_BYTES = 2**20
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INTERNAL_ERROR = -32700, -32600, -32601, -32603

Reply = dict[str, Any]


def _error(id: object, code: int, message: str) -> Reply:
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}


def _peer_uid(connection: socket.socket) -> int:
    if sys.platform == "darwin":  # SOL_LOCAL and LOCAL_PEERCRED give a struct xucred
        return int(struct.unpack_from("II", connection.getsockopt(0, 1, 76))[1])
    return int(struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[1])


async def _next_line(reader: asyncio.StreamReader) -> bytes | None:
    """Empty at the end of input. None for a line past the limit, which is read and thrown away."""
    is_too_long = False
    while True:
        try:
            line = await reader.readuntil()
            return None if is_too_long else line
        except asyncio.IncompleteReadError as end:
            return None if is_too_long else end.partial
        except asyncio.LimitOverrunError as overrun:
            await reader.readexactly(overrun.consumed)
            is_too_long = True


def _no_constants(name: str) -> None:
    raise ValueError(name)


class Dispatcher:
    def __init__(self, tailer: Tailer) -> None:
        self._tailer = tailer

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
            if _peer_uid(writer.get_extra_info("socket")) != os.getuid():
                return
            while (line := await _next_line(reader)) != b"":
                if reply := await self._reply_to(line):
                    writer.write(json.dumps(reply, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
                    await writer.drain()
                await asyncio.sleep(0)  # a client that sends many requests at once must not starve the others

    async def _reply_to(self, line: bytes | None) -> Reply | None:
        if line is None:
            return _error(None, _INVALID_REQUEST, "a request may be at most 1 MB")
        if line.isspace():
            return None
        try:
            request = json.loads(line.decode("utf-8-sig"), parse_constant=_no_constants)
        except (ValueError, RecursionError):
            return _error(None, _PARSE_ERROR, "a request is one line of JSON in UTF-8")
        if not isinstance(request, dict) or not isinstance(id := request.get("id"), str | int | None):
            return _error(None, _INVALID_REQUEST, "a request is one JSON object, whose id is a string or an integer")
        if request.get("jsonrpc") != "2.0" or not isinstance(method := request.get("method"), str):
            return _error(id, _INVALID_REQUEST, 'a request has "jsonrpc": "2.0" and a "method"')
        reply = await self._outcome(id, method, {} if request.get("params") is None else request["params"])
        return reply if "id" in request else None

    async def _outcome(self, id: object, method: str, params: Any) -> Reply:
        try:
            if method == "hello":
                result = {"version": __version__, "pid": os.getpid()}
            elif method == "dsh_tool":
                result = await self._use_tool(params)
            elif method in OPERATIONS:
                result = await self._run(OPERATIONS[method], params)
            else:
                return _error(id, _NO_SUCH_METHOD, f"there is no method {method[:60]!r}")
        except Failure as error:
            return _error(id, error.rpc_code, str(error))
        except Exception as error:  # noqa: BLE001
            record_bug(error)
            return _error(id, _INTERNAL_ERROR, f"echod hit a bug ({type(error).__name__}); its log says where")
        return {"jsonrpc": "2.0", "id": id, "result": result}

    async def _use_tool(self, params: Any) -> Reply:
        if not isinstance(params, dict):
            raise BadRequest("expected keys and values")
        operation, arguments = tools.checked("dsh", str(params.pop("name", "")), params.pop("arguments", {}))
        arguments |= params  # the caller and the time zone
        return {"text": operation.word(arguments, await self._run(operation, arguments))}

    async def _run(self, operation: Operation, arguments: object) -> Any:
        self._tailer.notice_changes()
        if operation.is_quick:
            return operation.run(self._tailer, arguments)
        self._tailer.require_valid_config()

        def apart() -> Any:
            with closing(Context(self._tailer.config)) as context:
                return operation.run(context, arguments)

        return await asyncio.to_thread(apart)
