"""The dual form of `Attributes`, in which training costs the same for any number of columns.

Every unit is a weighted sum of works, so all its distances follow from the works' inner products.
"""

import numpy as np
from scipy import sparse

from vasari.analytics.ghsom.attributes import Attributes
from vasari.records.arrays import FloatArray


class GramAttributes:
    """The inner products of `attributes`, with those methods of `Attributes` that training uses.

    A unit holds its weight for each work, followed by its inner product with each work.
    """

    def __init__(self, attributes: Attributes) -> None:
        self._attributes = attributes
        self._gram = attributes.compute_gram_matrix()
        self._squared_norms = self._gram.diagonal().copy()

    def __len__(self) -> int:
        return len(self._gram)

    def compute_weighted_sums(self, weights: FloatArray) -> FloatArray:
        """Sum the works with `weights` of shape (units, works). Zero weights cost nothing."""
        return np.hstack([weights, sparse.csr_array(weights) @ self._gram])

    def compute_squared_distances(self, units: FloatArray, *, clip: bool = True) -> FloatArray:
        """Compute the squared distances to `units`, with shape (works, units)."""
        products = units[:, len(self) :].T
        squared = self._squared_norms[:, None] - 2 * products + self.compute_squared_lengths(units)
        return np.maximum(squared, 0) if clip else squared

    def compute_squared_lengths(self, differences: FloatArray) -> FloatArray:
        """Compute the squared length of each row of `differences` between two units."""
        return (differences[:, : len(self)] * differences[:, len(self) :]).sum(axis=1)

    def convert_units(self, units: FloatArray) -> FloatArray:
        """Convert `units`, of shape (..., 2 * works), to the layout of `Attributes`."""
        weights = units[..., : len(self)].reshape(-1, len(self))
        return self._attributes.compute_weighted_sums(weights).reshape(*units.shape[:-1], -1)
