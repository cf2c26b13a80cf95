"""Superpixels and connected components, computed with a union-find forest."""

import numpy as np
from numba import njit

from vasari.ingest.regions.labels import get_adjacent_pairs
from vasari.records.arrays import FloatArray, IntArray


def compute_superpixels(lab: FloatArray, min_size: int) -> IntArray:
    """Divide an image into connected superpixels of at least `min_size` pixels.

    In each iteration, every superpixel that is still small joins the neighbour nearest in colour.
    Unlike superpixels grown from a grid of seeds, these follow thin lines without breaking them.

    Parameters
    ----------
    lab : ndarray of shape (rows, cols, 3)
    min_size : int

    Returns
    -------
    ndarray of shape (rows, cols)
        Labels, consecutive from 0 in raster order.
    """
    rows, cols = lab.shape[:2]
    parents = np.arange(rows * cols, dtype=np.int32)
    first, second = get_adjacent_pairs(parents.reshape(rows, cols))
    means = lab.reshape(-1, 3).astype(np.float32)
    sizes = np.ones(rows * cols, dtype=np.float32)
    _merge_small_components(parents, first, second, means, sizes, min_size)
    return _label_trees(parents).reshape(rows, cols)


def label_connected_components(labels: IntArray) -> IntArray:
    """Give each 4-connected component of `labels` a separate label, from 0 in raster order."""
    parents = np.arange(labels.size, dtype=np.int32)
    _join_equal_neighbours(parents, labels)
    return _label_trees(parents).reshape(labels.shape)


@njit(cache=True)
def _find_root(parents: IntArray, node: int) -> int:
    """Return the root of `node`, with path halving."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@njit(cache=True)
def _label_trees(parents: IntArray) -> IntArray:
    """Label each node with the index of its tree. Requires `parents[node] <= node`."""
    labels = parents.copy()
    tree_count = 0
    for node in range(len(parents)):
        if parents[node] == node:
            labels[node] = tree_count
            tree_count += 1
        else:
            labels[node] = labels[parents[node]]
    return labels


@njit(cache=True)
def _join_equal_neighbours(parents: IntArray, labels: IntArray) -> None:
    rows, cols = labels.shape
    for row in range(rows):
        for col in range(cols):
            node = row * cols + col
            if col and labels[row, col] == labels[row, col - 1]:
                parents[node] = parents[node - 1]
            if row and labels[row, col] == labels[row - 1, col]:
                a, b = _find_root(parents, node), _find_root(parents, node - cols)
                parents[max(a, b)] = min(a, b)


@njit(cache=True)
def _merge_small_components(
    parents: IntArray,
    first: IntArray,
    second: IntArray,
    means: FloatArray,
    sizes: FloatArray,
    min_size: int,
) -> None:
    """Contract the edges from `first` to `second` in place, until every size reaches `min_size`.

    Each iteration doubles the size below which a component merges, and drops the edges that can no
    longer be contracted.
    """
    nearest, min_distances = np.full(len(parents), 0), sizes.copy()
    edge_count, size_limit, has_merged = len(first), 1, True
    while has_merged or size_limit < min_size:
        size_limit, has_merged, live_count = min(2 * size_limit, min_size), False, 0
        min_distances[:] = np.inf
        for edge in range(edge_count):
            a, b = parents[first[edge]], parents[second[edge]]
            if a == b or min(sizes[a], sizes[b]) >= min_size:
                continue
            first[live_count], second[live_count] = a, b
            live_count += 1
            distance = np.float32(0)
            for channel in range(3):
                distance += (means[a, channel] - means[b, channel]) ** 2
            if distance < min_distances[a]:
                min_distances[a], nearest[a] = distance, b
            if distance < min_distances[b]:
                min_distances[b], nearest[b] = distance, a
        edge_count = live_count
        for node in range(len(parents)):
            if min_distances[node] == np.inf or sizes[node] >= size_limit:
                continue
            root, neighbour_root = _find_root(parents, node), _find_root(parents, nearest[node])
            if root != neighbour_root:
                low, high = min(root, neighbour_root), max(root, neighbour_root)
                parents[high], has_merged = low, True
                sizes[low] += sizes[high]
                weight = sizes[high] / sizes[low]
                for channel in range(3):
                    means[low, channel] += weight * (means[high, channel] - means[low, channel])
        for node in range(len(parents)):
            parents[node] = parents[parents[node]]
