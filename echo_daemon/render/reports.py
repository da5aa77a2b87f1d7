"""Results in words for a person. The command line and DSH's slash commands say the same."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from echo_daemon.core.notices import Notice, Prose
from echo_daemon.render.voice import Voice
from echo_daemon.text.dates import time_zone
from echo_daemon.text.display import one_line

if TYPE_CHECKING:
    from echo_daemon.api import excerpts, meaning, memory, migration, recovery
    from echo_daemon.store.memories import Entry

_JOB_STATES = {
    "waiting": Notice("job-waiting"),
    "running": Notice("job-running"),
    "done": Notice("job-done"),
    "failed": Notice("job-failed"),
    "cancelled": Notice("job-cancelled"),
}


def recovery_created(voice: Voice, record: recovery.Summary) -> str:
    lines = [voice("recovery-code", code=record["code"]), voice("recovery-packed", count=record["messages"])]
    if record["omitted"]:
        lines.append(voice("recovery-omitted", count=record["omitted"]))
    if record["shortened"]:
        lines.append(voice("recovery-shortened", count=record["shortened"]))
    return "\n".join((*lines, voice("recovery-how", code=record["code"])))


def recovery_listed(voice: Voice, listed: recovery.Listed, zone: str = "") -> str:
    lines = [
        f"{record['code']}  {datetime.fromtimestamp(record['createdAt'] / 1000, time_zone(zone)):%Y-%m-%d %H:%M}  "
        f"{voice('messages', count=record['messages'])}  {one_line(record['label'] or record['title'], 60)}"
        for record in listed["records"]
    ]
    if listed["total"] > len(lines):
        lines.append(voice("recovery-newest", shown=len(lines), total=listed["total"]))
    lines += [voice("recovery-damaged", code=code) for code in listed["damaged"]]
    return "\n".join(lines) or voice("recovery-none")


def recovery_whereabouts(voice: Voice, where: recovery.Whereabouts) -> str:
    state = voice("writable") if where["writable"] else voice("not-writable")
    lines = [
        where["folder"],
        voice("recovery-folder", chosen_by=where["chosenBy"], state=state, count=where["records"]),
    ]
    if where["warning"]:
        lines.append(voice("warning", warning=where["warning"]))
    return "\n".join(lines)


def deleted(voice: Voice, result: recovery.Deleted | excerpts.Deleted) -> str:
    return voice("deleted", what=result["deleted"])


def memory_entry(voice: Voice, entry: Entry) -> str:
    origin = voice("origin-manual") if entry["origin"] == "manual" else voice("origin-migrated")
    return f"{entry['id']:>4}  {entry['key']}: {entry['value']}  ({origin})"


def memory_matched(voice: Voice, matched: memory.Matched) -> str:
    return "\n".join(memory_entry(voice, entry) for entry in matched["entries"]) or voice("memory-none-fits")


def memory_page(voice: Voice, page: memory.Page) -> str:
    count, recall = page["total"], memory_switched(voice, page)
    if page["pages"] > 1:
        footer = voice("memory-page", count=count, page=page["page"], pages=page["pages"], recall=recall)
    else:
        footer = voice("memory-count", count=count, recall=recall)
    return "\n".join((*(memory_entry(voice, entry) for entry in page["entries"]), footer))


def memory_switched(voice: Voice, switched: memory.Switched) -> str:
    return voice("recall-on") if switched["on"] else voice("recall-off")


def memory_deleted(voice: Voice, result: memory.Deleted) -> str:
    return voice("memories-deleted", count=result["deleted"])


def memory_imported(voice: Voice, result: memory.Imported) -> str:
    return voice("memories-imported", added=result["added"], read=result["read"])


def meaning_state(voice: Voice, state: meaning.MeaningState) -> str:
    if not state["on"]:
        return voice("meaning-is-off")
    return voice("meaning-is-working", count=state["pending"]) if state["pending"] else voice("meaning-is-ready")


def skipped(voice: Voice, problems: list[Prose]) -> list[str]:
    return [voice("skipped", problem=problem) for problem in problems]


def migration_started(voice: Voice, started: migration.Started) -> str:
    lines = []
    if started["facts"] or not started["conversations"]:
        lines.append(voice("migration-facts", count=started["facts"]))
    if started["conversations"]:
        lines.append(voice("migration-started", count=started["conversations"], id=started["job"]["id"]))
    return "\n".join(lines)


def migration_jobs(voice: Voice, found: migration.Jobs) -> str:
    lines = []
    for job in found["jobs"]:
        state = _JOB_STATES[job["state"]]
        outcome = Notice("at", place=state, problem=job["note"]) if job["note"] else state
        lines.append(f"{job['id']:>4}  {voice('at', place=job['file'], problem=outcome)}")
    return "\n".join(lines) or voice("jobs-none", inbox=found["inbox"])
