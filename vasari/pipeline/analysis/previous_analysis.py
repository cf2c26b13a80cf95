"""The results of the previous analysis, reindexed for the works of the next."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from vasari.graph.analysis_inputs import read_vectors
from vasari.graph.connection import Graph
from vasari.graph.similarity_edges import count_edges, read_network
from vasari.records.analysis import Network
from vasari.records.arrays import FloatArray
from vasari.session.cache import ArrayCache
from vasari.session.stored_analysis import deserialize_network


class PreviousAnalysis:
    """Reads from the previous analysis's `cache` if it matches the graph, else from the graph.

    Every result is indexed by `work_ids`, the works of the next analysis.
    """

    def __init__(self, graph: Graph, cache: ArrayCache, work_ids: Sequence[str]) -> None:
        self._graph, self._cache, self._work_ids = graph, cache, work_ids
        cached = cache.load("ids")
        self._new_indices = pd.Index(work_ids).get_indexer(cached["ids"]) if cached else None

    def load_network(self, layer: str) -> Network:
        """Load the stored edges of `layer`."""
        if self._new_indices is not None and (cached := self._cache.load(f"network-{layer}")):
            network = deserialize_network(cached).reindex(self._new_indices, len(self._work_ids))
            if len(network.later) == count_edges(self._graph, layer):
                return network
        return read_network(self._graph, layer, self._work_ids)

    def load_vectors(self, layer: str) -> FloatArray:
        """Load the stored vectors of `layer`. The row of a new work is NaN."""
        cached = self._load_cached_rows("vectors", layer)
        return read_vectors(self._graph, layer, self._work_ids) if cached is None else cached

    def load_scores(self, layer: str) -> FloatArray | None:
        """Load the stored scores in `layer`, with NaN for a new work, or None if not cached."""
        return self._load_cached_rows("scores", layer)

    def _load_cached_rows(
        self, kind: Literal["vectors", "scores"], layer: str
    ) -> FloatArray | None:
        if self._new_indices is None or not (cached := self._cache.load(f"{kind}-{layer}")):
            return None
        previous_rows, is_retained = cached[kind], self._new_indices >= 0
        shape = len(self._work_ids), previous_rows.shape[1]
        rows = np.full(shape, np.nan, dtype=previous_rows.dtype)
        rows[self._new_indices[is_retained]] = previous_rows[is_retained]
        return rows
