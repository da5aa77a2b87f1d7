"""The base of every operation's request."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from echo_daemon.core.messages import well_formed
from echo_daemon.core.notices import Door, Language

MAX_QUERY_CHARACTERS = 4_000

Text = Annotated[str, BeforeValidator(lambda value: well_formed(value) if isinstance(value, str) else value)]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", alias_generator=to_camel, frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        """Models fill the arguments that they have no use for with null."""
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


class Caller(Model):
    session_id: Text = ""
    cwd: Text = ""


class Request(Model):
    """The door fills these in. A model is not shown them."""

    caller: Caller = Field(default_factory=Caller)
    time_zone: Text = ""
    language: Language = "en"
    door: Door = "socket"
