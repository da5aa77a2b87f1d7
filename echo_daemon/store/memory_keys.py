"""The index of long-term memories' keys. It is stored, so the first turn after a change is as quick as any other."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, NamedTuple

from echo_daemon.text.folding import fold
from echo_daemon.text.terms import first_unit, terms_with_camel_parts

if TYPE_CHECKING:
    from echo_daemon.store.database import Store


class Totals(NamedTuple):
    keys: int
    mean_terms: float


def update(store: Store) -> None:
    """Make it agree with the memories. The caller holds the write transaction."""
    if store.run("DELETE FROM memory_keys WHERE key NOT IN (SELECT key FROM memories)"):
        store.run("DELETE FROM memory_terms WHERE key NOT IN (SELECT id FROM memory_keys)")
    for key in store.column("SELECT key FROM memories EXCEPT SELECT key FROM memory_keys"):
        store.budget.spend(len(key))
        folded, terms = fold(key), terms_with_camel_parts(key)
        sql = "INSERT INTO memory_keys VALUES (NULL, ?, ?, ?, ?) RETURNING id"
        id = store.value(sql, key, folded, first_unit(folded), len(terms))
        store.run_many("INSERT INTO memory_terms VALUES (?, ?)", [(term.token, id) for term in terms])


def rebuild(store: Store) -> None:
    store.run("DELETE FROM memory_keys; DELETE FROM memory_terms")
    update(store)


def totals(store: Store) -> Totals:
    return Totals(*store.value("SELECT count(*), coalesce(avg(terms), 0) FROM memory_keys"))


def standing_in(store: Store, folded_message: str, units: list[str]) -> list[tuple[str, str]]:
    """The keys, each with its folded form, that occur in a message and begin with one of its units."""
    return store.rows(
        """SELECT key, folded FROM memory_keys
           WHERE first_unit IN (SELECT value FROM json_each(?2)) AND length(folded) > 1 AND instr(?1, folded)""",
        *(folded_message, json.dumps(units)),
    )


def frequencies(store: Store, tokens: list[str]) -> dict[str, int]:
    """How many keys have each token, for those that any has."""
    sql = "SELECT token, count(*) FROM memory_terms WHERE token IN (SELECT value FROM json_each(?)) GROUP BY token"
    return dict(store.rows(sql, json.dumps(tokens)))


def best_scoring(
    store: Store, weights: dict[str, tuple[float, bool]], damping: tuple[float, float], most: int
) -> list[tuple[str, float]]:
    """Keys with the sum of their tokens' weights, over `a + b * their number of terms`, best first.

    Each weight comes with whether its token alone can qualify a key.
    """
    return store.rows(
        """WITH weighed AS MATERIALIZED (
               SELECT key AS token, value ->> 0 AS weight, value ->> 1 AS qualifies FROM json_each(?1)
           ), summed AS (
               SELECT memory_terms.key AS id, sum(weight) AS weight FROM weighed CROSS JOIN memory_terms USING (token)
               GROUP BY memory_terms.key HAVING max(qualifies)
           )
           SELECT key, weight / (?2 + ?3 * terms) AS score FROM summed CROSS JOIN memory_keys USING (id)
           ORDER BY score DESC, id DESC LIMIT ?4""",
        *(json.dumps(weights), *damping, most),
    )
