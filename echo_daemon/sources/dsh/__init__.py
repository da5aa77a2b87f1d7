"""DeepSeek Harness, whose logs are ROOT/PROJECT/SESSION/session[.vN].jsonl[.zstd]."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from echo_daemon.core.budget import Budget
from echo_daemon.core.config import Config
from echo_daemon.core.messages import DSH, Bookmark, Turn
from echo_daemon.core.notices import Notice
from echo_daemon.sources.dsh.reading import read_log
from echo_daemon.sources.dsh.transcript import read_transcript
from echo_daemon.sources.source import Reading, Source

_LOG_NAME = re.compile(r"session(?:\.v(?P<generation>[0-9]+))?\.jsonl(?:\.zstd)?")
_NEWEST_KNOWN_GENERATION = 4
_USUAL_NAME = f"session.v{_NEWEST_KNOWN_GENERATION}.jsonl.zstd"
_SEGMENTS = ".segments/sessions.sqlite"  # an opt-in of later releases; the logs then stop growing


class Dsh(Source):
    name = DSH
    parser_version = 1
    depth = 3

    def roots(self, config: Config) -> list[Path]:
        return [config.sessions_root]

    def is_log(self, file_name: str) -> bool:
        return bool(_LOG_NAME.fullmatch(file_name))

    def read(self, path: str, bookmark: Bookmark, budget: Budget) -> Reading:
        return read_log(path, bookmark, budget)

    def transcript(self, paths: list[str]) -> Iterator[Turn]:
        # An upgrade leaves the old log behind. The newest generation has the whole history.
        return read_transcript(max(paths, key=_generation))

    def is_newer_than_known(self, path: str) -> bool:
        return not path.endswith(_USUAL_NAME) and _generation(path) > _NEWEST_KNOWN_GENERATION

    def beyond_reach(self, config: Config) -> dict[str, Notice]:
        path = f"{config.sessions_root}/{_SEGMENTS}"
        return {path: Notice("history-in-segments")} if os.access(path, os.F_OK) else {}


def _generation(path: str) -> int:
    name = _LOG_NAME.fullmatch(os.path.basename(path))
    return int(name["generation"] or 0) if name else 0
