"""The `identify` command: the artist, year and style that a picture resembles."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from vasari.analytics.identification.estimator import Estimate, estimate_pictures
from vasari.errors import NotAnalysed, VasariError
from vasari.figures.output import check_figure_path, save_figure
from vasari.file_output import OutputPolicy
from vasari.graph.connection import Row
from vasari.graph.lookup import read_work_summaries
from vasari.graph.vision import read_model
from vasari.pipeline.external_image import check_scoring_request, log_missing_scores
from vasari.pipeline.identification.fitted_model import FittedModel
from vasari.pipeline.identification.pictures import (
    MAX_DRAWN_PICTURES,
    Picture,
    measure_pictures,
    resolve_pictures,
)
from vasari.records.arrays import IntArray
from vasari.records.identification import (
    MAX_CANDIDATES,
    MIN_CALIBRATION_ARTISTS,
    MIN_CALIBRATION_WORKS,
)
from vasari.records.path_types import PathLike
from vasari.records.vision import DEFAULT_MODEL
from vasari.session.lookup import describe_work, get_artist_names
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.session.thumbnails import read_works_with_thumbnails

_COLUMN_DTYPES = {
    "file": "str",
    "same_as": "str",
    "artist": "str",
    "artist_probability": "float64",
    "none_probability": "float64",
    "year": "Int64",
    "year_from": "Int64",
    "year_to": "Int64",
    "style": "str",
    "creativity": "float64",
    "precocity": "float64",
    "rank": "Int64",
    "artist_id": "str",
    "same_as_id": "str",
    "same_as_work": "str",
    "artist_work_ids": "object",
    "other_work_ids": "object",
    "flags": "object",
    "error": "str",
}
_SCORE_COLUMNS = ("creativity", "precocity")
_EVIDENCE_WORK_COUNT = 3
_MIN_DRAWN_CANDIDATES = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Result:
    """The `rows` of one picture, by rank, and the probability of each year if it is drawn."""

    rows: list[Row]
    year_probabilities: pd.Series | None = None


def identify_pictures(
    session: Session,
    files: PathLike | Iterable[PathLike] = (),
    *,
    undated: bool = False,
    anonymous: bool = False,
    year: int | None = None,
    candidates: int = 1,
    out: PathLike | None = None,
    overwrite: bool = False,
) -> pd.DataFrame:
    """List what each picture resembles. See `vasari.Workspace.identify`. Nothing is stored."""
    sources = [files] if isinstance(files, str | os.PathLike) else list(files)
    if not (sources or undated or anonymous):
        raise VasariError("Name a picture in `files`, or add `undated=True` or `anonymous=True`.")
    if not 1 <= candidates <= MAX_CANDIDATES:
        raise VasariError(f"`candidates` must be between 1 and {MAX_CANDIDATES}, got {candidates}.")
    model = read_model(session.graph)
    if model is None:
        raise NotAnalysed(
            "Identifying a picture needs a pretrained model, and this workspace has none. "
            f"Run `analyze(model={DEFAULT_MODEL!r})` to add one."
        )
    analysis = StoredAnalysis(session, require_scores=year is not None)
    if year is not None:
        check_scoring_request(analysis, year)
    pictures = list(resolve_pictures(session.graph, sources))
    if undated or anonymous:
        pictures += _select_stored_pictures(analysis, undated=undated, anonymous=anonymous)
    paths = [picture.path for picture in pictures if picture.path]
    output_policy = OutputPolicy("identify", overwrite, inputs=paths)
    figure_path = check_figure_path(out, output_policy)

    results = [_Result([{"file": each.file}]) for each in pictures]
    if any(picture.error is None for picture in pictures):
        fitted = FittedModel.load(analysis, model)
        measure_pictures(session, analysis, model, fitted, pictures, year)
        _log_limits(fitted)
        if year is not None:
            log_missing_scores(analysis, year)
        results = _estimate_results(analysis, fitted, pictures, candidates)
    rows = [
        {**row, "error": picture.error}
        for picture, result in zip(pictures, results, strict=True)
        for row in result.rows[:candidates]
    ]
    table = pd.DataFrame(rows, columns=list(_COLUMN_DTYPES)).astype(_COLUMN_DTYPES)
    if figure_path and table["error"].isna().any():
        _save_figure(session, pictures, results, figure_path, output_policy)
    return table.drop(columns=list(_SCORE_COLUMNS)) if year is None else table


def _select_stored_pictures(
    analysis: StoredAnalysis, *, undated: bool, anonymous: bool
) -> list[Picture]:
    """List the counted works without a precise date if `undated`, or an artist if `anonymous`."""
    works = analysis.works
    is_selected = (~works["scored"] & undated) | (~works["artists"].map(bool) & anonymous)
    works = works[works["counted"] & is_selected].sort_values("file")
    return [
        Picture(file, work_id=work_id, flags=tuple(flags))
        for file, work_id, flags in zip(works["file"], works["id"], works["flags"], strict=True)
    ]


def _log_limits(fitted: FittedModel) -> None:
    """Log the columns that the collection is too small to calibrate."""
    if not len(fitted.calibration.logit_weights):
        logger.warning(
            "No probabilities are given: their calibration needs %s works by at least %s artists "
            "with several works each.",
            MIN_CALIBRATION_WORKS,
            MIN_CALIBRATION_ARTISTS,
        )
    if np.isnan(fitted.calibration.tail_probability):
        logger.warning("No years are given: they need %s dated works.", MIN_CALIBRATION_WORKS)


def _estimate_results(
    analysis: StoredAnalysis, fitted: FittedModel, pictures: list[Picture], candidates: int
) -> list[_Result]:
    """Estimate each measured picture, leaving out the stored work that shows its painting."""
    results = [_Result([{"file": picture.file}]) for picture in pictures]
    positions = [index for index, each in enumerate(pictures) if each.coordinates is not None]
    if not positions:
        return results
    work_ids = [pictures[position].work_id for position in positions]
    stored_rows = read_work_summaries(analysis.graph, list(filter(None, set(work_ids))))
    works = {work["id"]: work for work in stored_rows.to_dict("records")}
    work_indices = pd.Index(analysis.ids).get_indexer(pd.Index(work_ids))
    estimates = estimate_pictures(
        fitted.references,
        fitted.calibration,
        np.array([pictures[position].coordinates for position in positions]),
        np.where(work_indices >= 0, fitted.reference_indices[work_indices], -1),
    )
    for row_index, estimate in estimates:
        picture = pictures[positions[row_index]]
        is_drawn = picture.thumbnail is not None
        count = max(candidates, _MIN_DRAWN_CANDIDATES) if is_drawn else candidates
        shared_values = _describe_picture(picture, works.get(picture.work_id))
        rows = [shared_values | row for row in _build_rows(analysis, fitted, estimate, count)]
        year_probabilities = None
        if is_drawn and (distribution := estimate.year_distribution):
            year_probabilities = pd.Series(np.diff(distribution.cumulative, prepend=0))
            year_probabilities.index += distribution.first_year
        results[positions[row_index]] = _Result(rows, year_probabilities)

    named_rows = [row for result in results for row in result.rows if "artist_id" in row]
    names = get_artist_names(analysis.graph, (row["artist_id"] for row in named_rows))
    for row in named_rows:
        row["artist"] = names[row["artist_id"]]
    return results


def _describe_picture(picture: Picture, work: Row | None) -> Row:
    """Return the columns that do not depend on the estimate. `work` shows the same painting."""
    values: Row = {"file": picture.file, "flags": list(picture.flags)}
    values |= {name: picture.scores.get(name) for name in _SCORE_COLUMNS}
    if work is None:
        return values
    return values | {
        "same_as": work["file"],
        "same_as_id": work["id"],
        "same_as_work": describe_work(work),
    }


def _build_rows(
    analysis: StoredAnalysis, fitted: FittedModel, estimate: Estimate, count: int
) -> list[Row]:
    """Build a row for each of the first `count` artists of `estimate`, or one if it has none."""
    order = np.argsort(-estimate.cosines, kind="stable")
    order = order[np.isfinite(estimate.cosines[order])]

    def list_nearest_ids(references: IntArray) -> list[str]:
        indices = fitted.work_indices[references[:_EVIDENCE_WORK_COUNT]]
        return [analysis.ids[index] for index in indices]

    values: Row = {
        **dict(zip(("year", "year_from", "year_to"), estimate.years or (), strict=False)),
        "none_probability": estimate.none_probability,
        "style": fitted.styles[estimate.style_index] if estimate.style_index >= 0 else None,
        "other_work_ids": list_nearest_ids(order),
        "rank": 1,
    }
    artists = fitted.references.artist_indices[order]
    return [
        values
        | {
            "rank": position + 1,
            "artist_id": fitted.artist_ids[artist],
            "artist_probability": estimate.artist_probabilities[position],
            "artist_work_ids": list_nearest_ids(order[(artists == artist).any(axis=1)]),
            "other_work_ids": list_nearest_ids(order[(artists != artist).all(axis=1)]),
        }
        for position, artist in enumerate(estimate.artist_indices[:count])
    ] or [values]


def _save_figure(
    session: Session,
    pictures: list[Picture],
    results: list[_Result],
    path: Path,
    output_policy: OutputPolicy,
) -> None:
    """Draw the pictures that have a thumbnail, each beside its evidence."""
    from vasari.figures.identification import Panel, plot_identifications  # Imports Matplotlib.

    read_works = partial(read_works_with_thumbnails, session)
    panels = [
        Panel(
            thumbnail=picture.thumbnail,
            rows=result.rows,
            year_probabilities=result.year_probabilities,
            same_work=read_works([picture.work_id] if picture.path and picture.work_id else []),
            artist_works=read_works(result.rows[0].get("artist_work_ids", [])),
            other_works=read_works(result.rows[0]["other_work_ids"]),
        )
        for picture, result in zip(pictures, results, strict=True)
        if picture.thumbnail
    ]
    save_figure(plot_identifications(panels), path, output_policy)
    if sum(picture.error is None for picture in pictures) > MAX_DRAWN_PICTURES:
        logger.warning("The figure shows only the first %s pictures.", MAX_DRAWN_PICTURES)
