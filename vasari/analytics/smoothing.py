"""A thin-plate regression spline in one variable, as in the default smooth of R's mgcv.

References
----------
Wood (2003), "Thin plate regression splines", doi:10.1111/1467-9868.00374.
"""

import numpy as np
from scipy import linalg

from vasari.analytics.sampling import select_evenly_spaced
from vasari.records.arrays import FloatArray

_MAX_KNOTS = 500


def fit_smoothing_spline(x: FloatArray, y: FloatArray, *, basis_size: int = 10) -> FloatArray:
    """Fit a penalized spline, with the penalty chosen by generalized cross-validation.

    Parameters
    ----------
    x, y : ndarray of shape (samples,)
        Observations, in any order. Values of `x` may repeat.
    basis_size : int
        Maximum number of basis functions.

    Returns
    -------
    ndarray of shape (samples,)
        The fitted value at each `x`. With fewer than four distinct `x`, it is the mean of `y` at
        that `x`.
    """
    unique_x, inverse_indices, counts = np.unique(x, return_inverse=True, return_counts=True)
    means = np.bincount(inverse_indices, y) / counts
    if len(unique_x) < 4:
        return means[inverse_indices]
    design, penalty = _build_thin_plate_basis(
        (unique_x - unique_x[0]) / np.ptp(unique_x), basis_size
    )
    weights = np.sqrt(counts)
    q, r = np.linalg.qr(design * weights[:, None])
    r_inverse = np.linalg.inv(r)
    roughness, rotation = np.linalg.eigh(r_inverse.T @ penalty @ r_inverse)
    roughness[:2] = 0  # linear functions are not penalized
    basis_matrix = q @ rotation
    coefficients = basis_matrix.T @ (means * weights)

    penalty_weights = np.geomspace(1e-4 / roughness[-1], 1e4 / roughness[2], 200)
    shrinkage = 1 / (1 + penalty_weights[:, None] * roughness)
    squared_errors = y @ y - (coefficients**2 * shrinkage * (2 - shrinkage)).sum(axis=1)
    best_index = np.argmin(squared_errors / (len(y) - shrinkage.sum(axis=1)) ** 2)
    return (basis_matrix @ (shrinkage[best_index] * coefficients) / weights)[inverse_indices]


def _build_thin_plate_basis(x: FloatArray, basis_size: int) -> tuple[FloatArray, FloatArray]:
    """Return the design matrix at sorted, distinct `x`, and the penalty on its coefficients."""
    knots = x[select_evenly_spaced(len(x), _MAX_KNOTS)]
    eigenvalues, eigenvectors = np.linalg.eigh(np.abs(knots[:, None] - knots) ** 3)
    leading = np.argsort(-np.abs(eigenvalues))[:basis_size]
    null_space = linalg.null_space(np.vander(knots, 2).T @ eigenvectors[:, leading])
    radial_basis = np.abs(x[:, None] - knots) ** 3 @ eigenvectors[:, leading] @ null_space
    penalty = linalg.block_diag(
        np.zeros((2, 2)), null_space.T @ (eigenvalues[leading, None] * null_space)
    )
    return np.column_stack([np.vander(x, 2), radial_basis]), penalty
