"""Principal component analysis with deterministic signs."""

from dataclasses import dataclass

import numpy as np

from vasari.analytics.subspace import fit_subspace_basis
from vasari.records.arrays import FloatArray


@dataclass(frozen=True)
class PrincipalComponents:
    """The result of `compute_principal_components`.

    Attributes
    ----------
    scores : ndarray of shape (works, components)
        Coordinates of the centred points.
    loadings : ndarray of shape (features, components)
        Correlation of each feature with each component; 0 for a constant feature.
    explained_variance_ratio : ndarray of shape (components,)
        Fraction of the total variance, in descending order.
    """

    scores: FloatArray
    loadings: FloatArray
    explained_variance_ratio: FloatArray


def compute_principal_components(
    points: FloatArray, max_components: int, *, reference_feature: int | None = None
) -> PrincipalComponents:
    """Compute the leading principal components, with signs that do not depend on the platform.

    Very long points are first reduced to `fit_subspace_basis`, so the cost is linear in their
    length.

    Parameters
    ----------
    points : ndarray of shape (works, features)
        Input data.
    max_components : int
        Maximum number of components.
    reference_feature : int, optional
        Orient every component to increase with this column. By default, each component increases
        with the column that has its largest absolute weight.
    """
    centred = points - points.mean(axis=0, dtype=float)
    basis = fit_subspace_basis(centred)
    shortened = centred if basis is None else centred @ basis
    variances, axes = np.linalg.eigh(shortened.T @ shortened / len(points))
    variances = np.maximum(variances[::-1][:max_components], 0)
    axes = axes[:, ::-1][:, :max_components]
    axes = axes if basis is None else basis @ axes
    references = np.abs(axes).argmax(axis=0) if reference_feature is None else reference_feature
    axes = axes * np.where(axes[references, np.arange(axes.shape[1])] < 0, -1, 1)
    feature_variances = np.einsum("ij,ij->j", centred, centred) / len(points)
    std = np.sqrt(feature_variances)[:, None]
    loadings = axes * np.sqrt(variances) / np.where(std > 1e-9, std, np.inf)
    return PrincipalComponents(centred @ axes, loadings, variances / (feature_variances.sum() or 1))
