"""Answer `memory_echo`: exact matches, then related ones, and else the reason why there are none."""

import re
from dataclasses import replace
from functools import cached_property

from echo_daemon.config import Config
from echo_daemon.echo import notes
from echo_daemon.echo.buckets import buckets
from echo_daemon.echo.hits import hits, load
from echo_daemon.echo.keywords import Exact, Position
from echo_daemon.echo.notes import COUNTED, Coverage
from echo_daemon.echo.ranking import Question, Ranked
from echo_daemon.echo.request import EchoRequest
from echo_daemon.echo.results import Answer, Hit, Match, answer
from echo_daemon.echo.selection import Selection, key_of, live_since, without_present_question
from echo_daemon.errors import BadRequest
from echo_daemon.messages import now_ms
from echo_daemon.store.database import Store
from echo_daemon.text.dates import Calendar, time_zone
from echo_daemon.text.folding import fold, pieces_of
from echo_daemon.text.questions import asks_about_the_past, is_question

_MOST_RELATED_IN_BUCKETS = 500


def look_up(store: Store, config: Config, request: EchoRequest, coverage: Coverage) -> Answer:
    with store.reading():
        lookup = _Lookup(store, request)
        return lookup.found() or lookup.missed(config, coverage)


def cursor_after(hit: Hit) -> str:
    return f"{hit['saidAt']}-{hit['id'][:12]}"


def _position(store: Store, cursor: str) -> Position | None:
    if place := re.fullmatch(r"([0-9]{1,13})-([0-9a-f]{12})", cursor):
        return Position(int(place[1]), key_of(store, place[2]) or 0)
    if cursor and not re.fullmatch(
        r"@[0-9]{1,9}", cursor
    ):  # a place within one long message, for the door that cuts it
        raise BadRequest("cursor: pass the cursor of an earlier reply, unchanged")
    return None


class _Lookup:
    def __init__(self, store: Store, request: EchoRequest) -> None:
        self._store, self._request = store, request
        self._calendar = Calendar(now_ms(), time_zone(request.time_zone))
        self._pieces, self._after = pieces_of(request.query), _position(store, request.cursor)
        selection = request.selection(store, self._calendar)
        if self._pieces and request.caller.session_id and not request.ids:
            selection = without_present_question(store, selection, request.caller.session_id)
        self._askings = self._find_askings(selection)
        self._selection = replace(selection, except_keys=(*selection.except_keys, *(self._askings or ())))
        self._with_askings = selection
        self._live_since = 0 if request.include_expired else live_since(store, self._calendar.now)

    def found(self) -> Answer | None:
        live = self._selection.between(self._live_since)
        result = self._in_buckets(live) if self._request.mode == "bucket" else self._listed(live)
        if not result["total"]:
            return None
        related = sum(hit["match"] == "related" for hit in result["hits"])
        result["expired"] = self._count(self._selection.between(until=self._live_since), related=bool(related))
        result["note"] = notes.found(result, related)
        return result

    def missed(self, config: Config, coverage: Coverage) -> Answer:
        if faded := self._count(self._with_askings_if_wanted.between(until=self._live_since)):
            return answer(notes.expired(faded, config), "expired") | {"expired": faded}
        if coverage.behind:
            return answer(notes.behind(coverage), "unavailable")
        if not self._store.value("SELECT 1 FROM messages LIMIT 1"):
            return answer(notes.empty(config, coverage), "empty-db")
        everything = self._with_askings_if_wanted.unfiltered()
        hidden = self._count(everything) if everything != self._with_askings_if_wanted else 0
        unknown = self._question.unknown_words() if self._pieces and not hidden else []
        result = answer(notes.not_found(config, coverage, hidden, unknown), "not-found")
        if self._pieces and self._request.mode == "list":
            result["nearest"] = self._hits(self._ranked.weaker[: self._request.limit], "related")
        return result

    def _listed(self, live: Selection) -> Answer:
        request, result = self._request, answer("")
        exact = Exact(self._store, self._pieces, live)
        page = exact.page(request.limit + 1, newest_first=request.newest_first, after=self._after)
        has_more, page = len(page) > request.limit, page[: request.limit]
        total = len(page)
        if has_more or self._after:
            counted = max(COUNTED, request.limit) + 1
            total = exact.count(counted)
            result["totalIsExact"] = total < counted
        shown = [key for _, key in page]
        result["hits"] = self._hits(shown, "exact")
        result["cursor"] = cursor_after(result["hits"][-1]) if has_more else None
        if not has_more and not self._after and self._wants_related(live, has_exact=bool(page)):
            related, weaker = ([key for key in keys if key not in shown] for keys in self._ranked)
            result["hits"] += self._hits(related[: request.limit - total], "related")
            askings = self._askings_to_show(live)
            result["hits"] += self._hits(askings[: request.limit - len(result["hits"])], "exact")
            total = len(result["hits"])
            result["nearest"] = self._hits(weaker[: request.limit - total] if total else [], "related")
        return result | {"total": total}

    def _in_buckets(self, live: Selection) -> Answer:
        keys = Exact(self._store, self._pieces, live).keys()
        if self._wants_related(live, has_exact=bool(keys)):
            keys = list(
                {*keys, *self._question.rank(live, _MOST_RELATED_IN_BUCKETS).related, *self._askings_to_show(live)}
            )
        return answer("") | {"total": len(keys), "buckets": buckets(self._store, keys, self._request, self._calendar)}

    def _wants_related(self, live: Selection, *, has_exact: bool) -> bool:
        """Keywords that match exactly, even if only among faded messages, are not answered with something else."""
        if self._askings is not None:
            return True
        faded = self._selection.between(until=self._live_since)
        return bool(self._pieces) and not has_exact and not self._count(faded, related=False)

    def _find_askings(self, selection: Selection) -> list[int] | None:
        """The messages in which this question was typed before, or None if the query is keywords."""
        query = fold(self._request.query).strip()
        if not is_question(query):
            return None
        keys = [key for _, key in Exact(self._store, self._pieces, selection.unfiltered()).page(COUNTED)]
        askings, letters = [], re.sub(r"\W", "", query)
        for key, said in zip(keys, load(self._store, keys), strict=True):
            text = fold(said["text"])
            if asks_about_the_past(text) or re.sub(r"\W", "", text) == letters:
                askings.append(key)
            elif query in text and not asks_about_the_past(query):
                return None  # a quotation from a message, which only happens to look like a question
        return askings

    def _askings_to_show(self, live: Selection) -> list[int]:
        """ "How do I rotate logs?" was itself said, so it is a hit, after its answers. "What did I say…?" is not."""
        if not self._askings or self._with_askings_if_wanted is self._selection:
            return []
        among = Exact(self._store, self._pieces, self._with_askings.between(live.since)).page(COUNTED)
        return [key for _, key in among if key in self._askings]

    @property
    def _with_askings_if_wanted(self) -> Selection:
        return self._selection if asks_about_the_past(fold(self._request.query)) else self._with_askings

    def _count(self, selection: Selection, *, related: bool = True) -> int:
        exact = Exact(self._store, self._pieces, selection).count(COUNTED + 1)
        if exact or not related or not self._pieces:
            return exact
        return len(self._question.rank(selection, self._request.limit).related)

    @cached_property
    def _question(self) -> Question:
        return Question(self._store, self._request.query, self._calendar, self._selection.except_keys)

    @cached_property
    def _ranked(self) -> Ranked:
        return self._question.rank(self._selection.between(self._live_since), self._request.limit)

    def _hits(self, keys: list[int], match: Match) -> list[Hit]:
        if not keys:
            return []
        marked = self._pieces if match == "exact" else self._question.highlights
        return hits(self._store, keys, match, marked, self._request.context, self._live_since)
