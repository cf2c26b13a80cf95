import numpy as np
from scipy.spatial.distance import squareform

from vasari.analytics.neighbour_joining import build_neighbour_joining_tree, compute_tree_distances


def test_neighbour_joining_tree_reproduces_additive_distances():
    distances = squareform([5.0, 9, 9, 8, 10, 10, 9, 8, 7, 3])
    tree = build_neighbour_joining_tree(distances)
    np.testing.assert_allclose(compute_tree_distances(tree), distances)
