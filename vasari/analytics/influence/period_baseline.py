"""The baseline distribution of distances between two works, conditional on their periods."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vasari.analytics.authorship import has_shared_artist
from vasari.analytics.timeline import Timeline
from vasari.records.arrays import FloatArray, IntArray

_MAX_PERIODS = 12
_MIN_WORKS_PER_PERIOD = 50
_SAMPLE_SIZE = 2000
_PAIR_BATCH_SIZE = 20_000
_RESEMBLANCE_WEIGHT = 0.5
_MIN_STANDARD_DEVIATION = 0.1


@dataclass(frozen=True)
class PeriodBaseline:
    """Compare pairs of works with a seeded sample of pairs from the same two periods.

    `timeline` is split into periods with about equal numbers of works. The sampled pairs are by
    different artists. The sample size is fixed, so the cost does not grow with the collection.
    """

    timeline: Timeline

    @cached_property
    def period_indices(self) -> IntArray:
        """The period of each work. Works of the same date are in the same period."""
        count = int(np.clip(len(self.timeline) // _MIN_WORKS_PER_PERIOD, 1, _MAX_PERIODS))
        boundaries = np.quantile(self.timeline.time, np.arange(1, count) / count)
        return np.searchsorted(boundaries, self.timeline.time)

    def get_year_range(self, work_index: int) -> tuple[int, int]:
        """Return the first and last year of the period of the work at `work_index`."""
        times = self.timeline.time[self.period_indices == self.period_indices[work_index]]
        return int(np.floor(times.min())), int(np.floor(times.max()))

    def compare_pairs(
        self, points: FloatArray, earlier: IntArray, later: IntArray
    ) -> tuple[FloatArray, FloatArray]:
        """Compare the distance of each pair with the sampled distances of its two periods.

        Parameters
        ----------
        points : ndarray of shape (works, features)
            Points, compared by Euclidean distance.
        earlier, later : ndarray of shape (pairs,)
            Work indices of the pairs.

        Returns
        -------
        percentiles : ndarray of shape (pairs,)
            The fraction, from 0 to 1, of sampled pairs that are strictly farther apart. The pair
            itself counts as a member of the sample.
        closeness : ndarray of shape (pairs,)
            1 minus the distance divided by the median non-zero sampled distance: 1 for identical
            points, and 0 for a typical pair. Both results are 0 if every sampled distance is 0.
        """
        distances = compute_pair_distances(points, earlier, later)
        percentiles, closeness = np.zeros((2, len(distances)))
        for pairs, sample in self._iter_samples(points, earlier, later):
            if sample.any():
                farther_counts = len(sample) - np.searchsorted(sample, distances[pairs] + 1e-6)
                percentiles[pairs] = farther_counts / (len(sample) + 1)
                closeness[pairs] = 1 - distances[pairs] / np.median(sample[sample > 0])
        return percentiles, closeness

    def compute_lifts(self, points: FloatArray, earlier: IntArray, later: IntArray) -> FloatArray:
        """Compute how many times likelier a link is for each pair than for a sampled pair.

        The odds of a link grow as ``exp(z / 2)``, where z is the z-score of the pair's cosine in
        the sample of its periods, so the sampled pairs have a mean lift of 1. `points` are unit
        vectors, and the other parameters are those of `compare_pairs`.
        """
        cosines = 1 - compute_pair_distances(points, earlier, later) ** 2 / 2
        lifts = np.ones(len(cosines))
        for pairs, sample in self._iter_samples(points, earlier, later):
            if sample.any():
                sample_cosines = 1 - sample**2 / 2
                scale = _RESEMBLANCE_WEIGHT / max(sample_cosines.std(), _MIN_STANDARD_DEVIATION)
                mean_odds = np.exp(scale * sample_cosines).mean()
                lifts[pairs] = np.exp(scale * cosines[pairs]) / mean_odds
        return lifts

    def _iter_samples(
        self, points: FloatArray, earlier: IntArray, later: IntArray
    ) -> Iterator[tuple[IntArray, FloatArray]]:
        """Yield the indices of the pairs from each two periods, and the sorted sample distances."""
        keys = self.period_indices[earlier] * _MAX_PERIODS + self.period_indices[later]
        for key in np.unique(keys).tolist():
            sample = np.sort(compute_pair_distances(points, *self._sample_pairs(key)))
            yield np.flatnonzero(keys == key), sample

    def _sample_pairs(self, key: int) -> tuple[IntArray, IntArray]:
        """Sample pairs of works from the two periods encoded in `key`, which is also the seed."""
        if key not in self._sample_cache:
            rng = np.random.default_rng(key)
            first, second = (
                rng.choice(np.flatnonzero(self.period_indices == period), _SAMPLE_SIZE)
                for period in divmod(key, _MAX_PERIODS)
            )
            is_unrelated = ~has_shared_artist(self.timeline.artist_indices, first, second) & (
                first != second
            )
            # If one artist dominates both periods, fall back to pairs of any two distinct works.
            mask = is_unrelated if is_unrelated.mean() > 0.05 else first != second
            self._sample_cache[key] = first[mask], second[mask]
        return self._sample_cache[key]

    @cached_property
    def _sample_cache(self) -> dict[int, tuple[IntArray, IntArray]]:
        return {}


def compute_pair_distances(points: FloatArray, first: IntArray, second: IntArray) -> FloatArray:
    """Compute the Euclidean distance between ``points[first[i]]`` and ``points[second[i]]``."""
    distances = np.empty(len(first))
    for start in range(0, len(first), _PAIR_BATCH_SIZE):
        batch = slice(start, start + _PAIR_BATCH_SIZE)
        differences = points[first[batch]] - points[second[batch]]
        distances[batch] = np.sqrt(np.einsum("ij,ij->i", differences, differences))
    return distances
