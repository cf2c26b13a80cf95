import numpy as np
import pytest

from vasari.analytics.smoothing import fit_smoothing_spline


@pytest.mark.parametrize(
    "curve", [lambda x: 3 * x - 2, lambda x: np.sin(7 * x)], ids=["line", "sine"]
)
def test_smoothing_spline_recovers_curve_from_noise(curve):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 100, 2000) / 100
    fitted = fit_smoothing_spline(x * 100 + 1900, curve(x) + rng.normal(0, 0.3, 2000))
    assert np.sqrt(np.mean((fitted - curve(x)) ** 2)) < 0.03
