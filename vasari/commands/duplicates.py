"""The `duplicates` command: pairs of works that reproduce one painting."""

import pandas as pd

from vasari.graph.analysis_inputs import read_works
from vasari.pipeline.analysis.duplicate_groups import find_duplicate_pairs
from vasari.records.works import WORK_COLUMNS
from vasari.session.filters import NO_FILTERS, FilterOptions, resolve_filter
from vasari.session.session import Session


def list_duplicates(session: Session, filters: FilterOptions = NO_FILTERS) -> pd.DataFrame:
    """List duplicate pairs by descending match score. See `vasari.Workspace.duplicates`."""
    work_filter = resolve_filter(session.graph, filters)
    works = read_works(session.graph).sort_values(["digest", "id"], ignore_index=True)
    pairs = find_duplicate_pairs(session.graph, works, session.cache_directory)
    pairs = pairs.sort_values("score", ascending=False, kind="stable")
    columns = {
        f"{name}_{side}": works[name].array[pairs[side].to_numpy(int)]
        for name in ("file", *WORK_COLUMNS)
        for side in "ab"
    }
    rows = pd.DataFrame(columns | {name: pairs[name].to_numpy() for name in ("score", "decision")})
    return work_filter.select_rows(session.graph, rows, "id_a", "id_b")
