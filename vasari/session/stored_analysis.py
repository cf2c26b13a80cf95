"""Lazy access to the stored analysis as arrays, read from the cache or else from the graph."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from vasari.analytics.multiplex import Multiplex, compute_layer_points
from vasari.analytics.region_discount import RegionDiscount, get_region_counts
from vasari.analytics.timeline import Timeline
from vasari.errors import NotFound
from vasari.graph.analysis import read_layers, read_vocabulary
from vasari.graph.analysis_inputs import read_vectors, read_work_properties, read_works
from vasari.graph.similarity_edges import read_network
from vasari.lazy_mapping import LazyMapping
from vasari.records.analysis import Layer, LayerVectors, Network, Vocabulary
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.scores import (
    CREDIT_SMOOTHING,
    CREDIT_SMOOTHING_VERSION,
    REGION_DISCOUNT_VERSION,
)
from vasari.session.analysis_state import require_current_state, sort_works
from vasari.session.cache import ArrayCache, NamedArrays
from vasari.session.session import Session
from vasari.text import normalize_search_text


class StoredAnalysis:
    """The current analysis of a workspace. Each attribute is loaded on first use.

    All arrays index works by their row in `works`.

    Raises
    ------
    NotAnalysed
        If the analysis is missing, incomplete or stale.
    TooLittleData
        If `require_scores` is true and the analysis has no scores.
    """

    def __init__(self, session: Session, *, require_scores: bool = True) -> None:
        self.graph = session.graph
        self.state = require_current_state(self.graph, require_scores=require_scores)
        self.cache = ArrayCache(session.cache_directory, self.state.run_id)

    @cached_property
    def works(self) -> pd.DataFrame:
        """One row per work, scored works first. `read_works` and `sort_works` list the columns."""
        return sort_works(read_works(self.graph))

    @cached_property
    def ids(self) -> list[str]:
        """The `id` column of `works`, cached to avoid reading the other columns."""
        return self.cache.get_or_compute("ids", lambda: serialize_ids(self.works))["ids"].tolist()

    @cached_property
    def timeline(self) -> Timeline:
        """The timeline of the scored works, cached to avoid reading `works`."""
        arrays = self.cache.get_or_compute("timeline", lambda: self.multiplex.timeline.to_arrays())
        return Timeline.from_arrays(arrays)

    @cached_property
    def layers(self) -> dict[str, Layer]:
        """Every layer, by name."""
        return read_layers(self.graph)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The fitted palette and shape classes."""
        return read_vocabulary(self.graph)

    @cached_property
    def vectors(self) -> LayerVectors:
        """The vectors of each layer that is not an aggregate, loaded on each access."""
        names = [name for name, layer in self.layers.items() if not layer.members]
        return LazyMapping(names, self._load_vectors)

    @cached_property
    def networks(self) -> Mapping[str, Network]:
        """The network of each layer over the scored works, loaded on each access."""
        return LazyMapping(self.layers, self._load_network)

    @cached_property
    def multiplex(self) -> Multiplex:
        """The works, settings, layers, vectors and networks as a `Multiplex`."""
        return Multiplex(self.works, self.state.settings, self.layers, self.vectors, self.networks)

    @cached_property
    def region_discount(self) -> RegionDiscount:
        """The discount that the stored scores have, for the scored works."""
        if self.state.score_version < REGION_DISCOUNT_VERSION:
            return RegionDiscount(self.layers, np.full(self.state.scored_count, np.inf))
        return RegionDiscount(
            self.layers, get_region_counts(self.vectors)[: self.state.scored_count]
        )

    @property
    def credit_smoothing(self) -> float:
        """The smoothing that the stored creativity scores have."""
        return CREDIT_SMOOTHING if self.state.score_version >= CREDIT_SMOOTHING_VERSION else 0

    def compute_layer_points(self, layer: str) -> FloatArray:
        """Compute the scaled vectors of `layer`, with one row per work."""
        return compute_layer_points(layer, self.layers, self.vectors)

    def select_works_until(self, year: int | None) -> IntArray:
        """Return the indices of the scored works up to the end of `year`, or of all for None.

        Raises
        ------
        TooLittleData
            If they are too few to score.
        """
        indices = np.flatnonzero(self.timeline.time < (np.inf if year is None else year + 1))
        self.timeline.take(indices).check_scorable()
        return indices

    def get_subnetwork(self, layer: str, work_indices: IntArray) -> Network:
        """Return the edges of `layer` among `work_indices`, such as from `select_works_until`."""
        network = self.networks[layer]
        if len(work_indices) == network.size:
            return network
        from vasari.analytics.networks import extract_subnetwork

        rebalance = self.state.settings.balance == "top-k"
        return extract_subnetwork(network, self.timeline, work_indices, rebalance=rebalance)

    def omit_works(self, hidden_ids: frozenset[str]) -> tuple[list[str], Mapping[str, Network]]:
        """Return the scored ids that are not in `hidden_ids`, and the stored edges among them."""
        scored_ids = self.ids[: self.state.scored_count]
        is_visible = np.array([work_id not in hidden_ids for work_id in scored_ids], dtype=bool)
        if is_visible.all():
            return scored_ids, self.networks
        visible_ids = [work_id for work_id in scored_ids if work_id not in hidden_ids]
        new_indices = np.where(is_visible, is_visible.cumsum() - 1, -1)
        return visible_ids, LazyMapping(
            self.layers, lambda layer: self.networks[layer].reindex(new_indices, len(visible_ids))
        )

    def read_properties(self, *keys: str) -> pd.DataFrame:
        """Read the properties `keys`, such as scores or catalogue columns, for each of `works`."""
        return read_work_properties(self.graph, self.ids, keys)

    def resolve_layer_name(self, name: str) -> str:
        """Return the stored name of the layer `name`, ignoring case, accents and punctuation.

        Raises
        ------
        NotFound
            If there is no such layer.
        """
        for stored_name in self.layers:
            if normalize_search_text(stored_name) == normalize_search_text(name):
                return stored_name
        raise NotFound(f"There is no layer {name!r}. The layers are {', '.join(self.layers)}.")

    def _load_vectors(self, layer: str) -> FloatArray:
        def read_arrays() -> NamedArrays:
            return {"vectors": read_vectors(self.graph, layer, self.ids)}

        return self.cache.get_or_compute(f"vectors-{layer}", read_arrays)["vectors"]

    def _load_network(self, layer: str) -> Network:
        def read_arrays() -> NamedArrays:
            return serialize_network(
                read_network(self.graph, layer, self.ids[: self.state.scored_count])
            )

        return deserialize_network(self.cache.get_or_compute(f"network-{layer}", read_arrays))


def serialize_ids(works: pd.DataFrame) -> NamedArrays:
    """Convert the `id` column of `works` to the arrays of a cache entry."""
    return {"ids": np.array(works["id"].tolist())}


def serialize_network(network: Network) -> NamedArrays:
    """Convert `network` to the arrays of a cache entry. Existing cache files use these keys."""
    return {
        "size": np.asarray(network.size),
        "earlier": network.earlier,
        "later": network.later,
        "similarity": network.similarity,
        "implication": network.implication,
    }


def deserialize_network(arrays: NamedArrays) -> Network:
    """Convert the result of `serialize_network` back to a network."""
    return Network(
        size=int(arrays["size"]),
        earlier=arrays["earlier"],
        later=arrays["later"],
        similarity=arrays["similarity"],
        implication=arrays["implication"],
    )
