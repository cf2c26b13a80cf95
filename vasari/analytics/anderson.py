"""Anderson acceleration of a fixed-point iteration.

References
----------
Walker and Ni (2011), doi:10.1137/10078356X.
"""

import numpy as np

from vasari.records.arrays import FloatArray

_HISTORY_SIZE = 8
_RELATIVE_RIDGE = 1e-12


class AndersonAccelerator:
    """The latest steps of one iteration ``x -> f(x)`` on vectors of `size` elements."""

    def __init__(self, size: int) -> None:
        self._outputs = np.empty((_HISTORY_SIZE, size))
        self._residuals = np.empty((_HISTORY_SIZE, size))
        self._gram = np.empty((_HISTORY_SIZE, _HISTORY_SIZE))
        self._step_count = 0

    def extrapolate(self, point: FloatArray, output: FloatArray) -> FloatArray:
        """Record the step from `point` to `output`, which must differ, and return the next point.

        It is the affine combination of the latest outputs that minimizes the combined residual.
        """
        row = self._step_count % _HISTORY_SIZE
        self._step_count += 1
        count = min(self._step_count, _HISTORY_SIZE)
        self._outputs[row], self._residuals[row] = output, output - point
        products = self._residuals[:count] @ self._residuals[row]
        self._gram[row, :count] = self._gram[:count, row] = products
        gram = self._gram[:count, :count] * (1 + _RELATIVE_RIDGE * np.eye(count))
        coefficients = np.linalg.solve(gram, np.ones(count))
        return coefficients / coefficients.sum() @ self._outputs[:count]
