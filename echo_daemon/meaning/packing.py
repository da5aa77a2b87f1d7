"""Vectors as they are stored: four bits a dimension, which moves a cosine by about 0.005."""

import numpy as np
from numpy.typing import NDArray

from echo_daemon.meaning.encoder import Vectors, of_unit_length
from echo_daemon.meaning.model import DIMENSIONS

PACKED_BYTES = DIMENSIONS // 2
_STEP = 0.335 / DIMENSIONS**0.5  # the best for 16 even levels and a normal spread, of which a unit vector has this much
_MIDDLE = 7.5

Packed = NDArray[np.uint8]


def pack(vectors: Vectors) -> Packed:
    """The first half of the dimensions go in the high four bits of each byte, and the second half in the low."""
    levels = np.clip(np.rint(vectors / _STEP + _MIDDLE), 0, 15).astype(np.uint8)
    packed: Packed = levels[:, :PACKED_BYTES] << 4 | levels[:, PACKED_BYTES:]
    return packed


def unpack(packed: Packed) -> Vectors:
    return of_unit_length(np.hstack((packed >> 4, packed & 15)).astype(np.float32) - np.float32(_MIDDLE))


def signs(packed: Packed) -> NDArray[np.uint64]:
    """A bit a dimension, a column a vector. Close vectors differ in few of them."""
    bits = np.hstack((np.packbits(packed & 0x80, axis=1), np.packbits(packed & 0x08, axis=1)))
    return np.ascontiguousarray(bits.view(np.uint64).T)
