"""Exact matches: what a plain scan of the folded text would find. The index narrows, and a substring test decides."""

import json
from itertools import chain, zip_longest
from typing import NamedTuple

from echo_daemon.echo.selection import Selection
from echo_daemon.store.database import Store
from echo_daemon.store.keys import ranges
from echo_daemon.text import stopwords
from echo_daemon.text.tokens import quoted, substring_query, whole_word

_MOST_TERMS = 8  # more grams cost more than the candidates that they save
_FEW_SESSIONS = 2

# Finding a piece in the raw text settles the matter without a call into Python, and so does missing it in ASCII.
_HOLDS = "(instr(lower(text), ?) OR (length(text) != octet_length(text) AND holds_all(text, ?)))"
_MOST_INLINE = 24


class Position(NamedTuple):
    said_at: int
    key: int


class _Plan(NamedTuple):
    match: str
    """For FTS5. Empty if the table is to be scanned."""
    unproven: list[str]
    """The pieces that each candidate must still be tested for."""


def _plan(pieces: list[str]) -> _Plan:
    likeliest_rare_first = sorted(pieces, key=lambda piece: (piece in stopwords.ENGLISH, -len(piece)))
    queries = {piece: substring_query(piece) for piece in likeliest_rare_first}
    in_turn = zip_longest(*(terms for terms, _ in queries.values()))  # grams of different pieces coincide least
    terms = list(dict.fromkeys(filter(None, chain.from_iterable(in_turn))))
    grams = [term for term in terms if not term.startswith("(")]  # two letters are 27 grams, and narrow little
    kept = (grams if len(grams) >= 2 else terms)[:_MOST_TERMS]
    return _Plan(
        " AND ".join(kept), [piece for piece, (own, proves) in queries.items() if not (proves and own[0] in kept)]
    )


class Exact:
    """The selected messages that hold every piece. With no pieces, that is all of them."""

    def __init__(self, store: Store, pieces: list[str], selection: Selection) -> None:
        self._store, self._selection = store, selection
        is_few = selection.keys is not None or (
            selection.sessions is not None and len(selection.sessions) <= _FEW_SESSIONS
        )
        self._plan = _Plan("", pieces) if is_few else _plan(pieces)

    def page(self, limit: int, *, newest_first: bool = True, after: Position | None = None) -> list[Position]:
        selection, beyond = self._selection, "1"
        if after:
            selection = selection.between(until=after.said_at + 1) if newest_first else selection.between(after.said_at)
            beyond = f"(said_at, key) {'<' if newest_first else '>'} ({after.said_at:d}, {after.key:d})"
        source, arguments = self._source(self._plan, needs_rows=True)
        order = f"{_rowid(self._plan)} {'DESC' if newest_first else 'ASC'}"
        sql = f"SELECT said_at, key {source} AND {beyond} ORDER BY {order} LIMIT {limit:d}"
        runs = ranges(self._store, selection.since, selection.until)
        found = [row for run in runs for row in self._store.rows(sql, *run, *arguments)]
        return [Position(*row) for row in sorted(found, reverse=newest_first)[:limit]]

    def count(self, at_most: int) -> int:
        total, runs = 0, ranges(self._store, self._selection.since, self._selection.until)
        for plan in self._parts():
            source, arguments = self._source(plan)
            for run in runs:
                if total < at_most:
                    sql = f"SELECT count(*) FROM (SELECT 1 {source} LIMIT ?{len(arguments) + 3})"
                    total += self._store.value(sql, *run, *arguments, at_most - total)
        return total

    def keys(self) -> list[int]:
        """In no order."""
        found: list[int] = []
        for plan in self._parts():
            source, arguments = self._source(plan)
            for run in ranges(self._store, self._selection.since, self._selection.until):
                found += json.loads(
                    self._store.value(f"SELECT json_group_array({_rowid(plan)}) {source}", *run, *arguments)
                )
        return found

    def _parts(self) -> list[_Plan]:
        """Messages that have the pieces as whole words are most of the matches, and need not be read to be counted."""
        match, unproven = self._plan
        words = [token for piece in unproven if (token := whole_word(piece))]
        if not match or not 0 < len(words) == len(unproven) <= _MOST_TERMS:
            return [self._plan]
        proof = " AND ".join(map(quoted, words))
        is_alone = match == _plan(unproven).match
        return [_Plan(proof if is_alone else f"{proof} AND {match}", []), _Plan(f"({match}) NOT ({proof})", unproven)]

    def _source(self, plan: _Plan, *, needs_rows: bool = False) -> tuple[str, list[object]]:
        """FROM and WHERE. The first two parameters are left for a range of keys."""
        conditions = self._selection.conditions() + [(_HOLDS, piece) for piece in plan.unproven[:_MOST_INLINE]]
        if rest := plan.unproven[_MOST_INLINE:]:
            conditions.append(("holds_all(text, ?)", " ".join(rest)))
        tables = "messages"
        if plan.match:
            tables = "terms CROSS JOIN messages ON key = terms.rowid" if conditions or needs_rows else "terms"
            conditions.insert(0, ("terms MATCH ?", plan.match))
        numbered = (sql.replace("?", f"?{number}") for number, (sql, _) in enumerate(conditions, 3))
        where = " AND ".join((f"{_rowid(plan)} BETWEEN ?1 AND ?2", *numbered))
        return f"FROM {tables} WHERE {where}", [argument for _, argument in conditions]


def _rowid(plan: _Plan) -> str:
    return "terms.rowid" if plan.match else "key"
