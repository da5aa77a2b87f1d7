"""The stored vectors in memory, and those nearest to a query.

All are compared by their signs alone, which takes a millisecond for 100,000, and only the likeliest by their values.
"""

import numpy as np
from numpy.typing import NDArray

from echo_daemon.meaning import packing
from echo_daemon.meaning.encoder import Vectors
from echo_daemon.store import vectors
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Bounds

_LIKELIEST = 2_000


class Nearness:
    def __init__(self) -> None:
        self._clear(None)

    def _clear(self, edition: object) -> None:
        self._edition, self._last_serial = edition, 0
        self._keys = np.empty(0, np.int64)
        """Of the message that each passage is from."""
        self._packed = np.empty((0, packing.PACKED_BYTES), np.uint8)
        self._signs = packing.signs(self._packed)

    def refresh(self, store: Store) -> None:
        """Take up what was added. If any was removed, read them all again."""
        if (edition := (store.identity, vectors.edition(store))) != self._edition:
            self._clear(edition)
        if added := vectors.added_since(store, self._last_serial):
            self._last_serial = added[-1][0]
            self.add([key for _, key, _ in added], [blob for _, _, blob in added])

    def add(self, keys: list[int], blobs: list[bytes]) -> None:
        packed = np.frombuffer(b"".join(blobs), np.uint8).reshape(-1, packing.PACKED_BYTES)
        passages = [len(blob) // packing.PACKED_BYTES for blob in blobs]
        self._keys = np.concatenate((self._keys, np.repeat(np.array(keys, np.int64), passages)))
        self._packed = np.concatenate((self._packed, packed))
        self._signs = np.hstack((self._signs, packing.signs(packed)))

    def nearest(self, query: Vectors, bounds: Bounds, most: int) -> dict[int, float]:
        """The cosine of each message's best passage, by key, best first."""
        rows = np.flatnonzero(self._within(bounds))
        if len(rows) > _LIKELIEST:
            rows = rows[np.argpartition(self._differing_signs(query)[rows], _LIKELIEST)[:_LIKELIEST]]
        cosines = packing.unpack(self._packed[rows]) @ query
        found: dict[int, float] = {}
        for place in np.argsort(-cosines):
            found.setdefault(int(self._keys[rows[place]]), float(cosines[place]))
            if len(found) == most:
                break
        return found

    def _differing_signs(self, query: Vectors) -> NDArray[np.uint16]:
        counts = np.zeros(len(self._keys), np.uint16)
        for ours, theirs in zip(self._signs, packing.signs(packing.pack(query[None])), strict=True):
            counts += np.bitwise_count(ours ^ theirs)
        return counts

    def _within(self, bounds: Bounds) -> NDArray[np.bool_]:
        is_within = np.zeros(len(self._keys), np.bool_)
        for first, last in bounds.runs:
            is_within |= (self._keys >= first) & (self._keys <= last)
        if bounds.listed is not None:
            is_within &= np.isin(self._keys, np.fromiter(bounds.listed, np.int64))
        if bounds.left_out:
            is_within &= ~np.isin(self._keys, np.fromiter(bounds.left_out, np.int64))
        return is_within
