import numpy as np

from tests.analytics.ghsom.test_attributes import make_mixed_attributes
from vasari.analytics.ghsom import growing_map


def test_grow_map_gives_same_units_from_inner_products(monkeypatch):
    attributes = make_mixed_attributes(200).normalize_variance(3)
    expected = growing_map.grow_map(attributes, 0.3, 12, np.random.default_rng(0))
    monkeypatch.setattr(growing_map, "_MIN_GRAM_COLUMNS", 0)
    actual = growing_map.grow_map(attributes, 0.3, 12, np.random.default_rng(0))
    assert expected.shape[0] * expected.shape[1] >= 12
    np.testing.assert_allclose(actual, expected, atol=1e-4)
