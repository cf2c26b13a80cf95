"""The `why` command: one work's scores by layer, and the works that they rest on."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.errors import TooLittleData, VasariError
from vasari.figures.output import check_figure_path, save_figure
from vasari.file_output import OutputPolicy
from vasari.graph.connection import Row
from vasari.graph.lookup import read_work_summaries
from vasari.graph.rankings import read_layer_breakdown
from vasari.pipeline.analysis.missing_scores import explain_missing_scores, require_stored_score
from vasari.records.path_types import PathLike
from vasari.registry.layers import COMBINED_LAYER
from vasari.registry.scores import (
    RELATED_WORK_HEADINGS,
    list_related_groups,
    list_scores_accepting_layer,
)
from vasari.session.lookup import describe_work, find_work
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.session.thumbnails import read_works_with_thumbnails

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_NAMED_WORKS = 6  # for each layer and each key of `RELATED_WORK_HEADINGS`

logger = logging.getLogger(__name__)


def explain_score(
    session: Session,
    work: str,
    *,
    by: str = "originality",
    out: PathLike | None = None,
    overwrite: bool = False,
) -> pd.DataFrame:
    """List the scores of `work` in each layer. See `vasari.Workspace.why`.

    The combined layer comes first, and the others follow in descending order of the score `by`.
    """
    score, layer_scores = by.lower(), list_scores_accepting_layer()
    if score not in layer_scores:
        raise VasariError(
            f"Layers have no score {by!r}. `by` must be one of {', '.join(layer_scores)}."
        )
    output_policy = OutputPolicy("why", overwrite)
    figure_path = check_figure_path(out, output_policy)
    analysis = StoredAnalysis(session)
    require_stored_score(analysis.state, score)
    work_row = find_work(session.graph, work)
    work_name, scored_id = describe_work(work_row), work_row["duplicate_of"] or work_row["id"]
    rows = read_layer_breakdown(session.graph, scored_id, _MAX_NAMED_WORKS)
    if rows.empty:
        raise TooLittleData(
            f"{work_name} has no scores: it is excluded, or not dated closely enough."
        )
    missing_reasons = explain_missing_scores(analysis, scored_id)
    if score in missing_reasons:
        raise TooLittleData(f"{work_name} has no {score}: {missing_reasons[score]}.")
    logger.info("%s:", work_name)
    for name, reason in missing_reasons.items():
        logger.info("It has no %s: %s.", name, reason)

    if score == "precocity":
        rows = rows.join(_explain_precocity(analysis, scored_id), on="layer")
    rows["nearest_earlier"] = rows["nearest_earlier"].map(describe_work, na_action="ignore")
    rows = rows.sort_values([score, "layer"], ascending=[False, True])
    rows = rows.sort_values(
        "layer", key=lambda names: names != COMBINED_LAYER, kind="stable", ignore_index=True
    )
    _insert_work_names(session, rows)
    if figure_path:
        save_figure(_plot_related_works(session, work_row, rows, score), figure_path, output_policy)
    return rows


def _explain_precocity(analysis: StoredAnalysis, work_id: str) -> pd.DataFrame:
    """Compute `precocity`, `past_ids` and `future_ids` for one work, indexed by layer."""
    # Imports SciPy.
    from vasari.analytics.precocity import PrecocityWindows
    from vasari.pipeline.analysis.scoring import compute_scores, create_stored_context

    work_index, windows = analysis.ids.index(work_id), PrecocityWindows(analysis.timeline)
    stored_context = create_stored_context(analysis, np.arange(analysis.state.scored_count))

    def explain_layer(layer: str) -> Row:
        points = stored_context.get_points(layer)
        context = replace(
            stored_context,
            layer=layer,
            get_points=lambda _: points,
            requested_indices=np.array([work_index]),
        )
        past, future = windows.find_nearest_works(points, work_index, _MAX_NAMED_WORKS)
        return {
            "precocity": compute_scores(context, ["precocity"])["precocity"][work_index],
            "past_ids": [analysis.ids[index] for index in past],
            "future_ids": [analysis.ids[index] for index in future],
        }

    return pd.DataFrame(map(explain_layer, analysis.layers), index=list(analysis.layers))


def _insert_work_names(session: Session, rows: pd.DataFrame) -> None:
    """After each column ``{group}_ids`` of `rows`, insert the works' names as ``{group}_works``."""
    id_columns = [f"{group}_ids" for group in RELATED_WORK_HEADINGS if f"{group}_ids" in rows]
    work_ids = {work_id for column in id_columns for ids in rows[column] for work_id in ids}
    works = read_work_summaries(session.graph, list(work_ids)).to_dict("records")
    names = {work["id"]: describe_work(work) for work in works}
    for column in id_columns:
        rows.insert(
            list(rows).index(column) + 1,
            column.removesuffix("_ids") + "_works",
            rows[column].map(lambda ids: [names[work_id] for work_id in ids]),
        )


def _plot_related_works(session: Session, work: Row, rows: pd.DataFrame, score: str) -> Figure:
    """Plot `work` with its related works in the combined layer, the first of `rows`."""
    from vasari.figures.why import plot_why  # Imports matplotlib.

    related_works = {
        group: read_works_with_thumbnails(session, rows[f"{group}_ids"].iloc[0])
        for group in list_related_groups(score)
    }
    return plot_why(
        session.get_thumbnail_path(work["id"]), rows, related_works, score, describe_work(work)
    )
