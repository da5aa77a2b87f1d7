"""The arguments of `memory_echo`. A model reads their descriptions."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from echo_daemon.core.requests import MAX_QUERY_CHARACTERS, Request, Text

CURRENT, LAST = "current", "last"
EVERYTHING = 1_000_000
MOST_WORDINGS, _LONGEST_WORDING = 5, 500

Date = Annotated[Text, StringConstraints(max_length=100)]
Wording = Annotated[Text, StringConstraints(max_length=_LONGEST_WORDING)]


class Filters(Request):
    day: Date = Field("", description="One calendar day: today, yesterday, 昨天, 2027-01-02.")
    since: Date = Field("", description="From this date on: 2027-01-02, 1月2日, last week, 3d.")
    until: Date = Field("", description="Up to and including this date.")
    project: Text = Field("", description=f'A folder or its name, or "{CURRENT}" for this project.', max_length=4096)
    session: Text = Field("", description=f'"{CURRENT}", "{LAST}", or the id of a session or of any message in it.')
    ids: list[Text] = Field([], description="Only these messages, by id.", max_length=1000)


class EchoRequest(Filters):
    query: Text = Field(
        "",
        description="Keywords or a whole question, in any language, taken literally. Empty lists the newest.",
        max_length=MAX_QUERY_CHARACTERS,
    )
    also: list[Wording] = Field(
        [],
        description="Send 3 to 5 with every query: other ways in which the user may have put it. The other language "
        "(Chinese or English), synonyms, abbreviations, and the concrete names or values that they would have typed.",
        max_length=MOST_WORDINGS,
    )
    exact: bool = Field(False, description="Only messages that contain every word of the query, or of one wording.")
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
    def wordings(self) -> list[str]:
        """The query first."""
        return list(dict.fromkeys(text for text in (self.query, *self.also) if text.strip()))

    @property
    def newest_first(self) -> bool:
        return self.order == "newest" if self.order else not self.day

    @property
    def days_are_width(self) -> bool:
        return self.mode == "bucket" and self.by is None
