"""The `rank` command: works, artists, styles or layers in order of a score."""

import logging
from collections import Counter
from heapq import nsmallest
from math import isfinite

import numpy as np
import pandas as pd

from vasari.errors import VasariError
from vasari.graph.rankings import ComputedScore, RankingQuery
from vasari.pipeline.analysis.missing_scores import list_missing_reasons, require_stored_score
from vasari.pipeline.ranking import Ranker
from vasari.pipeline.style_ranking import rank_styles
from vasari.registry.layers import COMBINED_LAYER
from vasari.registry.scores import RAW_SUFFIX, SCORES, list_scores_accepting_layer
from vasari.session.filters import NO_FILTERS, FilterOptions, check_top, resolve_filter
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import format_count, format_list

_ITEM_KINDS = ("works", "artists", "styles", "layers")
_DEFAULT_SCORE = "creativity"

logger = logging.getLogger(__name__)


def rank_items(
    session: Session,
    what: str = "works",
    *,
    by: str = _DEFAULT_SCORE,
    layer: str | None = None,
    beta: float | None = None,
    until: int | None = None,
    filters: FilterOptions = NO_FILTERS,
    per_artist: int | None = None,
    top: int | None = None,
    log_unscored: bool = True,
) -> pd.DataFrame:
    """Rank works, artists, styles or layers, best first. See `vasari.Workspace.rank`.

    `beta` and `until` recompute the score; otherwise it is read from the graph. The filters choose
    which works are listed, and do not change their scores. With `log_unscored`, the reasons for
    missing scores are logged.
    """
    score = by.lower().removesuffix(RAW_SUFFIX)
    _check_options(what, score, layer, beta)
    _check_per_artist(what, per_artist)
    check_top(top)
    analysis = StoredAnalysis(session)
    if what == "layers":
        _check_layer_ranking_options(by, layer, beta)
        if names := filters.list_given_names():
            raise VasariError(
                "Layers are ranked over the whole collection: leave out "
                f"{format_list(f'`{name}`' for name in names)}. To rank them as of a year, use "
                "`until`."
            )
        return _insert_rank_column(_rank_layers(analysis, until).iloc[: top or None])

    graph = session.graph
    layer = layer and analysis.resolve_layer_name(layer)
    layer = None if layer == COMBINED_LAYER else layer  # A work's own scores are those.
    is_stored = beta is None and until is None and (not layer or SCORES[score].per_layer)
    sort_by_raw = by.lower() != score
    if is_stored:
        require_stored_score(analysis.state, score)
    work_filter = resolve_filter(graph, filters)
    computed_scores = None if is_stored else _recompute_scores(analysis, score, layer, beta, until)
    if computed_scores and top and what == "works" and work_filter.is_empty and not per_artist:
        # Send the server only the rows that it would return.
        computed_scores = nsmallest(
            top, computed_scores, key=lambda row: (-(row[2] if sort_by_raw else row[1]), row[0])
        )
    query = RankingQuery(
        score=score,
        sort_by_raw=sort_by_raw,
        layer=layer,
        computed_scores=computed_scores,
        work_ids=work_filter.select_ids(graph),
    )
    if log_unscored:
        _log_unscored_works(analysis, query, until)
    ranker = Ranker(analysis, query)
    if what == "works":
        rows = ranker.rank_works(top, per_artist)
    elif what == "styles":
        rows = rank_styles(analysis, query, top)
    else:
        rows = ranker.rank_artists(top, work_filter.artist_ids)
    return _insert_rank_column(rows.rename(columns={"score": score, "raw": score + RAW_SUFFIX}))


def _check_options(what: str, score: str, layer: str | None, beta: float | None) -> None:
    if what not in _ITEM_KINDS:
        raise VasariError(f"`what` must be one of {', '.join(_ITEM_KINDS)}, got {what!r}.")
    if score not in SCORES:
        raise VasariError(f"There is no score {score!r}. `by` must be one of {', '.join(SCORES)}.")
    if layer and score not in list_scores_accepting_layer():
        raise VasariError(
            f"A layer has no {score} score. With `layer`, `by` must be one of "
            f"{', '.join(list_scores_accepting_layer())}."
        )
    if beta is None:
        return
    if not 0 <= beta <= 1:
        raise VasariError(f"`beta` must be between 0 and 1, got {beta}.")
    if score != "creativity":
        raise VasariError(f"`beta` requires `by='creativity'`, got `by={score!r}`.")


def _check_per_artist(what: str, per_artist: int | None) -> None:
    if per_artist is None:
        return
    if per_artist < 1:
        raise VasariError(f"`per_artist` must be at least 1, got {per_artist}.")
    if what != "works":
        raise VasariError(f"`per_artist` applies only to a ranking of works, got one of {what}.")


def _check_layer_ranking_options(by: str, layer: str | None, beta: float | None) -> None:
    """Raise if an option that chooses the works' score is set, since layers have only a weight."""
    options = {
        "by": None if by.lower() in (_DEFAULT_SCORE, "multirank") else by,
        "layer": layer,
        "beta": beta,
    }
    for name, value in options.items():
        if value is not None:
            raise VasariError(
                f"Layers are ranked by their MultiRank weight: leave out `{name}={value!r}`."
            )


def _log_unscored_works(analysis: StoredAnalysis, query: RankingQuery, until: int | None) -> None:
    """Log how many of the selected works have no score of `query`, for each reason."""
    if not SCORES[query.score].reason_function:
        return
    work_indices = analysis.select_works_until(until)
    reasons = list_missing_reasons(analysis.timeline.take(work_indices), query.score)
    selected_ids = set(analysis.ids if query.work_ids is None else query.work_ids)
    counts = Counter(
        reason
        for index, reason in zip(work_indices.tolist(), reasons, strict=True)
        if reason and analysis.ids[index] in selected_ids
    )
    for reason, count in counts.items():
        logger.info("No %s for %s: %s.", query.score, format_count(count, "work"), reason)


def _insert_rank_column(rows: pd.DataFrame) -> pd.DataFrame:
    """Return `rows` with a first column `rank` that counts from 1."""
    rows = rows.reset_index(drop=True)
    rows.insert(0, "rank", np.arange(1, len(rows) + 1))
    return rows


def _rank_layers(analysis: StoredAnalysis, until: int | None) -> pd.DataFrame:
    """Sort the base layers by MultiRank weight, recomputed if `until` is a year."""
    layers = [analysis.layers[name] for name in analysis.vectors]
    weights = [layer.weight for layer in layers]
    if until is not None:
        from vasari.pipeline.analysis.scoring import create_stored_context  # Imports SciPy.

        context = create_stored_context(analysis, analysis.select_works_until(until))
        weights = context.multirank.layers.tolist()
    table = pd.DataFrame(
        {"layer": [layer.name for layer in layers], "kind": [layer.kind for layer in layers]}
    )
    return table.assign(weight=weights).sort_values("weight", ascending=False, kind="stable")


def _recompute_scores(
    analysis: StoredAnalysis, score: str, layer: str | None, beta: float | None, until: int | None
) -> list[ComputedScore]:
    """Compute `score` for the works up to the year `until`, and omit those that get none."""
    # Imports SciPy.
    from vasari.pipeline.analysis.scoring import compute_scores, create_stored_context

    work_indices = analysis.select_works_until(until)
    context = create_stored_context(analysis, work_indices, layer or COMBINED_LAYER)
    adjusted_scores, raw_scores = compute_scores(context, [score], beta=beta).to_numpy().T
    rows = zip(work_indices.tolist(), adjusted_scores.tolist(), raw_scores.tolist(), strict=True)
    return [
        (analysis.ids[index], adjusted, raw) for index, adjusted, raw in rows if isfinite(adjusted)
    ]
