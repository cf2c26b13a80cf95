"""Exact search that computes every distance, in tiles of the distance matrix."""

import numpy as np
from numba import njit

from vasari.analytics.neighbour_search.problem import (
    Neighbours,
    SearchProblem,
    is_excluded,
    split_rows,
)
from vasari.records.arrays import FloatArray, IntArray

# A float32 tile of 256 by 512 fits in one core's cache.
_QUERY_BATCH_SIZE = 256
_CANDIDATE_BATCH_SIZE = 512
# Candidates retained in addition to k, because float32 may misorder near ties.
_EXTRA_CANDIDATE_COUNT = 4


def search_by_full_scan(problem: SearchProblem) -> Neighbours:
    """Solve `problem` with no index to build, which is fastest for few queries or candidates."""
    points, order, artist_indices = problem.points, problem.order, problem.artist_indices
    if not len(order):
        return problem.create_result()
    # With the extra columns, one product gives the key |c|² / 2 - q·c, which sorts like distance.
    candidates = np.empty((len(order), points.shape[1] + 1), np.float32)
    for start in range(0, len(order), _CANDIDATE_BATCH_SIZE):
        batch = points[order[start : start + _CANDIDATE_BATCH_SIZE]]
        candidates[start : start + len(batch), :-1] = -batch
        candidates[start : start + len(batch), -1] = np.square(batch).sum(axis=1) / 2

    def search_batch(rows: IntArray) -> Neighbours:
        indices, lows, highs = (
            problem.query_indices[rows],
            problem.starts[rows],
            problem.stops[rows],
        )
        batch = np.column_stack([points[indices], np.ones(len(rows), dtype=np.float32)])
        positions = np.full((len(rows), problem.k + _EXTRA_CANDIDATE_COUNT), -1, dtype=np.int64)
        keys = np.full(positions.shape, np.inf, dtype=np.float32)
        for stop in range(highs.max(), lows.min(), -_CANDIDATE_BATCH_SIZE):
            start = max(stop - _CANDIDATE_BATCH_SIZE, 0)
            tile = batch @ candidates[start:stop].T
            _merge_tile(tile, start, lows, highs, indices, order, artist_indices, positions, keys)
        return problem.rank_candidates(rows, positions)

    query_order = np.argsort(problem.stops, kind="stable")
    return problem.search_batches(search_batch, split_rows(query_order, _QUERY_BATCH_SIZE))


@njit(cache=True, nogil=True)
def _merge_tile(
    tile: FloatArray,
    tile_start: int,
    starts: IntArray,
    stops: IntArray,
    query_indices: IntArray,
    order: IntArray,
    artist_indices: IntArray,
    positions: IntArray,
    keys: FloatArray,
) -> None:
    """Insert the candidates of `tile` into each query's sorted `keys` and `positions`, in place.

    A position is an index into `order`. The first column of `tile` has position `tile_start`.
    """
    last_slot = positions.shape[1] - 1
    for row in range(len(tile)):
        first_col = max(starts[row] - tile_start, 0)
        values = tile[row, first_col : max(stops[row] - tile_start, 0)]
        for chunk_index in range((len(values) - 1) // 64, -1, -1):
            chunk = values[chunk_index * 64 : chunk_index * 64 + 64]
            threshold, has_closer = keys[row, last_slot], False
            for i in range(len(chunk)):  # branch-free, so it vectorizes; rarely true
                has_closer |= chunk[i] < threshold
            if not has_closer:
                continue
            for i in range(len(chunk) - 1, -1, -1):
                position = tile_start + first_col + chunk_index * 64 + i
                if chunk[i] >= keys[row, last_slot] or is_excluded(
                    artist_indices, query_indices[row], order[position]
                ):
                    continue
                slot = last_slot
                while slot > 0 and chunk[i] < keys[row, slot - 1]:
                    keys[row, slot] = keys[row, slot - 1]
                    positions[row, slot] = positions[row, slot - 1]
                    slot -= 1
                keys[row, slot], positions[row, slot] = chunk[i], position
