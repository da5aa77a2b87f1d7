"""Operations as a model's tools: their schemas, and a call that always comes back as text."""

from typing import Any, NamedTuple

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from echo_daemon.errors import BadRequest
from echo_daemon.operations import OPERATIONS, Audience, Operation
from echo_daemon.requests import Request

MOST_RESULTS = 50


class Tool(NamedTuple):
    operation: Operation
    parameters: dict[str, Any]


class _PlainSchema(GenerateJsonSchema):
    """Without titles and nulls, which cost a model tokens and tell it nothing."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def _hidden(audience: Audience) -> set[str]:
    """DSH tells us the caller's folder, so its model has no say in where excerpts are written."""
    return {field.alias or name for name, field in Request.model_fields.items()} | (
        {"root"} if audience == "dsh" else set()
    )


def tools(audience: Audience) -> list[Tool]:
    found = []
    for operation in OPERATIONS.values():
        if audience in operation.tool_for:
            schema = operation.request_type.model_json_schema(schema_generator=_PlainSchema)
            properties = {
                name: {key: value for key, value in described.items() if key != "default" or value}
                for name, described in schema["properties"].items()
                if name not in _hidden(audience)
            }
            if "limit" in properties:
                properties["limit"]["maximum"] = MOST_RESULTS
            required = {"required": schema["required"]} if "required" in schema else {}
            found.append(Tool(operation, {"type": "object", "properties": properties, **required}))
    return found


def checked(audience: Audience, name: str, arguments: object) -> tuple[Operation, dict[str, Any]]:
    """Hosts do not enforce a tool's schema."""
    operation = OPERATIONS.get(name)
    if operation is None or audience not in operation.tool_for:
        raise BadRequest(f"there is no tool {name[:60]!r}")
    if not isinstance(arguments, dict):
        raise BadRequest("a tool's arguments are an object")
    allowed = {key: value for key, value in arguments.items() if key not in _hidden(audience)}
    if (limit := getattr(operation.parse(allowed), "limit", 0)) > MOST_RESULTS:
        allowed["limit"] = min(limit, MOST_RESULTS)
    return operation, allowed
