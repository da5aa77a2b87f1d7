"""The index of messages: their tokens in FTS5, and the words among those, in which typos are looked up.

It holds no text, and is rebuilt from the messages when our tokens change. Python's Unicode tables and the stemmer
bear on a few tokens too, so each set of those gets one rebuild. Two installs that share a store then settle.
Callers that write hold the transaction.
"""

import json
import re
from collections.abc import Iterable

from echo_daemon.core.batches import batched
from echo_daemon.core.errors import Unavailable
from echo_daemon.store import memory_keys
from echo_daemon.store.database import Store
from echo_daemon.store.schema import TOKENIZER
from echo_daemon.text.tokens import TOKENS_VERSION, WORD_MARK, index_tokens, libraries, quoted

_WHOLE_WORDS = re.compile(f"{WORD_MARK}([a-z]+)".encode())
_REBUILD_BATCH_CHARACTERS = 2_000_000
_SHORTEST_CLIPPED = 5


def is_current(store: Store) -> bool:
    return (store.state("tokens_version") or 0) >= TOKENS_VERSION and libraries() in _built_with(store)


def is_usable(store: Store) -> bool:
    """False until an index that older tokens made has been rebuilt: it misses what they missed."""
    return (store.state("tokens_version") or 0) >= TOKENS_VERSION or not store.state("messages")


def _built_with(store: Store) -> list[str]:
    return str(store.state("index_libraries") or "").split()


def ensure(store: Store) -> None:
    if (store.state("tokens_version") or 0) > TOKENS_VERSION:
        raise Unavailable("store-is-newer")
    if is_current(store):
        return
    if store.state("messages"):
        store.budget.require_unlimited()
    store.run(
        f"""DROP TABLE terms;
        CREATE VIRTUAL TABLE terms USING fts5 (
            tokens, content='', contentless_delete=1, detail=none, tokenize="{TOKENIZER}");
        INSERT INTO terms (terms, rank) VALUES ('automerge', 8), ('hashsize', 8388608);
        DELETE FROM words"""
    )
    tokenised = ((key, index_tokens(text)) for key, text in store.each("SELECT key, text FROM messages"))
    for batch in batched(tokenised, lambda row: len(row[1]), _REBUILD_BATCH_CHARACTERS):
        add(store, dict(batch))
    memory_keys.rebuild(store)
    store.set_state("tokens_version", TOKENS_VERSION)
    store.set_state("index_libraries", " ".join({*_built_with(store), libraries()}))


def add(store: Store, tokens_by_key: dict[int, bytes]) -> None:
    # FTS5 starts a new segment whenever a rowid goes down.
    store.run_many("INSERT INTO terms (rowid, tokens) VALUES (?, CAST(? AS TEXT))", sorted(tokens_by_key.items()))
    words = sorted(map(bytes.decode, set(_WHOLE_WORDS.findall(b" ".join(tokens_by_key.values())))))
    store.run("INSERT OR IGNORE INTO words SELECT value FROM json_each(?)", json.dumps(words))


def remove(store: Store, keys: Iterable[int]) -> None:
    store.run_many("DELETE FROM terms WHERE rowid = ?", [(key,) for key in keys])


def merge(store: Store) -> None:
    """Into one segment, without the tokens of removed rows."""
    store.run("INSERT INTO terms (terms) VALUES ('optimize')")


def drop_unused_words(store: Store) -> None:
    store.run("DELETE FROM words WHERE NOT EXISTS (SELECT 1 FROM terms WHERE terms MATCH ? || word)", WORD_MARK)


def frequency(store: Store, token: str) -> int:
    return int(store.value("SELECT count(*) FROM terms WHERE terms MATCH ?", quoted(token)))


def holders(store: Store, token: str) -> list[int]:
    """The keys of the messages that have a token, lowest first."""
    keys: list[int] = json.loads(
        store.value("SELECT json_group_array(rowid) FROM terms WHERE terms MATCH ?", quoted(token))
    )
    return keys


def words_longer_or_shorter(store: Store, word: str, most: int = 8) -> list[str]:
    """The stored words that begin with this one, or that it begins with: postgres and postgresql."""
    clipped = [word[:length] for length in range(_SHORTEST_CLIPPED, len(word))]
    return store.column(
        """SELECT word FROM words WHERE word IN (SELECT value FROM json_each(?2))
           UNION ALL SELECT word FROM words WHERE word > ?1 AND word < ?1 || '{' LIMIT ?3""",
        *(word, json.dumps(clipped), most),
    )


def words_sharing_an_end(store: Store, word: str, *, slack: int) -> list[str]:
    """The stored words of about this length that begin or end as it does. No typo spoils both, not even a swap."""
    found: list[str] = json.loads(
        store.value(
            """SELECT json_group_array(word) FROM (
                   SELECT word FROM words WHERE word >= ?1 AND word < ?1 || '{' AND length(word) BETWEEN ?3 AND ?4
                   UNION ALL
                   SELECT word FROM words WHERE substr(word, -3) = ?2 AND length(word) BETWEEN ?3 AND ?4)""",
            *(word[: min(3, len(word) - 4)], word[-3:], len(word) - slack, len(word) + slack),
        )
    )
    return found
