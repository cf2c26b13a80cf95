"""Points and scores of an outside image or an undated work. Nothing is stored."""

import logging
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Self

import numpy as np

from vasari.analytics.formal_layers import compute_formal_vectors
from vasari.analytics.multiplex import compute_layer_points
from vasari.analytics.networks import update_network
from vasari.analytics.region_discount import get_region_counts
from vasari.analytics.scores import ScoreContext
from vasari.analytics.timeline import Timeline, encode_artists
from vasari.analytics.vision_space import project_vision_vectors
from vasari.errors import ImageError, NotAnalysed, VasariError
from vasari.graph.custom_layers import read_custom_layers
from vasari.graph.lookup import read_work_summary
from vasari.graph.vision import read_model, read_vision_space
from vasari.ingest.extraction import (
    ExtractionJob,
    extract_image_features,
    get_extractor_version,
    parse_ensemble_name,
)
from vasari.pipeline.analysis.missing_scores import list_missing_reasons
from vasari.pipeline.analysis.scoring import compute_scores
from vasari.pipeline.learning.model_vectors import load_layer_model
from vasari.records.analysis import Compositions, Network
from vasari.records.arrays import FloatArray, IntArray
from vasari.records.image_features import ImageFeatures
from vasari.registry.layers import COMPRESSION_LAYER, CUSTOM_LAYER_KINDS, VISION_LAYER
from vasari.registry.scores import REGION_DISCOUNT_VERSION, list_scores_accepting_layer
from vasari.session.stored_analysis import StoredAnalysis

_MAX_YEAR = 9999
_MODEL_CHANGED_MESSAGE = "The model has changed since the analysis. Run `analyze()`."

logger = logging.getLogger(__name__)


class ExternalImage:
    """A picture without a place in the timeline of `analysis`: an outside file, or an undated work.

    `vectors` has one row for each layer that is known. The others are computed from `thumbnail`, a
    JPEG, when they are needed.
    """

    def __init__(
        self, analysis: StoredAnalysis, vectors: dict[str, FloatArray], thumbnail: bytes = b""
    ) -> None:
        self._analysis, self._vectors, self._thumbnail = analysis, vectors, thumbnail

    @classmethod
    def from_features(
        cls,
        analysis: StoredAnalysis,
        features: ImageFeatures,
        vision_vector: FloatArray | None = None,
    ) -> Self:
        """Describe an outside image with the vocabulary of `analysis`."""
        regions, aspect_ratio = features.regions.table, features.width / features.height
        composition = Compositions(regions, np.array([0, len(regions)]), np.array([aspect_ratio]))
        vectors = {
            **compute_formal_vectors(composition, analysis.vocabulary),
            COMPRESSION_LAYER: features.compression[None].astype(np.float32),
        }
        if vision_vector is not None:
            vectors[VISION_LAYER] = _project_vision_vector(analysis, vision_vector)
        return cls(analysis, vectors, features.thumbnail)

    @classmethod
    def from_work(cls, analysis: StoredAnalysis, work_index: int) -> Self:
        """Describe the stored work at `work_index` by its stored vectors."""
        return cls(analysis, {name: rows[[work_index]] for name, rows in analysis.vectors.items()})

    def has_point(self, layer: str) -> bool:
        """Return whether `layer` can be computed, which a user's own vectors cannot."""
        return not self._list_missing_vector_layers(layer)

    def compute_point(self, layer: str) -> FloatArray:
        """Compute the image's point in `layer`."""
        self._embed_in_custom_layers(layer)
        self._embed_in_vision_layer(layer)
        return compute_layer_points(layer, self._analysis.layers, self._vectors)[0]

    def compute_scores(self, layer: str, year: int, work_id: str | None = None) -> dict[str, float]:
        """Compute the image's scores in `layer` as a work of `year`. NaN means no such score.

        `work_id` is the stored work that shows the same painting. The image takes its place and its
        artists, since a painting is neither its own precedent nor its own echo.
        """
        analysis, settings = self._analysis, self._analysis.state.settings
        check_scoring_request(analysis, year)
        kept_indices, timeline = _build_timeline(analysis, year, work_id)
        image_index = len(kept_indices)  # The image follows the other scored works.
        new_indices = np.full(analysis.state.scored_count, -1)
        new_indices[kept_indices] = np.arange(image_index)

        def get_points(name: str) -> FloatArray:
            stored_points = analysis.compute_layer_points(name)[kept_indices]
            return np.vstack([stored_points, self.compute_point(name)])

        def get_network(name: str) -> Network:
            return update_network(
                analysis.networks[name].reindex(new_indices, image_index + 1),
                get_points(name),
                timeline,
                settings,
                changed_indices=np.array([image_index]),
                diameter=analysis.layers[name].diameter or 1.0,
            )

        discount = analysis.region_discount
        is_discounted = analysis.state.score_version >= REGION_DISCOUNT_VERSION
        region_count = get_region_counts(self._vectors) if is_discounted else np.inf
        region_counts = np.append(discount.region_counts[kept_indices], region_count)
        context = ScoreContext(
            timeline=timeline,
            settings=settings,
            base_layers=list(analysis.vectors),
            get_network=get_network,
            get_points=get_points,
            region_discount=replace(discount, region_counts=region_counts),
            credit_smoothing=analysis.credit_smoothing,
            layer=layer,
            requested_indices=np.array([image_index]),
        )
        scores = compute_scores(context, list_scores_accepting_layer())
        return {str(name): value for name, value in scores.iloc[-1].items()}

    def _list_missing_vector_layers(self, layer: str) -> list[str]:
        layers = self._analysis.layers
        members = layers[layer].members or [layer]
        return [
            name for name in members if layers[name].kind == "vectors" and name not in self._vectors
        ]

    def _embed_in_vision_layer(self, layer: str) -> None:
        """Run the workspace's model on the image if `layer` is or joins the vision layer."""
        graph, members = self._analysis.graph, self._analysis.layers[layer].members
        if VISION_LAYER in self._vectors or VISION_LAYER not in (layer, *members):
            return
        from vasari.ingest.vision.image_encoder import compute_vision_vector  # Imports numba.

        if (model := read_model(graph)) is None:
            raise NotAnalysed(_MODEL_CHANGED_MESSAGE)
        vector = compute_vision_vector(self._thumbnail, model)
        self._vectors[VISION_LAYER] = _project_vision_vector(self._analysis, vector)

    def _embed_in_custom_layers(self, layer: str) -> None:
        """Embed the image with the model of each custom layer that `layer` is or joins."""
        layers = self._analysis.layers
        members = layers[layer].members or [layer]
        custom_layers = [name for name in members if layers[name].kind in CUSTOM_LAYER_KINDS]
        if vector_layers := self._list_missing_vector_layers(layer):
            raise VasariError(
                f"The layer {vector_layers[0]} holds your own vectors, and this image has none. "
                "Choose another `layer`, such as compression, regions or relations."
            )
        for name in custom_layers:
            if name not in self._vectors:
                model = load_layer_model(read_custom_layers(self._analysis.graph)[name])
                self._vectors[name] = model.embed_images([BytesIO(self._thumbnail)])


def require_stored_ensemble(analysis: StoredAnalysis) -> str:
    """Return the ensemble of the stored features. Raise if they are of another version."""
    extractor = analysis.state.extractor or ""
    ensemble = parse_ensemble_name(extractor)
    if extractor != get_extractor_version(ensemble):
        raise VasariError(
            f"The stored features are of another version, {extractor}. Call `run()` again."
        )
    return ensemble


def measure_image(analysis: StoredAnalysis, path: Path) -> ImageFeatures:
    """Measure the file at `path` with the extractor of `analysis`.

    Raises
    ------
    VasariError
        If the image cannot be decoded, or the stored features are of another extractor version.
    """
    try:
        return extract_image_features(ExtractionJob(path, require_stored_ensemble(analysis)))
    except ImageError as error:
        raise VasariError(f"{path}: {error}") from error


def check_scoring_request(analysis: StoredAnalysis, year: int) -> None:
    """Raise `VasariError` unless `analysis` can score an image as a work of `year`."""
    if abs(year) > _MAX_YEAR:
        raise VasariError(f"`year` must be between -{_MAX_YEAR} and {_MAX_YEAR}, got {year}.")
    if (balance := analysis.state.settings.balance) != "top-k":
        raise VasariError(
            "Scoring an image outside the collection requires an analysis with "
            f"`balance='top-k'`, and this one has `balance={balance!r}`."
        )


def log_missing_scores(analysis: StoredAnalysis, year: int) -> None:
    """Log each score that an image lacks as a work of `year`, with the reason."""
    timeline = analysis.timeline.append_work(year)
    for name in list_scores_accepting_layer():
        if reason := list_missing_reasons(timeline, name)[-1]:
            logger.info("As a work of %s, the image has no %s: %s.", year, name, reason)


def _project_vision_vector(analysis: StoredAnalysis, vector: FloatArray) -> FloatArray:
    if (space := read_vision_space(analysis.graph)) is None:
        raise NotAnalysed(_MODEL_CHANGED_MESSAGE)
    return project_vision_vectors(vector[None], space)


def _build_timeline(
    analysis: StoredAnalysis, year: int, work_id: str | None
) -> tuple[IntArray, Timeline]:
    """Return the scored works but `work_id`, and their timeline with a last work of `year`."""
    scored_count = analysis.state.scored_count
    kept_indices = np.arange(scored_count)
    work = read_work_summary(analysis.graph, work_id) if work_id else None
    if work is None:
        return kept_indices, analysis.timeline.append_work(year)
    work_index = analysis.ids.index(work["duplicate_of"] or work["id"])
    kept_indices = kept_indices[kept_indices != work_index]
    rows = np.append(kept_indices, work_index)
    if work_index < scored_count:
        artist_indices = analysis.timeline.artist_indices[rows]
    else:
        artist_indices = encode_artists(analysis.works["artists"].iloc[rows].tolist())
    timeline = analysis.timeline.take(kept_indices).append_work(year)
    return kept_indices, replace(timeline, artist_indices=artist_indices)
