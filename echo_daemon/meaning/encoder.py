"""Texts to vectors of unit length, on one core."""

from pathlib import Path

import ctranslate2
import numpy as np
import sentencepiece
from numpy.typing import NDArray

from echo_daemon.core.batches import batched
from echo_daemon.meaning import model

Vectors = NDArray[np.float32]

# The model was trained on 128 tokens, two of which mark the ends. A longer text is read in passages: its first few,
# and its last, since the request in a long paste is at one end or the other.
_PASSAGE_TOKENS = 126
_FIRST_PASSAGES = 3
READ_AT_THE_START, READ_AT_THE_END = 2_400, 800  # characters; more than those passages can hold

_START, _END, _UNKNOWN = 0, 2, 3
_BATCH_TOKENS = 384  # a larger batch falls out of the processor's cache


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=(folder / model.PIECES).read_bytes())
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)

    def of_queries(self, texts: list[str]) -> Vectors:
        """A row for each."""
        return self._encoded([self._ids(text)[:_PASSAGE_TOKENS] for text in texts])

    def of_messages(self, texts: list[str]) -> list[Vectors]:
        """For each, a row for each of its passages."""
        passages = {text: _passages(self._ids(text)) for text in texts}
        vectors = self._encoded([passage for own in passages.values() for passage in own])
        ends = np.cumsum([len(own) for own in passages.values()])
        by_text = dict(zip(passages, np.split(vectors, ends[:-1]), strict=True))
        return [by_text[text] for text in texts]

    def _ids(self, text: str) -> list[int]:
        """The model numbers the pieces from one higher than their file does, and has its own unknown."""
        return [id + 1 if id else _UNKNOWN for id in self._pieces.encode(text)]

    def _encoded(self, passages: list[list[int]]) -> Vectors:
        vectors = np.empty((len(passages), model.DIMENSIONS), np.float32)
        shortest_first = sorted(range(len(passages)), key=lambda row: len(passages[row]))  # so that little is padding
        for rows in batched(shortest_first, lambda row: len(passages[row]) + 2, _BATCH_TOKENS):
            inputs = [[_START, *passages[row], _END] for row in rows]
            states = np.asarray(self._model.forward_batch(inputs).last_hidden_state)
            for row, ids, state in zip(rows, inputs, states, strict=True):
                vectors[row] = state[: len(ids)].mean(axis=0)
        return of_unit_length(vectors)


def _passages(ids: list[int]) -> list[list[int]]:
    if len(ids) > (_FIRST_PASSAGES + 1) * _PASSAGE_TOKENS:
        ids = ids[: _FIRST_PASSAGES * _PASSAGE_TOKENS] + ids[-_PASSAGE_TOKENS:]
    count = max(1, -(-len(ids) // _PASSAGE_TOKENS))
    return [ids[len(ids) * part // count : len(ids) * (part + 1) // count] for part in range(count)]


def of_unit_length(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths
