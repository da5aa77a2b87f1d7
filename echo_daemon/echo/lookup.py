"""Answer `memory_echo`: exact matches, then related ones, and else the reason why there are none.

Keywords that match exactly are answered with those matches alone. A question is also answered with related messages,
and the messages in which it was itself typed are set aside, so that they cannot push out its answer.
"""

import re
from dataclasses import replace
from functools import cached_property

from echo_daemon.config import Config
from echo_daemon.echo import notes
from echo_daemon.echo.buckets import buckets
from echo_daemon.echo.hits import hits, load
from echo_daemon.echo.keywords import Exact, Position
from echo_daemon.echo.notes import COUNTED, Coverage
from echo_daemon.echo.question import Question
from echo_daemon.echo.ranking import Ranked, rank
from echo_daemon.echo.request import EchoRequest
from echo_daemon.echo.results import QUOTED_ID, Answer, Hit, Match, answer
from echo_daemon.echo.selection import Selection, key_of, live_since, without_present_question
from echo_daemon.errors import BadRequest
from echo_daemon.messages import now_ms
from echo_daemon.store.database import Store
from echo_daemon.text.dates import Calendar, time_zone
from echo_daemon.text.folding import fold, pieces_of
from echo_daemon.text.questions import asks_about_the_past, is_only_a_lookup, is_question

_MOST_RELATED_IN_BUCKETS = 500
_NOT_LETTERS = re.compile(r"\W")


def look_up(store: Store, config: Config, request: EchoRequest, coverage: Coverage) -> Answer:
    with store.reading():
        lookup = _Lookup(store, request)
        return lookup.found() or lookup.missed(config, coverage)


def cursor_after(hit: Hit) -> str:
    return f"{hit['saidAt']}-{hit['id'][:QUOTED_ID]}"


def _position(store: Store, cursor: str) -> Position | None:
    if place := re.fullmatch(r"([0-9]{1,13})-([0-9a-f]+)", cursor):
        return Position(int(place[1]), key_of(store, place[2]) or 0)
    if cursor and not re.fullmatch(r"@[0-9]{1,9}", cursor):  # a place in one long message, for the door that cuts it
        raise BadRequest("cursor: pass the cursor of an earlier reply, unchanged")
    return None


class _Lookup:
    def __init__(self, store: Store, request: EchoRequest) -> None:
        self._store, self._request = store, request
        self._calendar = Calendar(now_ms(), time_zone(request.time_zone))
        self._pieces, self._after = pieces_of(request.query), _position(store, request.cursor)
        self._live_since = 0 if request.include_expired else live_since(store, self._calendar.now)
        self._chosen = request.selection(store, self._calendar)
        self._has_present = bool(self._pieces and request.caller.session_id and not request.ids)
        if self._has_present:
            self._chosen = without_present_question(store, self._chosen, request.caller.session_id)
        self._related = 0
        self._is_question = False
        self._may_match_exactly = True
        self._askings: list[int] = []
        self._set_askings_aside(fold(request.query).strip())

    def _set_askings_aside(self, query: str) -> None:
        """Askings of "How do I rotate logs?" are hits, after its answers. Those of "What did I say?" are not."""
        if not is_question(query):
            return
        is_lookup, letters, askings = asks_about_the_past(query), _NOT_LETTERS.sub("", query), []
        keys = [key for _, key in Exact(self._store, self._pieces, self._chosen.unfiltered()).page(COUNTED)]
        for key, said in zip(keys, load(self._store, keys), strict=True):
            if is_only_a_lookup(text := fold(said["text"])) or _NOT_LETTERS.sub("", text) == letters:
                askings.append(key)
            elif query in text and not is_lookup:
                return  # a quotation from a message, which only happens to look like a question
        self._is_question, self._may_match_exactly = True, bool(keys)
        if is_lookup:
            self._chosen = replace(self._chosen, except_keys=(*self._chosen.except_keys, *askings))
        else:
            self._askings = askings

    def found(self) -> Answer | None:
        result = self._in_buckets() if self._request.mode == "bucket" else self._listed()
        if not result["total"]:
            return None
        result["expired"] = self._count(self._faded, related=bool(self._related))
        result["note"] = notes.found(result, self._related)
        return result

    def missed(self, config: Config, coverage: Coverage) -> Answer:
        if faded := self._count(self._faded):
            return answer(notes.expired(faded, config), "expired") | {"expired": faded}
        if coverage.behind:
            return answer(notes.behind(coverage), "unavailable")
        if not self._store.value("SELECT 1 FROM messages LIMIT 1"):
            return answer(notes.empty(config, coverage), "empty-db")
        everything = self._chosen.unfiltered()
        hidden = self._count(everything) if everything != self._chosen else 0
        unknown = self._question.unknown_words() if self._pieces and not hidden else []
        result = answer(notes.not_found(config, coverage, hidden, unknown, self._has_present), "not-found")
        if self._pieces and self._request.mode == "list":
            result["nearest"] = self._hits(self._ranked.weaker[: self._request.limit], "related")
        return result

    def _listed(self) -> Answer:
        request, result = self._request, answer("")
        limit, exact = request.limit, self._exact(self._without_askings(self._live))
        page = [key for _, key in exact.page(limit + 1, newest_first=request.newest_first, after=self._after)]
        result["hits"] = shown = self._hits(page[:limit], "exact")
        if len(page) > limit or self._after:
            enough = max(COUNTED, limit) + 1
            total, cursor = exact.count(enough), cursor_after(shown[-1]) if len(page) > limit else None
            return result | {"total": total, "totalIsExact": total < enough, "cursor": cursor}
        if self._wants_related(has_exact=bool(page)):
            return self._with_related(result, page)
        return result | {"total": len(page)}

    def _with_related(self, result: Answer, exact: list[int]) -> Answer:
        limit, shown, ranked = self._request.limit, result["hits"], self._ranked
        related, weaker = ([key for key in keys if key not in exact] for keys in (ranked.related, ranked.weaker))
        askings = [key for _, key in self._exact(self._live).page(COUNTED) if key not in exact] if self._askings else []
        shown += self._hits(related[: limit - len(shown)], "related")
        shown += self._hits(askings[: limit - len(shown)], "exact")
        nearest = self._hits(weaker[: limit - len(shown)] if shown else [], "related")
        self._related = len(related)
        return result | {"total": len(exact + related + askings), "totalIsExact": ranked.is_whole, "nearest": nearest}

    def _in_buckets(self) -> Answer:
        request, pieces, selection = self._request, self._pieces, self._live
        if self._wants_related(has_exact=bool((exact := self._exact(selection)).count(1))):
            related = rank(self._store, self._question, selection, _MOST_RELATED_IN_BUCKETS).related
            pieces, selection = [], Selection(keys=list({*exact.keys(), *related}))
        every = buckets(self._store, pieces, selection, request, self._calendar)[:: -1 if request.newest_first else 1]
        shown = every[: request.limit] if "limit" in request.model_fields_set else every
        return answer("") | {"total": sum(bucket["count"] for bucket in every), "buckets": shown}

    def _wants_related(self, *, has_exact: bool) -> bool:
        return self._is_question or (bool(self._pieces) and not has_exact and not self._exact(self._faded).count(1))

    @property
    def _live(self) -> Selection:
        return self._chosen.between(self._live_since)

    @property
    def _faded(self) -> Selection:
        return self._chosen.between(until=self._live_since)

    def _without_askings(self, selection: Selection) -> Selection:
        return replace(selection, except_keys=(*selection.except_keys, *self._askings))

    def _exact(self, selection: Selection) -> Exact:
        return Exact(self._store, self._pieces, selection if self._may_match_exactly else selection.between(until=0))

    def _count(self, selection: Selection, *, related: bool = True) -> int:
        exact = self._exact(selection).count(COUNTED + 1)
        if exact or not related or not self._pieces:
            return exact
        return len(rank(self._store, self._question, selection, self._request.limit).related)

    @cached_property
    def _question(self) -> Question:
        askings = self._without_askings(self._chosen).except_keys
        return Question(self._store, self._request.query, self._calendar, askings)

    @cached_property
    def _ranked(self) -> Ranked:
        return rank(self._store, self._question, self._without_askings(self._live), self._request.limit)

    def _hits(self, keys: list[int], match: Match) -> list[Hit]:
        if not keys:
            return []
        marked = self._pieces if match == "exact" else self._question.highlights
        return hits(self._store, keys, match, marked, self._request.context, self._live_since)
