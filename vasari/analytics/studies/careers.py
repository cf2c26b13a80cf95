"""Temporal resemblance over an artist's career (Karjus et al. 2023), and the curve's shape."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from vasari.records.arrays import FloatArray

CAREER_SHAPES = (
    "ahead of the times",
    "rising",
    "peak in mid-career",
    "with the times",
    "dip in mid-career",
    "falling",
    "behind the times",
)

# With fewer works or distinct dates, a curve's standard error cannot be estimated.
MIN_CAREER_WORKS = 8
MIN_CAREER_DATES = 4

_MAX_KNOTS = 4
_CURVE_POINT_COUNT = 41


@dataclass(frozen=True)
class CareerFit:
    """A curve fitted to one artist's works.

    Attributes
    ----------
    curve : DataFrame
        Evenly spaced `time`, the fitted `resemblance`, and a band of two standard errors from `low`
        to `high`.
    shape : str
        One of `CAREER_SHAPES`.
    """

    curve: pd.DataFrame
    shape: str


def fit_career(times: FloatArray, resemblance: FloatArray) -> CareerFit:
    """Fit an unpenalized natural cubic spline with four knots, omitting the first and last work.

    Parameters
    ----------
    times, resemblance : ndarray of shape (works,)
        Date and temporal resemblance of each work, in years. At least `MIN_CAREER_WORKS` works and
        `MIN_CAREER_DATES` distinct dates are required.
    """
    interior = np.argsort(times, kind="stable")[1:-1]
    times, resemblance = times[interior], resemblance[interior]
    unique_times = np.unique(times)
    knots = np.quantile(unique_times, np.linspace(0, 1, min(_MAX_KNOTS, len(unique_times))))
    basis = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    design = basis(times)
    pseudoinverse = np.linalg.pinv(design)
    coefficients = pseudoinverse @ resemblance
    variance = np.square(resemblance - design @ coefficients).sum() / (len(times) - len(knots))
    covariance_root = pseudoinverse * np.sqrt(variance)

    grid = np.linspace(times[0], times[-1], _CURVE_POINT_COUNT)
    grid_design = basis(grid)
    fitted = grid_design @ coefficients
    margin = 2 * np.linalg.norm(grid_design @ covariance_root, axis=1)
    curve = {"time": grid, "resemblance": fitted, "low": fitted - margin, "high": fitted + margin}
    shape = _classify_shape(grid_design, design, coefficients, covariance_root)
    return CareerFit(pd.DataFrame(curve), shape)


def _classify_shape(
    grid_design: FloatArray,
    design: FloatArray,
    coefficients: FloatArray,
    covariance_root: FloatArray,
) -> str:
    """Name the more significant of slope and curvature, or else the level, if its |z| exceeds 2.

    The paper groups its curves by eye; this rule is Vasari's own.
    """

    def compute_z_score(contrast: FloatArray) -> float:
        return float(contrast @ coefficients / (np.linalg.norm(contrast @ covariance_root) + 1e-9))

    early, middle, late = (third.mean(axis=0) for third in np.array_split(grid_design, 3))
    slope, curvature = compute_z_score(late - early), compute_z_score(middle - (early + late) / 2)
    level = compute_z_score(design.mean(axis=0))
    if abs(slope) > max(abs(curvature), 2):
        return "rising" if slope > 0 else "falling"
    if abs(curvature) > 2:
        return "peak in mid-career" if curvature > 0 else "dip in mid-career"
    if abs(level) > 2:
        return "ahead of the times" if level > 0 else "behind the times"
    return "with the times"
