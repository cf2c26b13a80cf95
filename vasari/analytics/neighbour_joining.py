"""Neighbour-joining trees (Saitou and Nei 1987), used for the shape classes."""

import numpy as np

from vasari.records.analysis import RootedTree
from vasari.records.arrays import BoolArray, FloatArray


def build_neighbour_joining_tree(distances: FloatArray) -> RootedTree:
    """Build the neighbour-joining tree, rooted at the midpoint of the last join.

    Parameters
    ----------
    distances : ndarray of shape (leaves, leaves)
        Symmetric distance matrix. The diagonal is ignored.

    Returns
    -------
    RootedTree
        A binary tree of ``2 * leaves - 1`` nodes, with non-negative branch lengths.
    """
    leaf_count = len(distances)
    parents, lengths = np.full(2 * leaf_count - 1, -1), np.zeros(2 * leaf_count - 1)
    nodes, matrix = np.arange(leaf_count), distances * (1 - np.eye(leaf_count))
    for parent in range(leaf_count, 2 * leaf_count - 1):
        divergence = matrix.sum(axis=1) / max(len(nodes) - 2, 1)
        criterion = matrix - divergence - divergence[:, None]
        np.fill_diagonal(criterion, np.inf)
        i, j = np.unravel_index(criterion.argmin(), criterion.shape)
        pair_distance = max(float(matrix[i, j]), 0.0)
        branch_length = np.clip(
            (pair_distance + divergence[i] - divergence[j]) / 2, 0, pair_distance
        )
        parents[nodes[[i, j]]] = parent
        lengths[nodes[[i, j]]] = branch_length, pair_distance - branch_length
        matrix[i] = matrix[:, i] = (matrix[i] + matrix[j] - matrix[i, j]) / 2
        nodes[i] = parent
        remaining = np.arange(len(nodes)) != j
        nodes, matrix = nodes[remaining], matrix[np.ix_(remaining, remaining)]
    return RootedTree(parents, lengths)


def compute_tree_distances(tree: RootedTree) -> FloatArray:
    """Compute the path lengths between the leaves of `tree`, with shape (leaves, leaves)."""
    in_subtree = _build_subtree_mask(tree)
    to_common_ancestor = (in_subtree * tree.lengths) @ ~in_subtree.T
    return to_common_ancestor + to_common_ancestor.T


def _build_subtree_mask(tree: RootedTree) -> BoolArray:
    """Return whether each leaf is in the subtree of each node, with shape (leaves, nodes)."""
    in_subtree = np.eye((len(tree.parents) + 1) // 2, len(tree.parents), dtype=bool)
    for node, parent in enumerate(tree.parents[:-1]):
        in_subtree[:, parent] |= in_subtree[:, node]
    return in_subtree
