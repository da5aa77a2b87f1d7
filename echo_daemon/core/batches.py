from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], weigh: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    """Close each batch as soon as it weighs enough."""
    batch: list[T] = []
    weight = 0
    for item in items:
        batch.append(item)
        if (weight := weight + weigh(item)) >= enough:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
