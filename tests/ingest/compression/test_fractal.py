import numpy as np
import pytest

from vasari.ingest.compression.fractal import estimate_fractal_dimensions


def test_fractal_dimension_of_edge_noise_and_constant(rng):
    edge = np.indices((120, 120))[1] >= 50
    noise = rng.random((120, 120)) < 0.5
    assert estimate_fractal_dimensions(edge, (120, 1)) == pytest.approx([2.5], abs=0.02)
    assert estimate_fractal_dimensions(noise, (40, 20), (60, 30)) == pytest.approx([3, 3], abs=0.03)
    assert estimate_fractal_dimensions(np.ones((120, 120), bool), (40, 20)) == (2,)
