import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

from vasari.analytics.studies.pca import compute_principal_components
from vasari.analytics.studies.umap import build_fuzzy_graph, compute_umap_layout


def solve_bandwidth(excess):
    return brentq(lambda bandwidth: np.exp(-excess / bandwidth).sum() - np.log2(15), 1e-6, 100)


def test_fuzzy_graph_matches_definition_in_paper():
    points = np.random.default_rng(0).normal(size=(60, 4))
    directed = np.zeros((60, 60))
    for row, distances in zip(directed, cdist(points, points), strict=True):
        neighbours = np.argsort(distances)[1:15]
        excess = distances[neighbours] - distances[neighbours[0]]
        row[neighbours] = np.exp(-excess / solve_bandwidth(excess))
    union = directed + directed.T - directed * directed.T
    np.testing.assert_allclose(build_fuzzy_graph(points).toarray(), union, atol=1.1e-3)


def test_umap_layout_preserves_neighbours_better_than_pca():
    digits = load_digits().data[:500]
    assert trustworthiness(digits, compute_umap_layout(digits)) > 0.98
    assert trustworthiness(digits, compute_principal_components(digits, 2).scores) < 0.9


def test_umap_layout_is_determined_by_seed():
    points = np.random.default_rng(0).normal(size=(50, 4))
    assert (compute_umap_layout(points) == compute_umap_layout(points)).all()
    assert (compute_umap_layout(points) != compute_umap_layout(points, seed=1)).any()


@pytest.mark.parametrize("points", [np.zeros((30, 3)), np.arange(3.0)[:, None], np.eye(2)])
def test_umap_layout_is_finite_for_degenerate_input(points):
    layout = compute_umap_layout(points)
    assert layout.shape == (len(points), 2)
    assert np.isfinite(layout).all()
