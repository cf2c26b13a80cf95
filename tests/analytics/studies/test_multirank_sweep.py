import numpy as np

from tests.analytics.builders import make_collection
from vasari.analytics.creativity import build_credit_matrices
from vasari.analytics.multirank import build_credit_layer, compute_multirank
from vasari.analytics.networks import build_implication_network
from vasari.analytics.studies.multirank_sweep import SWEEP_RUN_COUNT, run_multirank_sweep
from vasari.records.analysis import AnalysisSettings


def test_multirank_sweep_includes_default_ranks_and_rewards_layer_weight():
    points, timeline = make_collection(80)
    networks = [
        build_implication_network(points, timeline, AnalysisSettings(), diameter=diameter)
        for diameter in (10, 100)
    ]
    results = {(s, a, gamma): result for s, a, gamma, result in run_multirank_sweep(networks)}
    assert len(results) == SWEEP_RUN_COUNT
    default = compute_multirank([build_credit_layer(network) for network in networks])
    np.testing.assert_allclose(results[1, 0, 1].nodes, default.nodes, atol=1e-7)
    np.testing.assert_allclose(results[-1, 0, 2].layers, [0.5, 0.5])
    np.testing.assert_allclose(results[1, 1, 1].layers, [10 / 11, 1 / 11])


def test_multirank_sweep_matches_separate_plain_iterations():
    points, timeline = make_collection(80)
    networks = [
        build_implication_network(points[:, [axis]], timeline, AnalysisSettings(), diameter=10)
        for axis in range(3)
    ]
    layers_by_a = (
        [build_credit_layer(network) for network in networks],
        [sum(build_credit_matrices(network)) for network in networks],
    )
    for s, a, gamma, result in run_multirank_sweep(networks):
        expected = compute_multirank(layers_by_a[a], s=s, a=a, gamma=gamma)
        np.testing.assert_allclose(result.nodes, expected.nodes, atol=1e-7)
        np.testing.assert_allclose(result.layers, expected.layers, atol=1e-7)
