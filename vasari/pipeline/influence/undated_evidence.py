"""The comparison that `explain` gives when one end is an outside image or an undated work.

Without both dates there is no link, and so no score: only the likeness is described.
"""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from vasari.analytics.influence.discriminant_space import DiscriminantSpace
from vasari.analytics.influence.period_baseline import PeriodBaseline
from vasari.analytics.influence.region_matching import match_regions
from vasari.analytics.influence.work_links import WORK_LAYER_THRESHOLD, compute_layer_percentiles
from vasari.analytics.scaling import compute_distances
from vasari.analytics.timeline import Timeline
from vasari.errors import TooLittleData, VasariError
from vasari.graph.connection import Graph, Row
from vasari.graph.influence import read_oeuvre
from vasari.graph.lookup import read_work_record
from vasari.graph.region_serialization import serialize_regions
from vasari.pipeline.external_image import ExternalImage, measure_image
from vasari.pipeline.identification.same_painting import SamePaintingFinder
from vasari.pipeline.influence import explanation_text as text
from vasari.pipeline.influence.endpoints import Endpoint
from vasari.pipeline.influence.evidence import build_layer_table
from vasari.pipeline.influence.explanation import Explanation
from vasari.records.arrays import FloatArray, IntArray
from vasari.records.works import WORK_COLUMNS
from vasari.registry.layers import COMBINED_LAYER, COMPRESSION_LAYER, VISION_LAYER
from vasari.session.analysis_state import has_precise_date
from vasari.session.lookup import describe_work, find_work
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import format_list

# The first that both pictures have measures their overall likeness.
_OVERALL_LAYERS = (COMBINED_LAYER, VISION_LAYER, COMPRESSION_LAYER)


@dataclass(frozen=True)
class _Side:
    """One picture. `row` has `WORK_COLUMNS` and `flags`.

    `work_index` is that of the stored work, or of the one that an outside image reproduces.
    """

    endpoint: Endpoint
    row: Row
    image: ExternalImage
    regions: list[Row]
    thumbnail: Path | bytes
    work_index: int | None


def is_undated(graph: Graph, endpoint: Endpoint) -> bool:
    """Return whether `endpoint` is an outside image, or a painting without a precise date."""
    if endpoint.kind != "work":
        return endpoint.kind == "image"
    work = read_work_record(graph, read_oeuvre(graph, endpoint.id)["id"][0])["work"]
    years = {key: [work.get(key)] for key in ("year", "year_from", "year_to")}
    return not has_precise_date(pd.DataFrame(years, dtype=float))[0]


def compare_undated(session: Session, first: Endpoint, second: Endpoint) -> Explanation:
    """Describe the likeness of two ends, of which at least one `is_undated`.

    An artist stands for their work nearest to the other end.
    """
    analysis = StoredAnalysis(session, require_scores=False)
    source, target = sides = _load_sides(session, analysis, first, second)
    is_one_painting = source.work_index is not None and source.work_index == target.work_index
    if is_one_painting and source.endpoint.kind == target.endpoint.kind == "work":
        raise VasariError(f"{first.name} and {second.name} are one painting, so there is no link.")

    pool_indices, timeline, anchor_index = _build_baseline_pool(analysis, sides)
    baseline = PeriodBaseline(timeline)

    def get_points(layer: str) -> FloatArray:
        own_points = [side.image.compute_point(layer) for side in sides]
        return np.vstack([analysis.compute_layer_points(layer)[pool_indices], *own_points])

    images = [side.image for side in sides]
    layer_names = [
        name for name in analysis.vectors if all(image.has_point(name) for image in images)
    ]
    points = get_points(_choose_overall_layer(analysis, images))
    space = DiscriminantSpace(timeline, pd.Index([]), points, layer_names, get_points)
    pair = np.array([len(pool_indices)]), np.array([len(pool_indices) + 1])
    percentiles = compute_layer_percentiles(space, baseline, *pair)
    layers = build_layer_table(percentiles, WORK_LAYER_THRESHOLD)
    [closer_than], _ = baseline.compare_pairs(points, *pair)
    regions = match_regions(pd.DataFrame(source.regions), pd.DataFrame(target.regions))
    regions.insert(0, "source_id", source.endpoint.id)
    regions.insert(1, "target_id", target.endpoint.id)

    period = None if anchor_index is None else baseline.get_year_range(anchor_index)
    sentences = [
        *_describe_sides(analysis, sides),
        text.describe_overall_similarity(closer_than, period, period),
        *text.describe_layers(
            layers, WORK_LAYER_THRESHOLD, 1 - WORK_LAYER_THRESHOLD, "those pairs"
        ),
        text.describe_region_matches(regions),
        *(text.describe_flags(side.row) for side in sides if side.row["flags"]),
    ]
    columns = {
        f"{prefix}_{name}": side.row[name]
        for prefix, side in (("source", source), ("target", target))
        for name in WORK_COLUMNS
    }
    thumbnails = {side.endpoint.id: side.thumbnail for side in sides}

    def get_thumbnail(work_id: str) -> Path | BytesIO:
        thumbnail = thumbnails[work_id]
        return BytesIO(thumbnail) if isinstance(thumbnail, bytes) else thumbnail

    return Explanation(
        kind="works",
        source=source.endpoint,
        target=target.endpoint,
        linked=False,
        score=None,
        sentences=(*sentences, text.RESEMBLANCE_CAVEAT),
        threshold=WORK_LAYER_THRESHOLD,
        layers=layers,
        works=pd.DataFrame([columns | {"closer_than": closer_than}]),
        regions=regions,
        outlines={side.endpoint.id: side.regions for side in sides},
        _get_thumbnail_path=get_thumbnail,
        _baseline_name=text.describe_baseline_pairs(period, period),
    )


def _choose_overall_layer(analysis: StoredAnalysis, images: list[ExternalImage]) -> str:
    return next(
        name
        for name in _OVERALL_LAYERS
        if name in analysis.layers and all(image.has_point(name) for image in images)
    )


def _load_sides(
    session: Session, analysis: StoredAnalysis, first: Endpoint, second: Endpoint
) -> tuple[_Side, _Side]:
    def load_side(endpoint: Endpoint) -> _Side:
        if endpoint.kind == "image":
            return _load_image(session, analysis, endpoint)
        return _load_work(session, analysis, read_oeuvre(analysis.graph, endpoint.id)["id"][0])

    if first.kind == "artist":
        target = load_side(second)
        return _load_nearest_work(session, analysis, first, target), target
    source = load_side(first)
    if second.kind == "artist":
        return source, _load_nearest_work(session, analysis, second, source)
    return source, load_side(second)


def _load_work(session: Session, analysis: StoredAnalysis, work_id: str) -> _Side:
    row, work_index = find_work(analysis.graph, work_id), analysis.ids.index(work_id)
    return _Side(
        endpoint=Endpoint("work", work_id, describe_work(row)),
        row=row,
        image=ExternalImage.from_work(analysis, work_index),
        regions=read_work_record(analysis.graph, work_id)["regions"],
        thumbnail=session.get_thumbnail_path(work_id),
        work_index=work_index,
    )


def _load_image(session: Session, analysis: StoredAnalysis, endpoint: Endpoint) -> _Side:
    features = measure_image(analysis, Path(endpoint.id))
    image = ExternalImage.from_features(analysis, features)
    work_index = SamePaintingFinder(session, analysis).find_work_index(
        features.fingerprint, features.thumbnail, -_compute_distances(analysis, image)
    )
    row: Row = dict.fromkeys(WORK_COLUMNS)
    row |= {"id": endpoint.id, "file": endpoint.name, "flags": features.flags}
    regions = serialize_regions(features.regions)
    return _Side(endpoint, row, image, regions, features.thumbnail, work_index)


def _load_nearest_work(
    session: Session, analysis: StoredAnalysis, artist: Endpoint, query: _Side
) -> _Side:
    """Load the work by `artist` that is nearest to `query`, and is another painting."""
    indices = pd.Index(analysis.ids).get_indexer(read_oeuvre(analysis.graph, artist.id)["id"])
    indices = indices[indices != query.work_index]
    if not len(indices):
        raise TooLittleData(
            f"{artist.name} has no other work to compare with {query.endpoint.name}."
        )
    nearest = indices[_compute_distances(analysis, query.image)[indices].argmin()]
    return _load_work(session, analysis, analysis.ids[nearest])


def _compute_distances(analysis: StoredAnalysis, image: ExternalImage) -> FloatArray:
    layer = _choose_overall_layer(analysis, [image])
    return compute_distances(analysis.compute_layer_points(layer), image.compute_point(layer))


def _build_baseline_pool(
    analysis: StoredAnalysis, sides: tuple[_Side, _Side]
) -> tuple[IntArray, Timeline, int | None]:
    """Choose the works whose pairs the two `sides` are compared with.

    Returns
    -------
    pool_indices : ndarray of int
        The scored works if one side is among them, and otherwise all works.
    timeline : Timeline
        Of those works and then both sides, which are put in the period of the scored side.
    anchor_index : int or None
        The index of the scored side. For None, `timeline` has a single period.
    """
    scored_count = analysis.state.scored_count
    for side in sides:
        index = side.work_index
        if side.endpoint.kind == "work" and index is not None and index < scored_count:
            pool_indices = np.arange(scored_count)
            return pool_indices, analysis.timeline.take(np.r_[pool_indices, index, index]), index
    times = np.zeros(len(analysis.ids) + len(sides))
    timeline = Timeline(times, times, times, np.full((len(times), 1), -1))
    return np.arange(len(analysis.ids)), timeline, None


def _describe_sides(analysis: StoredAnalysis, sides: tuple[_Side, _Side]) -> list[str]:
    """Say which of `sides` lack a date, and which outside images are already held."""
    names = [f"“{side.endpoint.name}”" for side in sides]
    undated = [
        name
        for name, side in zip(names, sides, strict=True)
        if is_undated(analysis.graph, side.endpoint)
    ]
    verb = "has" if len(undated) == 1 else "have"
    sentences = [
        f"This compares {format_list(names)}. It gives no link and no direction, because "
        f"{'both' if len(undated) > 1 else undated[0]} {verb} no close date."
    ]
    for name, side in zip(names, sides, strict=True):
        if side.endpoint.kind == "image" and side.work_index is not None:
            work = find_work(analysis.graph, analysis.ids[side.work_index])
            sentences.append(f"{name} is already held, as “{describe_work(work)}”.")
    return sentences
