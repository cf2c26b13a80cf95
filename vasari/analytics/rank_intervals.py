"""Intervals of ranks, from the scores of resampled collections."""

import numpy as np
from scipy.stats import rankdata

from vasari.records.arrays import FloatArray

INTERVAL_COVERAGE = 0.9


def compute_rank_intervals(scores: FloatArray, sampled_scores: FloatArray) -> FloatArray:
    """Compute the rank of each item, and the central `INTERVAL_COVERAGE` of its sampled ranks.

    The ranks within each draw are rescaled to the full number of items. Each interval is widened to
    include the actual rank.

    Parameters
    ----------
    scores : ndarray of shape (items,)
        Actual scores. The highest has rank 1, and NaN has no rank.
    sampled_scores : ndarray of shape (draws, items)
        NaN for an item that is absent from a draw.

    Returns
    -------
    ndarray of shape (items, 3)
        The actual, best and worst rank. The bounds are NaN for an item that is in no draw.
    """
    ranks = rankdata(-scores, "ordinal", nan_policy="omit")
    sampled_scores = np.where(np.isfinite(ranks), sampled_scores, np.nan)
    is_present = np.isfinite(sampled_scores)
    scale = (np.isfinite(ranks).sum() - 1) / np.maximum(is_present.sum(axis=1) - 1, 1)
    sampled_ranks = 1 + (rankdata(-sampled_scores, axis=1, nan_policy="omit") - 1) * scale[:, None]
    sorted_ranks, draw_counts = np.sort(sampled_ranks, axis=0), is_present.sum(axis=0)
    quantiles = [(1 - INTERVAL_COVERAGE) / 2, (1 + INTERVAL_COVERAGE) / 2]
    bounds = np.full((2, len(ranks)), np.nan)
    # Group the columns by count, because `np.nanquantile` loops over them in Python.
    for count in np.unique(draw_counts[draw_counts > 0]):
        columns = draw_counts == count
        bounds[:, columns] = np.quantile(sorted_ranks[:count, columns], quantiles, axis=0).round()
    return np.column_stack([ranks, np.minimum(bounds[0], ranks), np.maximum(bounds[1], ranks)])
