"""Rebuilding networks and scores for a subset of the works, without writing to the graph."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.analytics.timeline import Timeline
from vasari.errors import VasariError
from vasari.records.analysis import AnalysisSettings, Network
from vasari.records.arrays import FloatArray, IntArray
from vasari.studies.scope import StudyScope

if TYPE_CHECKING:
    from vasari.analytics.ghsom.slots import SlotEncoder


class Rescorer:
    """Builds networks and scores with the points, scalers and vocabularies of the whole collection.

    Attributes
    ----------
    settings : AnalysisSettings
        The settings to apply. By default they are those of the stored analysis.
    scored_rows : ndarray of int
        The rows of all works that have scores, regardless of the filters.
    """

    def __init__(self, scope: StudyScope, settings: AnalysisSettings | None = None) -> None:
        self._scope, self._analysis = scope, scope.analysis
        self.settings = settings or scope.analysis.state.settings
        self.scored_rows = np.arange(scope.analysis.state.scored_count)

    def compute_points(self, layer: str) -> FloatArray:
        """Return the points of `scored_rows` in `layer`."""
        return self._analysis.compute_layer_points(layer)[self.scored_rows]

    def get_diameter(self, layer: str) -> float:
        """Return the stored diameter of `layer`, or 1 if it is missing or zero."""
        return self._analysis.layers[layer].diameter or 1.0

    def build_network(
        self, layer: str, rows: IntArray, timeline: Timeline | None = None
    ) -> Network:
        """Build the network of `layer` as if only the works at `rows` existed.

        `timeline` replaces the stored dates of those works.
        """
        from vasari.analytics.ghsom.network import build_ghsom_network
        from vasari.analytics.networks import build_implication_network

        if timeline is None and len(rows) == len(self.scored_rows):
            return self._analysis.networks[layer]
        timeline = timeline or self._scope.get_timeline(rows)
        points, diameter = self.compute_points(layer)[rows], self.get_diameter(layer)
        if self.settings.balance == "ghsom":
            attributes = self._slot_encoder.encode_layer(layer).take(rows)
            return build_ghsom_network(
                attributes, points, timeline, self.settings, diameter=diameter
            )
        return build_implication_network(points, timeline, self.settings, diameter=diameter)

    def compute_scores(self, network: Network, timeline: Timeline) -> pd.DataFrame:
        """Return one column for each score in `BETAS`, and one for its `_raw` form."""
        from vasari.analytics.creativity import compute_creativity_scores

        return compute_creativity_scores(
            network, timeline, alpha=self.settings.alpha, smoothing=self._analysis.credit_smoothing
        )

    @cached_property
    def _slot_encoder(self) -> SlotEncoder:
        return self._scope.create_slot_encoder(self.scored_rows)


def resolve_score_name(by: str, choices: Collection[str]) -> str:
    """Return `by` in lower case, or raise `VasariError` if that is not one of `choices`."""
    if by.lower() not in choices:
        raise VasariError(f"`by` must be one of {', '.join(choices)} in this study, got {by!r}.")
    return by.lower()
