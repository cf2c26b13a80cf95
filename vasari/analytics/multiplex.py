"""The multiplex: a collection's layers, with the points and the network of each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from vasari.analytics.scaling import (
    apply_scaler,
    concatenate_layers,
    create_identity_scaler,
    estimate_diameter,
    fit_scaler,
)
from vasari.analytics.timeline import Timeline
from vasari.records.analysis import AnalysisSettings, Layer, LayerVectors, Network
from vasari.records.arrays import FloatArray
from vasari.registry.layers import (
    AGGREGATE_LAYERS,
    COMBINED_LAYER,
    FORMAL_AGGREGATE,
    LAYERS,
    MODEL_LAYERS,
    VISION_LAYER,
)

# Shares of the combined layer's variance. One custom layer has a quarter, as without a model.
_VISION_WEIGHT, _FORMAL_WEIGHT, _CUSTOM_LAYER_WEIGHT = 4 / 5, 1 / 5, 1 / 3


@dataclass(frozen=True)
class Multiplex:
    """An analyzed collection.

    Attributes
    ----------
    works : DataFrame
        One row per work. Rows with a true `scored` column come first, oldest first.
    settings : AnalysisSettings
        The parameters of the analysis.
    layers : mapping of str to Layer
        Every layer, including the aggregates.
    vectors : mapping of str to ndarray
        Unscaled vectors of each base layer, with one row per row of `works`.
    networks : mapping of str to Network
        Implication network of each layer, over the scored works only.
    """

    works: pd.DataFrame
    settings: AnalysisSettings
    layers: Mapping[str, Layer]
    vectors: LayerVectors
    networks: Mapping[str, Network]

    @cached_property
    def timeline(self) -> Timeline:
        """The timeline of the scored works."""
        return Timeline.from_works(self.works[self.works["scored"]])

    @property
    def base_layers(self) -> list[str]:
        """The names of the layers that are not aggregates. MultiRank runs on these."""
        return [name for name, layer in self.layers.items() if not layer.members]

    def compute_points(self, layer: str) -> FloatArray:
        """Compute the points of `layer`, with one row per row of `works`."""
        return compute_layer_points(layer, self.layers, self.vectors)


def compute_layer_points(
    name: str, layers: Mapping[str, Layer], vectors: LayerVectors
) -> FloatArray:
    """Scale the `vectors` of a base layer, or concatenate the points of an aggregate's members.

    Returns
    -------
    float32 ndarray of shape (works, features)
        Points whose Euclidean distance is the dissimilarity in ``layers[name]``.
    """
    layer = layers[name]
    if layer.scaler:
        return apply_scaler(vectors[name], layer.scaler)
    return concatenate_layers(
        [compute_layer_points(member, layers, vectors) for member in layer.members],
        layer.member_weights,
    )


def fit_layers(vectors: LayerVectors, custom_layer_kinds: Mapping[str, str]) -> dict[str, Layer]:
    """Fit the scaler of every base layer and estimate the diameter of every layer.

    Parameters
    ----------
    vectors : mapping of str to ndarray of shape (works, features)
        Vectors of every base layer, built-in and custom. Those of `vision` are its points, and
        are absent if the workspace has no model.
    custom_layer_kinds : mapping of str to str
        The kind of each custom layer, by name.

    Returns
    -------
    dict of str to Layer
        The base layers and the aggregates, sorted by name.
    """
    has_model = VISION_LAYER in vectors and VISION_LAYER not in custom_layer_kinds
    layers = {
        name: Layer(name, kind, fit_scaler(name, rows))
        for name, rows in vectors.items()
        if (kind := custom_layer_kinds.get(name) or LAYERS[name].kind) != "vision"
    }
    for name in AGGREGATE_LAYERS:
        if has_model or name not in MODEL_LAYERS:
            layers[name] = Layer(name, LAYERS[name].kind, members=LAYERS[name].members)
    custom_names = sorted(custom_layer_kinds)
    members, weights = LAYERS[FORMAL_AGGREGATE].members, []
    if has_model:
        scaler = create_identity_scaler(vectors[VISION_LAYER].shape[1])
        layers[VISION_LAYER] = Layer(VISION_LAYER, LAYERS[VISION_LAYER].kind, scaler)
        members = LAYERS[COMBINED_LAYER].members
        weights = [_VISION_WEIGHT, _FORMAL_WEIGHT, *[_CUSTOM_LAYER_WEIGHT] * len(custom_names)]
    layers[COMBINED_LAYER] = replace(
        layers[COMBINED_LAYER], members=(*members, *custom_names), member_weights=tuple(weights)
    )
    return {
        name: replace(
            layers[name], diameter=estimate_diameter(compute_layer_points(name, layers, vectors))
        )
        for name in sorted(layers)
    }
