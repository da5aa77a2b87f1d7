"""Decide what answers a query, and in what order.

- Keywords that some message holds get those messages alone, in time order, as a plain scan would.
- A question, a query with other wordings, and keywords that no message holds get a ranking.
- Asking is not answering. A message that only asks the same thing comes after the answers, and one that is itself a
  lookup ("what did I say about…?") does not come at all.
"""

from functools import cached_property
from typing import NamedTuple

from echo_daemon.search.by_meaning import Meaning
from echo_daemon.search.evidence import LONGEST_NAMED_WORD, Evidence
from echo_daemon.search.exact import Exact
from echo_daemon.search.query import EchoRequest
from echo_daemon.search.ranking import NOTHING, Ranked, rank
from echo_daemon.search.results import COUNTED
from echo_daemon.store import messages
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Selection
from echo_daemon.text import sentences
from echo_daemon.text.dates import Calendar
from echo_daemon.text.folding import fold, pieces_of

_FIRST_PAGE = 11  # what a lookup reads anyway. Keywords that fill it are not all askings.
_CLEARLY_BETTER = 1.1
_LOOKUPS_EXAMINED = 200


class Found(NamedTuple):
    keys: list[int]
    """Best first."""
    exact: set[int]
    weaker: list[int]
    is_whole: bool
    strength: float
    """Of its best match."""
    pieces: list[str]
    highlights: list[str]

    @property
    def related(self) -> int:
        return len(self.keys) - len(self.exact)

    def outmatches(self, other: "Found") -> bool:
        return bool(self.keys) and self.strength > _CLEARLY_BETTER * other.strength


_NONE = Found([], set(), [], True, 0, [], [])


class _Askings(NamedTuple):
    repeats: list[int]
    lookups: list[int]
    is_unheard_of: bool = False
    """No message at all holds every word, so there is no need to look again."""


class Finder:
    def __init__(
        self,
        store: Store,
        request: EchoRequest,
        calendar: Calendar,
        selection: Selection,
        meaning: Meaning | None,
        subject: str | None = None,
    ) -> None:
        """`subject` takes the place of the query in the ranking."""
        self._store, self._request, self._calendar, self.selection = store, request, calendar, selection
        self._wordings, self._meaning, self._subject = request.wordings, meaning, subject
        self._query = self._wordings[0] if self._wordings else ""
        self._pieces = pieces_of(self._query)
        self.is_question = not request.exact and sentences.is_question(fold(self._query).strip())
        self._live_and_faded: tuple[Exact | Found, Exact | Found] | None = None

    def narrowed(self, selection: Selection, subject: str) -> "Finder":
        return Finder(self._store, self._request, self._calendar, selection, self._meaning, subject)

    def live_and_faded(self, live_since: int) -> tuple[Exact | Found, Exact | Found]:
        """Both in one way, so that a faded exact match is not hidden behind live ones that are only related."""
        if self._live_and_faded is None:
            live, faded = self.selection.between(live_since), self.selection.between(until=live_since)
            self._live_and_faded = (self.find(live), _NONE) if faded.is_empty(self._store) else self._both(live, faded)
        return self._live_and_faded

    def _both(self, *selections: Selection) -> tuple[Exact | Found, Exact | Found]:
        live, faded = map(self._exact, selections)
        if self._is_answered_by(live) or self._is_answered_by(faded):
            return live, faded
        return self._ranked(live), self._ranked(faded)

    def find(self, selection: Selection) -> Exact | Found:
        exact = self._exact(selection)
        return exact if self._is_answered_by(exact) else self._ranked(exact)

    def unknown_words(self) -> list[str]:
        """After a miss."""
        if len(self._pieces) == 1 and self._pieces[0].isascii() and self._pieces[0].isalnum():
            return [self._query.strip()[:LONGEST_NAMED_WORD]]  # no message holds it, or there would be no miss
        return self._evidence.unknown_words() if self._wordings else []

    def _exact(self, selection: Selection) -> Exact:
        return Exact(self._store, self._pieces, selection)

    def _is_answered_by(self, exact: Exact) -> bool:
        if len(self._wordings) > 1 or self.is_question:
            return False
        if not self._pieces or self._request.exact:
            return True
        keys = [key for _, key in exact.page(_FIRST_PAGE)]
        openings = (text for key in keys for _, text in self._openings([key]))  # the first nearly always settles it
        return len(keys) == _FIRST_PAGE or not all(map(sentences.only_asks, openings))

    def _openings(self, keys: list[int]) -> list[tuple[int, str]]:
        """Folded, and long enough to tell an asking by."""
        found = messages.openings(self._store, keys, sentences.LONGEST_ASKING + 1) if keys else []
        return [(opening.key, fold(opening.text)) for opening in found]

    @cached_property
    def _askings(self) -> _Askings:
        """Among the messages that hold every word of a question, wherever they were typed."""
        askings = _Askings([], [])
        if not self.is_question:
            return askings
        query, keys = fold(self._query), self._keys_in_order(self._exact(self.selection.unfiltered()))
        is_lookup = sentences.asks_about_the_past(query)
        for key, text in self._openings(keys):
            if sentences.is_only_a_lookup(text) or (is_lookup and sentences.have_same_letters(text, query)):
                askings.lookups.append(key)
            elif sentences.only_asks(text) or sentences.have_same_letters(text, query):
                askings.repeats.append(key)
        return askings._replace(is_unheard_of=not keys)

    @property
    def _ranked_wordings(self) -> list[str]:
        return [self._query if self._subject is None else self._subject, *self._wordings[1:]]

    @cached_property
    def _evidence(self) -> Evidence:
        ignored = [*self.selection.except_keys, *self._askings.repeats, *self._askings.lookups]
        return Evidence(
            self._store, self._ranked_wordings, self._calendar, ignored, is_narrowed=self._subject is not None
        )

    def _keys_in_order(self, exact: Exact) -> list[int]:
        return [key for _, key in exact.page(COUNTED + 1, newest_first=self._request.newest_first)]

    def _ranked(self, exact: Exact) -> Found:
        selection = exact.selection
        if self._request.exact:
            return self._holding_any_wording(selection)
        repeats, lookups = set(self._askings.repeats), set(self._askings.lookups)
        if len(self._wordings) == 1 and not self.is_question:
            holding = [key for _, key in exact.page(_FIRST_PAGE)]
            repeats = set(holding)  # or they would have been the answer
        else:
            found = [] if self._askings.is_unheard_of else self._keys_in_order(exact)
            holding = [key for key in found if key not in lookups]
        answers = [key for key in holding if key not in repeats]
        ranked = self._rank(selection.without([*repeats, *lookups]), answers)
        # Other wordings compete with the query. Without any, what holds the very words comes first.
        first = answers if len(self._wordings) == 1 else []
        keys = list(dict.fromkeys((*first, *ranked.related, *answers, *holding)))
        weaker = [key for key in ranked.weaker if key not in holding]
        is_whole = ranked.is_whole and len(holding) <= COUNTED
        return Found(keys, set(holding), weaker, is_whole, ranked.strength, self._pieces, self._evidence.highlights)

    def _rank(self, selection: Selection, holding_the_query: list[int]) -> Ranked:
        if self._evidence.asks_for_everything:
            return self._everything_said(selection)
        if not (bounds := selection.bounds(self._store)):
            return NOTHING
        close = self._meaning(self._store, self._evidence.subjects, bounds) if self._meaning else {}
        return rank(self._store, self._evidence, close, bounds, holding_the_query)

    def _everything_said(self, selection: Selection) -> Ranked:
        evidence = self._evidence
        in_period = selection.between(*evidence.periods[0]) if evidence.periods else selection
        keys = self._keys_in_order(Exact(self._store, [], in_period))
        lookups = {key for key, text in self._openings(keys[:_LOOKUPS_EXAMINED]) if sentences.is_only_a_lookup(text)}
        return Ranked([key for key in keys if key not in lookups], [], len(keys) <= COUNTED, 0)

    def _holding_any_wording(self, selection: Selection) -> Found:
        newest_first, pieces, found = self._request.newest_first, [], set()
        for wording in self._wordings:
            pieces += pieces_of(wording)
            exact = Exact(self._store, pieces_of(wording), selection)
            found.update(exact.page(COUNTED + 1, newest_first=newest_first))
        keys = [key for _, key in sorted(found, reverse=newest_first)[: COUNTED + 1]]
        return Found(keys, set(keys), [], len(keys) <= COUNTED, 0, pieces, [])
