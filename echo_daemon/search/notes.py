"""The one sentence that comes with each answer. It claims no more than we know: a miss is never "never said"."""

from typing import NamedTuple

from echo_daemon.core.notices import Notice
from echo_daemon.search.results import COUNTED, Answer


class Coverage(NamedTuple):
    """How much of what was typed the store can answer for."""

    behind: Notice | None = None
    """Why there is more that will be searchable soon, or once the cause is mended."""
    gaps: tuple[Notice, ...] = ()
    """What is not searched, and will stay so: unreadable logs, and what the config keeps out."""
    roots: tuple[str, ...] = ()
    """Where logs are looked for."""

    def with_gap(self, gap: Notice) -> "Coverage":
        return self._replace(gaps=(*self.gaps, gap))

    @property
    def is_complete(self) -> bool:
        return not self.behind and not self.gaps


def sentence(*clauses: Notice | None) -> Notice:
    return Notice("sentence", clauses=[clause for clause in clauses if clause])


def _messages(count: int) -> Notice:
    return Notice("messages", count=count) if count <= COUNTED else Notice("over-messages", count=COUNTED)


def found(result: Answer, related: int, *, is_best_faded: bool) -> list[Notice]:
    total, shown, clauses = result["total"], len(result["hits"]), []

    def amount(count: int, *, is_open: bool) -> Notice:
        return Notice("messages-or-more", count=count) if is_open else Notice("messages", count=count)

    if result["buckets"]:
        clauses.append(Notice("found-in-periods", count=total, periods=len(result["buckets"])))
    else:
        if total > related:
            clauses.append(Notice("found", amount=amount(total - related, is_open=total - related > COUNTED)))
        if related:
            clauses.append(Notice("found-related", amount=amount(related, is_open=related >= COUNTED)))
        if shown < total:
            clauses.append(Notice("showing", count=shown))
    if is_best_faded:
        clauses.append(Notice("best-has-faded", amount=_messages(result["expired"]), how=Notice("how-to-see-faded")))
    elif result["expired"]:
        clauses.append(Notice("also-faded", count=min(result["expired"], COUNTED), how=Notice("how-to-see-faded")))
    return clauses


def expired(count: int, retention_days: int) -> Notice:
    return Notice("only-faded", days=retention_days, amount=_messages(count), how=Notice("how-to-see-faded"))


def hidden_by_filters(count: int) -> Notice:
    return Notice("no-match-within-filters", count=min(count, COUNTED))
