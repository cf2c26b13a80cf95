"""Seed validation and reproducible sampling."""

import numpy as np

from vasari.errors import VasariError
from vasari.records.arrays import IntArray

MAX_SEED = 2**32 - 1
"""The largest seed that scikit-learn accepts."""


def check_seed(seed: int) -> None:
    """Raise `VasariError` unless `seed` is between 0 and `MAX_SEED`."""
    if not 0 <= seed <= MAX_SEED:
        raise VasariError(f"`seed` must be between 0 and {MAX_SEED}, got {seed}.")


def create_rng(seed: int) -> np.random.Generator:
    """Validate `seed` and create a random number generator from it."""
    check_seed(seed)
    return np.random.default_rng(seed)


def sample_rows(rows: IntArray, max_count: int, seed: int = 0) -> IntArray:
    """Sample up to `max_count` of `rows` without replacement, keeping their original order."""
    return rows[np.sort(create_rng(seed).permutation(len(rows))[:max_count])]
