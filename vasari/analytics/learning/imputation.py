"""Imputation of vectors for the few works that are missing from a custom layer's file."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from vasari.analytics.scaling import apply_scaler, fit_scaler
from vasari.records.arrays import FloatArray
from vasari.registry.layers import COMPRESSION_LAYER

NEIGHBOUR_COUNT = 5


def impute_vectors(vectors: FloatArray, compression: FloatArray) -> FloatArray:
    """Estimate each missing vector from the work's nearest neighbours in compression features.

    The neighbours' mean lies near the centre of the layer, where it would be similar to every work.
    It is therefore rescaled to the neighbours' mean distance from the centre.

    Parameters
    ----------
    vectors : ndarray of shape (works, features)
        A missing row is NaN.
    compression : ndarray of shape (works, compression_features)
        Unscaled compression features of all works.

    Returns
    -------
    ndarray of shape (missing, features)
        One row per missing row of `vectors`, in order.
    """
    is_missing = np.isnan(vectors[:, 0])
    points = apply_scaler(compression, fit_scaler(COMPRESSION_LAYER, compression))
    index = NearestNeighbors(n_neighbors=min(NEIGHBOUR_COUNT, int((~is_missing).sum())))
    nearest = index.fit(points[~is_missing]).kneighbors(points[is_missing], return_distance=False)
    centre = vectors[~is_missing].mean(axis=0)
    offsets = vectors[~is_missing][nearest] - centre
    mean, radius = offsets.mean(axis=1), np.linalg.norm(offsets, axis=2).mean(axis=1)
    return centre + mean * (radius / np.maximum(np.linalg.norm(mean, axis=1), 1e-12))[:, None]
