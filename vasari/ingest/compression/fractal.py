"""Fractal dimension by the filter estimator.

References
----------
Gneiting, Ševčíková and Percival (2012). doi:10.1214/11-STS370
"""

import cv2
import numpy as np

from vasari.records.arrays import BoolArray, FloatArray, IntArray

type Lag = tuple[int, int]

# Pairs of (row, col) offsets, of lengths 1, sqrt(2) and 2.
_LAG_PAIRS = (((0, 1), (1, 0)), ((1, 1), (1, -1)), ((0, 2), (2, 0)))


def estimate_fractal_dimensions(mask: BoolArray, *windows: tuple[int, int]) -> tuple[float, ...]:
    """Estimate the mean fractal dimension of `mask` over square windows of several sizes.

    Parameters
    ----------
    mask : ndarray of bool, shape (rows, cols)
    *windows : tuple of int
        The side of a window and the distance between windows, in pixels.

    Returns
    -------
    tuple of float
        For each of `windows`, from 2 (smooth) to 3 (rough). Constant windows are excluded.
    """
    integrals = {lag: _integrate_variation(mask, lag) for pair in _LAG_PAIRS for lag in pair}
    return tuple(
        _estimate_mean_dimension(integrals, mask.shape, min(window_size, *mask.shape), stride)
        for window_size, stride in windows
    )


def _estimate_mean_dimension(
    integrals: dict[Lag, IntArray], shape: tuple[int, ...], window_size: int, stride: int
) -> float:
    tops, lefts = (np.arange(0, side - window_size + 1, stride) for side in shape)
    variation = np.array(
        [
            sum(_average_windows(integrals[lag], lag, tops, lefts, window_size) for lag in pair)
            for pair in _LAG_PAIRS
        ]
    )
    at_shortest_lag, _, at_longest_lag = variation[:, (variation > 0).all(axis=0)]
    if not at_shortest_lag.size:
        return 2.0
    slope = np.log2(at_longest_lag / at_shortest_lag)  # least squares gives the middle lag weight 0
    return float(np.clip(3 - slope / 2, 2, 3).mean())


def _integrate_variation(mask: BoolArray, lag: Lag) -> IntArray:
    """Return the integral image of the squared second difference of `mask` along `lag`."""
    row_lag, col_lag = lag
    rows, cols = mask.shape[0] - 2 * row_lag, mask.shape[1] - 2 * abs(col_lag)
    backward, centre, forward = (
        mask.view(np.int8)[k * row_lag :, abs(col_lag) + (k - 1) * col_lag :][:rows, :cols]
        for k in range(3)
    )
    variation = np.square(backward + forward - centre - centre).view(np.uint8)
    return np.asarray(cv2.integral(variation), np.int32)


def _average_windows(
    integral: IntArray, lag: Lag, tops: IntArray, lefts: IntArray, window_size: int
) -> FloatArray:
    """Return the mean variation along `lag` inside each window, from its `integral` image."""
    height, width = window_size - 2 * lag[0], window_size - 2 * abs(lag[1])
    band_sums = integral[tops + height] - integral[tops]
    return (band_sums[:, lefts + width] - band_sums[:, lefts]) / (height * width)
