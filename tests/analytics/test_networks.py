import numpy as np
import pytest

from tests.analytics.builders import make_collection, make_timeline
from vasari.analytics.networks import build_implication_network, extract_subnetwork, update_network
from vasari.records.analysis import AnalysisSettings


def list_edges(network):
    return list(zip(network.earlier.tolist(), network.later.tolist(), strict=True))


def test_implication_network_matches_worked_example():
    points, timeline = np.array([[0.0], [1], [4]]), make_timeline([1, 2, 3])
    network = build_implication_network(points, timeline, AnalysisSettings())
    assert list_edges(network) == [(0, 1), (0, 2), (1, 2)]
    assert network.similarity.tolist() == [0.75, 0, 0.25]
    assert network.implication.tolist() == [0.5, -0.25, 0]


def test_balance_value_is_median_similarity_of_contemporaries():
    points, timeline = make_collection(200)
    network = build_implication_network(points, timeline, AnalysisSettings(neighbours=5))
    for edge in range(0, len(network.later), 37):
        time_distances = np.abs(timeline.time - timeline.time[network.later[edge]])
        is_contemporary = time_distances <= np.sort(time_distances)[39]
        median = np.median(network.similarity[is_contemporary[network.later]])
        assert network.implication[edge] == pytest.approx(network.similarity[edge] - median)


def test_subnetwork_of_time_slice_matches_rebuilt_network():
    (points, timeline), settings = make_collection(200), AnalysisSettings()
    indices = np.flatnonzero(timeline.start < 1925)
    network = build_implication_network(points, timeline, settings, diameter=10)
    expected = build_implication_network(
        points[indices], timeline.take(indices), settings, diameter=10
    )
    actual = extract_subnetwork(network, timeline, indices, rebalance=True)
    assert list_edges(actual) == list_edges(expected)
    np.testing.assert_allclose(actual.implication, expected.implication)


@pytest.mark.parametrize("options", [{}, {"others_only": True}, {"temporal_prior": 30}])
def test_update_network_matches_full_search_and_keeps_balance_values(options):
    points, timeline = make_collection(320)
    settings = AnalysisSettings(neighbours=6, **options)
    before, after = np.arange(300), np.arange(5, 320)  # remove 5 works and add 20
    previous = build_implication_network(
        points[before], timeline.take(before), settings, diameter=10
    )
    previous = previous.reindex(np.maximum(before - 5, -1), len(after))
    inputs = points[after], timeline.take(after), settings
    updated = update_network(previous, *inputs, changed_indices=np.arange(295, 315), diameter=10)
    assert list_edges(updated) == list_edges(build_implication_network(*inputs, diameter=10))
    implications = dict(zip(list_edges(updated), updated.implication, strict=True))
    for edge, expected in zip(list_edges(previous), previous.implication, strict=True):
        assert implications.get(edge, expected) == pytest.approx(expected, abs=1e-12)
