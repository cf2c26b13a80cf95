"""Collection of the report's data, and rendering of its HTML template."""

import base64
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from vasari.commands.cite import build_citation
from vasari.commands.explorer.common import read_work_table
from vasari.commands.explorer.lineage_views import build_links_view
from vasari.commands.explorer.thumbnails import render_thumbnail
from vasari.commands.rank import rank_items
from vasari.errors import NotFound, TooLittleData, VasariError
from vasari.file_output import OutputPolicy
from vasari.graph.analysis_inputs import read_artists
from vasari.graph.connection import Row
from vasari.pipeline.influence.explanation_text import RESEMBLANCE_CAVEAT, summarize_link
from vasari.provenance import get_provenance
from vasari.records.analysis import DATE_RANGE_LIMIT_YEARS
from vasari.records.lift import format_lift
from vasari.records.path_types import PathLike
from vasari.registry.layers import describe_layer
from vasari.registry.scores import (
    ARTIST_SCORE_MEANING,
    BETAS,
    HEADLINE_SCORES,
    MEANINGS,
    list_stored_scores,
)
from vasari.session.filters import NO_FILTERS, FilterOptions, resolve_filter
from vasari.session.publication import find_hidden_ids
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

_TOP_WORK_COUNT = 10
_TOP_ARTIST_COUNT = 16
_TOP_LINK_COUNT = 9
_BANNER_COLUMNS = 18  # as in page.css
_MAX_BANNER_WORKS = 54
_SETTING_MEANINGS = {
    "neighbours": "How many earlier works each work is compared with.",
    "alpha": "The share of credit that passes between similar works.",
    "balance": "How those works are chosen: the most similar (top-k), or by a map of them (ghsom).",
    "temporal_prior": "A limit on how many works back in time the comparison reaches.",
    "others_only": "Whether an artist's own earlier works are left out of it.",
    "palette": "Whether the swatches are fixed, or fitted to the collection.",
    "seed": "The start of the random numbers, so that a run can be repeated.",
}


def write_report(
    session: Session,
    out: PathLike = "vasari-report.html",
    *,
    title: str | None = None,
    filters: FilterOptions = NO_FILTERS,
    include_excluded: bool = False,
    overwrite: bool = False,
) -> Path:
    """Write the rankings, trends, layer weights, strongest links, parameters and references.

    The file embeds its images, runs no script, fetches nothing and names no directory.

    See `vasari.Workspace.report`.

    Raises
    ------
    NotAnalysed
        If there is no current analysis.
    VasariError
        If `out` has another suffix, or cannot be written or replaced.
    """
    from jinja2 import Environment, StrictUndefined

    output_path = Path(out).expanduser()
    if output_path.suffix.lower() not in (".html", ".htm"):
        raise VasariError(f"`out` must end in .html, got {output_path}.")
    policy = OutputPolicy("report", overwrite)
    policy.check_path(output_path)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "to_data_uri": lambda work, side: _encode_data_uri(session, work["id"], side),
        "format_signed": lambda value: f"{value:+.2f}".replace("-", "−"),
        "format_count": "{:,}".format,
        "format_lift": format_lift,
        "summarize_link": summarize_link,
        "get_title": lambda work: work["title"] or PurePosixPath(work["file"]).name,
    }
    template, stylesheet = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.html", "page.css")
    )
    html = environment.from_string(template).render(
        title=title,
        stylesheet=stylesheet,
        **_build_template_context(session, filters, include_excluded),
    )
    with policy.write_file(output_path) as temporary_path:
        temporary_path.write_text(html, encoding="utf-8")
    return output_path


def _build_template_context(
    session: Session, filters: FilterOptions, include_excluded: bool
) -> dict[str, Any]:
    """Return the variables of page.html."""
    from vasari.commands.report.trend_charts import build_trend_charts

    analysis, works = StoredAnalysis(session), read_work_table(session.graph)
    hidden_ids = find_hidden_ids(
        session.graph, analysis, include_excluded=include_excluded, filters=filters
    )
    works = works[~works["id"].isin(hidden_ids)]
    state = analysis.state
    scored_works = works[works["creativity"].notna() & works["duplicate_of"].isna()]
    filter_text = resolve_filter(session.graph, filters).describe(session.graph)
    if scored_works.empty:
        raise TooLittleData(f"The filters ({filter_text}) leave no scored work to report.")
    score_names = list_stored_scores(state.score_version)
    weights = rank_items(session, "layers")
    weights["meaning"] = [
        describe_layer(name, analysis.layers[name].kind) for name in weights["layer"]
    ]
    links = build_links_view(
        session, _TOP_LINK_COUNT, works["id"].tolist() if filter_text else None
    )
    return {
        "works": {work["id"]: work for work in _convert_to_rows(works)},
        "artist_count": len(set(read_artists(session.graph)["id"]) - hidden_ids),
        "flagged_count": int(works["flags"].map(bool).sum()),
        "year_range": (scored_works["year"].min(), scored_works["year"].max()),
        "banner_ids": _select_banner_ids(scored_works["id"]),
        "rankings": {
            score: _convert_to_rows(
                rank_items(session, by=score, filters=filters, top=_TOP_WORK_COUNT)
            )
            for score in score_names
            if score in BETAS or score in HEADLINE_SCORES
        },
        "artist_rankings": {
            score: _convert_to_rows(
                rank_items(session, "artists", by=score, filters=filters, top=_TOP_ARTIST_COUNT)
            )
            for score in score_names
            if score in HEADLINE_SCORES
        },
        "artist_score_meaning": ARTIST_SCORE_MEANING,
        "trend_charts": build_trend_charts(analysis, hidden_ids),
        "weights": _convert_to_rows(weights),
        "links": {kind: _convert_to_rows(table) for kind, table in links.items()},
        "finished_at": state.finished_at,
        "version": state.version,
        "extractor": state.extractor,
        "filter_text": filter_text,
        "scored_count": len(analysis.omit_works(hidden_ids)[0]),
        "total_scored_count": state.scored_count,
        "settings": asdict(state.settings),
        "setting_meanings": _SETTING_MEANINGS,
        "meanings": MEANINGS,
        "betas": BETAS,
        "date_range_limit": DATE_RANGE_LIMIT_YEARS,
        "caveat": RESEMBLANCE_CAVEAT,
        "citation": build_citation(session, filters),
        "provenance": get_provenance(),
    }


def _select_banner_ids(work_ids: pd.Series) -> list[str]:
    """Return evenly spaced elements of `work_ids`, enough to fill whole rows of the banner."""
    count = min(len(work_ids) // _BANNER_COLUMNS * _BANNER_COLUMNS, _MAX_BANNER_WORKS)
    return [work_ids.iloc[index * len(work_ids) // count] for index in range(count)]


def _convert_to_rows(table: pd.DataFrame) -> list[Row]:
    """Return the rows of `table` as dictionaries, with None for missing values."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _encode_data_uri(session: Session, work_id: str, side: int) -> str | None:
    """Return the thumbnail of `work_id` as a data URI, or None if it has none."""
    try:
        jpeg_bytes = render_thumbnail(session, work_id, side)
    except NotFound:
        return None
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg_bytes).decode()}"
