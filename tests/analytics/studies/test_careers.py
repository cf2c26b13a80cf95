import numpy as np
import pytest

from vasari.analytics.studies.careers import CAREER_SHAPES, fit_career

X = np.linspace(0, 1, 60)
NOISE = np.random.default_rng(3).normal(0, 3, 60)
CURVES = (15 + 0 * X, 30 * X, 80 * X * (1 - X), 0 * X, -80 * X * (1 - X), -30 * X, -15 + 0 * X)


@pytest.mark.parametrize(("shape", "curve"), list(zip(CAREER_SHAPES, CURVES, strict=True)))
def test_fit_career_classifies_shape(shape, curve):
    assert fit_career(1900 + 40 * X, curve + NOISE).shape == shape


def test_fit_career_matches_least_squares_on_natural_spline():
    times, values = 1900 + 40 * X, 20 * np.sin(4 * X) + NOISE
    curve = fit_career(times, values).curve
    knots = np.quantile(times[1:-1], [0, 1 / 3, 2 / 3, 1])

    def build_truncated_power_basis(x):
        cubes = np.maximum(x[:, None] - knots, 0) ** 3
        differences = (cubes[:, :3] - cubes[:, 3:]) / (knots[3] - knots[:3])
        return np.column_stack([np.ones_like(x), x - 1900, differences[:, :2] - differences[:, 2:]])

    design = build_truncated_power_basis(times[1:-1])
    grid_design = build_truncated_power_basis(curve["time"].to_numpy())
    coefficients, [squared_error], *_ = np.linalg.lstsq(design, values[1:-1])
    leverage = np.diag(grid_design @ np.linalg.inv(design.T @ design) @ grid_design.T)
    standard_errors = np.sqrt(leverage * squared_error / 54)
    np.testing.assert_allclose(curve["resemblance"], grid_design @ coefficients, atol=1e-6)
    np.testing.assert_allclose(curve["high"] - curve["low"], 4 * standard_errors, atol=1e-6)


def test_fit_career_ignores_first_and_last_work():
    with_outliers = np.concatenate([[500], NOISE[1:-1], [-500]])
    assert fit_career(X, with_outliers).curve.equals(fit_career(X, NOISE).curve)


def test_fit_career_accepts_minimum_works_and_dates():
    times = np.array([1, 2, 2, 2, 3, 3, 3, 4.0])
    assert fit_career(times, NOISE[:8]).curve.notna().all(axis=None)
