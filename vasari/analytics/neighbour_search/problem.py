"""The input of every search algorithm, and the steps that the algorithms share."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numba import njit
from threadpoolctl import ThreadpoolController

from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray, IntArray

_THREADPOOL_CONTROLLER = ThreadpoolController()

type Neighbours = tuple[IntArray, FloatArray]
"""Work indices padded with -1, and distances padded with infinity, of shape (queries, k)."""


@dataclass(frozen=True)
class SearchProblem:
    """Find the `k` nearest neighbours of ``query_indices[i]`` in ``order[starts[i]:stops[i]]``.

    A position is an index into `order`. Of two candidates at the same distance, the one with the
    higher position is the nearer.

    Attributes
    ----------
    points : C-contiguous float32 ndarray of shape (works, features)
        Points, compared by Euclidean distance.
    artist_indices : C-contiguous int64 ndarray of shape (works, max_artists)
        Padded with -1. A candidate that shares an artist with the query is excluded.
    """

    points: FloatArray
    artist_indices: IntArray
    query_indices: IntArray
    order: IntArray
    starts: IntArray
    stops: IntArray
    k: int

    @property
    def pair_count(self) -> int:
        """The number of pairs of a query and a candidate in its range."""
        return int(np.maximum(self.stops - self.starts, 0).sum())

    def take_queries(self, rows: IntArray) -> Self:
        """Return the problem of the queries `rows` alone."""
        return replace(
            self,
            query_indices=self.query_indices[rows],
            order=self.order[: self.stops[rows].max(initial=0)],
            starts=self.starts[rows],
            stops=self.stops[rows],
        )

    def rank_candidates(self, rows: IntArray, positions: IntArray) -> Neighbours:
        """Return the `k` nearest of ``positions[i]``, padded with -1, for the query ``rows[i]``."""
        candidates = np.where(positions >= 0, self.order[positions], -1)
        distances = _compute_distances(self.points, self.query_indices[rows], candidates)
        nearest = np.lexsort((-positions, distances))[:, : self.k]
        return np.take_along_axis(candidates, nearest, 1), np.take_along_axis(distances, nearest, 1)

    def create_result(self) -> Neighbours:
        """Create a result in which no query has a neighbour."""
        shape = len(self.query_indices), self.k
        return np.full(shape, -1, dtype=np.int64), np.full(shape, np.inf)

    def search_batches(
        self, search_batch: Callable[[IntArray], Neighbours], batches: Sequence[IntArray]
    ) -> Neighbours:
        """Call `search_batch` on the query rows of each of `batches`, and collect the results."""
        neighbours, distances = self.create_result()

        def store_batch(rows: IntArray) -> None:
            neighbours[rows], distances[rows] = search_batch(rows)

        with (
            limit_library_threads(),
            ThreadPoolExecutor(os.process_cpu_count()) as executor,
            create_progress_bar("Finding neighbours", len(batches), "blocks") as progress_bar,
        ):
            for _ in executor.map(store_batch, batches):
                progress_bar.update()
        return neighbours, distances


def limit_library_threads() -> AbstractContextManager[object]:
    """Limit BLAS to one thread. The products of a search are too small for more to help."""
    return _THREADPOOL_CONTROLLER.limit(limits=1)


def split_rows(rows: IntArray, batch_size: int) -> list[IntArray]:
    """Split `rows` into consecutive batches of `batch_size`. The last one may be shorter."""
    return [rows[start : start + batch_size] for start in range(0, len(rows), batch_size)]


@njit(cache=True, nogil=True, inline="always")
def is_excluded(artist_indices: IntArray, query: int, candidate: int) -> bool:
    """Test whether `candidate` is the work `query` itself or shares an artist with it."""
    for i in range(artist_indices.shape[1]):
        if artist_indices[query, i] < 0:
            break
        for j in range(artist_indices.shape[1]):
            if artist_indices[query, i] == artist_indices[candidate, j]:
                return True
    return query == candidate


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def compute_distance(points: FloatArray, first: int, second: int) -> float:
    """Compute the distance between two rows of `points` in float64."""
    total = 0.0
    for axis in range(points.shape[1]):
        total += (np.float64(points[first, axis]) - points[second, axis]) ** 2
    return np.sqrt(total)


@njit(cache=True, nogil=True)
def _compute_distances(points: FloatArray, queries: IntArray, candidates: IntArray) -> FloatArray:
    """Compute the distance from ``queries[i]`` to each of ``candidates[i]``; infinity for -1."""
    distances = np.full(candidates.shape, np.inf)
    for row in range(candidates.shape[0]):
        for slot in range(candidates.shape[1]):
            if candidates[row, slot] >= 0:
                distances[row, slot] = compute_distance(points, queries[row], candidates[row, slot])
    return distances
