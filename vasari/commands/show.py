"""The `show` command: a work's properties and regions or its transforms, or an artist."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, cast

import pandas as pd

from vasari.graph.analysis import read_state
from vasari.graph.connection import Row
from vasari.graph.lookup import read_work_record
from vasari.pipeline.analysis.missing_scores import explain_missing_scores
from vasari.pipeline.artist_profile import build_artist_profile
from vasari.pipeline.decisions.explanations import describe_work_decisions
from vasari.records.catalogue import Box
from vasari.records.works import WORK_COLUMNS
from vasari.registry.scores import SCORES, STABILITY_PREFIX, list_score_columns
from vasari.session.lookup import describe_work, find_work, find_work_or_artist
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

if TYPE_CHECKING:
    from matplotlib.figure import Figure

logger = logging.getLogger(__name__)

REGION_COLUMNS = (
    "area",
    "colour",
    "colour_group",
    "swatch",
    "centre_x",
    "centre_y",
    "aspect_ratio",
    "major_axis",
    "minor_axis",
    "perimeter",
    "eccentricity",
    "solidity",
    "shape_class",
    "outline",
    "spine",
)
_INTERNAL_PROPERTIES = ("given", "linked")


def read_work_details(session: Session, work: str) -> tuple[Row, list[Row]]:
    """Read the properties of the work that `work` names, and those of its regions, largest first.

    Scores are omitted unless the analysis is current. If a scored work lacks one of them, the
    property ``{score}_missing`` says why.
    """
    record = read_work_record(session.graph, find_work(session.graph, work)["id"])
    properties = record["work"]
    scores = {name: properties.pop(name) for name in list_score_columns() if name in properties}
    other_properties = {
        name: value
        for name, value in sorted(properties.items())
        if value is not None
        and name not in _INTERNAL_PROPERTIES
        and not name.startswith(STABILITY_PREFIX)
    }
    if record["attached_files"]:
        other_properties["attached_files"] = "; ".join(record["attached_files"])
    other_properties |= describe_work_decisions(session.graph, properties["id"])
    current_scores = scores if read_state(session.graph).is_current else {}
    if current_scores and SCORES.keys() - current_scores.keys():
        scored_id = properties.get("duplicate_of") or properties["id"]
        reasons = explain_missing_scores(StoredAnalysis(session), scored_id)
        current_scores |= {f"{name}_missing": reason for name, reason in reasons.items()}
    return dict.fromkeys(WORK_COLUMNS) | current_scores | other_properties, record["regions"]


def show_work(session: Session, work: str) -> pd.DataFrame:
    """List the regions of `work`, or the works of the artist that it names.

    Each row repeats the properties of the work or the artist. See `vasari.Workspace.show`.
    """
    kind, row = find_work_or_artist(session.graph, work)
    if kind == "artist":
        return build_artist_profile(session, row)
    properties, regions = read_work_details(session, row["id"])
    for name in ("region", *(f"region_{name}" for name in REGION_COLUMNS)):
        if name in properties:  # A catalogue's column of that name is not overwritten.
            properties[f"catalogue_{name}"] = properties.pop(name)
    return pd.DataFrame(
        properties
        | {"region": region["rank"]}
        | {f"region_{name}": region.get(name) for name in REGION_COLUMNS}
        for region in regions
    )


def plot_transforms(session: Session, work: str) -> Figure:
    """Plot each compression transform of `work`. See `vasari.Workspace.transforms`."""
    # Imports matplotlib, numba and OpenCV.
    from vasari.pipeline.transform_sheet import plot_transform_sheet

    record = read_work_record(session.graph, find_work(session.graph, work)["id"])
    image_path = Path(record["path"])
    crop = cast(Box, tuple(record["crop"])) if record["crop"] else None
    if not image_path.exists():
        logger.warning(
            "%s no longer exists, so this shows the thumbnail, whose ratios differ slightly.",
            image_path,
        )
        image_path, crop = session.get_thumbnail_path(record["work"]["id"]), None
    return plot_transform_sheet(image_path, crop=crop, title=describe_work(record["work"]))
