"""Hierarchical clustering with a GHSOM: a unit with a high error is expanded into a child map.

References
----------
Rauber, Merkl and Dittenbach (2002); Malondkar, Corizzo, Kiringa, Ceci and Japkowicz (2019).
"""

from dataclasses import dataclass

import numpy as np

from vasari.analytics.ghsom.attributes import Attributes
from vasari.analytics.ghsom.growing_map import find_best_matching_units, grow_map
from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray, IntArray

DEFAULT_TAU1 = 0.6
MAX_DEPTH = 3

_MAX_TRAINING_WORKS = 3000
_MIN_WORKS_TO_SPLIT = 12


@dataclass(frozen=True)
class Cluster:
    """The works assigned to one unit.

    Attributes
    ----------
    path : tuple of int
        One-based number on each level: (3, 2) is the second cluster within the third.
    work_indices : ndarray of shape (size,)
        The works, nearest to the unit first.
    quantization_errors : ndarray of shape (size,)
        Their squared distances from the unit.
    """

    path: tuple[int, ...]
    work_indices: IntArray
    quantization_errors: FloatArray

    @property
    def name(self) -> str:
        """The `path` joined with dots, such as ``"3.2"``."""
        return ".".join(map(str, self.path))


def fit_ghsom(
    attributes: Attributes, *, tau1: float = DEFAULT_TAU1, tau2: float | None = None, seed: int = 0
) -> list[Cluster]:
    """Cluster works hierarchically, to at most `MAX_DEPTH` levels.

    Parameters
    ----------
    attributes : Attributes
        The works.
    tau1 : float
        Breadth: a map grows until its mean squared error is at most this fraction of the variance
        of its works.
    tau2 : float, optional
        Depth: a unit gets a child map if its mean squared error exceeds this fraction of the
        variance of all works. By default, it is set so that half of the first level is expanded.
    seed : int
        Seed for sampling and initialization.

    Returns
    -------
    list of Cluster
        The clusters of all levels, each followed by its descendants.
    """
    root = _build_root_cluster(attributes)
    level = _split_cluster(attributes, root, tau1, seed)
    errors = [cluster.quantization_errors.mean() for cluster in level]
    max_error = np.median(errors) if tau2 is None else tau2 * root.quantization_errors.mean()
    clusters = list(level)
    for depth in range(2, MAX_DEPTH + 1):
        parents = [
            cluster
            for cluster in level
            if cluster.quantization_errors.mean() > max_error
            and len(cluster.work_indices) >= _MIN_WORKS_TO_SPLIT
        ]
        level = []
        with create_progress_bar(f"Clustering level {depth}", len(parents), "maps") as progress_bar:
            for parent in parents:
                if len(children := _split_cluster(attributes, parent, tau1, seed)) > 1:
                    level += children
                progress_bar.update()
        clusters += level
    return sorted(clusters, key=lambda cluster: cluster.path)


def assign_bounded_clusters(attributes: Attributes, max_size: int, *, seed: int = 0) -> IntArray:
    """Split the first-level clusters recursively until each has at most `max_size` works.

    A cluster that no map can split is cut into chunks in index order.

    Returns
    -------
    ndarray of shape (works,)
        Cluster labels, numbered from 0.
    """
    labels, next_label = np.empty(len(attributes), dtype=np.int64), 0
    stack = _split_cluster(attributes, _build_root_cluster(attributes), DEFAULT_TAU1, seed)
    while stack:
        cluster = stack.pop()
        size = len(cluster.work_indices)
        if (
            size > max_size
            and len(children := _split_cluster(attributes, cluster, DEFAULT_TAU1, seed)) > 1
        ):
            stack += children
            continue
        for chunk in np.array_split(np.sort(cluster.work_indices), -(-size // max_size)):
            labels[chunk], next_label = next_label, next_label + 1
    return labels


def _build_root_cluster(attributes: Attributes) -> Cluster:
    """Return the cluster of all works, with errors relative to the mean of an even sample."""
    indices = np.arange(len(attributes))
    sample = attributes.take(indices[:: len(indices) // _MAX_TRAINING_WORKS + 1])
    weights = np.full((1, len(sample)), 1 / len(sample), dtype=np.float32)
    _, errors = _assign_units(attributes, indices, sample.compute_weighted_sums(weights))
    return Cluster((), indices, errors)


def _split_cluster(
    attributes: Attributes, parent: Cluster, tau1: float, seed: int
) -> list[Cluster]:
    """Grow a map on the works of `parent`, and return its non-empty units in grid order."""
    rng = np.random.default_rng([seed, *parent.path])
    indices = np.sort(parent.work_indices)
    sample = attributes.take(rng.permutation(indices)[:_MAX_TRAINING_WORKS])
    max_units = int(np.clip(np.sqrt(len(indices)) / 1.5, 4, 20))
    grid = grow_map(sample, tau1, max_units, rng)
    unit_indices, errors = _assign_units(attributes, indices, grid.reshape(-1, grid.shape[2]))
    order = np.lexsort((errors, unit_indices))
    groups = np.split(order, np.flatnonzero(np.diff(unit_indices[order])) + 1)
    return [
        Cluster((*parent.path, number), indices[group], errors[group])
        for number, group in enumerate(groups, 1)
    ]


def _assign_units(
    attributes: Attributes, work_indices: IntArray, units: FloatArray
) -> tuple[IntArray, FloatArray]:
    """Apply `find_best_matching_units` to the works at `work_indices`, in batches."""
    batches = np.array_split(work_indices, -(-len(work_indices) // _MAX_TRAINING_WORKS))
    unit_indices, errors = zip(
        *(find_best_matching_units(attributes.take(batch), units) for batch in batches), strict=True
    )
    return np.concatenate(unit_indices), np.concatenate(errors)
