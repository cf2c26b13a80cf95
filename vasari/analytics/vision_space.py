"""The points of the vision layer: a model's vectors, projected onto axes that separate artists."""

import numpy as np
from scipy.linalg import eigh

from vasari.analytics.discriminant_axes import fit_discriminant_axes
from vasari.analytics.scaling import normalize_rows
from vasari.records.arrays import FloatArray, IntArray
from vasari.records.vision import VECTOR_PART_COUNT, VisionSpace

_MAX_PRINCIPAL_AXES = 256
_MAX_SAMPLE_SIZE = 10_000  # works that the principal axes are fitted to
_PRIOR_ARTIST_COUNT = 8
# The pooled output has as much variance as the two token means together.
_PART_LENGTHS = np.sqrt([[2], [1], [1]], dtype=np.float32)
_WORK_BATCH_SIZE = 4000


def fit_vision_space(vectors: FloatArray, artist_labels: IntArray) -> VisionSpace:
    """Fit the space to a collection.

    Each part of a vector is centred and scaled to a fixed length. The result is reduced to its
    principal axes, and those to the axes that best separate the artists.

    Parameters
    ----------
    vectors : ndarray of shape (works, features)
        Vision vectors.
    artist_labels : ndarray of shape (works,)
        One artist index per work, or -1 for none.
    """
    mean = vectors.mean(axis=0, dtype=float).astype(np.float32)
    sample = normalize_parts(vectors[:: len(vectors) // _MAX_SAMPLE_SIZE + 1], mean)
    principal_axes = fit_principal_axes(sample - sample.mean(axis=0), _MAX_PRINCIPAL_AXES)
    reduced = _project_in_batches(vectors, mean, principal_axes)
    centre = reduced.mean(axis=0, dtype=float).astype(np.float32)
    discriminant_axes, _ = fit_discriminant_axes(
        reduced - centre, artist_labels, prior_artist_count=_PRIOR_ARTIST_COUNT
    )
    return VisionSpace(mean, centre @ discriminant_axes, principal_axes @ discriminant_axes)


def project_vision_vectors(vectors: FloatArray, space: VisionSpace) -> FloatArray:
    """Map vision `vectors`, of stored or external images, to their points in `space`.

    Returns
    -------
    float32 ndarray of shape (works, axes)
        Unit vectors, so a dot product is a cosine. A vector equal to the mean maps to zeros.
    """
    return normalize_rows(_project_in_batches(vectors, space.mean, space.projection) - space.offset)


def normalize_parts(vectors: FloatArray, mean: FloatArray) -> FloatArray:
    """Centre vision `vectors` on `mean`, and scale each of their parts to its fixed length."""
    centred = vectors.astype(np.float32) - mean
    parts = centred.reshape(len(vectors), VECTOR_PART_COUNT, len(mean) // VECTOR_PART_COUNT)
    return (normalize_rows(parts) * _PART_LENGTHS).reshape(vectors.shape)


def _project_in_batches(vectors: FloatArray, mean: FloatArray, axes: FloatArray) -> FloatArray:
    batches = np.array_split(vectors, len(vectors) // _WORK_BATCH_SIZE + 1)
    return np.vstack([normalize_parts(batch, mean) @ axes for batch in batches])


def fit_principal_axes(centred: FloatArray, max_axes: int) -> FloatArray:
    """Return up to `max_axes` principal axes as columns, from the smaller Gram matrix."""
    is_wide = len(centred) < centred.shape[1]
    gram = centred @ centred.T if is_wide else centred.T @ centred
    # The centred rows span at most one dimension fewer than their number.
    count = max(min(max_axes, len(gram), len(centred) - 1), 1)
    variances, axes = eigh(gram.astype(float), subset_by_index=(len(gram) - count, len(gram) - 1))
    # Identical works leave axes that only rounding error determines.
    axes = (axes * (variances > 1e-6 * max(variances[-1], 1))).astype(np.float32)
    return normalize_rows(axes.T @ centred).T if is_wide else axes
