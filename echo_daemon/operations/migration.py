"""Bring memories over from a chat export. The plugin carries the prompt to DSH's model, so we need no network."""

from pathlib import Path

from typing_extensions import TypedDict

from echo_daemon.errors import Failure, NotFound
from echo_daemon.exports import Export
from echo_daemon.memory import distilling, entries, jobs
from echo_daemon.memory.entries import Pair
from echo_daemon.memory.jobs import Job
from echo_daemon.operations.context import Context
from echo_daemon.requests import Request, Text
from echo_daemon.text.display import counted


class StartRequest(Request):
    file: Text


class FinishRequest(Request):
    id: int
    reply: Text = ""
    error: Text = ""


class Started(TypedDict):
    job: Job
    facts: int
    conversations: int
    problems: list[str]


class Jobs(TypedDict):
    inbox: str
    jobs: list[Job]


class Task(TypedDict):
    id: int
    system: str
    prompt: str


class Claimed(TypedDict):
    task: Task | None


def _known(context: Context) -> list[Pair]:
    return [Pair(entry["key"], entry["value"]) for entry in entries.listed(context.store)]


def _keep(context: Context, candidates: list[Pair], most: int | None = None) -> int:
    redact = context.intake.redact
    fresh = distilling.worth_adding((pair.cleaned(redact) for pair in candidates), _known(context))
    return len(entries.add(context.store, redact, fresh[:most]))


def _read(context: Context, path: Path, problems: list[str]) -> tuple[int, list[list[str]]]:
    """Takes the export's own memories. Returns how many were new, and the conversations for the model."""
    facts, conversations = distilling.digest(
        Export(path, context.progress, problems.append).items(), context.intake.redact
    )
    if not facts and not conversations:
        raise Failure("; ".join((f"{path} holds no message that you typed, and no memory", *problems[:3])))
    return _keep(context, facts), conversations


def _added(count: int) -> str:
    return f"added {counted(count, 'memory', 'memories')}"


def _notice_inbox(context: Context) -> None:
    for path in jobs.new_in_inbox(context.store, context.config.resolve(jobs.INBOX)):
        jobs.enqueue(context.store, path)


def start(context: Context, request: StartRequest) -> Started:
    path, problems = context.config.resolve(request.file), list[str]()
    try:
        context.require_enabled()
        facts, conversations = _read(context, path, problems)
    except Failure:
        jobs.discard_upload(path)
        raise
    job = jobs.enqueue(context.store, path)
    if not conversations:
        job = jobs.end(context.store, job, "done", _added(facts))
    return Started(job=job, facts=facts, conversations=len(conversations), problems=problems[:20])


def status(context: Context, request: Request) -> Jobs:
    _notice_inbox(context)
    return Jobs(inbox=str(context.config.resolve(jobs.INBOX)), jobs=jobs.recent(context.store)[:10])


def cancel(context: Context, request: Request) -> Jobs:
    _notice_inbox(context)
    for job in jobs.recent(context.store):
        if job["state"] in ("waiting", "running"):
            jobs.end(context.store, job, "cancelled", "")
    return status(context, request)


def claim(context: Context, request: Request) -> Claimed:
    context.require_enabled()
    _notice_inbox(context)
    while job := jobs.claim(context.store):
        try:
            facts, conversations = _read(context, Path(job["file"]), [])
        except (Failure, OSError) as error:
            jobs.end(context.store, job, "failed", str(error))
            continue
        if conversations:
            prompt = distilling.prompt(conversations, _known(context))
            return Claimed(task=Task(id=job["id"], system=distilling.INSTRUCTIONS, prompt=prompt))
        jobs.end(context.store, job, "done", _added(facts))
    return Claimed(task=None)


def finish(context: Context, request: FinishRequest) -> Job:
    job = next((job for job in jobs.recent(context.store) if job["id"] == request.id), None)
    if job is None or job["state"] not in ("running", "waiting"):
        raise NotFound(f"migration {request.id} is not under way; it may have been cancelled")
    try:
        if request.error:
            raise Failure(
                f"the model could not be asked ({context.intake.redact(request.error)[:200]}); nothing was stored"
            )
        added = _keep(context, distilling.parse_reply(request.reply), distilling.MOST_PAIRS)
    except Failure as error:
        return jobs.end(context.store, job, "failed", str(error))
    return jobs.end(context.store, job, "done", _added(added))
