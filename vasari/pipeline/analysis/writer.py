"""Storage of an analysis's results in the graph and in the cache."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from vasari._version import __version__
from vasari.analytics.multiplex import Multiplex
from vasari.analytics.neighbours import compute_locality_order
from vasari.graph.analysis import (
    begin_analysis,
    serialize_settings,
    update_state,
    write_layer_members,
    write_layers,
    write_node_properties,
    write_signatures,
)
from vasari.graph.similarity_edges import write_network
from vasari.pipeline.analysis.layer_members import LayerMembers, group_members_by_work
from vasari.pipeline.analysis.previous_analysis import PreviousAnalysis
from vasari.pipeline.decisions.links import LinkDecisions
from vasari.pipeline.influence.computed_links import write_influence_links
from vasari.records.analysis import AnalysisSettings, Network
from vasari.registry.layers import COMBINED_LAYER, FORMAL_LAYERS
from vasari.registry.scores import SCORE_VERSION, SCORES, list_layer_scores, list_score_columns
from vasari.session.analysis_state import compute_inputs_digest, has_precise_date
from vasari.session.cache import ArrayCache
from vasari.session.session import Session
from vasari.session.stored_analysis import serialize_ids, serialize_network

_UPDATE_TOLERANCE = 0.01  # Smaller than the change in a score when the collection is refitted.


class AnalysisWriter:
    """Writes the results of one analysis of `works`, between `mark_incomplete` and `mark_complete`.

    Attributes
    ----------
    written_edge_counts : dict of str to int
        For each layer, the number of edges that were created, changed or deleted.
    """

    def __init__(
        self, session: Session, works: pd.DataFrame, previous: PreviousAnalysis, *, is_update: bool
    ) -> None:
        self._graph, self._previous, self._is_update = session.graph, previous, is_update
        self._works, self._work_ids = works, works["id"].tolist()
        self._run_id = uuid.uuid4().hex[:12]
        self._cache = ArrayCache(session.cache_directory, self._run_id)
        self._members: dict[str, LayerMembers] = {}
        self.written_edge_counts: dict[str, int] = {}

    def mark_incomplete(self, settings: AnalysisSettings) -> None:
        """Mark the stored analysis as incomplete, so that no command shows partial results.

        `settings` are stored now, so that a rerun after an interruption uses them.
        """
        begin_analysis(self._graph, f"{self._run_id}-begun")
        update_state(self._graph, **serialize_settings(settings))

    def write_network(self, multiplex: Multiplex, layer: str, stored_network: Network) -> None:
        """Replace the `stored_network` of `layer` with that of `multiplex`."""
        network = multiplex.networks[layer]
        # An update creates too few edges for their order to matter.
        work_order = (
            np.arange(network.size)
            if self._is_update
            else compute_locality_order(multiplex.compute_points(layer)[: network.size])
        )
        self.written_edge_counts[layer] = write_network(
            self._graph, layer, self._work_ids, stored_network, network, work_order
        )
        self._cache.save(f"network-{layer}", serialize_network(network))
        if layer in multiplex.vectors:
            self._cache.save(f"vectors-{layer}", {"vectors": multiplex.vectors[layer]})

    def add_members(self, multiplex: Multiplex, layer: str, scores: pd.DataFrame) -> None:
        """Keep the works' `scores` in `layer`, and its derived vectors, for `write_members`.

        Outside the combined layer, an update skips scores that changed by less than the tolerance.
        """
        is_new = self._works["is_new"].to_numpy()
        scores = self._expand_scores(scores, list_layer_scores())
        values = scores.to_numpy(float, copy=True)
        is_changed = np.ones(len(values), dtype=bool)
        can_skip = self._is_update and layer != COMBINED_LAYER
        if can_skip and (previous_values := self._previous.load_scores(layer)) is not None:
            is_close = np.isclose(
                values, previous_values, rtol=0, atol=_UPDATE_TOLERANCE, equal_nan=True
            )
            is_changed = is_new | ~is_close.all(axis=1)
            values[~is_changed] = previous_values[~is_changed]
        is_derived = layer in FORMAL_LAYERS or multiplex.layers[layer].kind == "vision"
        vectors = multiplex.vectors[layer] if is_derived else None
        self._members[layer] = LayerMembers(
            scores.columns.tolist(), values, vectors, is_changed, is_new
        )
        self._cache.save(f"scores-{layer}", {"scores": values})

    def write_members(self, work_indices: Sequence[int]) -> None:
        """Write what `add_members` has kept for the works at `work_indices`."""
        write_layer_members(
            self._graph, group_members_by_work(self._members, self._work_ids, work_indices)
        )

    def write_works(self, multiplex: Multiplex, scores: pd.DataFrame) -> None:
        """Write the computed influence links, and each work's `scores`, duplicate and signature."""
        tolerance = _UPDATE_TOLERANCE if self._is_update else 0
        write_influence_links(self._graph, multiplex, self._cache, tolerance=tolerance)
        properties = self._expand_scores(scores, SCORES)
        properties["duplicate_of"] = self._works["duplicate_of"].to_numpy()
        write_node_properties(self._graph, self._work_ids, properties)
        LinkDecisions(self._graph).update_edges()  # This follows `duplicate_of`.
        changed_works = self._works[self._works["is_changed"]]
        write_signatures(
            self._graph, changed_works["id"].tolist(), changed_works["signature"].tolist()
        )

    def mark_complete(
        self,
        multiplex: Multiplex,
        unscored_reason: str | None,
        *,
        is_approximate: bool,
        has_approximate_neighbours: bool,
    ) -> None:
        """Write the layers and the analysis state, and delete the caches of other analyses.

        `is_approximate` is stored as `AnalysisState.updated`.
        """
        write_layers(self._graph, multiplex.layers.values())
        self._cache.save("ids", serialize_ids(self._works))
        self._cache.save("timeline", multiplex.timeline.to_arrays())
        update_state(
            self._graph,
            run=self._run_id,
            finished=datetime.now(UTC).isoformat(timespec="seconds"),
            version=__version__,
            extractor=self._works["extractor"].iloc[0],
            inputs=compute_inputs_digest(self._works),
            scored=0 if unscored_reason else len(multiplex.timeline),
            unscored=unscored_reason,
            updated=is_approximate or None,
            approximate_neighbours=has_approximate_neighbours or None,
            score_version=SCORE_VERSION,
            complete=True,
            current=True,
        )
        self._cache.delete_other_runs()

    def _expand_scores(self, scores: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
        """Expand the scored works' `scores` to all works, with the columns of the scores `names`.

        A second reproduction gets its representative's scores, and an unscored work gets NaN.
        """
        representative_ids = self._works["duplicate_of"].fillna(self._works["id"])
        row_indices = pd.Index(self._work_ids).get_indexer(representative_ids)
        row_indices = np.where(has_precise_date(self._works), row_indices, -1)
        return scores.reindex(row_indices, columns=list_score_columns(names))
