"""What we have to tell someone, before it is put into their language. `render/` has the sentences."""

import errno
import json
from typing import Literal

Language = Literal["en", "zh"]
Door = Literal["socket", "cli", "page", "dsh", "mcp"]


class Notice:
    """A code with arguments. An argument may be a notice itself, or a list of them.

    Not a tuple or a dict, so that a JSON encoder has to ask a door for its sentence.
    """

    __slots__ = ("arguments", "code")

    def __init__(self, code: str, /, **arguments: object) -> None:
        self.code, self.arguments = code, arguments

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Notice) and (self.code, self.arguments) == (other.code, other.arguments)

    def __repr__(self) -> str:
        return f"Notice({self.code!r}, {self.arguments!r})"

    def stored(self) -> str:
        """As the store keeps it, so that each later reader gets it in their own language."""

        def plain(value: object) -> object:
            return {"code": value.code, **value.arguments} if isinstance(value, Notice) else str(value)

        return json.dumps(self, default=plain)

    @classmethod
    def from_stored(cls, text: str) -> "Notice":
        notice: Notice = json.loads(text, object_hook=lambda fields: cls(fields.pop("code"), **fields))
        return notice


Prose = Notice | str
"""A notice or, once it has come through the socket, its sentence."""

_CAUSES = {
    errno.ENOENT: Notice("os-missing"),
    errno.EACCES: Notice("os-denied"),
    errno.EPERM: Notice("os-denied"),
    errno.EEXIST: Notice("os-in-the-way"),
    errno.ENOTDIR: Notice("os-in-the-way"),
    errno.EISDIR: Notice("os-a-folder"),
    errno.ENOSPC: Notice("os-full"),
    errno.EROFS: Notice("os-read-only"),
    errno.EMFILE: Notice("os-too-many-files"),
    errno.ELOOP: Notice("os-link-loop"),
}


def cause_of(error: OSError) -> Notice:
    return _CAUSES.get(error.errno or 0) or Notice("verbatim", text=error.strerror or str(error))
