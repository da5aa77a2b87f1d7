"""Which stored messages a lookup may see, and those of them that hold some pieces of text."""

import json
from collections.abc import Callable
from typing import NamedTuple

from echo_daemon.core.messages import END_OF_TIME
from echo_daemon.store.database import Store
from echo_daemon.store.keys import KeyRange, ranges

_LISTED = "(SELECT value FROM json_each(?))"
_OWN = f"session IN {_LISTED}"
_OWN_OR_INHERITED = f"({_OWN} OR id IN (SELECT message FROM copies WHERE session IN {_LISTED}))"

# Finding a piece in the raw text settles the matter without a call into Python, and so does missing it in ASCII.
_HOLDS = "(instr(lower(text), ?) OR (length(text) != octet_length(text) AND holds_all(text, ?)))"
_MOST_TESTED_IN_SQL = 24  # beyond that, folding the text once is cheaper than lowering it for each piece
_POSITION_CHARACTERS = 20  # what it costs to sort one row of a page and hand it on
_AFFORDABLE = "(octet_length(text) < ? OR afford(octet_length(text)))"
_TRIFLING_BYTES = 8_192


class Position(NamedTuple):
    said_at: int
    key: int


class Plan(NamedTuple):
    match: str = ""
    """For FTS5. Empty if the table is to be scanned."""
    unproven: tuple[str, ...] = ()
    """The folded pieces that each candidate must still be tested for."""

    @property
    def rowid(self) -> str:
        return "terms.rowid" if self.match else "key"


class Bounds(NamedTuple):
    """A selection in terms of keys alone."""

    runs: list[KeyRange]
    listed: set[int] | None
    left_out: set[int]

    def test(self) -> Callable[[int], bool]:
        (first, last), (other_first, other_last) = self.runs[0], self.runs[-1]
        listed, left_out = self.listed, self.left_out
        return lambda key: (
            (first <= key <= last or other_first <= key <= other_last)
            and (listed is None or key in listed)
            and key not in left_out
        )


class Selection(NamedTuple):
    since: int = 0
    until: int = END_OF_TIME
    sessions: list[int] | None = None
    with_inherited: bool = False
    """Also what those sessions hold a copy of."""
    keys: list[int] | None = None
    except_keys: tuple[int, ...] = ()
    except_text: str | None = None

    def between(self, since: int = 0, until: int = END_OF_TIME) -> "Selection":
        return self._replace(since=max(self.since, since), until=min(self.until, until))

    def without(self, keys: list[int]) -> "Selection":
        return self._replace(except_keys=(*self.except_keys, *keys)) if keys else self

    def unfiltered(self) -> "Selection":
        return Selection(except_keys=self.except_keys, except_text=self.except_text)

    def is_empty(self, store: Store) -> bool:
        """Whether nothing was said in its period."""
        return not ranges(store, self.since, self.until)

    def bounds(self, store: Store) -> Bounds | None:
        """None if no key is within them."""
        runs = ranges(store, self.since, self.until)
        listed = None if self.keys is None else set(self.keys)
        if self.sessions is not None:
            sql = f"SELECT json_group_array(key) FROM messages WHERE {self._of_sessions.replace('?', '?1')}"
            in_sessions = set(json.loads(store.value(sql, json.dumps(self.sessions))))
            listed = in_sessions if listed is None else listed & in_sessions
        return Bounds(runs, listed, set(self.except_keys)) if runs and listed != set() else None

    def page(
        self, store: Store, plan: Plan, limit: int, *, newest_first: bool, after: Position | None
    ) -> list[Position]:
        period, beyond = self, "1"
        if after:
            period = self.between(until=after.said_at + 1) if newest_first else self.between(after.said_at)
            beyond = f"(said_at, key) {'<' if newest_first else '>'} ({after.said_at:d}, {after.key:d})"
        source, arguments = self._from_and_where(plan, needs_rows=True)
        order = f"{plan.rowid} {'DESC' if newest_first else 'ASC'}"
        sql = f"SELECT said_at, key {source} AND {beyond} ORDER BY {order} LIMIT {limit:d}"
        found = [row for run in ranges(store, period.since, period.until) for row in store.rows(sql, *run, *arguments)]
        store.budget.spend(_POSITION_CHARACTERS * len(found))
        return [Position(*row) for row in sorted(found, reverse=newest_first)[:limit]]

    def count_matching(self, store: Store, plans: list[Plan], at_most: int) -> int:
        total, runs = 0, ranges(store, self.since, self.until)
        for plan in plans:
            source, arguments = self._from_and_where(plan)
            sql = f"SELECT count(*) FROM (SELECT 1 {source} LIMIT ?{len(arguments) + 3})"
            for run in runs:
                if total < at_most:
                    total += store.value(sql, *run, *arguments, at_most - total)
        return total

    def matching_keys(self, store: Store, plans: list[Plan]) -> list[int]:
        """In no order."""
        found: list[int] = []
        for plan in plans:
            source, arguments = self._from_and_where(plan)
            for run in ranges(store, self.since, self.until):
                found += json.loads(store.value(f"SELECT json_group_array({plan.rowid}) {source}", *run, *arguments))
        return found

    @property
    def _of_sessions(self) -> str:
        return _OWN_OR_INHERITED if self.with_inherited else _OWN

    def _conditions(self, plan: Plan) -> list[tuple[str, object]]:
        """SQL on `messages`, each with its one argument, for all but the period, which becomes ranges of keys."""
        conditions: list[tuple[str, object]] = []
        if self.sessions is not None:
            conditions.append((self._of_sessions, json.dumps(self.sessions)))
        if self.keys is not None:
            conditions.append((f"key IN {_LISTED}", json.dumps(self.keys)))
        if self.except_keys:
            conditions.append((f"key NOT IN {_LISTED}", json.dumps(self.except_keys)))
        if self.except_text is not None:
            conditions.append(("(octet_length(text) != octet_length(?) OR text != ?)", self.except_text))
        if plan.unproven:
            conditions.append((_AFFORDABLE, _TRIFLING_BYTES))
        conditions += [(_HOLDS, piece) for piece in plan.unproven[:_MOST_TESTED_IN_SQL]]
        if rest := plan.unproven[_MOST_TESTED_IN_SQL:]:
            conditions.append(("holds_all(text, ?)", " ".join(rest)))
        return conditions

    def _from_and_where(self, plan: Plan, *, needs_rows: bool = False) -> tuple[str, list[object]]:
        """FROM and WHERE. The first two parameters are left for a range of keys."""
        conditions, tables = self._conditions(plan), "messages"
        if plan.match:
            tables = "terms CROSS JOIN messages ON key = terms.rowid" if conditions or needs_rows else "terms"
            conditions.insert(0, ("terms MATCH ?", plan.match))
        numbered = (sql.replace("?", f"?{number}") for number, (sql, _) in enumerate(conditions, 3))
        where = " AND ".join((f"{plan.rowid} BETWEEN ?1 AND ?2", *numbered))
        return f"FROM {tables} WHERE {where}", [argument for _, argument in conditions]
