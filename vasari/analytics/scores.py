"""The input of every score's compute function, and the functions of the built-in scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from vasari.analytics.creativity import compute_creativity_scores
from vasari.analytics.multirank import (
    MultiRankResult,
    build_credit_layer,
    compute_multirank,
    compute_raw_multirank,
)
from vasari.analytics.precocity import PrecocityWindows
from vasari.analytics.region_discount import RegionDiscount
from vasari.analytics.timeline import Timeline
from vasari.records.analysis import AnalysisSettings, Network
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.layers import COMBINED_LAYER, COMPRESSION_LAYER
from vasari.registry.scores import CREDIT_SMOOTHING, Score


@dataclass(frozen=True, kw_only=True)
class ScoreContext:
    """A set of dated works to score. Networks and points are loaded only on request.

    Attributes
    ----------
    timeline : Timeline
        Dates and artists of the works. Every array has one row for each, in this order.
    settings : AnalysisSettings
        Parameters of the analysis.
    base_layers : sequence of str
        Every layer but the aggregates.
    get_network : callable
        Returns a layer's implication network over the works, given the layer's name.
    get_points : callable
        Returns the works' points in a layer, of shape (works, dimensions), given its name.
    region_discount : RegionDiscount
        The discount on the adjusted scores of works with few regions.
    credit_smoothing : float
        The `smoothing` of `compute_creativity_scores`.
    layer : str
        The layer in which scores that accept one are computed.
    requested_indices : ndarray of int, optional
        The only works whose scores the caller reads. A function may give the others NaN.
    multirank_tolerance : float
        Convergence tolerance of `multirank`.
    """

    timeline: Timeline
    settings: AnalysisSettings
    base_layers: Sequence[str]
    get_network: Callable[[str], Network]
    get_points: Callable[[str], FloatArray]
    region_discount: RegionDiscount
    credit_smoothing: float = CREDIT_SMOOTHING
    layer: str = COMBINED_LAYER
    requested_indices: IntArray | None = None
    multirank_tolerance: float = 1e-12

    @cached_property
    def multirank(self) -> MultiRankResult:
        """MultiRank of the works and of `base_layers`, computed once."""
        layers = [build_credit_layer(self.get_network(name)) for name in self.base_layers]
        return compute_multirank(layers, tol=self.multirank_tolerance)


type ScoreFunction = Callable[[ScoreContext, Sequence[Score]], pd.DataFrame]
"""Computes the requested registry entries, all of which name this function.

The result has a row for each work of the context and, for each score, the columns ``name`` and
``name_raw``. NaN means that the work has no such score.
"""


def score_creativity(context: ScoreContext, scores: Sequence[Score]) -> pd.DataFrame:
    """Compute creativity in `context.layer` at the beta of each of `scores`."""
    betas = {score.name: score.beta for score in scores if score.beta is not None}
    table = compute_creativity_scores(
        context.get_network(context.layer),
        context.timeline,
        betas,
        alpha=context.settings.alpha,
        smoothing=context.credit_smoothing,
    )
    for name in betas:
        table[name] = context.region_discount.apply(table[name].to_numpy(), [context.layer])
    return table


def score_precocity(context: ScoreContext, scores: Sequence[Score]) -> pd.DataFrame:
    """Compute precocity from the works' points in `context.layer`."""
    z_scores, ratios = PrecocityWindows(context.timeline).compute_precocity(
        context.get_points(context.layer), context.requested_indices
    )
    z_scores = context.region_discount.apply(z_scores, [context.layer])
    return pd.DataFrame({"precocity": z_scores, "precocity_raw": ratios})


def score_multirank(context: ScoreContext, scores: Sequence[Score]) -> pd.DataFrame:
    """Compute the works' MultiRank over `context.base_layers`."""
    raw = compute_raw_multirank(context.multirank)
    z_scores = context.region_discount.apply(
        context.timeline.adjust_scores(raw), context.base_layers
    )
    return pd.DataFrame({"multirank": z_scores, "multirank_raw": raw})


def score_resemblance(context: ScoreContext, scores: Sequence[Score]) -> pd.DataFrame:
    """Compute temporal resemblance from the works' points in the compression layer."""
    from vasari.analytics.resemblance import compute_temporal_resemblance  # Imports numba.

    return compute_temporal_resemblance(context.get_points(COMPRESSION_LAYER), context.timeline)
