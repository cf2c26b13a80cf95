import numpy as np

from vasari.analytics.anderson import AndersonAccelerator


def test_extrapolate_solves_slow_linear_iteration_in_few_steps():
    rates, offsets = np.array([0.9, 0.5, -0.8]), np.array([1.0, 2.0, 3.0])
    accelerator, point = AndersonAccelerator(3), np.zeros(3)
    for _ in range(5):
        point = accelerator.extrapolate(point, rates * point + offsets)
    np.testing.assert_allclose(point, offsets / (1 - rates), rtol=1e-6)
