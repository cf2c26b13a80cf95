"""Best-match similarity: how close an artist's works come to the nearest works of another."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vasari.analytics.sampling import select_evenly_spaced
from vasari.analytics.timeline import Timeline
from vasari.records.arrays import FloatArray, IntArray

TEMPERATURE = 0.1
"""Of the soft maximum over a target's works. At this value, a few close works decide."""

_MAX_WORKS = 8000
_MAX_WORKS_PER_ARTIST = 256
_WORK_BATCH_SIZE = 128


def sample_careers(
    works_by_artist: Sequence[IntArray], times: FloatArray, max_total: int = _MAX_WORKS
) -> list[IntArray]:
    """Thin the largest of `works_by_artist` to works that are evenly spaced in date order.

    All artists have the same limit: the highest that keeps at most `max_total` works, but at least
    2 and at most 256. `times` has the date of each work index.
    """
    counts = np.array([len(works) for works in works_by_artist], dtype=int)
    limits = range(_MAX_WORKS_PER_ARTIST, 2, -1)
    limit = next((limit for limit in limits if np.minimum(counts, limit).sum() <= max_total), 2)
    return [
        works[np.argsort(times[works], kind="stable")][select_evenly_spaced(len(works), limit)]
        for works in works_by_artist
    ]


class BestMatcher:
    """Compare artists by their best-matching works, in blocks of the cosine matrix.

    Parameters
    ----------
    points : ndarray of shape (works, axes)
        Unit vectors.
    timeline : Timeline
        The dates of those works.
    works_by_artist : sequence of ndarray of int
        The work indices of each artist. The time is quadratic in their total number, which
        `sample_careers` bounds.
    """

    def __init__(
        self, points: FloatArray, timeline: Timeline, works_by_artist: Sequence[IntArray]
    ) -> None:
        self._points, self._start_times = points, timeline.start
        self._works_by_artist = works_by_artist
        # Group j has the j-th work of each artist. Artists are sorted by descending work count, so
        # every group covers a prefix of them, and the maximum per artist needs only slices.
        order = np.argsort([-len(works) for works in works_by_artist], kind="stable")
        self._artist_positions = np.argsort(order)
        works = np.concatenate([np.empty(0, int), *(works_by_artist[artist] for artist in order)])
        groups = np.array([j for artist in order for j in range(len(works_by_artist[artist]))], int)
        sources = works[np.argsort(groups, kind="stable")]
        self._group_bounds = list(pairwise([0, *np.cumsum(np.bincount(groups)).tolist()]))
        self._source_points, self._source_end_times = points[sources], timeline.end[sources]

    def compute_similarities(
        self, targets: IntArray, *, require_earlier: bool = True
    ) -> FloatArray:
        """Compute the similarity of each artist in `targets` to every artist.

        Each of the target's works takes its highest cosine with a work of the source. The result
        is their soft maximum: ``TEMPERATURE * log(mean(exp(cosine / TEMPERATURE)))``.

        Parameters
        ----------
        targets : ndarray of int
            Artist indices.
        require_earlier : bool
            Match only works that are certainly earlier, and skip a target's work that has none.

        Returns
        -------
        ndarray of shape (targets, artists)
            From -1 to 1, or NaN if no work has a match.
        """
        target_works = [self._works_by_artist[target] for target in targets]
        works = np.concatenate([np.empty(0, int), *target_works])
        owners = np.repeat(np.arange(len(targets)), [len(indices) for indices in target_works])
        sums, counts = np.zeros((2, len(targets), len(self._works_by_artist)), np.float32)
        for start in range(0, len(works), _WORK_BATCH_SIZE):
            batch = slice(start, start + _WORK_BATCH_SIZE)
            weights = np.exp(self._find_best_cosines(works[batch], require_earlier) / TEMPERATURE).T
            rows = np.unique(owners[batch])
            membership = (rows[:, None] == owners[batch]).astype(np.float32)
            sums[rows] += membership @ weights
            counts[rows] += membership @ (weights > 0).astype(np.float32)
        means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
        return TEMPERATURE * np.log(means[:, self._artist_positions])

    def _find_best_cosines(self, works: IntArray, require_earlier: bool) -> FloatArray:
        """Return each artist's highest cosine with each of `works`, or -inf if there is none."""
        cosines = self._source_points @ self._points[works].T
        if require_earlier:
            is_excluded = self._source_end_times[:, None] >= self._start_times[works]
            np.putmask(cosines, is_excluded, -np.inf)
        max_cosines = np.full((len(self._works_by_artist), len(works)), -np.inf, np.float32)
        for start, stop in self._group_bounds:
            np.maximum(
                max_cosines[: stop - start], cosines[start:stop], out=max_cosines[: stop - start]
            )
        return max_cosines
