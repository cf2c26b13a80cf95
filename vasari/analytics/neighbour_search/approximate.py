"""Approximate search, for very large collections in layers where the exact bounds are weak.

An index proposes candidates. The constraints and the ranking are then applied to their exact
distances, so a result can miss a neighbour but never holds an excluded work or a wrong distance.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from vasari.analytics.authorship import has_shared_artist
from vasari.analytics.neighbour_search.blocks import FIRST_STAGE_AXIS_COUNT, fit_rotation
from vasari.analytics.neighbour_search.exact import search_exactly
from vasari.analytics.neighbour_search.problem import (
    Neighbours,
    SearchProblem,
    limit_library_threads,
    split_rows,
)
from vasari.analytics.subspace import MAX_FEATURE_COUNT
from vasari.records.arrays import FloatArray, IntArray

if TYPE_CHECKING:
    from vasari.analytics.neighbour_search.inverted_file import InvertedFile

MIN_WORK_COUNT = 250_000
"""The measured size from which the index saves a worthwhile part of the exact search's time."""

MIN_SAMPLE_RECALL = 0.99
"""The fraction of the exact neighbours of a sample of queries that the search must find."""

_MIN_CANDIDATE_FRACTION = 0.4  # of all works, for the mean query; 0.5 without a temporal prior
_MAX_K = 100
# With less variance beyond the first stage of the pruned search, that search is as fast.
_MIN_RESIDUAL_VARIANCE_RATIO = 0.2
_VARIANCE_SAMPLE_SIZE = 4000
_LIST_FRACTIONS = (0.03, 0.045, 0.065, 0.09, 0.125, 0.18)
# A query with a smaller fraction of the candidates in its range is searched exactly.
_MIN_RANGE_FRACTION = 1 / 16
_QUERY_BATCH_SIZE = 2048
_SAMPLE_BATCH_COUNT, _SAMPLE_BATCH_SIZE = 32, 32

_sample_recalls: ContextVar[list[float]] = ContextVar("sample_recalls")
logger = logging.getLogger(__name__)


@contextmanager
def record_approximate_searches() -> Iterator[list[float]]:
    """Yield a list that gets the sample recall of each approximate search by the current thread."""
    recalls: list[float] = []
    with _sample_recalls.set(recalls):
        yield recalls


def should_approximate(problem: SearchProblem) -> bool:
    """Return whether `search_approximately` is available, and faster than the exact search."""
    work_count, feature_count = problem.points.shape
    return (
        work_count >= MIN_WORK_COUNT
        and problem.pair_count >= _MIN_CANDIDATE_FRACTION * work_count**2
        and problem.k <= _MAX_K
        and FIRST_STAGE_AXIS_COUNT < feature_count <= MAX_FEATURE_COUNT
        and _compute_residual_variance_ratio(problem.points) >= _MIN_RESIDUAL_VARIANCE_RATIO
        and _check_faiss_installed()
    )


def search_approximately(problem: SearchProblem) -> Neighbours:
    """Solve `problem` with the fewest lists that reach `MIN_SAMPLE_RECALL`, or else exactly."""
    from vasari.analytics.neighbour_search.inverted_file import InvertedFile  # Imports Faiss.

    index = InvertedFile(problem.points, problem.order)
    is_indexed = problem.stops - problem.starts >= _MIN_RANGE_FRACTION * len(problem.order)
    rows = np.flatnonzero(is_indexed)[np.argsort(problem.stops[is_indexed], kind="stable")]
    calibration = _calibrate(problem, index, rows) if len(rows) else None
    if calibration is None:
        del index
        return search_exactly(problem)
    list_fraction, recall = calibration
    neighbours, distances = problem.search_batches(
        partial(_search_batch, problem, index, list_fraction), split_rows(rows, _QUERY_BATCH_SIZE)
    )
    del index
    unsolved = np.flatnonzero(neighbours[:, -1] < 0)
    neighbours[unsolved], distances[unsolved] = search_exactly(problem.take_queries(unsolved))
    _sample_recalls.get([]).append(recall)
    return neighbours, distances


def compute_recall(distances: FloatArray, exact_distances: FloatArray) -> float:
    """Compute the fraction of `distances` that are within the k-th of their `exact_distances`.

    Both have shape (queries, k). A work that ties with the k-th neighbour counts as found.
    """
    return float(np.mean(distances <= exact_distances[:, -1:] * (1 + 1e-12)))


def _calibrate(
    problem: SearchProblem, index: InvertedFile, rows: IntArray
) -> tuple[float, float] | None:
    """Return the least of `_LIST_FRACTIONS` that suits a sample of `rows`, and its recall."""
    periods = np.array_split(rows, min(_SAMPLE_BATCH_COUNT, len(rows)))
    batches = [period[:_QUERY_BATCH_SIZE] for period in periods]
    batches = [batch[:: len(batch) // _SAMPLE_BATCH_SIZE + 1] for batch in batches]
    _, exact_distances = search_exactly(problem.take_queries(np.concatenate(batches)))
    for list_fraction in _LIST_FRACTIONS:
        with limit_library_threads():
            distances = np.vstack(
                [_search_batch(problem, index, list_fraction, batch)[1] for batch in batches]
            )
        is_solved = np.isfinite(distances[:, -1])
        if is_solved.mean() > 0.5:
            recall = compute_recall(distances[is_solved], exact_distances[is_solved])
            if recall >= MIN_SAMPLE_RECALL:
                return list_fraction, recall
    return None


def _search_batch(
    problem: SearchProblem, index: InvertedFile, list_fraction: float, rows: IntArray
) -> Neighbours:
    """Search the queries `rows`, which have similar ranges.

    A query gets no neighbours if the constraints leave under half of the proposed candidates.
    """
    queries, starts, stops = problem.query_indices[rows], problem.starts[rows], problem.stops[rows]
    count = 3 * problem.k + 40
    positions = index.find_positions(
        queries, range(starts.min(), stops.max()), count, list_fraction
    )
    candidates = problem.order[positions]
    is_excluded = has_shared_artist(
        problem.artist_indices, queries.repeat(count), candidates.ravel()
    ).reshape(positions.shape)
    is_excluded |= candidates == queries[:, None]
    is_excluded |= (positions < starts[:, None]) | (positions >= stops[:, None])
    is_excluded[is_excluded.mean(axis=1) > 0.5] = True
    return problem.rank_candidates(rows, np.where(is_excluded, -1, positions))


def _compute_residual_variance_ratio(points: FloatArray) -> float:
    """Compute the fraction of the variance beyond `FIRST_STAGE_AXIS_COUNT` principal axes."""
    sample = points[:: len(points) // _VARIANCE_SAMPLE_SIZE + 1]
    with limit_library_threads():
        variances = (sample @ fit_rotation(sample)[1]).var(axis=0, dtype=float)
    return float(variances[FIRST_STAGE_AXIS_COUNT:].sum() / (variances.sum() or 1))


@cache
def _check_faiss_installed() -> bool:
    """Return whether Faiss is installed. If not, log that once."""
    if find_spec("faiss") is None:
        logger.info("Searching exactly. At this size, the extra 'approximate' would be faster.")
        return False
    return True
