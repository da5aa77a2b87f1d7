"""An answer, for a person to read."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from echo_daemon.doors.cli.terminal import SHORT_ID, local_time, say, styled, voice
from echo_daemon.text.display import one_line, window

if TYPE_CHECKING:
    from echo_daemon.search.results import Answer, Bucket, Hit

EXIT_STATUS = {None: 0, "not-found": 1, "expired": 3, "empty-db": 4, "unavailable": 5}
_GLANCE_CHARACTERS, _GLANCE_LINES = 400, 6
_BAR_WIDTH = 30


def heading(said: Mapping[str, Any], *remarks: str) -> str:
    place = os.path.basename(said["project"] or "") or said.get("source", "")
    parts = styled(local_time(said["saidAt"]), fg="green"), styled(one_line(place, 40), fg="cyan")
    return "  ".join((*parts, styled("  ".join((said["id"][:SHORT_ID], *remarks)), dim=True)))


def print_message(said: Mapping[str, Any], *remarks: str, whole: bool = False) -> None:
    """On a terminal, a long message is cut around its match. A pipe gets all of it."""
    text, highlights = said["text"], said.get("highlights", ())
    start, end = 0, len(text)
    if not whole and sys.stdout.isatty():
        width = _GLANCE_CHARACTERS if text.count("\n") < _GLANCE_LINES else _GLANCE_CHARACTERS // 2
        start, end = window(len(text), highlights[0][0] if highlights else 0, width)
    parts, done = ["…"] if start else [], start
    for first, last in highlights:
        if done <= first and last <= end:
            parts += styled(text[done:first], reset=False), styled(text[first:last], fg="yellow", bold=True)
            done = last
    parts += styled(text[done:end], reset=False), "…" if end < len(text) else ""
    print(heading(said, *remarks), "".join(parts).rstrip("\n").replace("\n", "\n  "), sep="\n  ")


def _print_hits(hits: Sequence["Hit"]) -> None:
    for hit in hits:
        print_message(hit, *([voice("related")] if hit["match"] == "related" else []))


def _print_buckets(buckets: Sequence["Bucket"]) -> None:
    most = max(bucket["count"] for bucket in buckets)
    for bucket in buckets:
        bar = "█" * max(1, _BAR_WIDTH * bucket["count"] // most) if sys.stdout.isatty() else ""
        print(
            styled(local_time(bucket["from"], "%Y-%m-%d"), fg="green"), f"{bucket['count']:>6}", styled(bar, fg="cyan")
        )
        for sample in bucket["samples"]:
            print(styled(f"  {sample}", dim=True))


def print_answer(answer: "Answer") -> None:
    _print_hits(answer["hits"])
    if answer["buckets"]:
        _print_buckets(answer["buckets"])
    if answer["miss"]:
        say(voice("miss", miss=answer["miss"], note=answer["note"]))
        if answer["nearest"] and sys.stdout.isatty():
            say("", voice("nearest"))
            _print_hits(answer["nearest"][:3])
    else:
        print(styled(voice.say(answer["note"]), dim=True), file=sys.stdout if sys.stdout.isatty() else sys.stderr)
