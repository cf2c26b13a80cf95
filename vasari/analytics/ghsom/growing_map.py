"""A self-organizing map that inserts rows and columns until its quantization error is low."""

import numpy as np

from vasari.analytics.ghsom.attributes import Attributes
from vasari.analytics.ghsom.gram import GramAttributes
from vasari.records.arrays import FloatArray, IntArray

EPOCH_COUNT = 10

_NEIGHBOURHOOD_RADII = np.geomspace(0.8, 0.2, EPOCH_COUNT)  # per epoch, in grid cells
_MIN_GRAM_COLUMNS = 500  # with fewer, the products of all pairs of works cost more than they save

type _TrainingData = Attributes | GramAttributes


def grow_map(
    attributes: Attributes, tau1: float, max_units: int, rng: np.random.Generator
) -> FloatArray:
    """Train a 2 × 2 map, and insert rows or columns until a stopping criterion is met.

    Parameters
    ----------
    attributes : Attributes
        Training data.
    tau1 : float
        Stop when the works' mean squared distance to their units is at most this fraction of
        their variance.
    max_units : int
        Stop when the map has this many units or more.
    rng : Generator
        Chooses the works that initialize the units.

    Returns
    -------
    ndarray of shape (rows, cols, columns)
        The units, in the layout of `Attributes`.
    """
    max_error = tau1 * attributes.compute_variance()
    if attributes.numeric.shape[1] < _MIN_GRAM_COLUMNS:
        return _grow_grid(attributes, max_error, max_units, rng)
    gram = GramAttributes(attributes)
    return gram.convert_units(_grow_grid(gram, max_error, max_units, rng))


def _grow_grid(
    attributes: _TrainingData, max_error: float, max_units: int, rng: np.random.Generator
) -> FloatArray:
    """Run `grow_map` until the mean squared distance is at most `max_error`."""
    initial_indices = rng.choice(len(attributes), 4, replace=len(attributes) < 4)
    selection = _build_membership_matrix(np.arange(len(attributes)), initial_indices)
    grid = attributes.compute_weighted_sums(selection).reshape(2, 2, -1)
    while True:
        grid = _train_map(grid, attributes)
        rows, cols, width = grid.shape
        unit_indices, errors = find_best_matching_units(attributes, grid.reshape(-1, width))
        if errors.mean() <= max_error or rows * cols >= max_units:
            return grid
        row, col = divmod(int(np.bincount(unit_indices, errors).argmax()), cols)
        grid = _insert_units(grid, row, col, attributes)


def find_best_matching_units(
    attributes: _TrainingData, units: FloatArray
) -> tuple[IntArray, FloatArray]:
    """Return, for each work, the index of the nearest of `units` and the squared distance to it."""
    squared_distances = attributes.compute_squared_distances(units, clip=False)
    return squared_distances.argmin(axis=1), np.maximum(squared_distances.min(axis=1), 0)


def _build_membership_matrix(labels: IntArray, values: IntArray) -> FloatArray:
    """Return a matrix whose element ``[i, j]`` is 1 if ``values[i] == labels[j]``, or else 0."""
    return (values[:, None] == labels).astype(np.float32)


def _train_map(grid: FloatArray, attributes: _TrainingData) -> FloatArray:
    """Run batch training: each unit becomes a Gaussian-weighted mean of nearby units' works."""
    coordinates = np.indices(grid.shape[:2]).reshape(2, -1).T
    squared_grid_distances = np.square(coordinates[:, None] - coordinates).sum(axis=2)
    units = grid.reshape(len(coordinates), -1)
    membership = np.zeros((len(units), len(attributes)), np.float32)
    sums = np.zeros_like(units)
    for radius in _NEIGHBOURHOOD_RADII:
        unit_indices, _ = find_best_matching_units(attributes, units)
        previous_membership = membership
        membership = _build_membership_matrix(unit_indices, np.arange(len(units)))
        sums += attributes.compute_weighted_sums(membership - previous_membership)  # mostly zeros
        log_kernel = np.where(
            membership.any(axis=1), -squared_grid_distances / (2 * radius**2), -np.inf
        )
        # Relative to each row's maximum, so that an empty unit follows the nearest occupied one.
        kernel = np.exp(log_kernel - log_kernel.max(axis=1, keepdims=True))
        kernel[kernel < 1e-9] = 0
        weights = (kernel / (kernel @ membership.sum(axis=1))[:, None]).astype(np.float32)
        units = weights @ sums
    return units.reshape(grid.shape)


def _insert_units(grid: FloatArray, row: int, col: int, attributes: _TrainingData) -> FloatArray:
    """Insert a row or a column between ``grid[row, col]`` and its most dissimilar neighbour."""
    neighbours = np.array([(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)])
    neighbours = neighbours[((neighbours >= 0) & (neighbours < grid.shape[:2])).all(axis=1)]
    differences = grid[tuple(neighbours.T)] - grid[row, col]
    farthest = neighbours[attributes.compute_squared_lengths(differences).argmax()]
    axis = int(farthest[0] == row)
    position = max(farthest[axis], (row, col)[axis])
    new_units = grid.take([position - 1, position], axis=axis).mean(axis=axis)
    return np.insert(grid, position, new_units, axis=axis)
