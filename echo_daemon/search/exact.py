"""Exact matches: what a plain scan of the folded text would find. The index narrows, and a substring test decides."""

from functools import lru_cache
from itertools import chain, zip_longest

from echo_daemon.store.database import Store
from echo_daemon.store.selection import Plan, Position, Selection
from echo_daemon.text import stopwords
from echo_daemon.text.tokens import quoted, substring_query, whole_word

_MOST_GRAMS = 4  # more cost more than the candidates that they save
_MOST_WHOLE_WORDS = 8
_FEW_SESSIONS = 2  # so few messages are read sooner than the index is


class Exact:
    """The selected messages that hold every piece. With no pieces, that is all of them."""

    def __init__(self, store: Store, pieces: list[str], selection: Selection) -> None:
        self._store, self.pieces, self.selection = store, pieces, selection
        self._pages: dict[object, list[Position]] = {}
        is_few = selection.keys is not None or (
            selection.sessions is not None and len(selection.sessions) <= _FEW_SESSIONS
        )
        self._plan = Plan("", tuple(pieces)) if is_few else _plan(tuple(pieces))

    def page(self, limit: int, *, newest_first: bool = True, after: Position | None = None) -> list[Position]:
        if (asked := (limit, newest_first, after)) not in self._pages:
            self._pages[asked] = self.selection.page(
                self._store, self._plan, limit, newest_first=newest_first, after=after
            )
        return self._pages[asked]

    def count(self, at_most: int) -> int:
        return self.selection.count_matching(self._store, self._parts(), at_most)

    def keys(self) -> list[int]:
        """In no order."""
        return self.selection.matching_keys(self._store, self._parts())

    def _parts(self) -> list[Plan]:
        """Messages that have the pieces as whole words are most of the matches, and need not be read to be counted."""
        match, unproven = self._plan
        words = [token for piece in unproven if (token := whole_word(piece))]
        if not match or not 0 < len(words) == len(unproven) <= _MOST_WHOLE_WORDS:
            return [self._plan]
        proof = " AND ".join(map(quoted, words))
        is_alone = len(unproven) == len(self.pieces)
        return [Plan(proof if is_alone else f"{proof} AND {match}"), Plan(f"({match}) NOT ({proof})", unproven)]


@lru_cache(maxsize=1)  # a lookup asks about the same pieces several times
def _plan(pieces: tuple[str, ...]) -> Plan:
    likeliest_rare_first = sorted(pieces, key=lambda piece: (piece in stopwords.ENGLISH, -len(piece)))
    queries = {piece: substring_query(piece) for piece in likeliest_rare_first}
    in_turn = zip_longest(*(terms for terms, _ in queries.values()))  # grams of different pieces coincide least
    terms = list(dict.fromkeys(filter(None, chain.from_iterable(in_turn))))
    grams = [term for term in terms if not term.startswith("(")]  # two letters are 27 grams, and narrow little
    kept = (grams if len(grams) >= 2 else terms)[:_MOST_GRAMS]
    unproven = tuple(piece for piece, (own, proves) in queries.items() if not (proves and own[0] in kept))
    return Plan(" AND ".join(kept), unproven)
