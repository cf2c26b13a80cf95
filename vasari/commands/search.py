"""The `search` command: find works by words, by an image, or by a detail of a stored work."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.errors import TooLittleData, VasariError
from vasari.figures.output import check_figure_path, save_figure
from vasari.file_output import OutputPolicy
from vasari.graph.lookup import read_work_summaries
from vasari.graph.search import read_picture_windows
from vasari.graph.vision import read_model
from vasari.pipeline.search.boxes import BOX_COLUMNS, format_pixel_boxes
from vasari.pipeline.search.catalogue import find_catalogue_matches
from vasari.pipeline.search.pooled import score_against_text
from vasari.records.arrays import IntArray
from vasari.records.path_types import PathLike
from vasari.records.vision import DEFAULT_MODEL, VisionModel
from vasari.records.works import WORK_COLUMNS
from vasari.session.filters import NO_FILTERS, FilterOptions, check_top, resolve_filter
from vasari.session.lookup import describe_work, find_work
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE, CATALOGUE, BOTH = SEARCH_SCOPES = "picture", "catalogue", "both"

# With `within='both'`, a picture matches from this score, and a catalogue match adds as much.
_MATCH_SCORE = 2.0
_MAX_SHEET_WORKS = 120

logger = logging.getLogger(__name__)


def search_collection(
    session: Session,
    text: str | None = None,
    *,
    within: str = PICTURE,
    image: PathLike | None = None,
    work: str | None = None,
    box: str | Sequence[float] | None = None,
    filters: FilterOptions = NO_FILTERS,
    top: int | None = 20,
    out: PathLike | None = None,
    overwrite: bool = False,
) -> pd.DataFrame:
    """List the `top` works that match `text`, `image` or `work`. See `vasari.Workspace.search`."""
    _check_options(text, within, image, work, box, top)
    image_path = None if image is None else Path(image).expanduser()
    output_policy = OutputPolicy("search", overwrite, [image_path] if image_path else [])
    sheet_path = check_figure_path(out, output_policy)
    selected_ids = resolve_filter(session.graph, filters).select_ids(session.graph)
    if text is not None:
        detail, title = None, f"“{text}”"
        rows = _search_text(session, text, within, selected_ids, top)
    else:
        detail, title = _read_detail(session, image_path, work, box)
        rows = _search_detail(session, detail, selected_ids, top)
    if sheet_path and not rows.empty:
        _save_sheet(session, rows, title, detail, sheet_path, output_policy)
    return rows


def _check_options(
    text: str | None, within: str, image: object, work: object, box: object, top: int | None
) -> None:
    if sum(query is not None for query in (text, image, work)) != 1:
        raise VasariError("Give exactly one of `text`, `image` and `work`.")
    if within not in SEARCH_SCOPES:
        raise VasariError(f"`within` must be one of {', '.join(SEARCH_SCOPES)}, got {within!r}.")
    check_top(top)
    if text is None:
        if within != PICTURE:
            raise VasariError(f"`within={within!r}` applies only to a search by words.")
    elif box is not None:
        raise VasariError("`box` requires `work` or `image`.")
    elif not any(map(str.isalnum, text)):
        raise VasariError(f"`text` must contain a word, got {text!r}.")


def _open_analysis(session: Session) -> tuple[StoredAnalysis, VisionModel]:
    model = read_model(session.graph)
    if model is None:
        raise VasariError(
            "Searching pictures needs a pretrained model, and this workspace has none. Add one "
            f"with `analyze(model={DEFAULT_MODEL!r})`. To find words in the catalogue without "
            "one, use `within='catalogue'`."
        )
    analysis = StoredAnalysis(session, require_scores=False)
    if not analysis.ids:
        raise TooLittleData("This workspace has no works. Add some with `run(FOLDER)`.")
    return analysis, model


def _select_indices(analysis: StoredAnalysis, selected_ids: list[str] | None) -> IntArray:
    if selected_ids is None:
        return np.arange(len(analysis.ids))
    return np.flatnonzero(pd.Index(analysis.ids, dtype=object).isin(selected_ids))


def _search_text(
    session: Session, text: str, within: str, selected_ids: list[str] | None, top: int | None
) -> pd.DataFrame:
    if within == CATALOGUE:
        ids = find_catalogue_matches(session.graph, text)
        if selected_ids is not None:
            ids.intersection_update(selected_ids)
        works = read_work_summaries(session.graph, list(ids)).sort_values(["year", "file", "id"])
        matches = works[["id"]].head(top or len(works)).assign(match=CATALOGUE, score=np.nan)
        return _join_works(session, matches)
    analysis, model = _open_analysis(session)
    scores = score_against_text(analysis, model, text)
    is_catalogued = np.zeros(len(scores), dtype=bool)
    if within == BOTH:
        catalogue_ids = list(find_catalogue_matches(session.graph, text))
        is_catalogued[_select_indices(analysis, catalogue_ids)] = True
    indices = _select_indices(analysis, selected_ids)
    sort_keys = -(scores + _MATCH_SCORE * is_catalogued)[indices]
    indices = indices[np.argsort(sort_keys, kind="stable")[: top or None]]
    catalogue_labels = np.where(scores[indices] >= _MATCH_SCORE, BOTH, CATALOGUE)
    matches = pd.DataFrame(
        {
            "id": [analysis.ids[index] for index in indices.tolist()],
            "match": np.where(is_catalogued[indices], catalogue_labels, PICTURE),
            "score": scores[indices],
        }
    )
    return _join_works(session, matches)


def _read_detail(
    session: Session, path: Path | None, work: str | None, box: str | Sequence[float] | None
) -> tuple[Image, str]:
    """Return the part `box` of the file at `path`, or else of `work`, and a name for it."""
    from vasari.pipeline.search import details  # Imports OpenCV.

    if path:
        return details.read_detail_file(path, box), path.name
    work_row = find_work(session.graph, str(work))
    detail = details.read_stored_detail(session, work_row["id"], box)
    return detail, f"{'' if box is None else 'A detail of '}{describe_work(work_row)}"


def _search_detail(
    session: Session, detail: Image, selected_ids: list[str] | None, top: int | None
) -> pd.DataFrame:
    from vasari.pipeline.search.details import match_detail

    analysis, model = _open_analysis(session)
    indices = _select_indices(analysis, selected_ids)
    matches = match_detail(session, analysis, model, detail, indices).iloc[: top or None]
    windows = read_picture_windows(session.graph, matches["id"].tolist())
    boxes = format_pixel_boxes(matches[BOX_COLUMNS].to_numpy(), windows)
    return _join_works(session, matches.assign(box=boxes))


def _join_works(session: Session, matches: pd.DataFrame) -> pd.DataFrame:
    """Add each work's summary to `matches`, whose columns follow `WORK_COLUMNS`."""
    works = read_work_summaries(session.graph, matches["id"].tolist())
    rows = works.astype({"id": str}).merge(matches.astype({"id": str}), on="id")
    return rows[list(dict.fromkeys([*WORK_COLUMNS, *matches, *works]))]


def _save_sheet(
    session: Session,
    rows: pd.DataFrame,
    title: str,
    detail: Image | None,
    path: Path,
    policy: OutputPolicy,
) -> None:
    from vasari.figures.search import plot_search_results  # Imports matplotlib.

    if len(rows) > _MAX_SHEET_WORKS:
        logger.info("The contact sheet shows the first %d works.", _MAX_SHEET_WORKS)
    works = rows.head(_MAX_SHEET_WORKS)
    works = works.assign(thumbnail=works["id"].map(session.get_thumbnail_path))
    save_figure(plot_search_results(works, title, detail), path, policy)
