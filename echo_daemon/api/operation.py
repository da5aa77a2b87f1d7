"""What an operation is. It keeps the types of its handler, so a door that calls it knows what comes back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Literal, TypeVar, get_type_hints

from pydantic import ValidationError

from echo_daemon.core.errors import BadRequest, Failure, wrong_keys
from echo_daemon.core.notices import Door

if TYPE_CHECKING:
    from echo_daemon.api.context import Context
    from echo_daemon.core.requests import Request

Asked = TypeVar("Asked", bound="Request")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Operation(Generic[Asked, Result]):
    name: str
    find_handler: "Callable[[], Callable[[Context, Asked], Result]]"
    description: str
    """For a model, where it is a tool."""
    effect: Literal["reads", "adds", "removes"] = "reads"
    doors: tuple[Door, ...] = ()
    """Besides the socket and the command line, which offer all. For `dsh` and `mcp`, it is a model's tool."""
    is_quick: bool = False
    """As a rule it takes milliseconds, and waits for no lock. The daemon first tries it on its event loop."""
    reads_logs: bool = False
    """Its answer depends on which logs have been read."""

    @cached_property
    def request_type(self) -> type[Asked]:
        found: type[Asked] = get_type_hints(self.find_handler())["request"]
        return found

    def parse(self, arguments: object) -> Asked:
        try:
            return self.request_type.model_validate(arguments)
        except ValidationError as error:
            raise BadRequest.of(wrong_keys(error)) from None

    def run(self, context: "Context", request: Asked) -> Result:
        try:
            with context.explained():
                return self.find_handler()(context, request)
        except OSError as error:
            raise Failure.from_os(error) from None

    def call(self, context: "Context", arguments: object) -> Result:
        return self.run(context, self.parse(arguments))
