import json

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.stats import spearmanr

from tests.analytics.builders import make_collection
from tests.shared import SHARED, needs_shared
from vasari.analytics.creativity import compute_raw_creativity
from vasari.analytics.multirank import build_credit_layer, compute_multirank
from vasari.analytics.networks import build_implication_network
from vasari.records.analysis import AnalysisSettings


def make_random_layers(layer_count, size=25):
    return [
        sparse.random_array((size, size), density=0.1, format="csr", rng=seed)
        for seed in range(layer_count)
    ]


@needs_shared
def test_multirank_matches_reference_implementation():
    for case in json.loads((SHARED / "golden/multirank.json").read_text())["cases"]:
        shape = case["nodes"], case["nodes"]
        edge_lists = [np.array(layer).T for layer in case["layers"]]
        layers = [
            sparse.csr_array((weights, (sources.astype(int), targets.astype(int))), shape)
            for sources, targets, weights in edge_lists
        ]
        for expected in case["results"]:
            result = compute_multirank(
                layers, s=expected["s"], a=expected["a"], gamma=expected["gamma"]
            )
            np.testing.assert_allclose(result.nodes, expected["nodes"], rtol=0, atol=1e-8)
            np.testing.assert_allclose(result.layers, expected["layers"], rtol=0, atol=1e-8)


@pytest.mark.parametrize(("s", "a", "gamma"), [(1, 0, 1), (1, 1, 0.3), (-1, 0, 2), (-1, 1, 0.5)])
def test_multirank_satisfies_fixed_point_equations(s, a, gamma):
    layers = make_random_layers(3)
    result = compute_multirank(layers, s=s, a=a, gamma=gamma)
    merged = sum(
        weight * layer.toarray() for weight, layer in zip(result.layers, layers, strict=True)
    )
    pagerank = nx.pagerank(nx.DiGraph(merged), tol=1e-14, max_iter=1000)
    np.testing.assert_allclose(result.nodes, [pagerank[node] for node in range(25)], atol=1e-10)
    powers = result.nodes ** (s * gamma)
    weights = np.array(
        [layer.sum() ** a * (layer.sum(0) / layer.sum() @ powers) ** s for layer in layers]
    )
    np.testing.assert_allclose(result.layers, weights / weights.sum(), atol=1e-10)


def test_multirank_is_zero_for_empty_layer_and_isolated_node():
    layer = sparse.csr_array(([1e-3, 1e-3], ([0, 1], [1, 0])), (3, 3))
    result = compute_multirank([layer, sparse.csr_array((3, 3))], s=-1)
    assert result.nodes == pytest.approx([0.5, 0.5, 0])
    assert result.layers.tolist() == [1, 0]


def test_credit_layer_has_same_edge_direction_as_creativity():
    network = build_implication_network(*make_collection(300), AnalysisSettings())
    result = compute_multirank([build_credit_layer(network)])
    assert spearmanr(result.nodes, compute_raw_creativity(network, 0.5))[0] > 0.7
