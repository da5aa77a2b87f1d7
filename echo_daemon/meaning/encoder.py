"""Texts to vectors of unit length, on one core."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import ctranslate2
import numpy as np
import sentencepiece
from numpy.typing import NDArray

from echo_daemon.core.batches import batched
from echo_daemon.meaning import model

Vectors = NDArray[np.float32]

_MOST_TOKENS = 126  # the model was trained on 128, two of which mark the ends

# A longer message is read in passages, short ones, for a sentence is lost in the mean of too many others. Only its
# start and its end are read, since the request in a long paste is at one or the other.
_PASSAGE_TOKENS = 48
_TOKENS_AT_THE_START, _TOKENS_AT_THE_END = 512, 128
READ_AT_THE_START, READ_AT_THE_END = 4_000, 1_000  # characters; more than those tokens can hold
_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[.!?] )")

_START, _END, _UNKNOWN = 0, 2, 3
_BATCH_TOKENS = 384  # a larger batch falls out of the processor's cache


def _use_widest_instructions() -> None:
    """AVX-512 is a fifth faster, but the runtime takes it only when told, and fails if the processor has none."""
    found = np.show_config(mode="dicts").get("SIMD Extensions", {}).get("found", ())
    if sys.platform == "linux" and not {"X86_V4", "AVX512_SKX"}.isdisjoint(found):  # numpy's new and old names for it
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


class Encoder:
    def __init__(self, folder: Path) -> None:
        _use_widest_instructions()
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=(folder / model.PIECES).read_bytes())
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)

    def of_queries(self, texts: list[str]) -> Vectors:
        """A row for each."""
        return self._encoded([self._ids(text)[:_MOST_TOKENS] for text in texts])

    def of_messages(self, texts: list[str]) -> list[Vectors]:
        """For each, a row for each of its passages."""
        passages = {text: self._passages(text) for text in dict.fromkeys(texts)}
        vectors = self._encoded([passage for own in passages.values() for passage in own])
        ends = np.cumsum([len(own) for own in passages.values()])
        by_text = dict(zip(passages, np.split(vectors, ends[:-1]), strict=True))
        return [by_text[text] for text in texts]

    def _passages(self, text: str) -> list[list[int]]:
        if len(whole := self._ids(text)) <= _MOST_TOKENS:
            return [whole]
        passages = list(_joined(map(self._ids, _SENTENCE_END.split(text))))
        start = next(batched(passages, len, _TOKENS_AT_THE_START))
        return start + next(batched(reversed(passages[len(start) :]), len, _TOKENS_AT_THE_END), [])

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


def _joined(sentences: Iterable[list[int]]) -> Iterator[list[int]]:
    """As many whole sentences at a time as fit a passage. One that is longer is cut."""
    passage: list[int] = []
    for sentence in sentences:
        for start in range(0, len(sentence), _PASSAGE_TOKENS):
            part = sentence[start : start + _PASSAGE_TOKENS]
            if len(passage) + len(part) > _PASSAGE_TOKENS:
                yield passage
                passage = []
            passage += part
    yield passage


def of_unit_length(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths
