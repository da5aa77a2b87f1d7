"""Answer `memory_echo`: a page of what matches, or else the reason why nothing does.

Every answer says what it could not see, a hit too. While logs are unread, no miss is claimed but `unavailable`.
"""

import os

from echo_daemon.core.config import Settings
from echo_daemon.core.messages import now_ms
from echo_daemon.core.notices import Notice
from echo_daemon.search import cursors, notes, scope
from echo_daemon.search.buckets import buckets
from echo_daemon.search.by_meaning import Meaning
from echo_daemon.search.exact import Exact
from echo_daemon.search.finding import Finder, Found
from echo_daemon.search.hits import Loader
from echo_daemon.search.notes import Coverage
from echo_daemon.search.query import EchoRequest
from echo_daemon.search.results import COUNTED, Answer, Hit, answer
from echo_daemon.store import forgotten, messages
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Selection
from echo_daemon.text.dates import Calendar, time_zone


def look_up(
    store: Store, request: EchoRequest, settings: Settings, coverage: Coverage, meaning: Meaning | None = None
) -> Answer:
    cursors.check(request.cursor)
    with store.reading():
        result, clauses = _Lookup(store, request, settings).answer(coverage, meaning)
    if coverage.behind and result["miss"]:
        result["miss"], clauses = "unavailable", [Notice("nothing-so-far", reason=coverage.behind)]
    elif coverage.behind:
        result["totalIsExact"] = False
        clauses.append(Notice("may-be-more", reason=coverage.behind))
    return result | {"note": notes.sentence(*clauses, *coverage.gaps), "complete": coverage.is_complete}


class _Lookup:
    def __init__(self, store: Store, request: EchoRequest, settings: Settings) -> None:
        self._store, self._request, self._retention_days = store, request, settings.retention_days
        self._calendar = Calendar(now_ms(), time_zone(request.time_zone))
        self._live_since = 0 if request.include_expired else settings.faded_before(self._calendar.now)
        self._chosen = scope.searchable(store, request, self._calendar)
        hidden = tuple(forgotten.not_yet_deleted(store)) if request.context is not None else ()
        self._loader = Loader(store, settings.retention_days, request.context, self._live_since, hidden)

    def answer(self, coverage: Coverage, meaning: Meaning | None) -> tuple[Answer, list[Notice]]:
        """The answer, and the clauses of its note."""
        finder = Finder(self._store, self._request, self._calendar, self._chosen, meaning)
        if outcome := self._within_named_project(finder) or self._found_or_faded(finder):
            return outcome
        if not messages.count(self._store):
            return answer("empty-db"), [Notice("nothing-stored", roots=list(coverage.roots))]
        clauses = self._why_not_found(finder)
        if not any(map(os.path.isdir, coverage.roots)):
            clauses.append(Notice("no-logs-at", roots=list(coverage.roots)))
        return answer("not-found") | {"nearest": self._nearest(finder, self._request.limit)}, clauses

    def _within_named_project(self, finder: Finder) -> tuple[Answer, list[Notice]] | None:
        """None if the question names none, or if nothing matches there: the name may be its subject instead."""
        if not finder.is_question or self._chosen.sessions is not None:
            return None
        if not (project := scope.project_named_in(self._store, self._request.query)):
            return None
        narrowed = finder.narrowed(self._chosen._replace(sessions=project.sessions), project.rest)
        if outcome := self._found_or_faded(narrowed):
            outcome[1].append(Notice("only-in-project", name=project.name))
        return outcome

    def _found_or_faded(self, finder: Finder) -> tuple[Answer, list[Notice]] | None:
        live, faded = finder.live_and_faded(self._live_since)
        result = self._in_buckets(live) if self._request.mode == "bucket" else self._listed(finder, live)
        result["expired"] = _count(faded)
        if result["total"]:
            related = live.related if isinstance(live, Found) else 0
            is_best_faded = isinstance(live, Found) and isinstance(faded, Found) and faded.outmatches(live)
            return result, notes.found(result, related, is_best_faded=is_best_faded)
        if result["expired"]:
            return answer("expired") | {"expired": result["expired"]}, [
                notes.expired(result["expired"], self._retention_days)
            ]
        return None

    def _why_not_found(self, finder: Finder) -> list[Notice]:
        if unknown := scope.unknown_filter(self._store, self._request):
            return [unknown]
        everything = finder.selection.unfiltered()
        if everything != finder.selection and (hidden := _count(finder.find(everything))):
            return [notes.hidden_by_filters(hidden)]
        clauses = [Notice("no-match", count=messages.count(self._store))]
        if scope.leaves_out_present_question(self._request):
            clauses.append(Notice("present-question-left-out"))
        if self._request.wordings:
            clauses.append(Notice("try-other-words") if self._request.also else Notice("try-also"))
        if not self._request.exact and (words := finder.unknown_words()):
            clauses.append(Notice("words-occur-nowhere", words=words))
        return clauses

    def _listed(self, finder: Finder, matches: Exact | Found) -> Answer:
        result = self._in_time_order(matches) if isinstance(matches, Exact) else self._best_first(matches)
        if result["hits"] and isinstance(matches, Found):
            result["nearest"] = self._nearest(finder, self._request.limit - len(result["hits"]))
        return result

    def _in_time_order(self, matches: Exact) -> Answer:
        limit, after = self._request.limit, cursors.position(self._store, self._request.cursor)
        page = [key for _, key in matches.page(limit + 1, newest_first=self._request.newest_first, after=after)]
        result = answer()
        result["hits"], result["total"] = self._loader.hits(page[:limit], "exact", matches.pieces), len(page)
        if len(page) > limit or after:
            enough = max(COUNTED, limit) + 1
            result["total"] = matches.count(enough)
            result["totalIsExact"] = result["total"] < enough
        if len(page) > limit:
            result["cursor"] = cursors.after(result, limit, self._request.cursor)
        return result

    def _best_first(self, matches: Found) -> Answer:
        start = cursors.offset(self._request.cursor)
        page = matches.keys[start : start + self._request.limit]
        exact = [key for key in page if key in matches.exact]
        related = [key for key in page if key not in matches.exact]
        hits = dict(zip(exact, self._loader.hits(exact, "exact", matches.pieces), strict=True))
        hits |= zip(related, self._loader.hits(related, "related", matches.highlights), strict=True)
        result = answer() | {"total": len(matches.keys), "totalIsExact": matches.is_whole, "ranked": True}
        result["hits"] = [hits[key] for key in page]
        if start + len(page) < len(matches.keys):
            result["cursor"] = cursors.after(result, len(page), self._request.cursor)
        return result

    def _nearest(self, finder: Finder, most: int) -> list[Hit]:
        live, _ = finder.live_and_faded(self._live_since)
        if self._request.mode == "bucket" or not isinstance(live, Found):
            return []
        return self._loader.hits(live.weaker[:most], "related", live.highlights)

    def _in_buckets(self, matches: Exact | Found) -> Answer:
        request = self._request
        if isinstance(matches, Exact):
            every = buckets(self._store, matches.pieces, matches.selection, request, self._calendar)
        else:
            every = buckets(self._store, [], Selection(keys=matches.keys), request, self._calendar)
        if request.newest_first:
            every.reverse()
        result = answer() | {"total": sum(bucket["count"] for bucket in every)}
        result["totalIsExact"] = isinstance(matches, Exact) or matches.is_whole
        result["buckets"] = every[: request.limit] if "limit" in request.model_fields_set else every
        return result


def _count(matches: Exact | Found) -> int:
    return matches.count(COUNTED + 1) if isinstance(matches, Exact) else len(matches.keys)
