"""Deterministic subsampling."""

import numpy as np

from vasari.records.arrays import IntArray


def select_evenly_spaced(item_count: int, max_count: int) -> IntArray:
    """Return up to `max_count` evenly spaced indices, from 0 to ``item_count - 1``.

    >>> select_evenly_spaced(9, 3).tolist(), select_evenly_spaced(2, 3).tolist()
    ([0, 4, 8], [0, 1])
    """
    return np.linspace(0, item_count - 1, min(item_count, max_count)).round().astype(int)
