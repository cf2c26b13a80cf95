"""Mixed numeric and categorical attributes of works, and distances to the units of a map.

A unit holds a mean for each numeric attribute, followed by a relative frequency for each value of
each categorical attribute. The variance of an attribute is half its mean squared distance over all
pairs of works. For a numeric attribute that is the usual variance. For a nominal one it is half the
unalikeability, 1 - sum p².

References
----------
Malondkar, Corizzo, Kiringa, Ceci and Japkowicz (2019), "Spark-GHSOM", Information Sciences 496.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from vasari.records.arrays import FloatArray, IntArray

_MAX_VARIANCE_SAMPLE_SIZE = 5000


@dataclass(frozen=True)
class CategoricalAttributes:
    """Categorical attributes that have the same set of values.

    Attributes
    ----------
    codes : ndarray of shape (works, attributes)
        Index of each attribute's value.
    squared_distances : ndarray of shape (values, values)
        Squared distance between each two values.
    """

    codes: IntArray
    squared_distances: FloatArray

    @property
    def value_count(self) -> int:
        """The number of possible values of each attribute."""
        return len(self.squared_distances)

    @property
    def width(self) -> int:
        """The number of columns that these attributes occupy in a unit."""
        return self.codes.shape[1] * self.value_count


@dataclass(frozen=True)
class Attributes:
    """The input of a GHSOM, with one row per work.

    Attributes
    ----------
    numeric : ndarray of shape (works, attributes)
        Numeric attributes.
    categorical : tuple of CategoricalAttributes
        Groups of categorical attributes.
    scale : float or ndarray of shape (attributes,)
        Factor of each column of `numeric`. It is applied on use, since float16 arithmetic is slow.
    """

    numeric: FloatArray
    categorical: tuple[CategoricalAttributes, ...] = ()
    scale: float | FloatArray = 1.0

    def __len__(self) -> int:
        return len(self.numeric)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Concatenate the columns of `parts`, which describe the same works."""
        numeric = np.hstack([part.numeric for part in parts])
        scale = np.hstack([np.broadcast_to(part.scale, part.numeric.shape[1]) for part in parts])
        return cls(numeric, tuple(group for part in parts for group in part.categorical), scale)

    def take(self, indices: IntArray) -> Self:
        """Return the attributes of the works at `indices`, in that order."""
        groups = tuple(replace(group, codes=group.codes[indices]) for group in self.categorical)
        return type(self)(self.numeric[indices], groups, self.scale)

    def normalize_variance(self, weight: float = 1.0) -> Self:
        """Return a copy with a total variance of `weight`, which is its weight among layers."""
        step = len(self) // _MAX_VARIANCE_SAMPLE_SIZE + 1
        variance = self.take(np.arange(0, len(self), step)).compute_variance()
        factor = weight / variance if variance > 1e-9 else 0.0
        groups = tuple(
            replace(group, squared_distances=group.squared_distances * factor)
            for group in self.categorical
        )
        return type(self)(self.numeric, groups, self.scale * factor**0.5)

    def compute_variance(self) -> float:
        """Compute the total variance: the works' mean squared distance from their mean."""
        mean = self.compute_weighted_sums(np.ones((1, len(self)), dtype=np.float32)) / len(self)
        return float(self.compute_squared_distances(mean, clip=False).mean(dtype=float))

    def compute_weighted_sums(self, weights: FloatArray) -> FloatArray:
        """Sum the works with `weights` of shape (units, works), giving shape (units, columns)."""
        if not self.categorical:
            return weights @ self._numeric_float32
        return np.hstack([weights @ self._numeric_float32, weights @ self._one_hot])

    def compute_squared_distances(self, units: FloatArray, *, clip: bool = True) -> FloatArray:
        """Compute the squared distances to `units`, with shape (works, units).

        Tree distances are not Euclidean, so a few results are negative unless `clip` is true.
        """
        duals, numeric_count = self._apply_metric(units), self.numeric.shape[1]
        products = self._numeric_float32 @ duals[:, :numeric_count].T
        if self.categorical:
            products += self._one_hot @ duals[:, numeric_count:].T
        squared = self._squared_norms[:, None] - 2 * products + (units * duals).sum(axis=1)
        return np.maximum(squared, 0) if clip else squared

    def compute_squared_lengths(self, differences: FloatArray) -> FloatArray:
        """Compute the squared length of each row of `differences` between two units."""
        return (differences * self._apply_metric(differences)).sum(axis=1)

    def compute_gram_matrix(self) -> FloatArray:
        """Compute the inner products of all works under the metric of `_apply_metric`."""
        gram = self._numeric_float32 @ self._numeric_float32.T
        if self.categorical:
            duals = np.vstack(
                [
                    (group.squared_distances / -2).astype(np.float32)[:, codes]
                    for group in self.categorical
                    for codes in group.codes.T
                ]
            )
            gram += self._one_hot @ duals
        return gram

    def _apply_metric(self, units: FloatArray) -> FloatArray:
        """Multiply `units` by the matrix G for which a squared distance is (x - u)' G (x - u)."""
        duals, start = units.copy(), self.numeric.shape[1]
        for group in self.categorical:
            columns = slice(start, start := start + group.width)
            frequencies = units[:, columns].reshape(-1, group.value_count)
            duals[:, columns] = (frequencies @ group.squared_distances).reshape(len(units), -1) / -2
        return duals

    @cached_property
    def _numeric_float32(self) -> FloatArray:
        numeric = self.numeric.astype(np.float32)
        numeric *= np.asarray(self.scale, np.float32)
        return numeric

    @cached_property
    def _squared_norms(self) -> FloatArray:
        return np.einsum("ij,ij->i", self._numeric_float32, self._numeric_float32)

    @cached_property
    def _one_hot(self) -> sparse.csr_array:
        """The one-hot encoding of the categorical attributes, in the column order of a unit."""
        starts = np.cumsum([0, *(group.width for group in self.categorical)])
        columns = np.hstack(
            [
                start + np.arange(0, group.width, group.value_count) + group.codes
                for start, group in zip(starts, self.categorical, strict=False)
            ]
        )
        indptr = np.arange(len(self) + 1) * columns.shape[1]
        ones = np.ones(columns.size, dtype=np.float32)
        return sparse.csr_array((ones, columns.ravel(), indptr), shape=(len(self), starts[-1]))
