"""The figure of `path`: its rows as pictures joined by arrows."""

import logging
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vasari.errors import VasariError
from vasari.figures.lineage import Lineage, LineageLink, LineageNode, LinkKind, plot_lineages
from vasari.graph.exports.exclusions import read_excluded_ids
from vasari.graph.lookup import read_work_summaries
from vasari.pipeline.influence.representative_works import RepresentativeWorkSelector
from vasari.records.lift import describe_lift, format_lift
from vasari.registry.layers import get_layer_label
from vasari.session.session import Session
from vasari.text import format_count

_MAX_DRAWN_PATHS = 10
_MAX_NAMED_LAYERS = 2
_ROLES = ("influencer", "influenced")
_REQUIRED_COLUMNS = ("path", *_ROLES, "influencer_id", "influenced_id")

logger = logging.getLogger(__name__)


def plot_path_steps(session: Session, steps: pd.DataFrame, title: str | None = None) -> Figure:
    """Draw the first ten paths among `steps`, the rows of `find_paths`.

    An artist is shown by the work that is most like those of the adjacent artists. An excluded
    work is never shown.

    Raises
    ------
    VasariError
        If `steps` has no rows, or is not a table of paths.
    """
    if steps.empty or not set(_REQUIRED_COLUMNS) <= set(steps):
        raise VasariError("`steps` must be a result of `path()` with at least one row.")
    numbers = steps["path"].unique()
    if len(numbers) > _MAX_DRAWN_PATHS:
        logger.info("The figure shows the first %d of %d paths.", _MAX_DRAWN_PATHS, len(numbers))
    steps = steps[steps["path"].isin(numbers[:_MAX_DRAWN_PATHS])]
    steps = steps.sort_values("path", kind="stable", ignore_index=True)
    is_between_artists = "influencer_file" not in steps
    if is_between_artists:
        steps = RepresentativeWorkSelector(session).add_work_columns(steps)
    else:
        steps = steps.assign(**{f"{role}_work": steps[f"{role}_id"] for role in _ROLES})
    work_ids = {work_id for role in _ROLES for work_id in steps[f"{role}_work"].dropna()}
    work_ids -= read_excluded_ids(session.graph)[0]
    works = read_work_summaries(session.graph, sorted(work_ids))
    works_by_id = {work["id"]: work for work in _convert_to_records(works)}

    def build_node(step: dict[str, Any], role: str) -> LineageNode:
        if not (work := works_by_id.get(step[f"{role}_work"])):
            return LineageNode(step[role])
        return LineageNode(
            step[role] if is_between_artists else work["artist"] or "Unknown artist",
            work["title"] or work["file"],
            None if work["year"] is None else int(work["year"]),
            session.get_thumbnail_path(work["id"]),
        )

    paths = [_convert_to_records(path) for _, path in steps.groupby("path")]
    lineages = [
        Lineage(
            _format_heading(path),
            [build_node(path[0], "influencer"), *(build_node(step, "influenced") for step in path)],
            [build_link(step) for step in path],
        )
        for path in paths
    ]
    title = title or f"From {paths[0][0]['influencer']} to {paths[0][-1]['influenced']}"
    return plot_lineages(lineages, title, _format_note(lineages, is_between_artists))


def build_link(step: dict[str, Any]) -> LineageLink:
    """Describe one row of `find_paths`, in which each missing value is None."""
    kinds: list[LinkKind] = []
    label, notes = "", []
    if step.get("lift") is not None or step.get("layers"):
        kinds.append("computed")
        label = "" if step.get("lift") is None else f"×{format_lift(step['lift'])}"
        if step.get("works") is not None:
            notes.append(format_count(int(step["works"]), "work"))
        layers = list(step.get("layers") or ())[:_MAX_NAMED_LAYERS]
        notes += [f"• {get_layer_label(name)}" for name in layers]
    if documented := step.get("documented"):
        kinds.append("documented")
        if kinds == ["documented"]:
            label = documented if isinstance(documented, str) else ", ".join(documented)
            notes += (step.get("citations") or step.get("sources") or [])[:1]
    if step.get("decision"):
        kinds.append("user")
        if kinds == ["user"]:
            label, notes = "confirmed", [step["decision"].removeprefix("confirmed ")]
    return LineageLink(kinds, label, notes, step.get("direction") == "unclear")


def _convert_to_records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _format_heading(path: list[dict[str, Any]]) -> str:
    """Say how the weakest step of `path` compares with chance, and what the path rests on."""
    step, clauses = path[0], []
    if step.get("path_lift") is not None:
        subject = "its weakest step is " if len(path) > 1 else ""
        clauses.append(subject + describe_lift(step["path_lift"]))
    if step.get("path_works") is not None and "influencer_file" not in step:
        clauses.append(f"it rests on {format_count(int(step['path_works']), 'work')}")
    if any(row.get("basis") == "echoes" for row in path):
        clauses.append("it follows echoes, which are weaker evidence than links")
    return ": ".join(filter(None, [f"Path {step['path']}", "; ".join(clauses)]))


def _format_note(lineages: list[Lineage], is_between_artists: bool) -> str:
    """Explain the marks that `lineages` use."""
    links = [link for lineage in lineages for link in lineage.links]
    sentences = {
        "×2: twice as likely as by dates alone. Resemblance is no proof of contact.": any(
            "computed" in link.kinds for link in links
        ),
        "Two heads: the careers overlap.": any(link.is_direction_unclear for link in links),
        "Each artist is shown by the work most like its neighbours.": is_between_artists,
    }
    return " ".join(sentence for sentence, is_used in sentences.items() if is_used)
