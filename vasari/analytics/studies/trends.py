"""Trends over time: quartiles in an adaptive rolling window (Karjus et al. 2023), and heat maps."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from vasari.records.arrays import FloatArray

MIN_WINDOW_WORKS = 5

_PAPER_WORK_COUNT = 68_000


@dataclass(frozen=True)
class RollingWindow:
    """A window whose radius grows from `min_radius` to `max_radius` to hold `min_count` works."""

    min_radius: float
    max_radius: float
    min_count: int

    @classmethod
    def from_times(cls, times: FloatArray) -> Self:
        """Scale the paper's window to the number and the range of `times`.

        For its 68,000 works over 500 years, the paper uses a radius of 10 years, widened up to 25
        to include 1,000 works.
        """
        span, relative_size = float(np.ptp(times)), min(len(times) / _PAPER_WORK_COUNT, 1)
        min_radius = max(span / 50, 1)
        max_radius = max(min(2.5 * min_radius * relative_size**-0.2, span / 5), min_radius)
        return cls(min_radius, max_radius, max(round(1000 * relative_size**0.5), 15))


def compute_rolling_quartiles(
    times: FloatArray, values: FloatArray, centres: FloatArray, window: RollingWindow
) -> pd.DataFrame:
    """Compute the quartiles of the values within a window around each centre.

    Parameters
    ----------
    times, values : ndarray of shape (works,)
        Observations, in any order.
    centres : ndarray of shape (centres,)
        Times at which to evaluate the quartiles.
    window : RollingWindow
        Radii in the unit of `times`.

    Returns
    -------
    DataFrame
        One row per centre, with `time`, `reach` (the radius), `works` (the number inside), `lower`,
        `median` and `upper`. The quartiles are NaN with fewer than `MIN_WINDOW_WORKS` works.
    """
    order = np.argsort(times, kind="stable")
    times, values, rows = times[order], values[order], []
    count = window.min_count
    for centre in centres:
        index = np.searchsorted(times, centre)
        distances = np.abs(times[max(index - count, 0) : index + count] - centre)
        required_radius = np.sort(distances)[count - 1] if len(distances) >= count else np.inf
        radius = np.clip(required_radius, window.min_radius, window.max_radius)
        start, stop = np.searchsorted(times, [centre - radius - 1e-9, centre + radius + 1e-9])
        sample = values[start:stop]
        has_enough = len(sample) >= MIN_WINDOW_WORKS
        quartiles = np.quantile(sample, [0.25, 0.5, 0.75]) if has_enough else [np.nan] * 3
        rows.append((centre, radius, len(sample), *quartiles))
    return pd.DataFrame(rows, columns=["time", "reach", "works", "lower", "median", "upper"])


def compute_binned_means(times: FloatArray, y: FloatArray, values: FloatArray) -> pd.DataFrame:
    """Average values on a two-dimensional grid with about twelve works per cell.

    Parameters
    ----------
    times : ndarray of shape (works,)
        Horizontal coordinates, as whole numbers.
    y : ndarray of shape (works,)
        Vertical coordinates. The lowest and highest 1% fall into the outermost cells.
    values : ndarray of shape (works,)
        The quantity to average.

    Returns
    -------
    DataFrame
        One row per non-empty cell, with `time_from`, `time_to` (exclusive), the bounds `low` and
        `high` of `y`, the count `works`, and `mean`.
    """
    row_count = int(np.clip(np.sqrt(len(times) / 18), 3, 30))
    cell_width = np.ceil((np.ptp(times) + 1) / round(1.5 * row_count))
    low, high = np.quantile(y, [0.01, 0.99])
    cell_height = (high - low) / row_count or 1
    cells = {
        "time_from": times.min() + (times - times.min()) // cell_width * cell_width,
        "low": low + np.clip((y - low) // cell_height, 0, row_count - 1) * cell_height,
    }
    table = pd.DataFrame(cells).assign(value=values).groupby(list(cells))["value"]
    table = table.agg(works="size", mean="mean").reset_index()
    table.insert(1, "time_to", np.minimum(table["time_from"] + cell_width, times.max() + 1))
    table.insert(3, "high", table["low"] + cell_height)
    return table
