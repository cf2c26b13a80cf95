"""128-bit sketches of descriptors, and searches that compare sketches before descriptors.

Each bit is the side of a fixed hyperplane, so the expected Hamming distance between two sketches is
proportional to the angle between their descriptors.

References
----------
Charikar (2002), doi:10.1145/509907.509965.
"""

from functools import cache
from typing import Any

import numpy as np
from numba import njit, types

from vasari.compiler_hints import define_intrinsic
from vasari.records.arrays import FloatArray, IntArray, PixelArray, SketchArray

_BIT_COUNT = 128
_MARGIN_BITS = 6  # above the expected distance; its standard deviation is about 4
_QUERY_BATCH_SIZE = 64


def compute_sketches(descriptors: FloatArray) -> SketchArray:
    """Convert `descriptors` of shape (..., features) to sketches of shape (..., 2)."""
    rows = descriptors.reshape(-1, descriptors.shape[-1])
    bits = np.packbits(rows @ _build_hyperplanes(rows.shape[1]) > 0)
    return bits.view(np.uint64).reshape(*descriptors.shape[:-1], 2)


def find_nearest_works(sketches: SketchArray, query_indices: IntArray, count: int) -> IntArray:
    """Return the `count` works nearest to each query, itself included: shape (queries, count).

    `sketches` has shape (works, views, 2), with the full image first. The distance of two works is
    the least between any view of one and the full image of the other.
    """
    nearest = np.empty((len(query_indices), count), np.int64)
    for start in range(0, len(query_indices), _QUERY_BATCH_SIZE):
        batch = slice(start, start + _QUERY_BATCH_SIZE)
        distances = _compute_work_distances(sketches[query_indices[batch]], sketches)
        nearest[batch] = np.argsort(distances, kind="stable")[:, :count]
    return nearest


@cache
def _build_hyperplanes(feature_count: int) -> FloatArray:
    """Build normals of shape (features, bits). Orthonormal rows lower a distance's variance."""
    normals = np.random.default_rng(0).normal(size=(_BIT_COUNT, feature_count))
    left, _, right = np.linalg.svd(normals, full_matrices=False)
    return (left @ right).T.astype(np.float32)


@define_intrinsic
def _count_bits(_typing_context: Any, _word: Any) -> Any:
    """Count the set bits of a uint64, with the processor's instruction if it has one."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@njit(cache=True, nogil=True)
def _compute_work_distances(queries: SketchArray, works: SketchArray) -> PixelArray:
    distances = np.empty((len(queries), len(works)), np.uint8)
    for col in range(len(works)):
        for row in range(len(queries)):
            query, work, distance = queries[row], works[col], _BIT_COUNT
            for view in range(len(work)):
                distance = min(
                    distance,
                    _count_bits(query[view, 0] ^ work[0, 0])
                    + _count_bits(query[view, 1] ^ work[0, 1]),
                    _count_bits(work[view, 0] ^ query[0, 0])
                    + _count_bits(work[view, 1] ^ query[0, 1]),
                )
            distances[row, col] = distance
    return distances


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def search_cell(
    views: FloatArray,
    view_sketches: SketchArray,
    probing_rows: IntArray,
    query_indices: IntArray,
    cell: IntArray,
    descriptors: FloatArray,
    sketches: SketchArray,
    min_similarities: tuple[float, float],
    results: tuple[IntArray, IntArray, FloatArray],
) -> None:
    """Merge the works of `cell` into the best matches of the queries that probe it, in place.

    Parameters
    ----------
    views, view_sketches : ndarray of shapes (queries * views, features) and (queries * views, 2)
        Every view of each query.
    probing_rows : ndarray of int
        The rows of `views` that probe `cell`.
    query_indices, cell : ndarray of int
        The work index of each query, and of each work in the cell.
    descriptors, sketches : ndarray of shapes (works, features) and (works, 2)
        The full image of each work.
    min_similarities : tuple of float
        The cosine that a query's best match needs, and the one that its other matches need.
    results : three ndarrays of shape (queries, matches)
        Match indices, view indices and cosines, best first. An empty slot has a cosine of -1.
    """
    match_indices, view_indices, similarities = results
    view_count = len(views) // len(query_indices)
    low_words, high_words = sketches[:, 0][cell], sketches[:, 1][cell]
    distances = np.empty(len(cell), np.uint8)
    positions = np.empty(len(cell) + 1, np.uint32)
    for row in probing_rows:
        query, view_index = divmod(row, view_count)
        match_cosines = similarities[query]
        threshold = max(
            min_similarities[0], min(min_similarities[1], match_cosines[0]), match_cosines[-1]
        )
        max_distance = int(np.arccos(min(threshold, 1.0)) / np.pi * _BIT_COUNT) + _MARGIN_BITS
        low_word, high_word = view_sketches[row, 0], view_sketches[row, 1]
        min_distance = _BIT_COUNT
        for i in range(len(cell)):  # branch-free, so it vectorizes
            distance = _count_bits(low_words[i] ^ low_word) + _count_bits(high_words[i] ^ high_word)
            distances[i] = distance
            min_distance = min(min_distance, distance)
        if min_distance > max_distance:
            continue
        count = np.uint64(0)
        for i in range(len(cell)):
            positions[count] = i
            count += np.uint64(distances[i] <= max_distance)
        for position in positions[:count]:
            match, similarity = cell[position], np.float32(0)
            for axis in range(views.shape[1]):
                similarity += views[row, axis] * descriptors[np.uint64(match), axis]
            if similarity >= threshold and match != query_indices[query]:
                _insert_match(
                    match_indices[query],
                    view_indices[query],
                    match_cosines,
                    match,
                    view_index,
                    similarity,
                )


@njit(cache=True, nogil=True, inline="always")
def _insert_match(
    match_indices: IntArray,
    view_indices: IntArray,
    similarities: FloatArray,
    match: int,
    view_index: int,
    similarity: np.float32,
) -> None:
    """Insert `match` into one query's sorted results, in place of its worse view or the last."""
    slot = 0
    while slot < len(match_indices) - 1 and match_indices[slot] != match:
        slot += 1
    if similarity <= similarities[slot]:
        return
    while slot > 0 and similarity > similarities[slot - 1]:
        match_indices[slot], view_indices[slot] = match_indices[slot - 1], view_indices[slot - 1]
        similarities[slot] = similarities[slot - 1]
        slot -= 1
    match_indices[slot], view_indices[slot], similarities[slot] = match, view_index, similarity
