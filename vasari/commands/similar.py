"""The `similar` command: the works nearest to a stored work or an external image."""

import logging
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from vasari.analytics.scaling import compute_distances, compute_similarities
from vasari.errors import VasariError
from vasari.graph.lookup import read_work_summaries
from vasari.records.arrays import FloatArray
from vasari.records.path_types import PathLike
from vasari.records.works import WORK_COLUMNS
from vasari.registry.layers import COMBINED_LAYER
from vasari.session.filters import NO_FILTERS, FilterOptions, check_top, resolve_filter
from vasari.session.lookup import describe_work, find_work
from vasari.session.outside_files import find_outside_file
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

logger = logging.getLogger(__name__)


class _Query(NamedTuple):
    """The `distances` of all works, the query's own work and its stored copy, and its scores."""

    distances: FloatArray
    own_index: int | None
    copy_index: int | None
    scores: dict[str, float]


def find_similar_works(
    session: Session,
    work: PathLike,
    *,
    layer: str = COMBINED_LAYER,
    year: int | None = None,
    filters: FilterOptions = NO_FILTERS,
    top: int | None = 10,
) -> pd.DataFrame:
    """List the `top` works nearest to `work` in `layer`. See `vasari.Workspace.similar`.

    `work` may be the path of an image outside the collection. With `year`, that image or an undated
    work is also scored as if it were made in that year. Nothing is stored.
    """
    check_top(top)
    analysis = StoredAnalysis(session, require_scores=year is not None)
    layer = analysis.resolve_layer_name(layer)
    selected_ids = resolve_filter(session.graph, filters).select_ids(session.graph)
    if path := find_outside_file(session.graph, work):
        query = _query_by_image(session, analysis, path, layer, year)
    else:
        query = _query_by_work(analysis, os.fspath(work), layer, year)

    order = np.argsort(query.distances, kind="stable")
    if query.copy_index is not None:
        order = np.append(query.copy_index, order[order != query.copy_index])
    if selected_ids is not None:
        order = order[pd.Index(analysis.ids).isin(selected_ids)[order]]
    nearest = order[order != query.own_index][: top or None]
    rows = read_work_summaries(session.graph, [analysis.ids[index] for index in nearest])
    diameter = analysis.layers[layer].diameter or 1.0
    similarities = compute_similarities(query.distances[nearest], diameter)
    rows.insert(len(WORK_COLUMNS), "similarity", similarities)
    if path:
        rows["same_painting"] = nearest == query.copy_index
    return rows.assign(**{f"image_{name}": value for name, value in query.scores.items()})


def _query_by_image(
    session: Session, analysis: StoredAnalysis, path: Path, layer: str, year: int | None
) -> _Query:
    # Both import numba and OpenCV.
    from vasari.pipeline.external_image import ExternalImage, log_missing_scores, measure_image
    from vasari.pipeline.identification.same_painting import SamePaintingFinder

    features = measure_image(analysis, path)
    image = ExternalImage.from_features(analysis, features)
    distances = compute_distances(analysis.compute_layer_points(layer), image.compute_point(layer))
    copy_index = SamePaintingFinder(session, analysis).find_work_index(
        features.fingerprint, features.thumbnail, -distances
    )
    copy_id, scores = None if copy_index is None else analysis.ids[copy_index], {}
    if copy_id:
        copy = find_work(analysis.graph, copy_id)
        logger.info("This painting is already held: %s (%s).", describe_work(copy), copy["file"])
    if year is not None:
        scores = image.compute_scores(layer, year, copy_id)
        log_missing_scores(analysis, year)
    return _Query(distances, None, copy_index, scores)


def _query_by_work(analysis: StoredAnalysis, name: str, layer: str, year: int | None) -> _Query:
    work = find_work(analysis.graph, name)
    work_index, points = analysis.ids.index(work["id"]), analysis.compute_layer_points(layer)
    scores = {}
    if year is not None:
        if analysis.ids.index(work["duplicate_of"] or work["id"]) < analysis.state.scored_count:
            raise VasariError(
                "`year` applies only to an image that is not in the collection, or to an undated "
                "work. To move a dated work to another date, use `study.timemachine()`."
            )
        from vasari.pipeline.external_image import ExternalImage, log_missing_scores

        scores = ExternalImage.from_work(analysis, work_index).compute_scores(
            layer, year, work["id"]
        )
        log_missing_scores(analysis, year)
    return _Query(compute_distances(points, points[work_index]), work_index, None, scores)
