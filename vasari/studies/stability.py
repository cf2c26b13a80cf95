"""The `stability` study: a resampling interval for each work's and each artist's rank."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from vasari.analytics.artist_scores import ArtistPeriods
from vasari.analytics.timeline import MIN_DATED_WORKS, Timeline
from vasari.errors import TooLittleData, VasariError
from vasari.graph.analysis import update_state, write_node_properties
from vasari.pipeline.analysis.missing_scores import require_stored_score
from vasari.pipeline.analysis.resampled_scores import save_resampled_scores
from vasari.progress import create_progress_bar
from vasari.records.analysis import Network
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.layers import COMPRESSION_LAYER
from vasari.registry.scores import SCORES, STABILITY_PREFIX, list_score_columns
from vasari.session.filters import FilterOptions
from vasari.session.sampling import create_rng
from vasari.session.session import Session
from vasari.studies.rescoring import Rescorer, resolve_score_name
from vasari.studies.result import Study
from vasari.studies.scope import StudyScope
from vasari.text import format_count

_MIN_DRAWS, _MAX_DRAWS = 10, 1000
_MULTIRANK_TOLERANCE = 1e-8
_RANK_COLUMNS = ["rank", "rank_low", "rank_high"]
_HIGHLIGHT_COUNT = 10

type _DrawScorer = Callable[[IntArray, Timeline], pd.DataFrame]
"""Scores one draw, given its rows and their resampled dates."""


class _RankIntervals(NamedTuple):
    """Tables for one score, indexed by id, with that score and `_RANK_COLUMNS`."""

    works: pd.DataFrame
    artists: pd.DataFrame


def run_stability_study(
    session: Session, filters: FilterOptions, *, by: str, draws: int, seed: int
) -> Study:
    """Rescore `draws` subsamples, and store the rank intervals of `by` and its sibling scores."""
    from vasari.analytics.studies.resampling import SAMPLE_FRACTION
    from vasari.figures.stability import plot_stability
    from vasari.pipeline.analysis.scoring import list_sibling_scores

    by, rng = resolve_score_name(by, SCORES), create_rng(seed)
    if not _MIN_DRAWS <= draws <= _MAX_DRAWS:
        raise VasariError(f"`draws` must be between {_MIN_DRAWS} and {_MAX_DRAWS}, got {draws}.")
    scope = StudyScope(session, filters)
    require_stored_score(scope.analysis.state, by)
    rows, scored_count = scope.select_dated_rows(), scope.analysis.state.scored_count
    if scored_count * SAMPLE_FRACTION < MIN_DATED_WORKS:
        raise TooLittleData(
            f"Resampling needs {MIN_DATED_WORKS / SAMPLE_FRACTION:.0f} dated works, and there are "
            f"{scored_count}."
        )
    score_names = list_sibling_scores(by)
    stored_scores = scope.analysis.read_properties(*score_names)[:scored_count].astype(float)
    if stored_scores[by][rows].isna().all():
        raise TooLittleData(f"None of these works has a score for {by}.")
    resampled_scores = _resample_scores(scope, score_names, draws, rng)
    intervals = {
        name: _compute_intervals(scope, stored_scores[name], resampled_scores[name])
        for name in score_names
    }
    _store_intervals(scope, intervals, resampled_scores)

    all_works, all_artists = intervals[by]
    table = scope.get_work_table(rows).join(all_works, on="id", how="inner").sort_values("rank")
    artist_ids = scope.work_filter.artist_ids or scope.works["artists"][rows].explode()
    artists = all_artists[all_artists.index.isin(artist_ids)].sort_values("rank")
    artists.insert(0, "artist", scope.artist_names)
    figure = plot_stability(
        table,
        artists,
        work_count=len(all_works),
        artist_count=len(all_artists),
        title=scope.format_title(f"How firm the ranks by {by} are"),
    )
    decile_size = max(len(all_works) // 10, 1)
    stable_count = (all_works["rank_high"] <= decile_size).sum()
    spans = table["rank_high"] - table["rank_low"]
    median_span = round(spans.median()) if len(spans) else 0
    summary = (
        f"In {draws} draws of four fifths of the {scored_count:,} works, a typical interval spans "
        f"{format_count(median_span, 'rank')}. Of the collection's top "
        f"{decile_size:,} works by {by}, the number that stay there throughout their intervals "
        f"is {stable_count:,}. `rank()` now shows the intervals."
    )
    highlights = table.head(_HIGHLIGHT_COUNT).drop(columns=["file", "style"])
    details = {"artists": artists.reset_index(names="id")}
    return Study("stability", figure, table.reset_index(drop=True), summary, highlights, details)


def _resample_scores(
    scope: StudyScope, score_names: list[str], draw_count: int, rng: np.random.Generator
) -> dict[str, FloatArray]:
    """Return an array of shape (draws, works) per score and raw score. NaN means no score."""
    from vasari.analytics.studies.resampling import draw_subsample

    timeline, score_draw = scope.analysis.timeline, _create_draw_scorer(scope, score_names)
    resampled_scores: dict[str, FloatArray] = {
        column: np.full((draw_count, len(timeline)), np.nan, dtype=np.float32)
        for column in list_score_columns(score_names)
    }
    with create_progress_bar("Resampling", draw_count, "draws") as progress:
        for draw_index in range(draw_count):
            rows, drawn_timeline = draw_subsample(timeline, rng)
            scores = score_draw(rows, drawn_timeline)
            for column, draws in resampled_scores.items():
                draws[draw_index, rows] = scores[column]
            progress.update()
    return resampled_scores


def _create_draw_scorer(scope: StudyScope, score_names: list[str]) -> _DrawScorer:
    """Return a function that computes `score_names` for one draw.

    The nearest-neighbour search dominates the cost, so candidate neighbours are found once for the
    whole collection where the settings allow it, and each draw only filters them.
    """
    from vasari.analytics.scores import ScoreContext
    from vasari.analytics.studies.resampling import NeighbourCandidates, PredecessorCandidates
    from vasari.pipeline.analysis.scoring import compute_scores

    rescorer, timeline = Rescorer(scope), scope.analysis.timeline
    settings = rescorer.settings
    if score_names == ["resemblance"]:  # it searches the points itself, and uses no network
        points = rescorer.compute_points(COMPRESSION_LAYER)
        return NeighbourCandidates(points, timeline.artist_indices).compute_resemblance

    get_points = cache(rescorer.compute_points)

    @cache
    def find_candidates(layer: str) -> PredecessorCandidates:
        points, diameter = rescorer.compute_points(layer), rescorer.get_diameter(layer)
        return PredecessorCandidates(points, timeline, settings, diameter)

    def score_draw(rows: IntArray, drawn_timeline: Timeline) -> pd.DataFrame:
        def build_network(layer: str) -> Network:
            if settings.balance == "top-k" and not settings.temporal_prior:
                return find_candidates(layer).build_network(rows, drawn_timeline)
            return rescorer.build_network(layer, rows, drawn_timeline)

        context = ScoreContext(
            timeline=drawn_timeline,
            settings=settings,
            base_layers=scope.analysis.multiplex.base_layers,
            get_network=build_network,
            get_points=lambda layer: get_points(layer)[rows],
            region_discount=scope.analysis.region_discount.take(rows),
            credit_smoothing=scope.analysis.credit_smoothing,
            multirank_tolerance=_MULTIRANK_TOLERANCE,
        )
        return compute_scores(context, score_names)

    return score_draw


def _compute_intervals(
    scope: StudyScope, stored_scores: pd.Series, resampled_scores: FloatArray
) -> _RankIntervals:
    """Rank works and artists by `stored_scores`, with intervals from `resampled_scores`."""
    from vasari.analytics.rank_intervals import compute_rank_intervals

    def build_table(ids: pd.Series, scores: FloatArray, draws: FloatArray) -> pd.DataFrame:
        order = np.argsort(ids.to_numpy(str), kind="stable")  # break ties by id, as `rank` does
        ranks = compute_rank_intervals(scores[order], draws[:, order])
        table = pd.DataFrame(ranks, columns=_RANK_COLUMNS)
        table.insert(0, stored_scores.name, scores[order])
        table = table.set_axis(ids.to_numpy()[order]).dropna(subset="rank")
        return table.astype(dict.fromkeys(_RANK_COLUMNS, "Int64"))

    works, work_scores = scope.works[: len(stored_scores)], stored_scores.to_numpy()
    periods = ArtistPeriods(works["year"].to_numpy(int), scope.analysis.timeline.artist_indices)
    artist_ids = works["artists"].explode().dropna().drop_duplicates()  # as in `artist_indices`
    return _RankIntervals(
        works=build_table(works["id"], work_scores, resampled_scores),
        artists=build_table(
            artist_ids,
            periods.find_best_periods(work_scores).scores,
            periods.score_draws(resampled_scores),
        ),
    )


def _store_intervals(
    scope: StudyScope,
    intervals: Mapping[str, _RankIntervals],
    resampled_scores: Mapping[str, FloatArray],
) -> None:
    """Store each interval as the property `stability_<score>`, and cache `resampled_scores`."""
    node_ids = [*scope.works["id"], *scope.artist_names.index]
    properties = pd.DataFrame(index=node_ids)
    for name, tables in intervals.items():
        bounds = pd.concat(tables)[["rank_low", "rank_high"]].dropna()
        properties[STABILITY_PREFIX + name] = pd.Series(bounds.to_numpy(int).tolist(), bounds.index)
    with scope.session.lock_for_writing() as graph:
        scope.check_analysis_unchanged()
        # The run id comes first, so that the next analysis clears even a partial write.
        update_state(graph, stability=scope.analysis.state.run_id)
        write_node_properties(graph, node_ids, properties)
        for column, draws in resampled_scores.items():
            save_resampled_scores(scope.analysis, column, draws)
