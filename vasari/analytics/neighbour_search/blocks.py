"""The index of the pruned search: points on their principal axes, in blocks of close points."""

from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import Self

import numpy as np

from vasari.analytics.neighbour_search.simd import LANE_COUNT
from vasari.records.arrays import FloatArray, IntArray

FIRST_STAGE_AXIS_COUNT = 16

_MAX_SAMPLE_SIZE = 8000  # points that the principal axes are fitted to
_BATCH_SIZE = 4096
_CACHE_LINE_BYTES = 64
_MAX_STAGE_AXIS_COUNT = 64
# A leaf of the k-d tree is cut into blocks by position, so that a query skips the later ones.
_LEAF_SIZE = 4 * LANE_COUNT
_SPLIT_SAMPLE_SIZE = 256


@dataclass(frozen=True)
class StagedPoints:
    """Points whose dot product can be computed in stages, with a bound on the remainder after each.

    Attributes
    ----------
    values : float32 ndarray of shape (works, columns)
        For each stage, the next coordinates on the principal axes and then the residual norm: the
        norm of the coordinates of all later stages.
    stage_bounds : ndarray of shape (stages + 1,)
        Stage i has the columns ``stage_bounds[i]:stage_bounds[i + 1]``.
    squared_norms : ndarray of shape (works,)
        The squared distance of each point from the origin of the axes.
    """

    values: FloatArray
    stage_bounds: IntArray
    squared_norms: FloatArray

    @classmethod
    def from_points(cls, points: FloatArray) -> Self:
        """Centre and rotate the float32 `points`, which preserves their distances."""
        mean, axes = fit_rotation(points)
        axis_bounds = [0, min(FIRST_STAGE_AXIS_COUNT, len(axes))]
        while (axis_count := axis_bounds[-1]) < len(axes):
            step = np.clip(axis_count // 2, FIRST_STAGE_AXIS_COUNT, _MAX_STAGE_AXIS_COUNT)
            axis_bounds.append(min(axis_count + int(step), len(axes)))
        stage_bounds = np.array(axis_bounds) + np.arange(len(axis_bounds))
        values = np.empty((len(points), stage_bounds[-1]), np.float32)
        squared_norms = np.zeros(len(points))
        # The columns of zeros leave room for the residual norms.
        spaced_axes = np.insert(axes, axis_bounds[1:], 0, axis=1)
        for offset in range(0, len(points), _BATCH_SIZE):
            rows = slice(offset, offset + _BATCH_SIZE)
            batch = np.matmul(points[rows] - mean, spaced_axes, out=values[rows])
            for start, stop in reversed(list(pairwise(stage_bounds))):
                batch[:, stop - 1] = np.sqrt(squared_norms[rows])
                coordinates = batch[:, start : stop - 1]
                squared_norms[rows] += np.einsum("ij,ij->i", coordinates, coordinates)
        return cls(values, stage_bounds, squared_norms)

    @property
    def first_stage(self) -> FloatArray:
        """The columns of the first stage. Distances between these rows are lower bounds."""
        return self.values[:, : self.stage_bounds[1]]


def fit_rotation(points: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Fit the float32 mean and principal axes (columns, leading first) to a sample of `points`."""
    sample = points[:: len(points) // _MAX_SAMPLE_SIZE + 1]
    mean = sample.mean(axis=0, dtype=float).astype(np.float32)
    centred = sample - mean
    axes = np.linalg.eigh((centred.T @ centred).astype(float)).eigenvectors
    return mean, axes[:, ::-1].astype(np.float32)


def sort_into_blocks(coordinates: FloatArray, positions: IntArray) -> IntArray:
    """Return an order of the rows of `coordinates` in which each `LANE_COUNT` rows are close.

    It is the leaf order of a k-d tree. Within a leaf, and among equal rows, `positions` descend.
    """
    columns = np.ascontiguousarray(coordinates.T)
    pending, leaves = [np.argsort(-positions, kind="stable")], []
    while pending:
        rows = pending.pop()
        if len(rows) <= _LEAF_SIZE:
            leaves.append(rows)
            continue
        sample = coordinates[rows[:: len(rows) // _SPLIT_SAMPLE_SIZE + 1]]
        values = columns[sample.var(axis=0).argmax()][rows]
        left_count = (len(rows) + _LEAF_SIZE - 1) // _LEAF_SIZE // 2 * _LEAF_SIZE
        threshold = np.partition(values, left_count)[left_count]
        is_left = values < threshold
        is_left[np.flatnonzero(values == threshold)[: left_count - is_left.sum()]] = True
        pending += rows[~is_left], rows[is_left]
    return np.concatenate(leaves)


def pack_blocks(values: FloatArray, rows: IntArray) -> FloatArray:
    """Copy ``values[rows]`` to a float32 array of shape (blocks, columns, `LANE_COUNT`).

    The last row is repeated to fill the last block.
    """
    block_rows = np.append(rows, np.full(-len(rows) % LANE_COUNT, rows[-1])).reshape(-1, LANE_COUNT)
    blocks = allocate_aligned((len(block_rows), values.shape[1], LANE_COUNT))
    for batch in range(0, len(blocks), _BATCH_SIZE // LANE_COUNT):
        batch_blocks = slice(batch, batch + _BATCH_SIZE // LANE_COUNT)
        blocks[batch_blocks] = values[block_rows[batch_blocks]].transpose(0, 2, 1)
    return blocks


def allocate_aligned(shape: tuple[int, ...]) -> FloatArray:
    """Allocate a float32 array at the start of a cache line, which no vector load then crosses."""
    byte_count = 4 * prod(shape)
    buffer = np.empty(byte_count + _CACHE_LINE_BYTES, np.uint8)
    offset = -buffer.ctypes.data % _CACHE_LINE_BYTES
    return buffer[offset : offset + byte_count].view(np.float32).reshape(shape)
