"""A two-dimensional UMAP embedding of a layer.

This is the paper's algorithm with umap-learn's defaults, on exact neighbours and initialized from
the principal components. umap-learn itself is not used because it compiles for most of a minute on
first use.

References
----------
McInnes, Healy and Melville (2018), arXiv:1802.03426.
"""

import numpy as np
from numba import njit
from scipy import sparse

from vasari.analytics.neighbours import find_neighbours_by_other_artists
from vasari.analytics.studies.pca import compute_principal_components
from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray, IntArray

_NEIGHBOUR_COUNT = 15  # including the work itself
_PCA_COMPONENT_COUNT = 50  # dimensions of the neighbour search
_CURVE_A, _CURVE_B = 1.577, 0.895  # of 1 / (1 + a d^2b), for a minimum distance of 0.1
_NEGATIVE_SAMPLE_COUNT = 5
_MAX_GRADIENT = 4.0
_MAX_GAP = 1.0


def compute_umap_layout(points: FloatArray, *, seed: int = 0) -> FloatArray:
    """Embed points in two dimensions, and shrink the empty gaps between clusters.

    Parameters
    ----------
    points : ndarray of shape (works, features)
        At least two points.
    seed : int
        Seed for the initial jitter and for negative sampling.

    Returns
    -------
    float32 ndarray of shape (works, 2)
        Coordinates, centred on 0.
    """
    rng = np.random.default_rng(seed)
    reduced = compute_principal_components(points, _PCA_COMPONENT_COUNT).scores
    initial = np.pad(reduced, ((0, 0), (0, 1)))[:, :2]
    initial = initial * (10 / (np.ptp(initial) or 1)) + rng.normal(0, 1e-3, initial.shape)
    layout = _optimize_layout(initial, build_fuzzy_graph(reduced), int(rng.integers(2**63)))
    for _ in range(2):  # in the first pass, a distant cluster dominates the principal axes
        layout = np.apply_along_axis(_close_gaps, 0, compute_principal_components(layout, 2).scores)
    return (layout - layout.mean(axis=0)).astype(np.float32)


def build_fuzzy_graph(points: FloatArray) -> sparse.coo_array:
    """Build the fuzzy union of the directed nearest-neighbour graph of `points`.

    Returns
    -------
    coo_array of shape (works, works)
        Symmetric membership strengths, from 0 to 1.
    """
    size, k = len(points), min(_NEIGHBOUR_COUNT, len(points)) - 1
    neighbours, distances = find_neighbours_by_other_artists(points, np.full((size, 1), -1), k)
    excess = distances - distances[:, :1]
    low, high = np.full((size, 1), -10.0), np.full((size, 1), 10.0)
    for _ in range(24):  # bisect on the log bandwidth until each row sums to log2(k + 1)
        middle = (low + high) / 2
        strengths = np.exp(-excess / (np.exp(middle) * (distances.mean() or 1)))
        is_too_wide = strengths.sum(axis=1, keepdims=True) > np.log2(k + 1)
        low, high = np.where(is_too_wide, low, middle), np.where(is_too_wide, middle, high)
    edges = np.repeat(np.arange(size), k), neighbours.ravel()
    graph = sparse.csr_array((strengths.ravel(), edges), shape=(size, size))
    graph = graph + graph.T - graph * graph.T
    graph.data[graph.data < 1e-3] = 0  # too weak to be sampled in any epoch
    graph.eliminate_zeros()
    return graph.tocoo()


def _close_gaps(coordinates: FloatArray) -> FloatArray:
    """Limit the gaps between sorted `coordinates` to `_MAX_GAP`, preserving their order.

    Distances between clusters are not meaningful in UMAP, and would take up most of the figure.
    """
    order = np.argsort(coordinates, kind="stable")
    gaps = np.minimum(np.diff(coordinates[order], prepend=coordinates.min()), _MAX_GAP)
    return np.cumsum(gaps)[np.argsort(order)]


def _optimize_layout(initial: FloatArray, graph: sparse.coo_array, seed: int) -> FloatArray:
    """Run stochastic gradient descent, sampling an edge of strength s once every 1 / s epochs."""
    epoch_count = 400 if len(initial) <= 10_000 else 200
    heads, tails, periods = graph.row.astype(np.int32), graph.col.astype(np.int32), 1 / graph.data
    layout, next_epoch, rng_state = initial.copy(), periods.copy(), np.uint64(seed)
    with create_progress_bar("Laying out the map", epoch_count, "epochs") as progress_bar:
        for epoch in range(epoch_count):
            edges = np.flatnonzero(next_epoch <= epoch + 1)
            next_epoch[edges] += periods[edges]
            learning_rate = 1 - epoch / epoch_count
            rng_state = np.uint64(
                _run_sgd_epoch(layout, heads[edges], tails[edges], learning_rate, rng_state)
            )
            progress_bar.update()
    return layout


@njit(cache=True, nogil=True)
def _run_sgd_epoch(
    layout: FloatArray, heads: IntArray, tails: IntArray, learning_rate: float, rng_state: np.uint64
) -> np.uint64:
    """Attract the endpoints of each edge and repel its head from random points, in place.

    `rng_state` is the state of a linear congruential generator. Return its next state.
    """
    for edge in range(len(heads)):
        head, other = heads[edge], np.int64(tails[edge])
        for sample in range(1 + _NEGATIVE_SAMPLE_COUNT):  # sample 0 is the edge itself
            dx, dy = layout[head, 0] - layout[other, 0], layout[head, 1] - layout[other, 1]
            squared_distance = dx * dx + dy * dy
            if squared_distance > 0:
                power = _CURVE_A * np.float32(squared_distance) ** np.float32(_CURVE_B)
                gradient = 1 / (0.001 + squared_distance) if sample else -power / squared_distance
                gradient *= 2 * _CURVE_B / (1 + power)
                dx = learning_rate * min(max(gradient * dx, -_MAX_GRADIENT), _MAX_GRADIENT)
                dy = learning_rate * min(max(gradient * dy, -_MAX_GRADIENT), _MAX_GRADIENT)
                layout[head, 0] += dx
                layout[head, 1] += dy
                if sample == 0:
                    layout[other, 0] -= dx
                    layout[other, 1] -= dy
            rng_state = rng_state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = np.int64(
                ((rng_state >> np.uint64(32)) * np.uint64(len(layout))) >> np.uint64(32)
            )
    return rng_state
