"""Comparison of two groups of works, with intervals that allow for works that are not independent.

Works by one artist are alike, so the unit that is resampled, and held out, is the artist. A group
with fewer than `MIN_UNITS` artists says nothing about other artists. Its unit is one artist's works
of one year, and its intervals are about other works by the same artists.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from vasari.analytics.subspace import shorten_points
from vasari.records.arrays import BoolArray, FloatArray, IntArray

MIN_UNITS = 4
CONFIDENCE = 0.95

_FOLD_COUNT = 10
_MIN_SHRINKAGE = 0.1
# Each unit also trains the other folds, which the jackknife ignores. Where the sides do not differ,
# that doubles the variance of a cross-validated accuracy.
_REFIT_ERROR_FACTOR = 2**0.5

type UnitKind = Literal["artist", "year", "work"]


class Estimate(NamedTuple):
    """A `value`, with its `standard_error` and that error's `degrees_of_freedom`."""

    value: float
    standard_error: float
    degrees_of_freedom: int

    def compute_interval(self) -> tuple[float, float]:
        """Compute Student's interval, which is NaN without a degree of freedom."""
        margin = float(stdtrit(self.degrees_of_freedom, (1 + CONFIDENCE) / 2)) * self.standard_error
        return self.value - margin, self.value + margin


def find_significant(estimates: Sequence[Estimate], null_value: float) -> BoolArray:
    """Return which `estimates` differ from `null_value`, allowing for their number.

    Benjamini and Hochberg's rule keeps the false discovery rate at 1 - `CONFIDENCE`.
    """
    values, errors, degrees_of_freedom = np.array(estimates, dtype=float).T
    p_values = 2 * stdtr(degrees_of_freedom, -np.abs(values - null_value) / (errors + 1e-12))
    ordered = np.sort(p_values)
    thresholds = (1 - CONFIDENCE) * np.arange(1, len(ordered) + 1) / len(ordered)
    return p_values <= ordered[ordered <= thresholds].max(initial=-1)


@dataclass(frozen=True)
class Design:
    """The side and the resampling unit of each work.

    Attributes
    ----------
    is_b : ndarray of shape (works,)
        Whether each work is on the second side.
    units : ndarray of shape (works,)
        The index of each work's unit. A unit with works on both sides is resampled as one.
    unit_kinds : tuple of str
        What a unit is on each side. Artists have equal weight, and otherwise works do.
    """

    is_b: BoolArray
    units: IntArray
    unit_kinds: tuple[UnitKind, UnitKind]

    @classmethod
    def from_works(cls, is_b: BoolArray, artist_ids: pd.Series, years: pd.Series) -> Self:
        """Choose each side's unit. A work whose artist, or year, is missing is a unit by itself."""
        work_keys = pd.Series([f"work {index}" for index in range(len(is_b))], dtype="string")
        artist_keys = "artist " + artist_ids.astype("string").reset_index(drop=True)
        year_keys = artist_keys + " " + years.astype("string").reset_index(drop=True)
        candidates: dict[UnitKind, pd.Series] = {
            "artist": artist_keys.fillna(work_keys),
            "year": year_keys.fillna(work_keys),
            "work": work_keys,
        }

        def choose_kind(mask: BoolArray) -> UnitKind:
            # Anonymous works are artists of their own only beside enough named ones.
            if artist_keys[mask].nunique() >= MIN_UNITS:
                return "artist"
            has_years = year_keys[mask].nunique() >= MIN_UNITS
            return "year" if has_years else "work"

        kind_a, kind_b = choose_kind(~is_b), choose_kind(is_b)
        keys = candidates[kind_a].mask(is_b, candidates[kind_b])
        return cls(is_b, pd.factorize(keys)[0], (kind_a, kind_b))

    def compute_weights(self, mask: BoolArray | None = None) -> FloatArray:
        """Compute weights that sum to 1 on each side over the works in `mask`, by default all."""
        weights = np.zeros(len(self.is_b))
        for is_side, kind in zip((~self.is_b, self.is_b), self.unit_kinds, strict=True):
            is_used = is_side if mask is None else is_side & mask
            units = self.units[is_used]
            shares = 1 / np.bincount(units)[units] if kind == "artist" else np.ones(len(units))
            weights[is_used] = shares / shares.sum()
        return weights

    def estimate_means(self, values: FloatArray, *coefficients: FloatArray) -> list[Estimate]:
        """Estimate linear combinations of the two sides' means of `values`, ignoring NaN.

        Each of `coefficients` has one factor per side, such as (-1, 1) for the difference. The
        standard errors come from the jackknife, which leaves out one unit at a time. With few
        units its intervals are as wide as they should be, and a bootstrap's are too narrow.
        """
        is_finite = np.isfinite(values)
        weights, unit_count = self.compute_weights(is_finite), self.units.max() + 1
        means, changes = np.full(2, np.nan), np.zeros((2, unit_count))
        counts = np.zeros(2, dtype=int)
        for side, is_used in enumerate((~self.is_b & is_finite, self.is_b & is_finite)):
            units, side_weights = self.units[is_used], weights[is_used]
            counts[side] = len(np.unique(units))
            if counts[side]:
                means[side] = side_weights @ values[is_used]
            if counts[side] > 1:
                deviations = side_weights * (values[is_used] - means[side])
                sums = np.bincount(units, deviations, unit_count)
                changes[side] = sums / (1 - np.bincount(units, side_weights, unit_count))
                changes[side] *= np.sqrt(1 - 1 / counts[side])
        return [
            Estimate(
                float(factors[factors != 0] @ means[factors != 0]),
                float(np.linalg.norm(factors @ changes)),
                int(counts[factors != 0].min()) - 1,
            )
            for factors in coefficients
        ]

    def compare_means(self, values: FloatArray) -> list[Estimate]:
        """Estimate the mean of `values` on each side, and then the first minus the second."""
        return self.estimate_means(values, *np.array([[1, 0], [0, 1], [1, -1]]))

    def assign_folds(self) -> IntArray:
        """Assign whole units to folds, so that each fold has a like share of both sides."""
        memberships = np.zeros((2, self.units.max() + 1), dtype=int)
        memberships[self.is_b.astype(int), self.units] = 1
        # The order is: only on the first side, on both, only on the second.
        order = np.argsort(memberships[1] - memberships[0], kind="stable")
        return (np.argsort(order) % _FOLD_COUNT)[self.units]


def compute_positions(points: FloatArray, design: Design) -> FloatArray:
    """Place each work on a linear discriminant that was fitted without its unit.

    Very long `points` are first shortened, without regard to the sides, so the cost is linear in
    their length.

    Returns
    -------
    ndarray of shape (works,)
        Below 0 for a work that resembles the first side more, and above 0 for the second. The
        unit is the standard deviation within the sides.
    """
    folds, positions = design.assign_folds(), np.zeros(len(points))
    feature_count = points.shape[1]
    points = shorten_points(points - points.mean(axis=0))
    for fold in np.unique(folds):
        is_training = folds != fold
        weights = design.compute_weights(is_training)
        means = np.array([(weights * mask) @ points for mask in (~design.is_b, design.is_b)])
        residuals = points - means.astype(points.dtype)[design.is_b.astype(int)]
        residuals *= np.sqrt(weights / 2, dtype=points.dtype)[:, None]
        covariance = (residuals.T @ residuals).astype(float)
        # Few works for many features leave the covariance uncertain, so it is shrunk further.
        shrinkage = _MIN_SHRINKAGE + feature_count * np.square(weights / 2).sum()
        mean_variance = np.trace(covariance) / feature_count
        covariance += np.eye(len(covariance)) * shrinkage * (mean_variance + 1e-12)
        axis = np.linalg.solve(covariance, means[1] - means[0])
        if (variance := axis @ covariance @ axis) > 1e-9:
            centred = points[~is_training] - means.mean(axis=0)
            positions[~is_training] = centred @ axis / np.sqrt(variance)
    return positions


def estimate_accuracy(positions: FloatArray, design: Design) -> Estimate:
    """Estimate the share of works whose position is on their own side, averaged over the sides.

    A position of 0 counts as half, so 0.5 is chance whatever the sizes of the sides.
    """
    hits = (1 + np.sign(positions) * np.where(design.is_b, 1, -1)) / 2
    [estimate] = design.estimate_means(hits, np.array([0.5, 0.5]))
    # Agresti and Coull's error is a floor, since the jackknife's is 0 if no work is misplaced.
    count = 1 / np.square(design.compute_weights() / 2).sum()
    share = (estimate.value * count + 2) / (count + 4)
    floor = float(np.sqrt(share * (1 - share) / (count + 4)))
    return estimate._replace(
        standard_error=max(estimate.standard_error * _REFIT_ERROR_FACTOR, floor)
    )
