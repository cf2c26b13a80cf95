"""The `status` command: counts, the state of the analysis and the skipped files."""

from dataclasses import asdict

import pandas as pd

from vasari.graph.analysis import read_layers, read_state
from vasari.graph.connection import Graph
from vasari.graph.lookup import read_collection_counts
from vasari.graph.removal import count_removed_works
from vasari.graph.similarity_edges import count_edges
from vasari.graph.skipped_files import read_skipped_files
from vasari.graph.vision import read_model
from vasari.records.analysis import DATE_RANGE_LIMIT_YEARS
from vasari.records.vision import DEFAULT_MODEL, NO_MODEL
from vasari.session.analysis_state import get_stale_reason
from vasari.session.session import Session

type _StatusRow = tuple[str, int | str, str | None]

_UPDATE_NOTE = (
    "from an update, with values fitted to an earlier collection. Run `analyze()` to refit them."
)


def get_status(session: Session) -> pd.DataFrame:
    """Summarise the workspace as `item`, `value` and `detail`. See `vasari.Workspace.status`."""
    graph = session.graph
    counts = read_collection_counts(graph, DATE_RANGE_LIMIT_YEARS)
    first_year, last_year = counts["first_year"], counts["last_year"]
    rows: list[_StatusRow] = [
        ("works", counts["works"], None if first_year is None else f"{first_year} to {last_year}"),
        ("artists", counts["artists"], None),
        ("regions", counts["regions"], None),
        ("undated", counts["undated"], "stored, but not scored"),
        (
            "vaguely dated",
            counts["vaguely_dated"],
            f"to {DATE_RANGE_LIMIT_YEARS} years or more, so not scored",
        ),
        ("excluded", counts["excluded"], "by the catalogue"),
        ("flagged", counts["flagged"], "doubtful reproductions"),
        ("removed", count_removed_works(graph), "`remove(undo=True)` brings them back"),
        ("extractor", ", ".join(sorted(counts["extractors"])), None),
        _describe_model(graph),
        *_describe_analysis(graph, counts["duplicates"]),
        *(("skipped", skipped.file, skipped.reason) for skipped in read_skipped_files(graph)),
    ]
    return pd.DataFrame(rows, columns=["item", "value", "detail"], dtype=object)


def _describe_model(graph: Graph) -> _StatusRow:
    if model := read_model(graph):
        return "model", model.source, model.revision and f"revision {model.revision}"
    hint = f"Scores use the papers' layers alone. `analyze(model={DEFAULT_MODEL!r})` adds vision."
    return "model", NO_MODEL, hint


def _describe_analysis(graph: Graph, duplicate_count: int) -> list[_StatusRow]:
    """Return the rows about a current analysis, or one row that says why there is none."""
    state = read_state(graph)
    if stale_reason := get_stale_reason(state):
        status = (
            "none" if state.run_id is None else "outdated" if state.is_complete else "incomplete"
        )
        return [("analysis", status, stale_reason)]
    settings = ", ".join(
        f"{name} {value}" for name, value in asdict(state.settings).items() if value is not None
    )
    if state.has_approximate_neighbours:
        settings += "; approximate neighbours"
    layers = read_layers(graph)
    return [
        ("analysis", "current", f"{state.finished_at}; {settings}"),
        ("scored", state.scored_count, _UPDATE_NOTE if state.updated else state.unscored_reason),
        ("duplicates", duplicate_count, "second reproductions of a painting"),
        ("layers", len(layers), None),
        ("edges", sum(count_edges(graph, layer) for layer in layers), None),
    ]
