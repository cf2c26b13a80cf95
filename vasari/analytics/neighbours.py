"""Nearest-neighbour search under constraints of date and artist.

The search is exact unless `should_approximate` holds, which takes at least 250,000 works.
"""

import numpy as np
from scipy.spatial import KDTree

from vasari.analytics.neighbour_search.approximate import search_approximately, should_approximate
from vasari.analytics.neighbour_search.exact import search_exactly
from vasari.analytics.neighbour_search.problem import SearchProblem
from vasari.analytics.subspace import shorten_points
from vasari.analytics.timeline import Timeline
from vasari.records.arrays import FloatArray, IntArray


def find_earlier_neighbours(
    points: FloatArray,
    timeline: Timeline,
    k: int,
    *,
    others_only: bool = False,
    temporal_prior: int | None = None,
    query_indices: IntArray | None = None,
    candidate_indices: IntArray | None = None,
) -> tuple[IntArray, FloatArray]:
    """Find each work's `k` nearest neighbours among the works that are certainly earlier.

    Parameters
    ----------
    points : ndarray of shape (works, features)
        Points, compared by Euclidean distance.
    timeline : Timeline
        Dates and artists of the works.
    k : int
        Number of neighbours.
    others_only : bool
        Exclude candidates that share an artist with the query.
    temporal_prior : int, optional
        Consider only this many works immediately before the query in time, including ties.
    query_indices : ndarray of int, optional
        The works to find neighbours for. By default, all works.
    candidate_indices : ndarray of int, optional
        Restrict the candidates further to these works.

    Returns
    -------
    neighbours : ndarray of shape (queries, k)
        Work indices, nearest first, padded with -1. Among ties, the most recent work comes first.
    distances : ndarray of shape (queries, k)
        Distances, padded with infinity.
    """
    query_indices = np.arange(len(timeline)) if query_indices is None else query_indices
    order, stops = timeline.end_order, timeline.predecessor_counts[query_indices]
    starts = np.zeros_like(stops)
    if temporal_prior:
        end_times = timeline.end[order]
        starts = np.searchsorted(end_times, end_times[np.maximum(stops - temporal_prior, 0)])
    if candidate_indices is not None:
        positions = np.flatnonzero(np.isin(order, candidate_indices))
        order = order[positions]
        starts, stops = np.searchsorted(positions, starts), np.searchsorted(positions, stops)
    artist_indices = timeline.artist_indices if others_only else timeline.artist_indices[:, :0]
    return _search_ranges(points, artist_indices, query_indices, order, starts, stops, k)


def find_neighbours_by_other_artists(
    points: FloatArray, artist_indices: IntArray, k: int
) -> tuple[IntArray, FloatArray]:
    """Find each work's `k` nearest neighbours, of any date, that share no artist with it.

    `artist_indices` has shape (works, max_artists) and is padded with -1. A work is never its own
    neighbour. The results have the same form as those of `find_earlier_neighbours`.
    """
    indices = np.arange(len(points))
    starts, stops = np.zeros_like(indices), np.full_like(indices, len(indices))
    return _search_ranges(points, artist_indices, indices, indices, starts, stops, k)


def compute_locality_order(points: FloatArray) -> IntArray:
    """Return a permutation of the centred `points` in which adjacent rows tend to be close.

    It is the leaf order of a k-d tree on the 8 leading principal axes.
    """
    if not len(points):
        return np.arange(0)
    points = shorten_points(points)
    leading_axes = np.linalg.eigh(points.T @ points).eigenvectors[:, -8:]
    return KDTree(points @ leading_axes).indices


def _search_ranges(
    points: FloatArray,
    artist_indices: IntArray,
    query_indices: IntArray,
    order: IntArray,
    starts: IntArray,
    stops: IntArray,
    k: int,
) -> tuple[IntArray, FloatArray]:
    """Find the `k` nearest neighbours of ``query_indices[i]`` in ``order[starts[i]:stops[i]]``."""
    points = np.ascontiguousarray(points, dtype=np.float32)
    artist_indices = np.ascontiguousarray(artist_indices, dtype=np.int64)
    problem = SearchProblem(points, artist_indices, query_indices, order, starts, stops, k)
    return search_approximately(problem) if should_approximate(problem) else search_exactly(problem)
