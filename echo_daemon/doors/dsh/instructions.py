from typing_extensions import TypedDict


class Injection(TypedDict):
    kind: str
    text: str
    marks: list[str]
    """The plugin reports back those that are still in the model's context, as `seen`."""


class Instructions(TypedDict, total=False):
    """For the plugin to carry out."""

    text: str
    inject: Injection
    followUp: Injection
    migrate: bool
