"""Exact matches: what a plain scan of the folded text would find. The index narrows, and a substring test decides."""

import json
from typing import NamedTuple

from echo_daemon.echo.selection import Selection
from echo_daemon.store.database import Store
from echo_daemon.store.keys import KeyRange, ranges
from echo_daemon.text.tokens import substring_query

_MOST_TERMS = 12  # more grams cost more than the candidates that they save
_FEW_SESSIONS = 2

# Finding a piece in the raw text settles the matter without a call into Python, and so does missing it in ASCII.
_HOLDS = "(instr(lower(text), ?) OR (length(text) != octet_length(text) AND holds_all(text, ?)))"
_MOST_INLINE = 8


class Position(NamedTuple):
    said_at: int
    key: int


class Exact:
    """The selected messages that hold every piece. With no pieces, that is all of them."""

    def __init__(self, store: Store, pieces: list[str], selection: Selection) -> None:
        self._store, self._selection = store, selection
        queries = [substring_query(piece) for piece in pieces]
        terms = list(dict.fromkeys(term for terms, _ in queries for term in terms))
        is_few = selection.keys is not None or (
            selection.sessions is not None and len(selection.sessions) <= _FEW_SESSIONS
        )
        kept = [] if is_few else terms[:: len(terms) // _MOST_TERMS + 1]
        self._match = " ".join(kept)
        self._unproven = [
            piece for piece, (_, proves) in zip(pieces, queries, strict=True) if not proves or kept != terms
        ]

    def page(self, limit: int, *, newest_first: bool = True, after: Position | None = None) -> list[Position]:
        selection, extra = self._selection, []
        if after:
            selection = selection.between(until=after.said_at + 1) if newest_first else selection.between(after.said_at)
            extra = [f"(said_at, key) {'<' if newest_first else '>'} ({after.said_at:d}, {after.key:d})"]
        sql, arguments = self._query("said_at, key", extra, needs_rows=True)
        sql += f" ORDER BY {self._rowid} {'DESC' if newest_first else ''} LIMIT {limit:d}"
        found = [row for run in self._ranges(selection) for row in self._store.rows(sql, *run, *arguments)]
        return [Position(*row) for row in sorted(found, reverse=newest_first)[:limit]]

    def count(self, at_most: int) -> int:
        sql, arguments = self._query("1", [])
        total = 0
        for run in self._ranges(self._selection):
            if total < at_most:
                total += self._store.value(f"SELECT count(*) FROM ({sql} LIMIT {at_most - total:d})", *run, *arguments)
        return total

    def keys(self) -> list[int]:
        sql, arguments = self._query(f"json_group_array({self._rowid})", [])
        runs = (self._store.value(sql, *run, *arguments) for run in self._ranges(self._selection))
        return [key for run in runs for key in json.loads(run)]

    @property
    def _rowid(self) -> str:
        return "terms.rowid" if self._match else "key"

    def _ranges(self, selection: Selection) -> list[KeyRange]:
        return ranges(self._store, selection.since, selection.until)

    def _query(self, columns: str, extra: list[str], *, needs_rows: bool = False) -> tuple[str, list[object]]:
        """The first two parameters are left for a range of keys."""
        conditions = self._selection.conditions()
        conditions += [(_HOLDS, piece) for piece in self._unproven[:_MOST_INLINE]]
        if rest := self._unproven[_MOST_INLINE:]:
            conditions.append(("holds_all(text, ?)", " ".join(rest)))
        source = "messages"
        if self._match:
            source = "terms CROSS JOIN messages ON key = terms.rowid" if conditions or needs_rows else "terms"
            conditions.insert(0, ("terms MATCH ?", self._match))
        where = [sql.replace("?", f"?{number}") for number, (sql, _) in enumerate(conditions, 3)]
        clauses = " AND ".join((f"{self._rowid} BETWEEN ?1 AND ?2", *where, *extra))
        return f"SELECT {columns} FROM {source} WHERE {clauses}", [argument for _, argument in conditions]
