"""The sequence of steps of a full analysis or an update."""

import logging
from dataclasses import replace

import numpy as np
import pandas as pd

from vasari.analytics.ghsom.network import build_ghsom_network
from vasari.analytics.ghsom.slots import SlotEncoder
from vasari.analytics.multiplex import Multiplex, fit_layers
from vasari.analytics.neighbour_search.approximate import record_approximate_searches
from vasari.analytics.networks import build_implication_network, update_network
from vasari.analytics.region_discount import RegionDiscount, get_region_counts
from vasari.analytics.scores import ScoreContext
from vasari.analytics.timeline import Timeline
from vasari.errors import TooLittleData, VasariError
from vasari.graph.analysis import read_layers, write_layers
from vasari.graph.analysis_inputs import read_works
from vasari.graph.vision import read_model
from vasari.pipeline.analysis.base_vectors import build_formal_features, read_required_vectors
from vasari.pipeline.analysis.duplicate_groups import mark_duplicates
from vasari.pipeline.analysis.previous_analysis import PreviousAnalysis
from vasari.pipeline.analysis.scoring import compute_scores
from vasari.pipeline.analysis.vision_points import (
    build_vision_points,
    delete_model_layers,
    has_model_changed,
)
from vasari.pipeline.analysis.write_pool import WRITE_THREAD_COUNT, WritePool
from vasari.pipeline.analysis.writer import AnalysisWriter
from vasari.pipeline.learning.layer_vectors import fill_custom_layers
from vasari.pipeline.vision import select_model, switch_model
from vasari.progress import create_progress_bar
from vasari.records.analysis import AnalysisSettings, AnalysisState, Network
from vasari.records.arrays import FloatArray
from vasari.records.path_types import PathLike
from vasari.registry.layers import (
    COMBINED_LAYER,
    COMPRESSION_LAYER,
    CUSTOM_LAYER_KINDS,
    VISION_LAYER,
)
from vasari.registry.scores import SCORES, list_layer_scores
from vasari.session.analysis_state import compute_signatures, sort_works
from vasari.session.cache import ArrayCache
from vasari.session.date_validation import describe_invalid_dates
from vasari.session.disk_space import require_analysis_space
from vasari.session.session import Session
from vasari.text import format_count

_LAYERS_ONLY_REASON = "The last analysis built only the layers. Run `analyze()` for scores."

logger = logging.getLogger(__name__)


class AnalysisRunner:
    """Runs one analysis. Each layer is written in the background while the next is computed.

    The constructor validates the request and writes nothing. `model` is as in `select_model`.
    `update` is honoured only if the analysis that `previous_state` describes can be updated;
    otherwise the reason is logged and the analysis runs in full.
    """

    def __init__(
        self,
        session: Session,
        settings: AnalysisSettings,
        previous_state: AnalysisState,
        *,
        model: PathLike | None,
        update: bool,
        layers_only: bool,
    ) -> None:
        self._session, self._graph, self._settings = session, session.graph, settings
        self._stored_layers = read_layers(self._graph)
        self._custom_layer_kinds = {
            name: layer.kind
            for name, layer in self._stored_layers.items()
            if layer.kind in CUSTOM_LAYER_KINDS
        }
        works = read_works(self._graph)
        _check_works(works)
        if message := describe_invalid_dates(self._graph):
            raise VasariError(message)
        self._requested_model, self._model = model, select_model(session, model)
        self._is_update = (
            update
            and not layers_only
            and self._can_update(previous_state, works["extractor"].iloc[0])
        )
        # An update of unchanged inputs reproduces the scores of the analysis before it.
        self._is_approximate = self._is_update and (
            previous_state.updated or not previous_state.is_current
        )
        self._keeps_approximate_neighbours = (
            self._is_update and previous_state.has_approximate_neighbours
        )
        require_analysis_space(session, len(works), self._stored_layers, settings.neighbours)
        logger.info("Analysing %s.", format_count(len(works), "work"))

        works["signature"] = compute_signatures(works)
        works["is_new"] = works["analysed_as"].isna() | (not self._is_update)
        works["is_changed"] = (
            works["is_new"]
            | works["duplicate_of"].notna()
            | (works["signature"] != works["analysed_as"])
        )
        query_mask = works["is_changed"].to_numpy() if self._is_update else None
        works = mark_duplicates(self._graph, works, session.cache_directory, query_mask=query_mask)
        self._works = sort_works(works)
        self._unscored_reason = (
            _LAYERS_ONLY_REASON
            if layers_only
            else _check_scorable(self._works, settings, previous_state)
        )
        previous_cache = ArrayCache(session.cache_directory, previous_state.run_id)
        self._previous = PreviousAnalysis(self._graph, previous_cache, self._works["id"].tolist())
        self._writer = AnalysisWriter(
            session, self._works, self._previous, is_update=self._is_update
        )
        self._networks: dict[str, Network] = {}

    def run(self) -> pd.DataFrame:
        """Compute and store the analysis, and return a summary row for each layer.

        The columns are `layer`, `kind`, `edges`, `written` and `weight`.
        """
        with record_approximate_searches() as sample_recalls:
            multiplex = self._compute_and_write()
        if sample_recalls:
            logger.info(
                "Some layers have approximate neighbours. They include at least %.1f%% of the "
                "exact ones in a sample.",
                100 * min(sample_recalls),
            )
        self._writer.mark_complete(
            multiplex,
            self._unscored_reason,
            is_approximate=self._is_approximate,
            has_approximate_neighbours=bool(sample_recalls) or self._keeps_approximate_neighbours,
        )
        written_counts = self._writer.written_edge_counts
        rows = [
            (name, layer.kind, len(self._networks[name].later), written_counts[name], layer.weight)
            for name, layer in multiplex.layers.items()
        ]
        return pd.DataFrame(rows, columns=["layer", "kind", "edges", "written", "weight"])

    def _compute_and_write(self) -> Multiplex:
        """Compute and store everything but the analysis state, and return the multiplex."""
        fill_custom_layers(self._session)
        stored_vectors = {
            name: read_required_vectors(self._graph, self._works, name)
            for name in (COMPRESSION_LAYER, *self._custom_layer_kinds)
        }
        switch_model(self._session, self._requested_model)
        self._writer.mark_incomplete(self._settings)
        unscored_reason = self._unscored_reason
        if not self._model:
            delete_model_layers(self._graph, self._stored_layers)
        with WritePool(self._graph) as write_pool:
            multiplex, slot_encoder = self._build_multiplex(stored_vectors, write_pool)
            scores = self._build_layers(
                multiplex, slot_encoder, write_pool, is_scorable=not unscored_reason
            )
            weights: dict[str, float] = {}
            if not unscored_reason:
                logger.info("Ranking across the layers, and tracing influence.")
                weights, cross_layer_scores = _compute_cross_layer_scores(multiplex)
                scores = pd.concat([scores, cross_layer_scores], axis=1)
        layers = {
            name: replace(layer, weight=weights.get(name))
            for name, layer in multiplex.layers.items()
        }
        multiplex = replace(multiplex, layers=layers)
        self._writer.write_works(multiplex, scores)
        return multiplex

    def _can_update(self, previous_state: AnalysisState, extractor: str) -> bool:
        """Return whether the previous analysis can be updated, and log the reason if not."""
        if not (previous_state.is_complete and previous_state.scored_count):
            reason = "there is no finished analysis to update"
        elif previous_state.extractor != extractor:
            reason = "the features are of another version"
        elif self._model != read_model(self._graph) or has_model_changed(
            self._graph, self._model, self._stored_layers
        ):
            reason = "the model has changed"
        elif self._has_changed_custom_layers():
            reason = "your own layers have changed"
        elif self._settings.balance == "ghsom":
            reason = "GHSOM clusters cannot be updated"
        else:
            return True
        logger.info("Analysing in full, since %s.", reason)
        return False

    def _has_changed_custom_layers(self) -> bool:
        """Return whether a custom layer was added, removed or replaced since the last analysis."""
        combined = self._stored_layers.get(COMBINED_LAYER)
        analyzed_names = set(combined.members if combined else ())
        analyzed_names -= self._stored_layers.keys() - self._custom_layer_kinds.keys()
        return set(self._custom_layer_kinds) != analyzed_names or any(
            self._stored_layers[name].scaler is None for name in self._custom_layer_kinds
        )

    def _build_multiplex(
        self, stored_vectors: dict[str, FloatArray], write_pool: WritePool
    ) -> tuple[Multiplex, SlotEncoder | None]:
        """Build the multiplex without networks and, if the balance rule is GHSOM, its encoder."""
        previous = self._previous if self._is_update else None
        formal = build_formal_features(
            self._graph, self._works, self._settings, write_pool, previous
        )
        vectors, layers = formal.vectors | stored_vectors, self._stored_layers
        if self._model:
            vectors[VISION_LAYER] = build_vision_points(
                self._graph, self._model, self._works, previous
            )
        if not self._is_update:
            is_counted = self._works["counted"].to_numpy()
            layers = fit_layers(
                {name: rows[is_counted] for name, rows in vectors.items()}, self._custom_layer_kinds
            )
            write_layers(self._graph, layers.values())
        multiplex = Multiplex(self._works, self._settings, layers, vectors, self._networks)
        if self._settings.balance != "ghsom":
            return multiplex, None
        scored_indices = np.arange(len(multiplex.timeline))
        return multiplex, SlotEncoder(
            multiplex, scored_indices, formal.compositions.take(scored_indices), formal.vocabulary
        )

    def _build_layers(
        self,
        multiplex: Multiplex,
        slot_encoder: SlotEncoder | None,
        write_pool: WritePool,
        *,
        is_scorable: bool,
    ) -> pd.DataFrame:
        """Compute and write each layer's network and scores, and return the combined scores.

        Unless `is_scorable`, the networks and scores are empty, which deletes the stored ones.
        """
        with create_progress_bar("Building layers", len(multiplex.layers), "layers") as bar:
            for name in multiplex.layers:
                stored_network = self._previous.load_network(name)
                if is_scorable:
                    self._networks[name] = self._build_network(
                        multiplex, slot_encoder, name, stored_network
                    )
                    scores = compute_scores(_create_context(multiplex, name), list_layer_scores())
                else:
                    dropped_indices = np.full(stored_network.size, -1)
                    self._networks[name] = stored_network.reindex(dropped_indices, 0)
                    scores = pd.DataFrame()
                if name == COMBINED_LAYER:
                    combined_scores = scores
                write_pool.submit(self._writer.write_network, multiplex, name, stored_network)
                self._writer.add_members(multiplex, name, scores)
                bar.update()
        for work_indices in np.array_split(np.arange(len(self._works)), WRITE_THREAD_COUNT):
            write_pool.submit(self._writer.write_members, work_indices.tolist())
        return combined_scores

    def _build_network(
        self,
        multiplex: Multiplex,
        slot_encoder: SlotEncoder | None,
        layer: str,
        stored_network: Network,
    ) -> Network:
        """Build the implication network of `layer`, from `stored_network` in an update."""
        timeline, settings = multiplex.timeline, self._settings
        diameter = multiplex.layers[layer].diameter or 1.0
        points = multiplex.compute_points(layer)[: len(timeline)]
        if slot_encoder:
            attributes = slot_encoder.encode_layer(layer)
            return build_ghsom_network(attributes, points, timeline, settings, diameter=diameter)
        if not self._is_update:
            return build_implication_network(points, timeline, settings, diameter=diameter)
        is_changed = self._works["is_changed"].to_numpy()
        unchanged_indices = np.where(
            self._works["scored"] & ~is_changed, np.arange(stored_network.size), -1
        )
        return update_network(
            stored_network.reindex(unchanged_indices, len(timeline)),
            points,
            timeline,
            settings,
            changed_indices=np.flatnonzero(is_changed),
            diameter=diameter,
        )


def _check_works(works: pd.DataFrame) -> None:
    """Raise unless some of `works` are not excluded, and all have one extractor version."""
    if works["exclude"].all():
        raise TooLittleData("There are no works to analyse. Add some with `ingest(FOLDER)`.")
    if len(extractor_counts := works["extractor"].value_counts()) > 1:
        counts = " and ".join(f"{count:,} with {name}" for name, count in extractor_counts.items())
        raise VasariError(
            f"The works' features are not comparable: {counts}. Run `ingest()` on each directory "
            "again, which remeasures the works of another version."
        )


def _check_scorable(
    works: pd.DataFrame, settings: AnalysisSettings, previous_state: AnalysisState
) -> str | None:
    """Return and log the reason why `works` cannot be scored, or None if they can.

    Raises
    ------
    TooLittleData
        If `settings` alone prevent the scores, or if an analysis without scores would delete
        those of `previous_state`.
    """
    timeline = Timeline.from_works(works[works["scored"]])
    try:
        timeline.check_scorable()
    except TooLittleData as error:
        if previous_state.scored_count:
            raise TooLittleData(
                f"{error} The last analysis is kept, with its {previous_state.scored_count:,} "
                "scored works. Correct the dates or add works, or replace it with one that has no "
                "scores: `analyze(layers_only=True)`."
            ) from error
        logger.warning(
            "No scores can be computed. %s The layers are built, so `similar()` will work.", error
        )
        return str(error)
    try:
        timeline.check_scorable(others_only=settings.others_only)
    except TooLittleData as error:
        raise TooLittleData(
            f"{error} The stored analysis is unchanged. Run `analyze(others_only=False)`."
        ) from error
    return None


def _create_context(multiplex: Multiplex, layer: str = COMBINED_LAYER) -> ScoreContext:
    """Create a context of the scored works of `multiplex`, for the scores in `layer`."""
    region_counts = get_region_counts(multiplex.vectors)[: len(multiplex.timeline)]
    return ScoreContext(
        timeline=multiplex.timeline,
        settings=multiplex.settings,
        base_layers=multiplex.base_layers,
        get_network=multiplex.networks.__getitem__,
        get_points=lambda name: multiplex.compute_points(name)[: len(multiplex.timeline)],
        region_discount=RegionDiscount(multiplex.layers, region_counts),
        layer=layer,
    )


def _compute_cross_layer_scores(multiplex: Multiplex) -> tuple[dict[str, float], pd.DataFrame]:
    """Compute the base layers' MultiRank weights, and the scores that are not per layer."""
    context = _create_context(multiplex)
    weights = dict(zip(context.base_layers, context.multirank.layers.tolist(), strict=True))
    names = [name for name, score in SCORES.items() if not score.per_layer]
    return weights, compute_scores(context, names)
