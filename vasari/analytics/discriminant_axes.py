"""Regularized linear discriminant analysis: the directions that best separate artists."""

import numpy as np
from scipy.linalg import eigh

from vasari.analytics.authorship import build_authorship_matrix
from vasari.analytics.subspace import fit_subspace_basis
from vasari.records.arrays import FloatArray, IntArray

_MAX_AXES = 64
_MIN_WEIGHT = 0.01  # keeps the space defined for a collection with one named artist, or none
_WORK_BATCH_SIZE = 10_000


def fit_discriminant_axes(
    points: FloatArray, artist_labels: IntArray, *, prior_artist_count: int = 0
) -> tuple[FloatArray, float]:
    """Fit a projection that whitens the regularized within-artist covariance of `points`.

    Each principal axis of the whitened points is weighted by its between-artist variance ratio.

    Parameters
    ----------
    points : ndarray of shape (works, features)
        Centred points.
    artist_labels : ndarray of shape (works,)
        One artist index per work, or -1 for none.
    prior_artist_count : int
        Shrinks each axis's weight towards one half, as if this many more artists supported that.
        With n artists only n - 1 axes separate them, and without a prior those take all the weight.

    Returns
    -------
    projection : float32 ndarray of shape (features, axes)
        At most 64 axes, the most discriminant first.
    between_ratio : float
        The fraction of the variance of `points` that lies between artists.
    """
    feature_count, basis = points.shape[1], fit_subspace_basis(points)
    if basis is not None:
        points = points @ basis
    total = (points.T @ points).astype(float) / len(points)
    within = compute_within_artist_covariance(points, artist_labels)
    ridge = (np.trace(within) + 1e-3 * np.trace(total)) / feature_count or 1.0
    variances, axes = eigh(total, within + ridge * np.eye(len(total)))
    weights = _compute_between_ratio(np.sum(axes * (within @ axes), axis=0), variances)
    if prior_artist_count:
        work_counts = np.bincount(artist_labels[artist_labels >= 0])
        degrees_of_freedom = max(int(np.count_nonzero(work_counts > 1)) - 1, 0)
        weights += (0.5 - weights) * prior_artist_count / (prior_artist_count + degrees_of_freedom)
    leading = np.argsort(-variances * weights, kind="stable")[:_MAX_AXES]
    projection = (axes * np.sqrt(weights))[:, leading].astype(np.float32)
    if basis is not None:
        projection = basis @ projection
    return projection, float(_compute_between_ratio(np.trace(within), np.trace(total)))


def _compute_between_ratio(within: FloatArray, total: FloatArray) -> FloatArray:
    """Compute ``1 - within / total`` for variances, clipped to the range `_MIN_WEIGHT` to 1."""
    return np.clip(1 - within / np.maximum(total, 1e-12), _MIN_WEIGHT, 1)


def compute_within_artist_covariance(points: FloatArray, artist_labels: IntArray) -> FloatArray:
    """Compute the pooled covariance of `points` around the mean of each label but -1."""
    authorship = build_authorship_matrix(artist_labels[:, None])
    counts = authorship.sum(axis=1)
    means = authorship @ points / np.maximum(counts, 1)[:, None]
    scatter, attributed = np.zeros((points.shape[1],) * 2), np.flatnonzero(artist_labels >= 0)
    for batch in np.array_split(attributed, len(attributed) // _WORK_BATCH_SIZE + 1):
        residuals = points[batch] - means[artist_labels[batch]]
        scatter += residuals.T @ residuals
    return scatter / max(len(attributed) - int(np.count_nonzero(counts)), 1)
