"""Dispatch from score names to the compute functions that the registry names."""

import pkgutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from vasari.analytics.scores import ScoreContext, ScoreFunction
from vasari.records.arrays import IntArray
from vasari.registry.layers import COMBINED_LAYER
from vasari.registry.scores import SCORES, Score, list_score_columns
from vasari.session.stored_analysis import StoredAnalysis


def compute_scores(
    context: ScoreContext, names: Iterable[str], *, beta: float | None = None
) -> pd.DataFrame:
    """Compute registered scores for the works of `context`.

    Parameters
    ----------
    context : ScoreContext
        The works, with their networks and points.
    names : iterable of str
        One or more keys of `vasari.registry.scores.SCORES`.
    beta : float, optional
        Overrides the registered beta of each score.

    Returns
    -------
    pandas.DataFrame
        A row for each work of `context.timeline`, and the columns ``name`` and ``name_raw`` for
        each of `names`. NaN means that the work has no such score.
    """
    names = list(names)
    scores_by_function: dict[str, list[Score]] = defaultdict(list)
    for name in names:
        score = SCORES[name] if beta is None else replace(SCORES[name], beta=beta)
        scores_by_function[score.function].append(score)
    tables = []
    for function_name, scores in scores_by_function.items():
        function: ScoreFunction = pkgutil.resolve_name(function_name)
        tables.append(function(context, scores))
    return pd.concat(tables, axis=1)[list_score_columns(names)]


def list_sibling_scores(name: str) -> list[str]:
    """Return the scores that one call computes together with `name`, including `name`.

    >>> list_sibling_scores("influence")
    ['creativity', 'originality', 'influence']
    """
    return [score.name for score in SCORES.values() if score.function == SCORES[name].function]


def create_stored_context(
    analysis: StoredAnalysis, work_indices: IntArray, layer: str = COMBINED_LAYER
) -> ScoreContext:
    """Create a context of the scored works at `work_indices` and the stored edges among them."""
    return ScoreContext(
        timeline=analysis.timeline.take(work_indices),
        settings=analysis.state.settings,
        base_layers=list(analysis.vectors),
        get_network=lambda name: analysis.get_subnetwork(name, work_indices),
        get_points=lambda name: analysis.compute_layer_points(name)[work_indices],
        region_discount=analysis.region_discount.take(work_indices),
        credit_smoothing=analysis.credit_smoothing,
        layer=layer,
    )
