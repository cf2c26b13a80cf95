"""Search for candidate duplicates by descriptor similarity.

Every view of a query is looked up among the full-image descriptors of the other works. A large
collection uses an inverted index: spherical k-means assigns the works to cells, and a view probes
only the nearest cells, in which it compares sketches before descriptors.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from vasari.analytics.duplicates.descriptors import VIEWS, compute_descriptors
from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray, IntArray, PixelArray, SketchArray

MIN_SIMILARITY = 0.65
MIN_SECONDARY_SIMILARITY = 0.8  # below this, only a query's best candidate is returned
MAX_CANDIDATES = 6  # per query

_MAX_EXHAUSTIVE_WORKS = 4000
_MAX_EXHAUSTIVE_QUERIES = 20  # fewer than repay the fitting of cells
_WORKS_PER_CELL = 200
_CELLS_PER_WORK = 3
_PROBE_COUNT = 4
_WORK_BATCH_SIZE = 1024
_SCORE_BATCH_SIZE = 2**20

type _Hits = tuple[IntArray, IntArray, FloatArray]  # rows of the views, work indices and cosines


def find_candidates(
    grey: PixelArray,
    query_indices: IntArray,
    candidate_indices: IntArray,
    sketches_out: SketchArray | None = None,
) -> pd.DataFrame:
    """Find the works that are most similar to some view of each query.

    Parameters
    ----------
    grey : ndarray of shape (works, GREY_SIDE, GREY_SIDE)
        Greyscale images of the fingerprints.
    query_indices, candidate_indices : ndarray of int
        The works to search for, and the works to search among.
    sketches_out : ndarray of shape (works, views, 2), optional
        Its rows `query_indices` receive the sketches of those works' views.

    Returns
    -------
    DataFrame
        Up to `MAX_CANDIDATES` rows per query, with the columns `query_index`, `match_index`,
        `view_index` (into `VIEWS`) and `similarity` (a cosine, at least `MIN_SIMILARITY`).
    """
    tables, batches = [], _split_batches(query_indices)
    with (
        create_progress_bar("Looking for duplicates", len(query_indices), "works") as progress_bar,
        ThreadPoolExecutor(thread_count := os.process_cpu_count()) as executor,
    ):
        index = _build_index(grey, candidate_indices, len(query_indices))
        search_batch = partial(_search_batch, grey, index, sketches_out)
        results = executor.map(search_batch, batches, buffersize=thread_count)
        for batch, table in zip(batches, results, strict=True):
            tables.append(table)
            progress_bar.update(len(batch))
    return pd.concat(tables)


def _split_batches(work_indices: IntArray) -> list[IntArray]:
    """Split `work_indices` into nearly equal batches of at most `_WORK_BATCH_SIZE`."""
    return np.array_split(work_indices, 1 + len(work_indices) // _WORK_BATCH_SIZE)


def _build_index(
    grey: PixelArray, work_indices: IntArray, query_count: int
) -> _ExhaustiveIndex | _InvertedIndex:
    """Index the full-image descriptors of `work_indices`, for a search of `query_count` works."""
    descriptors = np.concatenate(
        [
            compute_descriptors(grey[batch], VIEWS[:1])[:, 0]
            for batch in _split_batches(work_indices)
        ]
    )
    if len(work_indices) <= _MAX_EXHAUSTIVE_WORKS or query_count <= _MAX_EXHAUSTIVE_QUERIES:
        return _ExhaustiveIndex(work_indices, descriptors)
    return _InvertedIndex(work_indices, descriptors)


class _ExhaustiveIndex:
    """The works `work_indices`, each of whose `descriptors` is compared with every view."""

    def __init__(self, work_indices: IntArray, descriptors: FloatArray) -> None:
        self._work_indices, self._descriptors = work_indices, descriptors

    def search_views(self, views: FloatArray, query_indices: IntArray) -> _Hits:
        """Find the best matches of `views`, which has every view of each of `query_indices`."""
        hits = [(np.empty(0, int), np.empty(0, int), np.empty(0, np.float32))]
        batch_size = 1 + _SCORE_BATCH_SIZE // (1 + len(self._descriptors))
        for start in range(0, len(views), batch_size):
            scores = views[start : start + batch_size] @ self._descriptors.T
            rows, cols, similarities = _select_top_scores(scores)
            hits.append((start + rows, self._work_indices[cols], similarities))
        view_rows, match_indices, similarities = map(np.concatenate, zip(*hits, strict=True))
        return view_rows, match_indices, similarities


class _InvertedIndex:
    """The works `work_indices` in cells, with the sketches of their `descriptors`."""

    def __init__(self, work_indices: IntArray, descriptors: FloatArray) -> None:
        from vasari.analytics.duplicates.sketches import compute_sketches  # Imports numba.

        self._centroids = _fit_centroids(descriptors, len(work_indices) // _WORKS_PER_CELL)
        cells = _assign_cells(descriptors, self._centroids, _CELLS_PER_WORK)
        self._cells = [work_indices[rows] for rows in cells]
        self._descriptors = np.zeros((work_indices.max() + 1, descriptors.shape[1]), np.float32)
        self._descriptors[work_indices] = descriptors
        self._sketches = compute_sketches(self._descriptors)

    def search_views(self, views: FloatArray, query_indices: IntArray) -> _Hits:
        """Find the best matches of `views`, which has every view of each of `query_indices`."""
        from vasari.analytics.duplicates.sketches import compute_sketches, search_cell

        shape, view_sketches = (len(query_indices), MAX_CANDIDATES), compute_sketches(views)
        match_indices, view_indices = np.full(shape, -1), np.full(shape, -1)
        similarities = np.full(shape, -1, np.float32)
        probes = _assign_cells(views, self._centroids, _PROBE_COUNT)
        for probing_rows, cell in zip(probes, self._cells, strict=True):
            search_cell(
                views,
                view_sketches,
                probing_rows,
                query_indices,
                cell,
                self._descriptors,
                self._sketches,
                (MIN_SIMILARITY, MIN_SECONDARY_SIMILARITY),
                (match_indices, view_indices, similarities),
            )
        slots = np.nonzero(match_indices >= 0)
        view_rows = slots[0] * len(VIEWS) + view_indices[slots]
        return view_rows, match_indices[slots], similarities[slots]


def _fit_centroids(vectors: FloatArray, cell_count: int, iterations: int = 5) -> FloatArray:
    """Fit `cell_count` unit centroids to `vectors` by spherical k-means."""
    centroids = vectors[np.random.default_rng(0).choice(len(vectors), cell_count, replace=False)]
    for _ in range(iterations):
        cells = _assign_cells(vectors, centroids, 1)
        sums = np.array([vectors[rows].sum(axis=0) for rows in cells])
        centroids = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)
    return centroids


def _assign_cells(vectors: FloatArray, centroids: FloatArray, k: int) -> list[IntArray]:
    """List, for each of `centroids`, the rows of `vectors` with it among their `k` nearest."""
    k = min(k, len(centroids))
    nearest = np.empty((len(vectors), k), np.int32)
    batch_size = _SCORE_BATCH_SIZE // len(centroids)
    for start in range(0, len(vectors), batch_size):
        scores = vectors[start : start + batch_size] @ centroids.T
        for rank in range(k):
            nearest[start : start + batch_size, rank] = cols = scores.argmax(axis=1)
            scores[np.arange(len(scores)), cols] = -2
    cell_indices = nearest.ravel()
    stops = np.cumsum(np.bincount(cell_indices, minlength=len(centroids)))
    return np.split(np.argsort(cell_indices, kind="stable") // k, stops[:-1])


def _search_batch(
    grey: PixelArray,
    index: _ExhaustiveIndex | _InvertedIndex,
    sketches_out: SketchArray | None,
    query_indices: IntArray,
) -> pd.DataFrame:
    """Return the rows of `find_candidates` for one batch of `query_indices`."""
    views = compute_descriptors(grey[query_indices], VIEWS)
    if sketches_out is not None:
        from vasari.analytics.duplicates.sketches import compute_sketches  # Imports numba.

        sketches_out[query_indices] = compute_sketches(views)
    view_rows, match_indices, similarities = index.search_views(
        views.reshape(len(query_indices) * len(VIEWS), -1), query_indices
    )
    positions, view_indices = np.divmod(view_rows, len(VIEWS))
    table = pd.DataFrame(
        {
            "query_index": query_indices[positions],
            "match_index": match_indices,
            "view_index": view_indices,
            "similarity": similarities,
        }
    )
    table = table[table.query_index != table.match_index]
    table = table.sort_values("similarity", ascending=False, kind="stable")
    table = table.drop_duplicates(["query_index", "match_index"])
    rank = table.groupby("query_index").cumcount()
    return table[
        (rank == 0) | ((rank < MAX_CANDIDATES) & (table.similarity >= MIN_SECONDARY_SIMILARITY))
    ]


def _select_top_scores(scores: FloatArray) -> tuple[IntArray, IntArray, FloatArray]:
    """Return the rows, columns and values of each row's top `scores`, down to `MIN_SIMILARITY`.

    A row yields up to ``MAX_CANDIDATES + 1``, because one of them may be the query itself.
    """
    rows = np.flatnonzero(scores.max(axis=1, initial=-1) >= MIN_SIMILARITY)
    scores = scores[rows]
    hits = [(rows[:0], rows[:0], np.empty(0, np.float32))]
    while len(rows) and len(hits) <= MAX_CANDIDATES + 1:
        cols = scores.argmax(axis=1)
        hits.append((rows, cols, scores[np.arange(len(rows)), cols]))
        scores[np.arange(len(rows)), cols] = -1
        has_more = scores.max(axis=1) >= MIN_SIMILARITY
        rows, scores = rows[has_more], scores[has_more]
    all_rows, all_cols, values = map(np.concatenate, zip(*hits, strict=True))
    return all_rows, all_cols, values
