"""Agglomerative merging on the region adjacency graph, lowest-cost pair first."""

import numpy as np
from numba import njit

from vasari.ingest.regions.labels import (
    compute_segment_means,
    get_adjacent_pairs,
    relabel_segments,
)
from vasari.records.arrays import FloatArray, IntArray

_SMALL_SEGMENT_PIXELS = 120.0  # below this, a merge cost is reduced in proportion to the size


def merge_segments(
    labels: IntArray,
    features: FloatArray,
    edge_strengths: FloatArray,
    threshold: float,
    max_segments: int,
) -> IntArray:
    """Merge adjacent segments until few enough remain and every merge costs too much.

    Parameters
    ----------
    labels : ndarray of shape (rows, cols)
        Segment labels, consecutive from 0.
    features : ndarray of shape (rows, cols, channels)
        Colour and texture, on a common scale.
    edge_strengths : ndarray of shape (pixel pairs,)
        The colour change between adjacent pixels, in the order of `get_adjacent_pairs`.
    threshold : float
        Any pair whose cost is at most this is merged.
    max_segments : int
        Merging continues above `threshold` while there are more segments than this.

    Returns
    -------
    ndarray of shape (rows, cols)
        The new labels, consecutive from 0.
    """
    segment_count = int(labels.max()) + 1
    first, second = get_adjacent_pairs(labels)
    border_indices = np.flatnonzero(first != second)
    first, second = first[border_indices].astype(np.int64), second[border_indices]
    pair_keys = np.minimum(first, second) * segment_count + np.maximum(first, second)
    unique_keys, edge_indices = np.unique(pair_keys, return_inverse=True)
    endpoints = np.stack(np.divmod(unique_keys, segment_count), axis=1)
    border_lengths = np.bincount(edge_indices)
    border_strengths = np.bincount(edge_indices, edge_strengths[border_indices])
    borders = np.stack([border_lengths, border_strengths], axis=1).astype(float)
    sizes, group_ids = np.bincount(labels.ravel()).astype(float), np.arange(segment_count)
    means = compute_segment_means(labels, features)
    _merge_in_place(group_ids, sizes, means, endpoints, borders, threshold, max_segments)
    return relabel_segments(labels, group_ids)


@njit(cache=True)
def _compute_merge_cost(
    sizes: FloatArray, means: FloatArray, a: int, b: int, border: FloatArray
) -> float:
    """Score how distinct segments `a` and `b` are. `border` holds its length and total strength.

    Contrast requires both a distance between the means and an edge at the border, so that a
    gradient is not split into bands. The cost rises with the sizes of the segments, and falls with
    the length of their border.
    """
    squared_distance = 0.0
    for channel in range(means.shape[1]):
        squared_distance += (means[a, channel] - means[b, channel]) ** 2
    distance, length = np.sqrt(squared_distance), border[0]
    contrast = distance**0.35 * min(border[1] / length, distance) ** 0.65
    size = sizes[a] * sizes[b] / (sizes[a] + sizes[b])
    return contrast * size**0.3 / length**0.1 * min(1.0, size / _SMALL_SEGMENT_PIXELS)


@njit(cache=True)
def _merge_in_place(
    group_ids: IntArray,
    sizes: FloatArray,
    means: FloatArray,
    endpoints: IntArray,
    borders: FloatArray,
    threshold: float,
    max_segments: int,
) -> None:
    """Run the merge loop. Each edge is a row of `endpoints` and `borders`, live edges first."""
    edge_count = len(endpoints)
    costs, neighbour_edges = np.full(edge_count, np.inf), np.full(len(group_ids), -1)
    for edge in range(edge_count):
        costs[edge] = _compute_merge_cost(
            sizes, means, endpoints[edge, 0], endpoints[edge, 1], borders[edge]
        )
    for segment_count in range(len(group_ids), 1, -1):
        best_edge, min_cost = 0, np.inf
        for edge in range(edge_count):
            if costs[edge] < min_cost:
                best_edge, min_cost = edge, costs[edge]
        if min_cost > threshold and segment_count <= max_segments:
            break
        a, b = endpoints[best_edge, 0], endpoints[best_edge, 1]
        sizes[a] += sizes[b]
        for channel in range(means.shape[1]):
            means[a, channel] += sizes[b] / sizes[a] * (means[b, channel] - means[a, channel])
        edge_count = _move_edges(endpoints, borders, costs, edge_count, a, b, neighbour_edges)
        for node in range(len(group_ids)):
            if group_ids[node] == b:
                group_ids[node] = a
            if neighbour_edges[node] >= 0:
                edge, neighbour_edges[node] = neighbour_edges[node], -1
                costs[edge] = _compute_merge_cost(sizes, means, a, node, borders[edge])


@njit(cache=True)
def _move_edges(
    endpoints: IntArray,
    borders: FloatArray,
    costs: FloatArray,
    edge_count: int,
    a: int,
    b: int,
    neighbour_edges: IntArray,
) -> int:
    """Move the edges of `b` to `a`, combine parallel edges, and return the new edge count.

    `neighbour_edges` receives, for each neighbour of the merged segment, the edge that joins them.
    """
    edge = 0
    while edge < edge_count:
        source, target = endpoints[edge, 0], endpoints[edge, 1]
        if target in (a, b):
            source, target = target, source
        is_loop = target in (a, b)
        if source not in (a, b):
            edge += 1
        elif not is_loop and neighbour_edges[target] < 0:
            endpoints[edge, 0], endpoints[edge, 1], neighbour_edges[target] = a, target, edge
            edge += 1
        else:
            edge_count -= 1
            costs[edge] = costs[edge_count]
            for column in range(2):
                if not is_loop:
                    borders[neighbour_edges[target], column] += borders[edge, column]
                endpoints[edge, column] = endpoints[edge_count, column]
                borders[edge, column] = borders[edge_count, column]
    return edge_count
