"""Features of artists and of pairs of artists that do not depend on documented influences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vasari.analytics.authorship import build_authorship_matrix
from vasari.analytics.scaling import normalize_rows
from vasari.analytics.timeline import Timeline
from vasari.records.arrays import BoolArray, FloatArray, IntArray

_TYPICAL_LAG_YEARS = 10


@dataclass(frozen=True)
class ArtistFeatures:
    """Features with one row per artist.

    In each matrix that a method returns, a row is a target (the influenced artist) and a column is
    a source.

    Attributes
    ----------
    first_end, last_start : ndarray of shape (artists,)
        Earliest end time and latest start time of the artist's works.
    median_time : ndarray of shape (artists,)
        Median date of the artist's works.
    work_counts : ndarray of shape (artists,)
        Number of works.
    centroids : sequence of ndarray of shape (artists, features)
        Unit direction of the artist's mean work, in each family of layers.
    """

    first_end: FloatArray
    last_start: FloatArray
    median_time: FloatArray
    work_counts: IntArray
    centroids: Sequence[FloatArray]

    @classmethod
    def from_timeline(cls, timeline: Timeline, visual_features: Sequence[FloatArray]) -> Self:
        """Aggregate works by artist. Each of `visual_features` starts with `timeline`'s works."""
        authorship = build_authorship_matrix(timeline.artist_indices)
        works_by_artist = np.split(authorship.indices, authorship.indptr[1:-1])
        divisors = np.maximum(authorship.sum(axis=1), 1)[:, None]
        means = [authorship @ features[: len(timeline)] / divisors for features in visual_features]
        return cls(
            first_end=np.array([timeline.end[works].min() for works in works_by_artist]),
            last_start=np.array([timeline.start[works].max() for works in works_by_artist]),
            median_time=np.array([np.median(timeline.time[works]) for works in works_by_artist]),
            work_counts=np.diff(authorship.indptr),
            centroids=[normalize_rows(mean).astype(np.float32) for mean in means],
        )

    def __len__(self) -> int:
        return len(self.work_counts)

    def can_influence(self, sources: IntArray, targets: IntArray) -> BoolArray:
        """Test whether each source is another artist with a work before the target's last.

        `sources` and `targets` are broadcast against each other.
        """
        return (self.first_end[sources] < self.last_start[targets]) & (sources != targets)

    def get_candidate_mask(self, targets: IntArray) -> BoolArray:
        """Mask the artists who can influence each of `targets`, with shape (targets, artists)."""
        return self.can_influence(np.arange(len(self)), targets[:, None])

    def compute_pair_features(self, targets: IntArray) -> FloatArray:
        """Compute the features of every artist as a source of each of `targets`.

        This runs in every training step, so it works in place and in single precision.

        Returns
        -------
        float32 ndarray of shape (features, targets, artists)
            Proximity in time at the typical lag and at no lag, the signed time difference, the
            source's log work count, and a cosine for each of `centroids`. Each has a standard
            deviation of about 1. A proximity is 0 at its lag, and less at any other.
        """
        features = np.empty((self.feature_count, len(targets), len(self)), np.float32)
        times = ((self.median_time - self.median_time[0]) / _TYPICAL_LAG_YEARS).astype(np.float32)
        lags = np.subtract(times[targets, None], times, out=features[2])
        for proximity, expected_lag in ((features[0], 1), (features[1], 0)):
            np.abs(lags - expected_lag, out=proximity)
            proximity += 1
            np.negative(np.log(proximity, out=proximity), out=proximity)
        np.tanh(lags, out=lags)
        features[3] = np.log(self.work_counts).astype(np.float32)
        for cosines, centroids in zip(features[4:], self.centroids, strict=True):
            np.matmul(3 * centroids[targets], centroids.T, out=cosines)
        return features

    @property
    def feature_count(self) -> int:
        """The number of features of a pair of artists."""
        return 4 + len(self.centroids)

    @property
    def baseline_weights(self) -> FloatArray:
        """Feature weights that favour a prolific source, active ten years before the target."""
        return np.array([1, 0, 0, 0.5, *[0] * len(self.centroids)], np.float32)

    @property
    def affinity_weights(self) -> FloatArray:
        """Feature weights that favour a contemporary of the target whose works look alike."""
        family_count = len(self.centroids)
        return np.array([0, 1, 0, 0, *[1 / family_count] * family_count], np.float32)
