"""The `timemachine` study: the scores that works would have at another date."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vasari.analytics.timeline import Timeline
from vasari.errors import TooLittleData, VasariError
from vasari.progress import create_progress_bar
from vasari.records.analysis import Network
from vasari.records.arrays import IntArray
from vasari.registry.scores import RAW_SUFFIX, list_scores_accepting_layer
from vasari.session.filters import FilterOptions
from vasari.session.lookup import describe_work, find_work
from vasari.session.sampling import create_rng, sample_rows
from vasari.session.session import Session
from vasari.studies.rescoring import Rescorer
from vasari.studies.result import Study
from vasari.studies.scope import StudyScope
from vasari.text import format_count, format_list

_MAX_DEFAULT_BATCH_SIZE = 10  # as in Elgammal and Saleh (2015)
_MAX_BATCHES = 30
_MAX_YEAR = 9999
_HIGHLIGHT_COUNT = 8


def run_timemachine_study(
    session: Session,
    filters: FilterOptions,
    *,
    works: str | Sequence[str],
    to: int,
    layer: str,
    batch: int | None,
    seed: int,
) -> Study:
    """Redate `works` to the year `to`, `batch` at a time, and compare their scores."""
    from vasari.figures.timemachine import plot_timemachine

    work_names = [works] if isinstance(works, str) else works
    scope = StudyScope(session, filters)
    if not work_names and not scope.is_filtered:
        raise VasariError(
            "Name the works to move, or give `artist`, `style`, `collection` or `years`."
        )
    if (batch or 0) < 0:
        raise VasariError(f"`batch` must be 0 or more, got {batch}.")
    if abs(to) > _MAX_YEAR:
        raise VasariError(f"`to` must be a year of at most four digits, got {to}.")
    layer = scope.analysis.resolve_layer_name(layer)
    selected_rows = _select_rows(scope, work_names)
    if batch is None:
        batch = int(np.clip(scope.analysis.state.scored_count // 100, 1, _MAX_DEFAULT_BATCH_SIZE))
    batch_size = batch or len(selected_rows)
    rows = create_rng(seed).permutation(sample_rows(selected_rows, batch_size * _MAX_BATCHES, seed))
    batches = np.array_split(rows, -(-len(rows) // batch_size))
    old_scores, new_scores = _score_at_both_dates(scope, layer, batches, to)

    table = scope.get_work_table(np.sort(rows)).assign(moved_to=to)
    for score in old_scores:
        table[f"{score}_before"], table[f"{score}_after"] = old_scores[score], new_scores[score]
    is_comparable = old_scores.notna() & new_scores.notna()
    statistics = pd.DataFrame(
        {
            "median_before": old_scores[is_comparable].median(),
            "median_after": new_scores[is_comparable].median(),
            "share_gained": (new_scores > old_scores + 1e-9).sum() / is_comparable.sum(),
            "share_lost": (new_scores < old_scores - 1e-9).sum() / is_comparable.sum(),
        }
    )
    log_changes = np.abs(np.log(new_scores["creativity_raw"] / old_scores["creativity_raw"]))
    most_changed = log_changes.sort_values(ascending=False, kind="stable").index[:_HIGHLIGHT_COUNT]
    work_count = format_count(len(rows), "work")
    figure = plot_timemachine(
        table.assign(label=scope.read_labels()),
        scope.add_thumbnails(table.loc[most_changed]),
        statistics["share_gained"],
        scope.format_title(f"{work_count} moved to {to}"),
    )
    compared_scores = [name for name in list_scores_accepting_layer() if is_comparable[name].any()]
    changes = (
        _describe_change(score, statistics.loc[score + RAW_SUFFIX], len(rows))
        for score in compared_scores
    )
    is_sample = len(rows) < len(selected_rows)
    sample_note = f" (a sample of {len(selected_rows):,})" if is_sample else ""
    summary = (
        f"{work_count}{sample_note} moved to {to}, {min(batch_size, len(rows)):,} at a time. "
        f"Raw {format_list(changes)}. Raw influence favours old works and raw originality new "
        "ones, so read the adjusted scores too."
    )
    if missing_count := (~is_comparable["precocity"]).sum():
        summary += (
            f" Precocity is not compared for {format_count(missing_count, 'work')}, with too "
            "little past or future at one of the two dates."
        )
    highlights = statistics.reset_index(names="score")
    return Study("timemachine", figure, table.reset_index(drop=True), summary, highlights)


def _describe_change(score: str, statistics: pd.Series, work_count: int) -> str:
    """Return a clause on how `score` changed, from its row of the highlights."""
    if work_count == 1:
        old_median, new_median = statistics["median_before"], statistics["median_after"]
        return f"{score} went from {old_median:.2f} to {new_median:.2f}"
    if statistics["share_lost"] > statistics["share_gained"]:
        return f"{score} fell for {statistics['share_lost']:.0%}"
    return f"{score} rose for {statistics['share_gained']:.0%}"


def _select_rows(scope: StudyScope, work_names: Sequence[str]) -> IntArray:
    """Return the rows of `work_names` or, if there are none, of all selected dated works."""
    rows = scope.select_dated_rows()
    if not work_names:
        return rows
    row_by_id = dict(zip(scope.works["id"][rows], rows.tolist(), strict=True))
    named_rows = []
    for name in work_names:
        work = find_work(scope.session.graph, name)
        if (row := row_by_id.get(work["duplicate_of"] or work["id"])) is None:
            raise TooLittleData(f"{describe_work(work)} has no score, or the filters exclude it.")
        named_rows.append(row)
    return np.unique(named_rows)


def _score_at_both_dates(
    scope: StudyScope, layer: str, batches: list[IntArray], year: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the scores of the works of `batches` at their own dates, and redated to `year`."""
    from vasari.analytics.studies.date_shift import redate_network, redate_timeline
    from vasari.pipeline.analysis.scoring import compute_scores, create_stored_context

    rescorer, timeline = Rescorer(scope), scope.analysis.timeline
    stored_network, settings = scope.analysis.networks[layer], rescorer.settings
    points, diameter = rescorer.compute_points(layer), rescorer.get_diameter(layer)
    stored_context = create_stored_context(scope.analysis, rescorer.scored_rows, layer)

    def score_rows(rows: IntArray, network: Network, dates: Timeline) -> pd.DataFrame:
        context = replace(
            stored_context,
            timeline=dates,
            get_network=lambda _: network,
            get_points=lambda _: points,
            requested_indices=rows,
        )
        return compute_scores(context, list_scores_accepting_layer()).loc[rows]

    batch_scores = []
    with create_progress_bar("Moving works", len(batches), "batches") as progress:
        for rows in batches:
            new_timeline = redate_timeline(timeline, rows, year)
            if settings.balance == "ghsom":
                network = rescorer.build_network(layer, rescorer.scored_rows, new_timeline)
            else:
                network = redate_network(
                    stored_network, points, new_timeline, rows, settings, diameter
                )
            batch_scores.append(score_rows(rows, network, new_timeline))
            progress.update()
    new_scores = pd.concat(batch_scores).sort_index()
    return score_rows(new_scores.index.to_numpy(), stored_network, timeline), new_scores
