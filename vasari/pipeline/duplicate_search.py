"""The search for duplicates among stored works, with a cache that spares an update most of them.

A search of a large collection caches the sketches of every work's views. An update compares the
sketches, and reads the fingerprints of only the works that are nearest to a changed one.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from vasari.analytics.duplicates.descriptors import VIEWS, compute_descriptors
from vasari.analytics.duplicates.detection import find_duplicates
from vasari.graph.analysis_inputs import read_fingerprints
from vasari.graph.connection import Graph
from vasari.records.arrays import BoolArray, IntArray, SketchArray
from vasari.records.fingerprints import FINGERPRINT_DTYPE
from vasari.session.cache import ArrayCache

_MIN_CACHED_WORKS = 4000
_SHORTLIST_SIZE = 50  # per query
_CACHE_ENTRY = "sketches-1"  # Raise the number when descriptors or sketches change.


def match_fingerprints(
    graph: Graph, works: pd.DataFrame, query_mask: BoolArray | None, cache_directory: Path
) -> tuple[pd.DataFrame, bool]:
    """Apply `find_duplicates` to `works`, which needs the columns `id`, `digest` and `extractor`.

    Returns
    -------
    pairs : DataFrame
        Row indices `a` and `b`, and a `score`. With `query_mask`, each pair includes a work for
        which the mask is true.
    is_complete : bool
        Whether every work has a fingerprint. One from a bundle has none.
    """
    cache, sketches = ArrayCache.open_shared(cache_directory), None
    indices: IntArray = np.arange(len(works))
    keys = pd.util.hash_pandas_object(works[["id", "digest", "extractor"]], index=False).to_numpy()
    with threadpool_limits(1):
        if len(works) >= _MIN_CACHED_WORKS:
            sketches, is_cached = _load_sketches(cache, keys)
            if query_mask is not None:
                indices = _shortlist_works(graph, works["id"], sketches, query_mask, is_cached)
        fingerprints = read_fingerprints(
            graph, works["id"].iloc[indices].tolist(), is_few=len(indices) < len(works)
        )
        has_fingerprint = np.ones(len(works), bool)
        has_fingerprint[indices] = list(map(bool, fingerprints))
        indices = indices[has_fingerprint[indices]]
        searched_sketches = None if sketches is None else sketches[indices]
        pairs = find_duplicates(
            list(filter(None, fingerprints)),
            query_indices=None if query_mask is None else np.flatnonzero(query_mask[indices]),
            sketches_out=searched_sketches,
        )
    if sketches is not None and searched_sketches is not None:
        sketches[indices] = searched_sketches
        cache.save(
            _CACHE_ENTRY, {"keys": keys[has_fingerprint], "sketches": sketches[has_fingerprint]}
        )
    pairs = pairs.assign(**{side: indices[pairs[side].to_numpy(int)] for side in "ab"})
    return pairs, bool(has_fingerprint.all())


def _load_sketches(cache: ArrayCache, keys: SketchArray) -> tuple[SketchArray, BoolArray]:
    """Return the sketches of the works with `keys`, and which were cached. The others are zeros."""
    sketches = np.zeros((len(keys), len(VIEWS), 2), np.uint64)
    arrays = cache.load(_CACHE_ENTRY)
    if arrays is None:
        return sketches, np.zeros(len(keys), bool)
    rows = pd.Index(arrays["keys"]).get_indexer(keys)
    sketches[rows >= 0] = arrays["sketches"][rows[rows >= 0]]
    return sketches, rows >= 0


def _shortlist_works(
    graph: Graph, ids: pd.Series, sketches: SketchArray, query_mask: BoolArray, is_cached: BoolArray
) -> IntArray:
    """Return the indices of the queries, the works nearest to them and the works not cached.

    If that could be over half of the works, return all. Queries' `sketches` are filled in place.
    """
    from vasari.analytics.duplicates.sketches import compute_sketches, find_nearest_works

    queries, uncached = np.flatnonzero(query_mask), np.flatnonzero(~is_cached)
    if len(queries) * _SHORTLIST_SIZE + len(uncached) > len(ids) / 2:
        return np.arange(len(ids))
    fingerprints = read_fingerprints(graph, ids.iloc[queries].tolist(), is_few=True)
    measured = queries[np.array(list(map(bool, fingerprints)), bool)]
    grey = np.frombuffer(b"".join(fingerprints), FINGERPRINT_DTYPE)["grey"]
    sketches[measured] = compute_sketches(compute_descriptors(grey, VIEWS))
    nearest = find_nearest_works(sketches, measured, _SHORTLIST_SIZE)
    return np.unique(np.concatenate([queries, uncached, nearest.ravel()]))
