"""Grouping of the reproductions of one painting, and choice of each group's representative."""

from pathlib import Path

import numpy as np
import pandas as pd

from vasari.graph.bundle import read_bundled_duplicates
from vasari.graph.connection import Graph
from vasari.graph.decisions import read_active_decisions
from vasari.pipeline.decisions.duplicates import apply_duplicate_decisions
from vasari.records.arrays import BoolArray
from vasari.session.analysis_state import has_precise_date


def find_duplicate_pairs(
    graph: Graph, works: pd.DataFrame, cache_directory: Path, query_mask: BoolArray | None = None
) -> pd.DataFrame:
    """Find pairs of `works` whose fingerprints match, as row indices `a` and `b` and a `score`.

    With `query_mask`, each pair includes at least one work for which the mask is true. The user's
    decisions overrule the detection: see `apply_duplicate_decisions`.
    """
    from vasari.pipeline.duplicate_search import match_fingerprints  # Imports OpenCV.

    pairs, is_complete = match_fingerprints(graph, works, query_mask, cache_directory)
    if not is_complete:
        pairs = pd.concat([pairs, _list_bundled_pairs(graph, works)], ignore_index=True)
    decisions = read_active_decisions(graph, "duplicate")
    return apply_duplicate_decisions(pairs, works["id"].tolist(), decisions)


def _list_bundled_pairs(graph: Graph, works: pd.DataFrame) -> pd.DataFrame:
    """List the pairs of `works` that a bundle names in place of fingerprints, without a score."""
    work_ids = [work_id for pair in read_bundled_duplicates(graph) for work_id in pair]
    pairs = np.sort(pd.Index(works["id"]).get_indexer(work_ids).reshape(-1, 2), axis=1)
    return pd.DataFrame(pairs[pairs[:, 0] >= 0], columns=["a", "b"]).assign(score=np.nan)


def mark_duplicates(
    graph: Graph, works: pd.DataFrame, cache_directory: Path, *, query_mask: BoolArray | None
) -> pd.DataFrame:
    """Return `works`, sorted by digest, with `duplicate_of` set to each group's representative.

    The representative is a precisely dated reproduction if possible, then the earliest, an
    unflagged one and the largest. `query_mask` is as in `find_duplicate_pairs`.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    works = works.assign(is_query=query_mask).sort_values(["digest", "id"], ignore_index=True)
    sorted_mask = None if query_mask is None else works["is_query"].to_numpy()
    pairs = find_duplicate_pairs(graph, works, cache_directory, sorted_mask)
    coordinates = pairs["a"].to_numpy(int), pairs["b"].to_numpy(int)
    adjacency = coo_array((np.ones(len(pairs)), coordinates), shape=(len(works), len(works)))

    by_preference = works.assign(
        group=connected_components(adjacency, directed=False)[1],
        is_imprecise=~has_precise_date(works),
        is_flagged=works["flags"].map(bool),
        negative_area=-works["width"] * works["height"],
    ).sort_values(
        ["exclude", "is_imprecise", "year", "is_flagged", "negative_area", "digest", "id"]
    )
    representative_ids = by_preference.groupby("group")["id"].transform("first")
    is_duplicate = (representative_ids != by_preference["id"]) & ~by_preference["exclude"]
    return works.drop(columns="is_query").assign(
        duplicate_of=representative_ids.where(is_duplicate)
    )
