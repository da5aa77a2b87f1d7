"""Search by meaning: on, off, and how far it is."""

from typing_extensions import TypedDict

from echo_daemon.api.context import Context
from echo_daemon.core.requests import Request
from echo_daemon.features import meaning
from echo_daemon.meaning import model
from echo_daemon.store import vectors


class SwitchRequest(Request):
    on: bool


class MeaningState(TypedDict):
    on: bool
    pending: int


def state(context: Context) -> MeaningState:
    return MeaningState(on=bool(vectors.model_name(context.store)), pending=vectors.pending(context.store))


def switch(context: Context, request: SwitchRequest) -> MeaningState:
    """The model must be there already: fetching it is the command line's work, since the daemon has no network."""
    if request.on:
        model.require_sound(context.config)
        meaning.turn_on(context.store)
    else:
        meaning.turn_off(context.store, context.config)
    return state(context)
