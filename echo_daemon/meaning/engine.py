"""The loaded model at work: it embeds the messages that wait, and finds those near a query."""

import threading
from functools import lru_cache
from pathlib import Path

from echo_daemon.meaning import encoder, model, packing
from echo_daemon.meaning.encoder import Encoder, Vectors
from echo_daemon.meaning.nearness import Nearness
from echo_daemon.store import vectors
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Bounds

_SAVED_AT_ONCE = 256  # about a second's work, which is all that a kill can cost
_OTHER_WORDING = 0.5  # beside the query's 1


class Engine:
    def __init__(self, folder: Path) -> None:
        self._encoder, self._nearness = Encoder(folder), Nearness()
        self._turn = threading.Lock()  # the page calls from several threads
        self._vector_of = lru_cache(maxsize=1)(self._blended)

    def embed(self, store: Store, most: int) -> None:
        """Newest first."""
        waiting = vectors.waiting(store, most)
        for start in range(0, len(waiting), _SAVED_AT_ONCE):
            keys = waiting[start : start + _SAVED_AT_ONCE]
            if not (texts := vectors.texts(store, keys, encoder.READ_AT_THE_START, encoder.READ_AT_THE_END)):
                continue
            embedded = self._encoder.of_messages([text.words for text in texts])
            with store.writing():
                if vectors.model_name(store) != model.NAME:  # it was turned off meanwhile
                    return
                vectors.save(store, zip(texts, (packing.pack(own).tobytes() for own in embedded), strict=True))

    def nearest(self, store: Store, wordings: list[str], bounds: Bounds, most: int) -> dict[int, float]:
        with self._turn:
            self._nearness.refresh(store)
            return self._nearness.nearest(self._vector_of(tuple(wordings)), bounds, most)

    def _blended(self, wordings: tuple[str, ...]) -> Vectors:
        query, *others = self._encoder.of_queries(list(wordings))
        return encoder.of_unit_length(query + _OTHER_WORDING * sum(others))
