"""Errors, divided by whose fault they are. Each carries a notice that names the cause and the next step."""

import os
import traceback
from functools import partial
from typing import Self

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from echo_daemon.core.notices import Notice, cause_of

_KEYS_NAMED = 5


class Failure(Exception):
    """A well-formed request that could not be carried out."""

    exit_status = 1
    rpc_code = -32000

    def __init__(self, code: str, /, **arguments: object) -> None:
        super().__init__(code)  # without the arguments, which a traceback must not show
        self.notice = Notice(code, **arguments)

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), self.notice.code, **self.notice.arguments), ()

    @classmethod
    def of(cls, notice: Notice) -> Self:
        return cls(notice.code, **notice.arguments)

    @classmethod
    def from_os(cls, error: OSError) -> Self:
        cause = cause_of(error)
        return cls.of(Notice("at", place=error.filename, problem=cause) if error.filename else cause)


class BadRequest(Failure):
    """The request, or the config behind it, is wrong."""

    exit_status = 2
    rpc_code = -32602


class Unavailable(Failure):
    """The store or the daemon cannot be used right now."""

    exit_status = 5
    rpc_code = -32001


class Damaged(Unavailable):
    """The store needs a repair."""


class NotFound(Failure):
    """The record that the request names does not exist."""

    rpc_code = -32002


class Conflict(Failure):
    """The record has changed since the caller read it."""

    rpc_code = -32003


class NoSuchMethod(Failure):
    rpc_code = -32601


class Bug(Failure):
    """The mistake is ours."""

    rpc_code = -32603

    @classmethod
    def behind(cls, error: Exception) -> "Bug":
        """It names the place and never the message, which could hold the user's words."""
        frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
        return cls("bug", kind=type(error).__name__, place=f"{os.path.basename(frame.f_code.co_filename)}:{line}")


BY_RPC_CODE = {kind.rpc_code: kind for kind in (Failure, BadRequest, Unavailable, NotFound, Conflict)}


def wrong_keys(error: ValidationError) -> Notice:
    """Name each wrong key, but never its value, which may be private."""
    problems = []
    for problem in error.errors()[:_KEYS_NAMED]:
        key, complaint = ".".join(map(str, problem["loc"])), _complaint(problem)
        problems.append(Notice("at", place=key, problem=complaint) if key else complaint)
    return Notice("clauses", clauses=problems)


def _complaint(problem: ErrorDetails) -> Notice:
    kind, bounds = problem["type"], problem.get("ctx", {})
    match kind:
        case "extra_forbidden":
            return Notice("key-unknown")
        case "missing":
            return Notice("key-missing")
        case "model_type":
            return Notice("keys-expected")
        case "greater_than_equal":
            return Notice("value-too-small", least=bounds["ge"])
        case "less_than_equal":
            return Notice("value-too-large", most=bounds["le"])
        case "string_too_long" | "too_long":
            return Notice("value-too-long", most=bounds["max_length"])
        case "string_too_short" | "too_short":
            return Notice("value-empty")
        case "literal_error":
            return Notice("value-not-a-choice", choices=str(bounds["expected"]).replace(" or ", ", "))
    if kind.endswith(("_type", "_parsing")):
        return Notice("value-of-wrong-type", type=kind.rpartition("_")[0])
    return Notice("value-invalid", detail=problem["msg"])
