"""Errors, divided by whose fault they are. A message names the cause and, if there is one, the next step."""

from pydantic import ValidationError


class Failure(Exception):
    """A well-formed request that could not be carried out."""

    exit_status = 1
    rpc_code = -32000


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


BY_RPC_CODE = {kind.rpc_code: kind for kind in (Failure, BadRequest, Unavailable, NotFound, Conflict)}


def wrong_keys(error: ValidationError) -> str:
    """Name each wrong key, but never its value, which may be private."""
    reasons = {"extra_forbidden": "unknown key", "model_type": "expected keys and values"}
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: {reasons.get(problem['type'], problem['msg'])}".removeprefix(": ")
        for problem in error.errors()[:5]
    )
