"""Artists' scores, from the works of their best five years."""

from dataclasses import dataclass

import numpy as np

from vasari.records.arrays import FloatArray, IntArray

PERIOD_YEARS = 5

PRIOR_WORK_COUNT = 5
"""The number of average works that are added to a period, so that few works count for little."""

_MIN_CAP = 1.0  # Without it, artists with one work in a period would all tie.


@dataclass(frozen=True)
class BestPeriods:
    """Each artist's best period. Every array has shape (artists,).

    Attributes
    ----------
    scores : ndarray
        The period's score, or NaN for an artist without a scored work.
    first_years, last_years : ndarray
        The years of the first and the last of the artist's works in the period.
    work_counts : ndarray
        The number of scored works in the period.
    """

    scores: FloatArray
    first_years: IntArray
    last_years: IntArray
    work_counts: IntArray


class ArtistPeriods:
    """Every distinct set of one artist's works that `PERIOD_YEARS` consecutive years contain.

    Parameters
    ----------
    years : ndarray of shape (works,)
        The year of each work.
    artist_indices : ndarray of shape (works, max_artists)
        The artists of each work, as from `encode_artists`. Every artist has a work.
    """

    def __init__(self, years: IntArray, artist_indices: IntArray) -> None:
        works, slots = np.nonzero(artist_indices >= 0)
        artists = artist_indices[works, slots]
        # One key per credit, spaced so that no period spans two artists.
        stride = years.max(initial=0) - years.min(initial=0) + 2 * PERIOD_YEARS
        keys = artists * stride + years[works]
        order = np.argsort(keys, kind="stable")
        works, artists, keys = works[order], artists[order], keys[order]
        start_keys = np.unique(keys[:, None] - np.arange(PERIOD_YEARS))
        bounds = np.searchsorted(keys, start_keys[:, None] + [0, PERIOD_YEARS])
        starts, stops = np.unique(bounds, axis=0).T
        self._sizes = stops - starts
        self._offsets = np.cumsum(self._sizes) - self._sizes
        shifts = np.repeat(starts - self._offsets, self._sizes)
        self._members = works[np.arange(self._sizes.sum()) + shifts]
        self._first_years, self._last_years = years[works[starts]], years[works[stops - 1]]
        self._artists = artists[starts]

    def find_best_periods(self, work_scores: FloatArray, baseline: float = 0.0) -> BestPeriods:
        """Score every period, and select each artist's highest, or the earliest of equal ones.

        A period's score is the sum of its works' scores, divided by their count plus
        `PRIOR_WORK_COUNT`. Its best work counts for no more than its second best, or than 1 if
        that is higher, so one outlier adds little.

        Parameters
        ----------
        work_scores : ndarray of shape (works,)
            NaN for a work without a score.
        baseline : float
            The score of an average work. The rule applies to differences from it.
        """
        values = work_scores[self._members].astype(float) - baseline
        counts = np.add.reduceat(np.isfinite(values), self._offsets, dtype=np.int64)
        maxima = np.fmax.reduceat(values, self._offsets)
        is_maximum = values == np.repeat(maxima, self._sizes)
        caps = np.fmax.reduceat(
            np.where(is_maximum, _MIN_CAP, np.maximum(values, _MIN_CAP)), self._offsets
        )
        is_maximum_unique = np.add.reduceat(is_maximum, self._offsets, dtype=np.int64) == 1
        excess = np.maximum(maxima - caps, 0) * is_maximum_unique  # NaN for a period without scores
        sums = np.add.reduceat(np.nan_to_num(values), self._offsets) - excess
        scores = baseline + sums / (counts + PRIOR_WORK_COUNT)
        order = np.lexsort((-scores, self._artists))
        selected = order[np.unique(self._artists, return_index=True)[1]]
        return BestPeriods(
            scores[selected],
            self._first_years[selected],
            self._last_years[selected],
            counts[selected],
        )

    def score_draws(self, draws: FloatArray, baseline: float = 0.0) -> FloatArray:
        """Map work scores of shape (draws, works) to artist scores of shape (draws, artists)."""
        return np.array([self.find_best_periods(scores, baseline).scores for scores in draws])
