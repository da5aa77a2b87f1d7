"""Our entry in `$DSH_HOME/cordis.patch.yml`. DSH will not start if it is bad, and the rest is the user's."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.error import YAMLError

from echo_daemon.core.errors import Failure

ENTRY_ID = "echo-daemon"
_COMMENT_ON_NO_ENTRY = re.compile(r"^[ \t]*(?:\[\][ \t]*)?(#.*)", re.M)


class PatchFile:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()  # it may be a link into the user's dotfiles
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, 100_000
        try:
            self._text = self.path.read_text(encoding="utf-8-sig") if self.path.exists() else ""
            rows = self._yaml.load(self._text)
        except (YAMLError, ValueError) as error:
            raise Failure("patch-does-not-parse", path=path, detail=" ".join(str(error).split())) from None
        if rows is not None and not isinstance(rows, list):
            raise Failure("patch-not-a-list", path=path)
        self._rows: Any = rows or CommentedSeq()

    def inserted(self) -> Iterator[tuple[Any, Any]]:
        """Each plugin that the file adds, with the row that adds it."""
        for row in self._rows:
            if isinstance(row, dict) and isinstance(row.get("insert"), list):
                yield from ((entry, row) for entry in row["insert"] if isinstance(entry, dict))

    def disables_plugin(self) -> bool:
        rows = (*self._rows, *(entry for entry, _ in self._ours()))
        return any(isinstance(row, dict) and row.get("id") == ENTRY_ID and row.get("disabled") is True for row in rows)

    def _ours(self) -> list[tuple[Any, Any]]:
        return [(entry, row) for entry, row in self.inserted() if entry.get("id") == ENTRY_ID]

    def with_plugin(self, plugin: Path) -> str | None:
        """The new text, or None if the file is right as it is."""
        if ours := self._ours():
            if ours[0][0].get("name") == str(plugin):
                return None
            ours[0][0]["name"] = str(plugin)
        else:
            self._rows.append({"insert": [{"id": ENTRY_ID, "name": str(plugin)}]})
        return self._dumped()

    def without_plugin(self) -> str | None:
        if not (ours := self._ours()):
            return None
        for entry, row in ours:
            row["insert"].remove(entry)
            if row == {"insert": []}:
                self._rows.remove(row)
        return self._dumped()

    def _dumped(self) -> str:
        output = io.StringIO()
        self._rows.fa.set_block_style()
        self._yaml.dump(self._rows or [], output)
        # ruamel.yaml hangs each comment on an entry, and so loses those of an empty list or of a removed entry.
        comments = (comment.strip() for comment in _COMMENT_ON_NO_ENTRY.findall(self._text))
        return "".join(f"{comment}\n" for comment in comments if comment not in output.getvalue()) + output.getvalue()
