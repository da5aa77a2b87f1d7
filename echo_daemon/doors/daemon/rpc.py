"""JSON-RPC 2.0, a document a line. A bad request gets an error, and the connection lives on."""

import asyncio
import json
import os
import socket
import struct
import sys
from contextlib import ExitStack, closing, suppress

from echo_daemon import __version__
from echo_daemon.api import table
from echo_daemon.api.context import Context, Following
from echo_daemon.core.budget import Budget, OverBudget
from echo_daemon.core.errors import Unavailable
from echo_daemon.core.notices import Notice
from echo_daemon.doors.daemon import calls
from echo_daemon.doors.daemon.calls import Call, RequestId
from echo_daemon.doors.daemon.helpers import Pool
from echo_daemon.doors.daemon.journal import as_failure
from echo_daemon.doors.daemon.meaning_workers import MeaningWorkers
from echo_daemon.doors.daemon.tailer import Tailer
from echo_daemon.render.voice import Voice, language_of
from echo_daemon.search.by_meaning import NeedsModel
from echo_daemon.store.database import Store
from echo_daemon.text import glossary, typos
from echo_daemon.text.folding import fold

MAX_REQUEST_BYTES = 2**20
_PARSE_ERROR, _INVALID_REQUEST = -32700, -32600
_LOOKUP_CHARACTERS, _LOOKUP_SECONDS = 200_000, 0.02
_WRITTEN_AT_ONCE = 2**18


def _error(id: RequestId, code: int, notice: Notice, voice: Voice | None = None) -> bytes:
    return calls.encoded(id, voice or Voice(), error={"code": code, "message": notice})


def _voice_of(params: object) -> Voice:
    """For an error, which may be that the request cannot be parsed."""
    asked = params if isinstance(params, dict) else {}
    return Voice(language_of(str(asked.get("language"))), asked.get("door") or "socket")


def _session_of(params: object) -> str:
    match params:
        case {"caller": {"sessionId": str(session)}}:
            return session
    return ""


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
        self._tailer, self._pool, self._meaning = tailer, Pool(), MeaningWorkers()
        self._embedding = asyncio.create_task(self._meaning.keep_embedding(tailer.store, lambda: tailer.config))

    def close(self) -> None:
        self._embedding.cancel()
        self._meaning.close()
        self._pool.close()

    def warm_up(self) -> None:
        """Load what quick operations need, so that the first of each is as quick as the rest."""
        for operation in table.OPERATIONS.values():
            if operation.is_quick:
                operation.request_type.model_rebuild()
        fold("硬盤")
        typos.close_to("warm", [])
        glossary.equivalents("", "")

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
            if _peer_uid(writer.get_extra_info("socket")) != os.getuid():
                return
            while (line := await _next_line(reader)) != b"":
                reply = memoryview(await self._reply_to(line))
                for start in range(0, len(reply), _WRITTEN_AT_ONCE):
                    writer.write(reply[start : start + _WRITTEN_AT_ONCE])
                    await writer.drain()
                await asyncio.sleep(0)  # a client that sends many requests at once must not starve the others

    async def _reply_to(self, line: bytes | None) -> bytes:
        """Empty if none is due."""
        if line is None:
            return _error(None, _INVALID_REQUEST, Notice("request-too-large"))
        if line.isspace():
            return b""
        try:
            request = json.loads(line.decode("utf-8-sig"), parse_constant=_no_constants)
        except (ValueError, RecursionError):
            return _error(None, _PARSE_ERROR, Notice("request-not-json"))
        if not isinstance(request, dict) or not isinstance(id := request.get("id"), str | int | None):
            return _error(None, _INVALID_REQUEST, Notice("request-not-an-object"))
        if request.get("jsonrpc") != "2.0" or not isinstance(method := request.get("method"), str):
            return _error(id, _INVALID_REQUEST, Notice("request-incomplete"))
        params = {} if request.get("params") is None else request["params"]
        try:
            reply = self._hello(id) if method == "hello" else await self._answer(Call.of(id, method, params))
        except Exception as error:  # noqa: BLE001
            failure = as_failure(error)
            reply = _error(id, failure.rpc_code, failure.notice, _voice_of(params))
        return reply if "id" in request else b""

    def _hello(self, id: RequestId) -> bytes:
        hello = {"version": __version__, "pid": os.getpid(), "config": str(self._tailer.config.file)}
        return calls.encoded(id, Voice(), result=hello)

    async def _answer(self, call: Call) -> bytes:
        if call.operation.reads_logs:
            await self._tailer.prepare_for_lookup(_session_of(call.params))
        else:
            self._tailer.notice_changes()
        following = self._tailer.following()
        with suppress(NeedsModel):
            return await self._answer_without_model(call, following)
        try:
            return await self._meaning.answer(call, self._tailer.config, following)
        except Unavailable as error:
            return await self._answer_without_model(call, following._replace(model=error.notice))

    async def _answer_without_model(self, call: Call, following: Following) -> bytes:
        if call.operation.is_quick:
            with suppress(OverBudget):
                return self._answer_here(call, following)
        if following.config_error and not call.operation.is_quick:
            raise Unavailable.of(following.config_error)
        return await self._pool.run(calls.answer_apart, call, self._tailer.config, following)

    def _answer_here(self, call: Call, following: Following) -> bytes:
        with ExitStack() as budgeted:

            def open_store() -> Store:
                store = self._tailer.store()
                budgeted.enter_context(store.within(Budget(characters=_LOOKUP_CHARACTERS, seconds=_LOOKUP_SECONDS)))
                return store

            context = Context(self._tailer.config, following=following, open_store=open_store)
            return calls.answer(call, context)
