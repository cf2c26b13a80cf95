"""A Faiss inverted file that proposes the candidates of the approximate search.

References
----------
Douze et al. (2024), "The Faiss library", arXiv:2401.08281.
"""

from math import isqrt

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

from vasari.analytics.neighbour_search.blocks import fit_rotation
from vasari.analytics.neighbour_search.problem import split_rows
from vasari.records.arrays import FloatArray, IntArray

_MAX_AXIS_COUNT = 96
_BITS_PER_AXIS = 4
_TRAINING_POINTS_PER_LIST = 50
_BATCH_SIZE = 4096
_SEED = 0


class InvertedFile:
    """The works ``points[order]``, in k-means clusters (lists) of quantized codes.

    The index and its results depend neither on chance nor on the number of threads.
    """

    def __init__(self, points: FloatArray, order: IntArray) -> None:
        self._list_count = min(2 * isqrt(len(order)), len(order) // _TRAINING_POINTS_PER_LIST)
        with threadpool_limits(1):
            self._queries, candidates = _reduce_points(points, order)
            axis_count = candidates.shape[1]
            self._index = faiss.IndexIVFPQFastScan(
                faiss.IndexFlatL2(axis_count),
                axis_count,
                self._list_count,
                axis_count,
                _BITS_PER_AXIS,
            )
            self._index.cp.seed = self._index.pq.cp.seed = _SEED
            self._index.cp.max_points_per_centroid = _TRAINING_POINTS_PER_LIST
            self._index.train(candidates)
            self._index.add(candidates)

    def find_positions(
        self, work_indices: IntArray, positions: range, count: int, list_fraction: float
    ) -> IntArray:
        """Find about the `count` nearest of `positions` in `order`, for each of `work_indices`.

        Only the nearest `list_fraction` of the lists is searched. Rows are padded with -1.
        """
        selector = faiss.IDSelectorRange(positions.start, positions.stop)
        parameters = faiss.SearchParametersIVF()
        parameters.sel = selector
        parameters.nprobe = max(round(list_fraction * self._list_count), 1)
        faiss.omp_set_num_threads(1)  # OpenMP keeps this setting for each calling thread.
        return self._index.search(self._queries[work_indices], count, params=parameters)[1]


def _reduce_points(points: FloatArray, order: IntArray) -> tuple[FloatArray, FloatArray]:
    """Return every work as a query, and the works of `order` as candidates, on fewer axes.

    Both have the leading principal coordinates. A candidate has the norm of the other coordinates
    on one more axis, where a query has 0. A random rotation then gives all axes a similar variance,
    which Faiss's 8-bit distance tables need.
    """
    mean, axes = fit_rotation(points)
    axis_count = min(len(axes), _MAX_AXIS_COUNT)
    gaussian = np.random.default_rng(_SEED).normal(size=(axis_count, axis_count))
    rotation = np.linalg.qr(gaussian).Q.astype(np.float32)
    queries = np.empty((len(points), axis_count), np.float32)
    residual_norms = np.empty(len(points), np.float32)
    for rows in split_rows(np.arange(len(points)), _BATCH_SIZE):
        centred = points[rows] - mean
        leading = centred @ axes[:, : axis_count - 1]
        queries[rows] = leading @ rotation[:-1]
        squared_norms = np.square(centred).sum(axis=1) - np.square(leading).sum(axis=1)
        residual_norms[rows] = np.sqrt(np.maximum(squared_norms, 0))
    return queries, queries[order] + residual_norms[order, None] * rotation[-1]
