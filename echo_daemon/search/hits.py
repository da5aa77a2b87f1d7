"""Load messages by key, in the form that users see."""

from dataclasses import dataclass
from typing import cast

from echo_daemon.core.messages import DAY_MS
from echo_daemon.search.results import Hit, Match, Said
from echo_daemon.store import messages, sessions
from echo_daemon.store.database import Store
from echo_daemon.store.messages import Stored
from echo_daemon.text.display import one_line
from echo_daemon.text.folding import locate

_TITLE_WIDTH = 48
_HIGHLIGHTS_A_PIECE = 20


def said(stored: Stored, retention_days: int) -> Said:
    id, text, said_at, session, project, source, kind = stored
    return Said(
        id=id.hex(),
        text=text,
        saidAt=said_at,
        sessionId=session,
        project=project or None,
        validUntil=said_at + retention_days * DAY_MS if retention_days else None,
        source=source,
        kind=kind,
    )


@dataclass(frozen=True)
class Loader:
    store: Store
    retention_days: int
    context: int | None = None
    """How many neighbours on each side to add, with the session's title."""
    live_since: int = 0
    """Neighbours said before this have faded, and are left out."""
    hidden: tuple[int, ...] = ()

    def said(self, keys: list[int]) -> list[Said]:
        return [said(stored, self.retention_days) for stored in messages.load(self.store, keys)]

    def hits(self, keys: list[int], match: Match, marked: list[str]) -> list[Hit]:
        """`marked` is the folded pieces to highlight."""
        if not keys:
            return []
        found = []
        for one in self.said(keys):
            highlights = locate(marked, one["text"], _HIGHLIGHTS_A_PIECE) if marked else []
            self.store.budget.spend()
            found.append(cast(Hit, {**one, "match": match, "highlights": highlights}))
        if self.context is not None:
            for hit, around in zip(
                found, messages.surroundings(self.store, keys, self.context, self.live_since), strict=True
            ):
                hit["before"] = self._neighbours(around.before)[::-1]
                hit["after"] = self._neighbours(around.after)
                hit["sessionTitle"] = self._title(around.session, hit)
        return found

    def _neighbours(self, keys: list[int]) -> list[Said]:
        return self.said([key for key in keys if key not in self.hidden])

    def _title(self, session: int, hit: Hit) -> str:
        """The one that the user set, or else the session's first words."""
        if title := sessions.title_of(self.store, session):
            return title
        first = self._neighbours(messages.first_of_session(self.store, session, self.live_since))
        return one_line((first or [hit])[0]["text"], _TITLE_WIDTH)
