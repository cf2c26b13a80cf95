"""The step of an analysis that gives every work its point in the vision layer."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from vasari.analytics.multiplex import compute_layer_points
from vasari.analytics.timeline import encode_artists
from vasari.analytics.vision_space import fit_vision_space, project_vision_vectors
from vasari.graph.connection import Graph
from vasari.graph.custom_layers import delete_layer
from vasari.graph.vision import (
    read_model,
    read_vision_space,
    read_vision_vectors,
    write_vision_space,
)
from vasari.pipeline.analysis.previous_analysis import PreviousAnalysis
from vasari.records.analysis import Layer
from vasari.records.arrays import FloatArray
from vasari.records.vision import VisionModel
from vasari.registry.layers import VISION_LAYER, list_model_layers
from vasari.session.stored_analysis import StoredAnalysis


def build_vision_points(
    graph: Graph, model: VisionModel, works: pd.DataFrame, previous: PreviousAnalysis | None
) -> FloatArray:
    """Return the point of each of `works`, all of which have a vision vector from `model`.

    In an update, `previous` supplies the points of the works not marked `is_new`, and the stored
    space is reused. With `previous=None`, a new space is fitted to the counted works and stored.
    """
    is_new = works["is_new"].to_numpy()
    vectors = read_vision_vectors(graph, model, works["id"][is_new].tolist())
    if previous and (space := read_vision_space(graph)):
        points = previous.load_vectors(VISION_LAYER)
        points[is_new] = project_vision_vectors(vectors, space)
        return points
    is_counted = works["counted"].to_numpy()
    artist_labels = encode_artists(works["artists"][is_counted].tolist())[:, 0]
    space = fit_vision_space(vectors[is_counted], artist_labels)
    write_vision_space(graph, space)
    return project_vision_vectors(vectors, space)


def compute_unsupervised_points(analysis: StoredAnalysis, layer: str) -> FloatArray:
    """Compute the points of `layer`, with the vision space fitted as if no artist were named.

    The stored space was fitted to the artists, so a test that predicts them must not use it.
    """
    model = read_model(analysis.graph)
    if model is None or VISION_LAYER not in (layer, *analysis.layers[layer].members):
        return analysis.compute_layer_points(layer)
    vectors = read_vision_vectors(analysis.graph, model, analysis.ids)
    counted_vectors = vectors[analysis.works["counted"].to_numpy()]
    space = fit_vision_space(counted_vectors, np.full(len(counted_vectors), -1))
    points = {VISION_LAYER: project_vision_vectors(vectors, space)}
    return compute_layer_points(layer, analysis.layers, {**analysis.vectors, **points})


def has_model_changed(graph: Graph, model: VisionModel | None, layers: Mapping[str, Layer]) -> bool:
    """Return whether the stored `layers` were analysed with another model than `model`."""
    if model is None:
        return bool(_find_model_layers(layers))
    return read_vision_space(graph) is None


def delete_model_layers(graph: Graph, layers: Mapping[str, Layer]) -> None:
    """Delete those of the stored `layers` that exist only with a model."""
    for name in _find_model_layers(layers):
        delete_layer(graph, name)


def _find_model_layers(layers: Mapping[str, Layer]) -> list[str]:
    return list_model_layers({name: layer.kind for name, layer in layers.items()})
