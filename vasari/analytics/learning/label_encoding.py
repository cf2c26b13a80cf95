"""Encoding of labels as classes, and decoding of class probabilities as predictions."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vasari.records.arrays import FloatArray

YEAR_TOLERANCE = 10
"""The confidence of a predicted year is the probability that it is within this many years."""

_MAX_PERIODS = 24


class CategoryEncoder:
    """Encode each distinct value of the training `labels` as one class.

    Attributes
    ----------
    codes : ndarray of shape (labels,)
        Class index of each label.
    targets : ndarray of shape (classes, classes)
        Row i is the training distribution for class i: one-hot.
    """

    measure = "accuracy"
    lower_is_better = False

    def __init__(self, labels: NDArray[Any]) -> None:
        self._values, self.codes = np.unique(labels, return_inverse=True)
        self.targets: FloatArray = np.eye(len(self._values), dtype=np.float32)

    def decode_probabilities(
        self, probabilities: FloatArray, year_limits: FloatArray
    ) -> pd.DataFrame:
        """Return each row's most probable `value`, and its probability as `confidence`.

        `probabilities` has shape (works, classes). `year_limits` is ignored.
        """
        values = self._values[probabilities.argmax(axis=1)]
        return pd.DataFrame({"value": values, "confidence": probabilities.max(axis=1)})

    @staticmethod
    def score_predictions(predicted: NDArray[Any], expected: NDArray[Any]) -> FloatArray:
        """Return 1 where `predicted` equals `expected`, and 0 elsewhere."""
        return (predicted == expected).astype(float)


class YearEncoder:
    """Encode the training years `labels` as periods with about equal numbers of works.

    Attributes
    ----------
    codes : ndarray of shape (labels,)
        Period index of each label.
    targets : ndarray of shape (periods, periods)
        Row i is the training distribution for period i, which decays exponentially around it.
    """

    measure = "mean error in years"
    lower_is_better = True

    def __init__(self, labels: NDArray[Any]) -> None:
        self._years, inverse, counts = np.unique(labels, return_inverse=True, return_counts=True)
        quantiles = (np.cumsum(counts) - counts / 2) / len(labels)
        period_count = min(_MAX_PERIODS, max(len(labels) // 10, 2))
        _, self._periods = np.unique((quantiles * period_count).astype(int), return_inverse=True)
        self._fraction_of_period = counts / np.bincount(self._periods, counts)[self._periods]
        self.codes = self._periods[inverse]
        indices = np.arange(self._periods.max() + 1)
        kernel = np.exp(-np.abs(indices[:, None] - indices)).astype(np.float32)
        self.targets: FloatArray = kernel / kernel.sum(axis=1, keepdims=True)

    def decode_probabilities(
        self, probabilities: FloatArray, year_limits: FloatArray
    ) -> pd.DataFrame:
        """Convert probabilities of periods to a predicted year and an interval.

        Parameters
        ----------
        probabilities : ndarray of shape (works, periods)
            Model output.
        year_limits : ndarray of shape (works, 2)
            Earliest and latest possible year. If no training year is within them, the prediction
            is clipped to them and its confidence is 0.

        Returns
        -------
        DataFrame
            The median year as `value`, its `confidence` (see `YEAR_TOLERANCE`), and an 80% interval
            `from` and `to`.
        """
        earliest, latest = year_limits[:, :1], year_limits[:, 1:]
        unconstrained = (probabilities[:, self._periods] + 1e-12) * self._fraction_of_period
        weights = unconstrained * ((earliest <= self._years) & (self._years <= latest))
        is_feasible = weights.any(axis=1, keepdims=True)
        weights = np.where(is_feasible, weights, unconstrained)
        weights /= weights.sum(axis=1, keepdims=True)
        cdf = weights.cumsum(axis=1)
        years = np.column_stack([self._years[(cdf < q).sum(axis=1)] for q in (0.5, 0.1, 0.9)])
        years = np.clip(years, earliest, latest).astype(int)
        is_near = np.abs(self._years - years[:, :1]) <= YEAR_TOLERANCE
        confidence = (weights * is_feasible * is_near).sum(axis=1)
        return pd.DataFrame(
            {"value": years[:, 0], "confidence": confidence, "from": years[:, 1], "to": years[:, 2]}
        )

    @staticmethod
    def score_predictions(predicted: NDArray[Any], expected: NDArray[Any]) -> FloatArray:
        """Return the absolute difference, in years, between `predicted` and `expected`."""
        return np.abs(predicted - expected).astype(float)


type LabelEncoder = CategoryEncoder | YearEncoder
