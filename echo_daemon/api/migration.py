"""Memories from a chat export."""

from pydantic import Field
from typing_extensions import TypedDict

from echo_daemon.api.context import Context
from echo_daemon.core.notices import Prose
from echo_daemon.core.requests import Request, Text
from echo_daemon.features.gate import Gate
from echo_daemon.features.memory import distilling, inbox, migration
from echo_daemon.store import export_jobs
from echo_daemon.store.export_jobs import State

_JOBS_SHOWN, _PROBLEMS_SHOWN = 10, 20


class StartRequest(Request):
    file: Text


class CancelRequest(Request):
    id: int | None = None


class ClaimRequest(Request):
    pid: int | None = Field(None, gt=0, lt=2**31)


class FinishRequest(Request):
    id: int
    reply: Text = ""
    error: Text = ""


class Job(TypedDict):
    id: int
    file: str
    state: State
    note: Prose
    updatedAt: int


class Started(TypedDict):
    job: Job
    facts: int
    conversations: int
    problems: list[Prose]


class Jobs(TypedDict):
    inbox: str
    jobs: list[Job]


class Task(TypedDict):
    id: int
    system: str
    prompt: str


class Claimed(TypedDict):
    task: Task | None


def _migrator(context: Context) -> migration.Migrator:
    gate = Gate(context.store, context.config, context.intake)
    return migration.Migrator(context.store, context.config, context.intake.redact, gate.admits, context.progress)


def _shown(job: export_jobs.Job) -> Job:
    return Job(id=job.id, file=job.path, state=job.state, note=job.note or "", updatedAt=job.updated_at)


def start(context: Context, request: StartRequest) -> Started:
    context.require_enabled()
    job, conversations, problems = _migrator(context).begin(context.config.resolve(request.file))
    return Started(
        job=_shown(job), facts=job.facts or 0, conversations=conversations, problems=[*problems[:_PROBLEMS_SHOWN]]
    )


def status(context: Context, request: Request) -> Jobs:
    migration.notice_inbox(context.store, context.config)
    jobs = migration.jobs(context.store)
    shown = [job for place, job in enumerate(jobs) if place < _JOBS_SHOWN or job.is_open]
    return Jobs(inbox=str(inbox.folder(context.config)), jobs=list(map(_shown, shown)))


def cancel(context: Context, request: CancelRequest) -> Jobs:
    migration.notice_inbox(context.store, context.config)
    migration.cancel(context.store, request.id)
    return status(context, request)


def claim(context: Context, request: ClaimRequest) -> Claimed:
    context.require_enabled()
    if not (claimed := _migrator(context).claim(request.pid)):
        return Claimed(task=None)
    job, prompt = claimed
    return Claimed(task=Task(id=job.id, system=distilling.INSTRUCTIONS, prompt=prompt))


def finish(context: Context, request: FinishRequest) -> Job:
    return _shown(_migrator(context).finish(request.id, request.reply, request.error))
