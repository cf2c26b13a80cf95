import numpy as np
import pytest

from vasari.analytics.ghsom.attributes import Attributes, CategoricalAttributes

TREE_DISTANCES = np.array([[0, 0.2, 1], [0.2, 0, 0.9], [1, 0.9, 0]], dtype=np.float32)


def make_mixed_attributes(size=30):
    rng = np.random.default_rng(0)
    nominal = CategoricalAttributes(
        rng.integers(4, size=(size, 2)), 1 - np.eye(4, dtype=np.float32)
    )
    shapes = CategoricalAttributes(rng.integers(3, size=(size, 3)), TREE_DISTANCES**2)
    return Attributes(rng.random((size, 5), dtype=np.float32), (nominal, shapes))


def compute_naive_squared_distances(attributes):
    differences = attributes.numeric[:, None] - attributes.numeric
    total = np.square(differences).sum(axis=2)
    for group in attributes.categorical:
        total += group.squared_distances[group.codes[:, None], group.codes].sum(axis=2)
    return total


def test_squared_distances_match_naive_implementation():
    attributes = make_mixed_attributes()
    units = attributes.compute_weighted_sums(np.eye(30, dtype=np.float32))
    expected = compute_naive_squared_distances(attributes)
    np.testing.assert_allclose(attributes.compute_squared_distances(units), expected, atol=1e-5)
    lengths = attributes.compute_squared_lengths(units - units[0])
    np.testing.assert_allclose(lengths, expected[0], atol=1e-5)


def test_variance_is_half_mean_squared_distance():
    attributes = make_mixed_attributes()
    expected = compute_naive_squared_distances(attributes).mean() / 2
    assert attributes.compute_variance() == pytest.approx(expected, rel=1e-5)


def test_variance_of_nominal_attribute_is_half_unalikeability():
    nominal = CategoricalAttributes(np.array([[0], [0], [1], [2]]), 1 - np.eye(3, dtype=np.float32))
    unalikeability = 1 - (0.5**2 + 0.25**2 + 0.25**2)
    variance = Attributes(np.empty((4, 0)), (nominal,)).compute_variance()
    assert variance == pytest.approx(unalikeability / 2)


def test_normalize_variance_weights_parts_equally_and_zeroes_constant_part():
    mixed = make_mixed_attributes()
    parts = [mixed, Attributes(mixed.numeric * 50), Attributes(np.ones((30, 2)))]
    concatenated = Attributes.concatenate([part.normalize_variance() for part in parts])
    assert concatenated.compute_variance() == pytest.approx(2, rel=1e-4)
