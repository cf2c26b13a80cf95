"""Exact search that skips the blocks of candidates that a lower bound shows to be too far.

The first bound is the distance to a block's bounding box. The next ones come from the dot product
on more and more principal axes, whose remainder is at most the product of the residual norms
(Cauchy-Schwarz). The bounds are float32, and are lowered by more than their rounding error. Only
the float64 distances of the remaining candidates decide the result.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from vasari.analytics.neighbour_search.blocks import (
    StagedPoints,
    allocate_aligned,
    pack_blocks,
    sort_into_blocks,
)
from vasari.analytics.neighbour_search.problem import (
    Neighbours,
    SearchProblem,
    compute_distance,
    is_excluded,
    limit_library_threads,
    split_rows,
)
from vasari.analytics.neighbour_search.simd import (
    LANE_COUNT,
    add_product,
    add_squared_gap,
    load_vector,
    mask_at_most,
    pop_lane,
    store_vector,
)
from vasari.analytics.subspace import MAX_FEATURE_COUNT
from vasari.records.arrays import FloatArray, IntArray

_QUERY_BATCH_SIZE = 4 * LANE_COUNT
# The measured number of pairs for each work at which the index starts to save time.
_MIN_PAIRS_PER_WORK = 6000
_MAX_POSITION = 2**24  # Positions are compared as float32.


class _Candidates(NamedTuple):
    """The candidates, in blocks of `LANE_COUNT`."""

    values: FloatArray  # (blocks, columns, lanes), from `StagedPoints.values`
    half_norms: FloatArray  # (blocks, lanes): half the squared norm, lowered by the tolerance
    positions: FloatArray  # (blocks, lanes); infinity in the padding
    boxes: FloatArray  # (blocks, columns of the first stage, 2): minimum and maximum
    position_ranges: FloatArray  # (blocks, 2): minimum and maximum
    stage_bounds: IntArray


class _Queries(NamedTuple):
    """A batch of queries, and the state of their search. Vectors are padded to whole blocks."""

    indices: IntArray
    negated_values: FloatArray  # (queries, columns), from `StagedPoints.values`
    squared_norms: FloatArray
    first_stage: FloatArray  # (blocks, columns of the first stage, lanes)
    starts: FloatArray
    stops: FloatArray
    box_offsets: FloatArray  # minus the greatest squared distance of a box to visit
    key_limits: FloatArray  # the greatest key |c|² / 2 - q·c of a candidate to evaluate
    partial_keys: FloatArray  # (queries, lanes): the keys in the current block, up to this stage
    positions: IntArray  # (queries, k), nearest first
    distances: FloatArray  # (queries, k)


def is_worth_pruning(problem: SearchProblem) -> bool:
    """Return whether `search_with_pruning` can solve `problem`, and is faster than a full scan."""
    work_count, feature_count = problem.points.shape
    return (
        0 < feature_count <= MAX_FEATURE_COUNT
        and work_count < _MAX_POSITION
        and problem.pair_count > _MIN_PAIRS_PER_WORK * work_count
    )


def search_with_pruning(problem: SearchProblem) -> Neighbours:
    """Solve `problem`, which must have at least one candidate."""
    points, order = problem.points, problem.order
    with limit_library_threads():
        staged = StagedPoints.from_points(points)
    # The rounding error of a squared distance, relative to the sum of the two squared norms.
    tolerance = 4 * (points.shape[1] + 16) * float(np.finfo(np.float32).eps)
    positions = np.full(len(points), -1)
    positions[order] = np.arange(len(order))
    block_order = sort_into_blocks(staged.first_stage, positions)
    candidate_indices = block_order[positions[block_order] >= 0]
    candidates = _pack_candidates(staged, candidate_indices, positions, tolerance)
    centres = candidates.values[:, : staged.stage_bounds[1]].mean(axis=2)

    def search_batch(rows: IntArray) -> Neighbours:
        queries = _pack_queries(problem, staged, rows)
        # Visiting the nearest blocks first tightens the limits early.
        offsets = centres - staged.first_stage[queries.indices].mean(axis=0)
        blocks = np.argsort(np.einsum("ij,ij->i", offsets, offsets), kind="stable")
        _search_blocks(
            points, problem.artist_indices, order, candidates, blocks, queries, tolerance
        )
        return np.where(queries.positions >= 0, order[queries.positions], -1), queries.distances

    query_order = np.argsort(np.argsort(block_order)[problem.query_indices])
    return problem.search_batches(search_batch, split_rows(query_order, _QUERY_BATCH_SIZE))


def _pack_candidates(
    staged: StagedPoints, indices: IntArray, positions: IntArray, tolerance: float
) -> _Candidates:
    """Pack the works at `indices`, in that order. `positions` has one element for every work."""
    values = pack_blocks(staged.values, indices)
    half_norms = pack_blocks(staged.squared_norms[:, None] * (1 - tolerance) / 2, indices)[:, 0]
    block_positions = pack_blocks(positions[:, None].astype(np.float32), indices)[:, 0]
    boxes, position_ranges = (
        np.stack([lanes.min(axis=-1), lanes.max(axis=-1)], axis=-1)
        for lanes in (values[:, : staged.stage_bounds[1]], block_positions)
    )
    block_positions.flat[len(indices) :] = np.inf
    return _Candidates(
        values, half_norms, block_positions, boxes, position_ranges, staged.stage_bounds
    )


def _pack_queries(problem: SearchProblem, staged: StagedPoints, rows: IntArray) -> _Queries:
    """Pack the queries `rows` of `problem`, with no neighbours yet."""
    indices = problem.query_indices[rows]
    first_stage = pack_blocks(staged.first_stage, indices)
    starts, stops = np.zeros((2, len(first_stage) * LANE_COUNT), np.float32)
    starts[: len(rows)], stops[: len(rows)] = problem.starts[rows], problem.stops[rows]
    return _Queries(
        indices=indices,
        negated_values=-staged.values[indices],
        squared_norms=staged.squared_norms[indices],
        first_stage=first_stage,
        starts=starts,
        stops=stops,
        box_offsets=np.full_like(starts, -np.inf),
        key_limits=np.full_like(starts, np.inf),
        partial_keys=allocate_aligned((len(rows), LANE_COUNT)),
        positions=np.full((len(rows), problem.k), -1, dtype=np.int64),
        distances=np.full((len(rows), problem.k), np.inf),
    )


@njit(cache=True, nogil=True)
def _search_blocks(
    points: FloatArray,
    artist_indices: IntArray,
    order: IntArray,
    candidates: _Candidates,
    blocks: IntArray,
    queries: _Queries,
    tolerance: float,
) -> None:
    """Search `blocks` in that order, and update `queries` in place."""
    active_rows = np.empty(len(queries.indices), np.int64)
    masks = np.empty(len(queries.indices), np.uint64)
    for block in blocks:
        count = _select_queries(candidates, block, queries, active_rows, masks)
        if count:
            count = _run_stages(candidates, block, queries, active_rows, count, masks)
        if count:
            _insert_candidates(
                points,
                artist_indices,
                order,
                candidates,
                block,
                queries,
                active_rows,
                count,
                masks,
                tolerance,
            )


@njit(cache=True, nogil=True)
def _select_queries(
    candidates: _Candidates, block: int, queries: _Queries, active_rows: IntArray, masks: IntArray
) -> int:
    """List the queries that are close enough to the box of `block`, and return their number.

    Their rows are written to `active_rows`, and the lanes in their ranges to ``masks[row]``.
    """
    boxes, ranges, count = candidates.boxes, candidates.position_ranges, 0
    for group in range(len(queries.first_stage)):
        mask = mask_at_most(load_vector(queries.starts, group), ranges[block, 1])
        mask &= ~mask_at_most(load_vector(queries.stops, group), ranges[block, 0])
        if not mask:
            continue
        excess = load_vector(queries.box_offsets, group)
        for column in range(boxes.shape[1]):
            values = load_vector(queries.first_stage, group * boxes.shape[1] + column)
            excess = add_squared_gap(
                excess, values, boxes[block, column, 0], boxes[block, column, 1]
            )
        mask &= mask_at_most(excess, 0)
        while mask:
            lane, mask = pop_lane(mask)
            row = group * LANE_COUNT + lane
            positions = load_vector(candidates.positions, block)
            masks[row] = mask_at_most(positions, queries.stops[row] - np.float32(1))
            if queries.starts[row] > ranges[block, 0]:
                masks[row] &= ~mask_at_most(positions, queries.starts[row] - np.float32(1))
            active_rows[count] = row
            count += 1
    return count


@njit(cache=True, nogil=True)
def _run_stages(
    candidates: _Candidates,
    block: int,
    queries: _Queries,
    active_rows: IntArray,
    count: int,
    masks: IntArray,
) -> int:
    """Clear the lanes of `masks` that a bound excludes, and drop the rows that have none left.

    Return the new `count` of `active_rows`. Each stage runs for all rows before the next, so that
    its part of `block` stays in the L1 cache.
    """
    values, factors, bounds = candidates.values, queries.negated_values, candidates.stage_bounds
    offset = block * values.shape[1]
    for stage in range(len(bounds) - 1):
        # Unsigned indices avoid numba's check for negative ones.
        first_column, residual_column = np.uint64(bounds[stage]), np.uint64(bounds[stage + 1] - 1)
        kept_count = 0
        for slot in range(count):
            row = np.uint64(active_rows[slot])
            if stage:
                keys = load_vector(queries.partial_keys, row)
            else:
                keys = load_vector(candidates.half_norms, block)
            for column in range(first_column, residual_column):
                keys = add_product(
                    keys, load_vector(values, offset + np.int64(column)), factors[row, column]
                )
            store_vector(queries.partial_keys, row, keys)
            residuals = load_vector(values, offset + np.int64(residual_column))
            keys = add_product(keys, residuals, factors[row, residual_column])
            masks[row] &= mask_at_most(keys, queries.key_limits[row])
            active_rows[kept_count] = row
            kept_count += masks[row] != 0
        count = kept_count
    return count


@njit(cache=True, nogil=True)
def _insert_candidates(
    points: FloatArray,
    artist_indices: IntArray,
    order: IntArray,
    candidates: _Candidates,
    block: int,
    queries: _Queries,
    active_rows: IntArray,
    count: int,
    masks: IntArray,
    tolerance: float,
) -> None:
    """Merge the lanes of `masks` into the neighbours of `active_rows`, and tighten their limits."""
    positions, distances = queries.positions, queries.distances
    last_slot = positions.shape[1] - 1
    for index in range(count):
        row = active_rows[index]
        mask, query, squared_norm = masks[row], queries.indices[row], queries.squared_norms[row]
        while mask:
            lane, mask = pop_lane(mask)
            if queries.partial_keys[row, lane] > queries.key_limits[row]:
                continue
            position = np.int64(candidates.positions[block, lane])
            if is_excluded(artist_indices, query, order[position]):
                continue
            distance = compute_distance(points, query, order[position])
            slot = last_slot + 1
            while slot > 0 and (
                distance < distances[row, slot - 1]
                or (distance == distances[row, slot - 1] and position > positions[row, slot - 1])
            ):
                slot -= 1
                if slot < last_slot:
                    distances[row, slot + 1] = distances[row, slot]
                    positions[row, slot + 1] = positions[row, slot]
            if slot > last_slot:
                continue
            distances[row, slot], positions[row, slot] = distance, position
            squared_radius = distances[row, last_slot] ** 2
            queries.key_limits[row] = (squared_radius - squared_norm * (1 - tolerance)) / 2
            queries.box_offsets[row] = -squared_radius - 3 * tolerance * (
                squared_radius + squared_norm
            )
            if squared_radius == 0:  # Only an equal point at a higher position can be nearer.
                queries.starts[row] = positions[row, last_slot]
