"""Carry out one JSON-RPC request, on the event loop or in a helper, and word its reply."""

import json
from contextlib import closing
from typing import Any, NamedTuple

from echo_daemon.api import tools
from echo_daemon.api.context import Context, Following
from echo_daemon.api.operation import Operation
from echo_daemon.api.table import OPERATIONS
from echo_daemon.core.config import Config
from echo_daemon.core.errors import BadRequest, NoSuchMethod
from echo_daemon.doors.dsh.methods import METHODS
from echo_daemon.render import model
from echo_daemon.render.voice import Voice

_BY_METHOD = OPERATIONS | METHODS

RequestId = str | int | None


class Call(NamedTuple):
    id: RequestId
    method: str
    params: object
    is_tool: bool = False
    """Its result is wanted as text for a model."""

    @classmethod
    def of(cls, id: RequestId, method: str, params: object) -> "Call":
        if method == "dsh_tool":
            return cls._of_tool(id, params)
        if method not in _BY_METHOD:
            raise NoSuchMethod("no-such-method", name=method[:60])
        return cls(id, method, params)

    @classmethod
    def _of_tool(cls, id: RequestId, params: object) -> "Call":
        if not isinstance(params, dict):
            raise BadRequest("keys-expected")
        asker = {name: value for name, value in params.items() if name not in ("name", "arguments")}
        operation, arguments = tools.checked("dsh", str(params.get("name", "")), params.get("arguments", {}))
        return cls(id, operation.name, arguments | asker, is_tool=True)

    @property
    def operation(self) -> Operation[Any, Any]:
        return _BY_METHOD[self.method]


def answer(call: Call, context: Context) -> bytes:
    request = call.operation.parse(call.params)
    result = call.operation.run(context, request)
    if call.is_tool:
        result = {"text": model.reply(call.operation, request, result)}
    return encoded(call.id, Voice(request.language, request.door), result=result)


def answer_apart(call: Call, config: Config, following: Following) -> bytes:
    with closing(Context(config, following=following)) as context:
        return answer(call, context)


def answer_with_model(call: Call, config: Config, following: Following) -> bytes:
    return answer_apart(call, config, following._replace(model="here"))


def encoded(id: RequestId, voice: Voice, **outcome: object) -> bytes:
    document = json.dumps({"jsonrpc": "2.0", "id": id, **outcome}, ensure_ascii=False, default=voice.say)
    return document.encode(errors="backslashreplace") + b"\n"
