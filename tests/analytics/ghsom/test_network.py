from math import ceil

import numpy as np
import pytest

from tests.analytics.builders import make_collection
from vasari.analytics.ghsom.attributes import Attributes
from vasari.analytics.ghsom.network import build_cluster_network, build_ghsom_network
from vasari.records.analysis import AnalysisSettings


def compute_naive_implications(labels, points, timeline, diameter, others_only):
    implications = {}
    for later, label in enumerate(labels):
        similarities = 1 - np.linalg.norm(points.astype(float) - points[later], axis=1) / diameter
        external = sorted(similarities[labels != label], reverse=True)
        added = external[: ceil(np.sum(labels == label) / 5)]
        balance_value = added[-1] if added else similarities.min()
        for earlier in np.flatnonzero(labels == label):
            shared = set(timeline.artist_indices[earlier]) & set(timeline.artist_indices[later]) - {
                -1
            }
            if timeline.end[earlier] < timeline.start[later] and not (others_only and shared):
                implications[earlier, later] = similarities[earlier] - balance_value
    return implications


@pytest.mark.parametrize("others_only", [False, True])
@pytest.mark.parametrize("sizes", [(1, 9, 20, 30), (58, 2), (60,)])
def test_cluster_network_matches_naive_implementation(sizes, others_only):
    points, timeline = make_collection(60)
    labels = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    network = build_cluster_network(labels, points, timeline, 12.0, others_only=others_only)
    edges = zip(network.earlier, network.later, strict=True)
    actual = dict(zip(edges, network.implication, strict=True))
    expected = compute_naive_implications(labels, points, timeline, 12, others_only)
    assert actual == pytest.approx(expected, abs=1e-6)


def test_ghsom_network_has_bounded_degree():
    points, timeline = make_collection(3000)
    settings = AnalysisSettings(neighbours=8, balance="ghsom")
    network = build_ghsom_network(Attributes(points), points, timeline, settings, diameter=12.0)
    assert np.bincount(network.later).max() < 5 * 8
    assert len(network.later) > 3000
    assert 0 < network.echoes.mean() < 1
