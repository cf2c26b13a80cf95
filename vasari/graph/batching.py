"""Splitting of bulk reads and writes into batches."""

from collections.abc import Iterator, Sequence


def split_into_batches[Item](items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    """Yield consecutive slices of `items` with at most `size` elements.

    Unlike `itertools.batched`, a list gives lists and a range gives ranges, which can index arrays.

    >>> list(split_into_batches([1, 2, 3], 2))
    [[1, 2], [3]]
    """
    return (items[start : start + size] for start in range(0, len(items), size))
