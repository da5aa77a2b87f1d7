"""The arguments of `memory_echo`. A model reads their descriptions."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from echo_daemon.echo import selection
from echo_daemon.echo.projects import repository_folders
from echo_daemon.echo.selection import Selection
from echo_daemon.errors import BadRequest
from echo_daemon.messages import DAY_MS
from echo_daemon.requests import MAX_QUERY_CHARACTERS, Request, Text
from echo_daemon.store.database import Store
from echo_daemon.text.dates import Calendar

CURRENT = "current"
EVERYTHING = 1_000_000

Date = Annotated[Text, StringConstraints(max_length=100)]


class Filters(Request):
    day: Date = Field("", description="One calendar day: today, yesterday, 昨天, 2027-01-02.")
    since: Date = Field("", description="From this date on: 2027-01-02, 1月2日, last week, 3d.")
    until: Date = Field("", description="Up to and including this date.")
    project: Text = Field("", description=f'A folder, or "{CURRENT}" for this project.', max_length=4096)
    session: Text = Field("", description=f'A session id, or "{CURRENT}" for this conversation.')
    ids: list[Text] = Field([], description="Only these messages, by id.", max_length=1000)

    def selection(self, store: Store, calendar: Calendar) -> Selection:
        found = (selection.key_of(store, prefix) for prefix in self.ids)
        chosen = Selection(
            sessions=self._sessions(store), keys=[key for key in found if key is not None] if self.ids else None
        )
        if self.day:
            start, end = calendar.parse(self.day)
            chosen = chosen.between(
                *((start, end) if start < end else calendar.period("day", calendar.local(start).date()))
            )
        since = calendar.parse(self.since).start if self.since else chosen.since
        until = calendar.parse(self.until).end if self.until else chosen.until
        if self.since and self.until and since >= until:
            raise BadRequest(f"since ({self.since}) is later than until ({self.until})")
        return chosen.between(since, until)

    def _sessions(self, store: Store) -> list[int] | None:
        allowed = []
        if self.session:
            allowed.append(selection.sessions_named(store, self._own(self.session, self.caller.session_id, "session")))
        if self.project:
            folder = self._own(self.project, self.caller.cwd, "project")
            is_own = self.project in (CURRENT, ".")
            allowed.append(selection.sessions_within(store, repository_folders(folder) if is_own else [folder]))
        return list(set(allowed[0]).intersection(*allowed[1:])) if allowed else None

    @staticmethod
    def _own(given: str, callers: str, name: str) -> str:
        if given in (CURRENT, ".") and not callers:
            raise BadRequest(f'{name}: "{given}" needs a caller that has one; name the {name} instead')
        return callers if given in (CURRENT, ".") else given


class EchoRequest(Filters):
    query: Text = Field(
        "",
        description="Keywords or a whole question, in any language, taken literally. Empty lists the newest.",
        max_length=MAX_QUERY_CHARACTERS,
    )
    days: float = Field(
        0,
        description="Only the last N x 24 hours. In bucket mode without `by`, the width of a bucket instead.",
        ge=0,
        le=100_000,
    )
    mode: Literal["list", "bucket"] = Field("list", description="`bucket` counts messages by period, with samples.")
    limit: int = Field(10, description="How many messages.", ge=1, le=EVERYTHING)
    include_expired: bool = Field(False, description="Also search the messages that have faded with age.")
    by: Literal["day", "week", "month"] | None = Field(None, description="Calendar periods for bucket mode.")
    order: Literal["newest", "oldest"] | None = Field(None, description="Newest first by default; oldest for `day`.")
    cursor: Text = Field("", description="The cursor of the last reply, to read on.", max_length=100)
    context: int | None = Field(
        None, description="Also show this many of the user's messages around each hit.", ge=0, le=50
    )

    @property
    def newest_first(self) -> bool:
        return self.order == "newest" if self.order else not self.day

    @property
    def days_are_width(self) -> bool:
        return self.mode == "bucket" and self.by is None

    def selection(self, store: Store, calendar: Calendar) -> Selection:
        chosen = super().selection(store, calendar)
        if self.days and not self.days_are_width:
            return chosen.between(calendar.now - int(self.days * DAY_MS))
        return chosen
