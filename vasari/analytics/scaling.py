"""Scaling of a layer's stored vectors to points, whose Euclidean distance is dissimilarity."""

from collections.abc import Sequence

import numpy as np

from vasari.records.analysis import Scaler
from vasari.records.arrays import FloatArray
from vasari.registry.layers import REGION_COUNT_LAYERS

MAX_Z_SCORE = 3.0

# A work with n regions keeps n / (n + REGION_PRIOR_COUNT) of its deviation from the mean. An image
# with two regions has one pair, which alone makes it an outlier in twenty layers. Without this
# shrinkage, dark portraits and all-over textures rank first on every score.
REGION_PRIOR_COUNT = 2.0

# The columns of these layers have a common unit, so they share one standard deviation, and a
# column of low variance keeps a low weight.
_POOLED_VARIANCE_LAYERS = ("shape", "orientation", "palette")


def fit_scaler(layer: str, vectors: FloatArray) -> Scaler:
    """Fit a scaler that gives a layer a total variance of 1, so that layers have equal weight.

    Parameters
    ----------
    layer : str
        Name of the layer. In `REGION_COUNT_LAYERS`, the last column is the number of regions.
    vectors : ndarray of shape (works, features)
        Stored vectors.
    """
    prior = REGION_PRIOR_COUNT if layer in REGION_COUNT_LAYERS else 0.0
    mean = (vectors[:, :-1] if prior else vectors).mean(axis=0, dtype=float)
    std = _centre_vectors(vectors, mean, prior).std(axis=0)
    if layer in _POOLED_VARIANCE_LAYERS:
        std = np.full_like(std, np.sqrt(np.mean(std**2)))
    std = np.where(std > 1e-6 * np.abs(mean) + 1e-12, std, 0)
    variance = apply_scaler(vectors, Scaler(mean, std, 1.0, prior)).var(axis=0, dtype=float).sum()
    return Scaler(mean, std, float(variance**-0.5) if variance else 0.0, prior)


def create_identity_scaler(feature_count: int) -> Scaler:
    """Create the scaler of a layer whose vectors have unit length, and so are its points."""
    return Scaler(np.zeros(feature_count), np.ones(feature_count), 1.0)


def apply_scaler(vectors: FloatArray, scaler: Scaler) -> FloatArray:
    """Standardize `vectors`, clip them to ±`MAX_Z_SCORE`, and multiply by ``scaler.gain``.

    Returns
    -------
    float32 ndarray of shape (works, features)
        Points, without the column of region counts if `vectors` has one. A column that was
        constant when `scaler` was fitted is 0.
    """
    std = scaler.standard_deviation
    factors = np.divide(1, std, out=np.zeros_like(std), where=std > 0)
    z_scores = _centre_vectors(vectors, scaler.mean, scaler.prior) * factors
    return (np.clip(z_scores, -MAX_Z_SCORE, MAX_Z_SCORE) * scaler.gain).astype(np.float32)


def _centre_vectors(vectors: FloatArray, mean: FloatArray, prior: float) -> FloatArray:
    """Subtract `mean`. With a `prior`, shrink each row by the region count in its last column."""
    if not prior:
        return vectors - mean
    region_counts = vectors[:, -1:]
    return (vectors[:, :-1] - mean) * (region_counts / (region_counts + prior))


def concatenate_layers(
    layer_points: Sequence[FloatArray], weights: Sequence[float] = ()
) -> FloatArray:
    """Concatenate `layer_points` into an aggregate with total variance 1.

    `weights` are the layers' relative shares of that variance. By default they are equal.
    """
    if not weights:
        return np.hstack(layer_points) / np.float32(np.sqrt(len(layer_points)))
    factors = np.sqrt(np.divide(weights, sum(weights)), dtype=np.float32)
    return np.hstack(
        [points * factor for points, factor in zip(layer_points, factors, strict=True)]
    )


def compute_distances(points: FloatArray, point: FloatArray) -> FloatArray:
    """Compute the Euclidean distance from each row of `points` to `point`."""
    return np.sqrt(np.square(points - point).sum(axis=1, dtype=float))


def estimate_diameter(points: FloatArray) -> float:
    """Estimate the maximum distance between two `points` by three farthest-point sweeps.

    Return 1 if all points are equal, so that the result is a valid divisor.
    """
    origin, distances = points.mean(axis=0), np.zeros(1)
    for _ in range(3):
        distances = np.linalg.norm(points - origin, axis=1)
        origin = points[distances.argmax()]
    return float(distances.max()) or 1.0


def compute_similarities(distances: FloatArray, diameter: float) -> FloatArray:
    """Compute ``1 - distances / diameter``, at least 0. Infinite distances (padding) give NaN."""
    return np.where(np.isfinite(distances), np.maximum(1 - distances / diameter, 0), np.nan)


def normalize_rows(vectors: FloatArray) -> FloatArray:
    """Scale `vectors` to unit length along the last axis. A vector of zeros is unchanged."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
