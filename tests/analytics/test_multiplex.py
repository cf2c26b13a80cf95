import numpy as np
import pytest

from tests.analytics.builders import make_compositions
from vasari.analytics.formal_layers import compute_formal_vectors
from vasari.analytics.multiplex import compute_layer_points, fit_layers
from vasari.analytics.vocabulary import fit_vocabulary
from vasari.registry.layers import COMBINED_LAYER, LAYERS


def test_fit_layers_gives_every_layer_unit_variance():
    compositions, rng = make_compositions(60), np.random.default_rng(0)
    vectors = compute_formal_vectors(compositions, fit_vocabulary(compositions.table)) | {
        "compression": rng.lognormal(size=(60, 112)),
        "custom": rng.random((60, 3)) * 1e6,
    }
    layers = fit_layers(vectors, {"custom": "vectors"})
    assert list(layers) == sorted({*LAYERS, "custom"} - {"vision", "formal"})
    assert layers[COMBINED_LAYER].members == ("regions", "relations", "compression", "custom")
    for name in layers:
        variance = compute_layer_points(name, layers, vectors).var(axis=0).sum()
        assert variance == pytest.approx(1, rel=1e-4)
