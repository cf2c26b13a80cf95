"""Temporal resemblance: whether a work is more similar to later art or to earlier art.

References
----------
Karjus, Canet Solà, Ohm, Ahnert and Schich (2023), doi:10.1140/epjds/s13688-023-00397-3.
"""

import numpy as np
import pandas as pd

from vasari.analytics.neighbours import find_neighbours_by_other_artists
from vasari.analytics.scaling import normalize_rows
from vasari.analytics.smoothing import fit_smoothing_spline
from vasari.analytics.timeline import Timeline
from vasari.records.arrays import FloatArray, IntArray


def compute_neighbour_count(work_count: int) -> int:
    """Scale the paper's 100 neighbours for 68,000 works by the square root of `work_count`.

    The result is between 5 and 100.
    """
    return int(np.clip(round(100 * np.sqrt(work_count / 68_000)), 5, 100))


def compute_temporal_resemblance(points: FloatArray, timeline: Timeline) -> pd.DataFrame:
    """Compute how far each work's nearest neighbours lie after it in time.

    Neighbours are works by other artists, compared by cosine similarity.

    Parameters
    ----------
    points : ndarray of shape (works, features)
        Standardized compression features.
    timeline : Timeline
        Dates and artists of the works.

    Returns
    -------
    DataFrame
        One row per work, in years. `resemblance_raw` is the median of the neighbours' dates minus
        the work's date. `resemblance` is its residual from a smoothing spline over time: positive
        if the work resembles later art. Both are NaN for a work without neighbours.
    """
    neighbours, _ = find_cosine_neighbours(
        points, timeline.artist_indices, compute_neighbour_count(len(points))
    )
    return compute_resemblance_from_neighbours(neighbours, timeline)


def find_cosine_neighbours(
    points: FloatArray, artist_indices: IntArray, k: int
) -> tuple[IntArray, FloatArray]:
    """Apply `find_neighbours_by_other_artists` to `points` normalized to unit length."""
    return find_neighbours_by_other_artists(normalize_rows(points), artist_indices, k)


def compute_resemblance_from_neighbours(neighbours: IntArray, timeline: Timeline) -> pd.DataFrame:
    """Compute the result of `compute_temporal_resemblance` from precomputed `neighbours`.

    `neighbours` has shape (works, k) and is padded with -1.
    """
    has_neighbours = neighbours[:, 0] >= 0
    raw, residuals = np.full((2, len(timeline)), np.nan)
    if has_neighbours.any():
        times = timeline.time[has_neighbours]
        neighbour_times = np.append(timeline.time, np.nan)[neighbours[has_neighbours]]
        raw[has_neighbours] = leads = np.nanmedian(neighbour_times, axis=1) - times
        residuals[has_neighbours] = leads - fit_smoothing_spline(times, leads)
    return pd.DataFrame({"resemblance": residuals, "resemblance_raw": raw})
