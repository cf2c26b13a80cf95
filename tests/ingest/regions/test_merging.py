import numpy as np
import pytest

from vasari.ingest.regions.labels import get_adjacent_pairs
from vasari.ingest.regions.merging import merge_segments


def merge_segments_reference(labels, features, edge_strengths, threshold, max_segments):
    labels = labels.copy()
    while len(np.unique(labels)) > 1:
        low, high = np.sort(get_adjacent_pairs(labels), axis=0)
        costs = {}
        for a, b in set(zip(low[low != high], high[low != high], strict=True)):
            features_a, features_b, border = (
                features[labels == a],
                features[labels == b],
                (low == a) & (high == b),
            )
            distance = np.linalg.norm(features_a.mean(axis=0) - features_b.mean(axis=0))
            contrast = distance**0.35 * min(edge_strengths[border].mean(), distance) ** 0.65
            size = 1 / (1 / len(features_a) + 1 / len(features_b))
            costs[a, b] = contrast * size**0.3 / border.sum() ** 0.1 * min(1, size / 120)
        a, b = min(costs, key=costs.get)
        if costs[a, b] > threshold and len(np.unique(labels)) <= max_segments:
            break
        labels[labels == b] = a
    return labels


@pytest.mark.parametrize(
    ("threshold", "max_segments"), [(0, 30), (0, 7), (8, 30), (14, 30), (1e9, 30)]
)
def test_merge_segments_matches_reference(threshold, max_segments):
    rng = np.random.default_rng(0)
    labels = np.arange(30, dtype=np.int32).reshape(5, 6).repeat(9, axis=0).repeat(11, axis=1)
    features = rng.uniform(0, 12, (30, 4))[labels] + rng.normal(size=(*labels.shape, 4))
    edge_strengths = rng.uniform(0, 14, len(get_adjacent_pairs(labels)[0]))
    actual = merge_segments(
        labels, features, edge_strengths, float(threshold), max_segments
    ).ravel()
    expected = merge_segments_reference(
        labels, features, edge_strengths, threshold, max_segments
    ).ravel()
    assert len(set(zip(actual, expected, strict=True))) == actual.max() + 1 == len(set(expected))
