"""Cross-validation grouped by artist, and model comparison with a bootstrap over artists."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold

from vasari.analytics.authorship import build_authorship_matrix
from vasari.records.arrays import FloatArray, IntArray

FOLD_COUNT = 5

_BOOTSTRAP_SAMPLE_COUNT = 1000


def assign_artist_groups(artist_indices: IntArray) -> IntArray:
    """Label each work with its connected component in the graph of works and artists.

    Collaborators share a group, and each anonymous work has its own. `artist_indices` has shape
    (works, max_artists) and is padded with -1.
    """
    authorship = build_authorship_matrix(artist_indices)
    adjacency = sparse.block_array([[None, authorship.T], [authorship, None]])
    return connected_components(adjacency, directed=False)[1][: len(artist_indices)]


def split_by_group(
    indices: IntArray, groups: IntArray, max_folds: int, seed: int
) -> Iterator[tuple[IntArray, IntArray]]:
    """Split `indices` into up to `max_folds` (train, test) pairs that share no group.

    ``groups[indices]`` are the group labels, and `seed` shuffles the groups.
    """
    fold_count = min(max_folds, len(np.unique(groups[indices])))
    splitter = GroupKFold(fold_count, shuffle=True, random_state=seed)
    return (
        (indices[train], indices[test])
        for train, test in splitter.split(indices, groups=groups[indices])
    )


@dataclass(frozen=True)
class ModelComparison:
    """The scores of several models on the same held-out samples.

    Attributes
    ----------
    measure : str
        Name of the metric.
    results : mapping of str to ndarray of shape (samples,)
        Score of each sample, by model name.
    groups : ndarray of shape (samples,)
        Artist group of each sample. The bootstrap resamples groups, not samples.
    lower_is_better : bool
        Whether the metric is an error.
    """

    measure: str
    results: Mapping[str, FloatArray]
    groups: IntArray
    lower_is_better: bool = False

    def summarize_scores(self) -> pd.DataFrame:
        """Return each `model`'s `measure`, mean `score`, and 95% interval from `low` to `high`."""
        return pd.DataFrame(
            [
                [
                    model,
                    self.measure,
                    scores.mean(),
                    *_compute_interval(self._resample_means(model)),
                ]
                for model, scores in self.results.items()
            ],
            columns=["model", "measure", "score", "low", "high"],
        )

    def compute_gain(self, baseline: str) -> tuple[float, float, float]:
        """Compute the improvement of the model ``"network"`` over the model `baseline`.

        Returns
        -------
        gain : float
            The improvement as a fraction of the baseline's score; negative if it is worse.
        low, high : float
            Its 95% paired bootstrap interval.
        """

        def compute_ratio(score: ArrayLike, reference: ArrayLike) -> FloatArray:
            score, reference = np.asarray(score), np.asarray(reference)
            improvement = reference - score if self.lower_is_better else score - reference
            return improvement / np.maximum(reference, 1e-3)

        observed = compute_ratio(self.results["network"].mean(), self.results[baseline].mean())
        samples = compute_ratio(self._resample_means("network"), self._resample_means(baseline))
        return float(observed), *_compute_interval(samples)

    def _resample_means(self, model: str) -> FloatArray:
        """Bootstrap the mean score of `model`. The fixed seed pairs the samples across models."""
        _, groups = np.unique(self.groups, return_inverse=True)
        totals, counts = np.bincount(groups, self.results[model]), np.bincount(groups)
        rng = np.random.default_rng(0)
        draws = rng.integers(len(counts), size=(_BOOTSTRAP_SAMPLE_COUNT, len(counts)))
        return totals[draws].sum(axis=1) / counts[draws].sum(axis=1)


def _compute_interval(samples: FloatArray) -> tuple[float, float]:
    """Return the bounds of the central 95% of `samples`."""
    low, high = np.quantile(samples, [0.025, 0.975])
    return float(low), float(high)
