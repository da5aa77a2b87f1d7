"""Operations as a model's tools: their schemas, and the checks that hosts do not make."""

from typing import Any, NamedTuple

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from echo_daemon.api.operation import Operation
from echo_daemon.api.table import OPERATIONS
from echo_daemon.core.errors import BadRequest
from echo_daemon.core.notices import Door
from echo_daemon.core.requests import Request

MOST_RESULTS = 50


class Tool(NamedTuple):
    operation: Operation[Any, Any]
    parameters: dict[str, Any]


class _PlainSchema(GenerateJsonSchema):
    """Without titles and nulls, which cost a model tokens and tell it nothing."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def _hidden(door: Door) -> set[str]:
    """DSH tells us the caller's folder, so its model has no say in where excerpts are written."""
    filled_in = {field.alias or name for name, field in Request.model_fields.items()}
    return filled_in | {"root"} if door == "dsh" else filled_in


def tools(door: Door) -> list[Tool]:
    return [Tool(operation, _schema(operation, door)) for operation in OPERATIONS.values() if door in operation.doors]


def _schema(operation: Operation[Any, Any], door: Door) -> dict[str, Any]:
    schema = operation.request_type.model_json_schema(schema_generator=_PlainSchema)
    properties = {
        name: {key: value for key, value in described.items() if key != "default" or value}
        for name, described in schema["properties"].items()
        if name not in _hidden(door)
    }
    if "limit" in properties:
        properties["limit"]["maximum"] = MOST_RESULTS
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required}


def checked(door: Door, name: str, arguments: object) -> tuple[Operation[Any, Any], dict[str, Any]]:
    operation = OPERATIONS.get(name)
    if operation is None or door not in operation.doors:
        raise BadRequest("no-such-tool", name=name[:60])
    if not isinstance(arguments, dict):
        raise BadRequest("keys-expected")
    hidden = _hidden(door)
    allowed = {key: value for key, value in arguments.items() if key not in hidden}
    if getattr(operation.parse(allowed), "limit", 0) > MOST_RESULTS:
        allowed["limit"] = MOST_RESULTS
    return operation, allowed | {"door": door}
