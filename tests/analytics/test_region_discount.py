import numpy as np
import pytest

from vasari.analytics.region_discount import RegionDiscount
from vasari.records.analysis import Layer

LAYERS = {
    layer.name: layer
    for layer in (
        Layer("area", "region"),
        Layer("hue_contrast", "relation"),
        Layer("compression", "compression"),
        Layer("vision", "vision"),
        Layer("formal", "aggregate", members=("area", "hue_contrast", "compression")),
        Layer("combined", "aggregate", members=("vision", "formal"), member_weights=(3, 1)),
    )
}


@pytest.mark.parametrize(
    ("layer_names", "expected"),
    [
        (["formal"], [6, 6, 10, 18, -18]),
        (["combined"], [15, 15, 16, 18, -18]),
        (["area", "hue_contrast"], [0, 0, 6, 18, -18]),
        (["area"], [18, 18, 18, 18, -18]),
    ],
)
def test_discount_removes_region_share_of_positive_scores(layer_names, expected):
    discount = RegionDiscount(LAYERS, np.array([1, 2, 3, 5, 1]))
    np.testing.assert_allclose(
        discount.apply(np.array([18, 18, 18, 18, -18]), layer_names), expected
    )
