"""Results in words for a person. The command line and DSH's slash commands say the same."""

from datetime import datetime
from typing import TYPE_CHECKING

from echo_daemon.text.dates import time_zone
from echo_daemon.text.display import counted, one_line

if TYPE_CHECKING:
    from echo_daemon.memory.entries import Entry
    from echo_daemon.operations import memory, migration, recovery


def recovery_created(record: "recovery.Summary") -> str:
    omitted = record["omitted"]
    left_out = (
        f" {counted(omitted, 'message')} from the middle did not fit recovery.max_record_bytes." if omitted else ""
    )
    if record["shortened"]:
        left_out += f" {counted(record['shortened'], 'very long one was', 'very long ones were')} shortened."
    return (
        f"Recovery code: {record['code']}\nPacked {counted(record['messages'], 'message')}.{left_out}\n"
        f"In a new conversation, type: /recovery memory {record['code']}"
    )


def recovery_listed(listed: "recovery.Listed", zone: str = "") -> str:
    lines = [
        f"{record['code']}  {datetime.fromtimestamp(record['createdAt'] / 1000, time_zone(zone)):%Y-%m-%d %H:%M}  "
        f"{counted(record['messages'], 'message')}  {one_line(record['label'] or record['title'], 60)}"
        for record in listed["records"]
    ]
    if listed["total"] > len(lines):
        lines.append(f"The newest {len(lines)} of {listed['total']}.")
    return "\n".join((*lines, *(f"{code}  damaged" for code in listed["damaged"]))) or "No recovery records yet."


def recovery_whereabouts(where: "recovery.Whereabouts") -> str:
    state = "writable" if where["writable"] else "not writable"
    warning = f"\nWarning: {where['warning']}." if where["warning"] else ""
    return f"{where['folder']}\nChosen by {where['chosenBy']}; {state}; {counted(where['records'], 'record')}.{warning}"


def deleted(result: "recovery.Deleted") -> str:
    return f"Deleted {result['deleted']}."


def memory_entry(entry: "Entry") -> str:
    return f"{entry['id']:>4}  {entry['key']}: {entry['value']}  ({entry['origin']})"


def memory_matched(matched: "memory.Matched") -> str:
    return "\n".join(map(memory_entry, matched["entries"])) or "No memory fits."


def memory_page(page: "memory.Page") -> str:
    place = f", page {page['page']} of {page['pages']}" if page["pages"] > 1 else ""
    return "\n".join(
        (
            *map(memory_entry, page["entries"]),
            f"{counted(page['total'], 'memory', 'memories')}{place}. {memory_switched(page)}",
        )
    )


def memory_switched(switched: "memory.Switched") -> str:
    return f"Recall is {'on' if switched['on'] else 'off'}."


def memory_deleted(result: "memory.Deleted") -> str:
    return f"Deleted {counted(result['deleted'], 'memory', 'memories')}."


def memory_imported(result: "memory.Imported") -> str:
    return "\n".join(
        (f"Added {result['added']:,} of {counted(result['read'], 'memory', 'memories')}.", *skipped(result["problems"]))
    )


def skipped(problems: list[str]) -> list[str]:
    return [f"Skipped: {problem}" for problem in problems]


def migration_started(started: "migration.Started", when: str, command: str) -> str:
    lines = []
    if started["facts"] or not started["conversations"]:
        lines.append(f"Took {counted(started['facts'], 'memory', 'memories')} from the export's own list.")
    if started["conversations"]:
        lines += [
            f"What you typed in {counted(started['conversations'], 'recent conversation')} will be sent, redacted, to "
            f"your DSH model {when}. It keeps at most 10 memories, and no transcript.",
            f"`{command}` shows the result, and `{command} --cancel` calls it off.",
        ]
    return "\n".join((*lines, *skipped(started["problems"])))


def migration_jobs(found: "migration.Jobs") -> str:
    states = {"waiting": "pending, until your next message in DSH", "running": "with the model now"}
    lines = [
        f"{job['file']}: {states.get(job['state'], job['state'])}{job['note'] and ': ' + job['note']}"
        for job in found["jobs"]
    ]
    return "\n".join(lines) or f"No export is pending. Name one, or drop a ZIP into {found['inbox']}."
