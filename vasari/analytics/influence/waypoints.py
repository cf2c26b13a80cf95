"""The strongest time-respecting paths that pass through given nodes in a given order."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from vasari.analytics.influence.paths import EdgePath, find_strongest_paths
from vasari.records.arrays import IntArray

_MAX_CANDIDATE_PATHS = 2000


def find_paths_via(
    links: pd.DataFrame,
    sources: Collection[int],
    targets: Collection[int],
    waypoints: Sequence[Collection[int]],
    k: int,
) -> list[EdgePath]:
    """Run `find_strongest_paths` for paths that visit a node of each of `waypoints`, in order.

    The first and the last node count as visits. The search runs on one copy of the graph for each
    number of visited waypoints. A path over those copies may repeat a node, and is then dropped, so
    fewer than `k` may be returned if the 2,000 strongest candidates have fewer without a loop.
    """
    if not waypoints or links.empty or not len(sources) or not len(targets):
        return find_strongest_paths(links, sources, targets, k)
    tails, heads = links["source"].to_numpy(int), links["target"].to_numpy(int)
    source_nodes, target_nodes = np.array(list(sources)), np.array(list(targets))
    node_count = 1 + max(nodes.max() for nodes in (tails, heads, source_nodes, target_nodes))

    def enter_nodes(nodes: IntArray, stage: int) -> IntArray:
        """Return the copies of `nodes` that a path reaches after `stage` waypoints."""
        stages = np.full(len(nodes), stage)
        for index, waypoint in enumerate(waypoints):
            stages += (stages == index) & np.isin(nodes, list(waypoint))
        return stages * node_count + nodes

    # A node that every path must visit at one stage would be a repetition at any other.
    required = [source_nodes, *(np.array(list(nodes)) for nodes in waypoints), target_nodes]
    row_groups = []
    for stage in range(len(waypoints) + 1):
        visited_nodes = [nodes[0] for nodes in required[: stage + 1] if len(nodes) == 1]
        pending_nodes = [nodes[0] for nodes in required[stage + 1 :] if len(nodes) == 1]
        row_groups.append(
            np.flatnonzero(~np.isin(heads, visited_nodes) & ~np.isin(tails, pending_nodes))
        )
    rows = np.concatenate(row_groups)
    staged_links = (
        links.filter(["score", "year_from", "year_to"])
        .iloc[rows]
        .assign(
            source=np.concatenate(
                [stage * node_count + tails[group] for stage, group in enumerate(row_groups)]
            ),
            target=np.concatenate(
                [enter_nodes(heads[group], stage) for stage, group in enumerate(row_groups)]
            ),
        )
    )
    staged_ends = enter_nodes(source_nodes, 0), len(waypoints) * node_count + target_nodes
    candidate_count = k
    while True:
        candidates = find_strongest_paths(staged_links, *staged_ends, candidate_count)
        paths = [tuple(rows[list(path)].tolist()) for path in candidates]
        paths = [path for path in paths if len({tails[path[0]], *heads[list(path)]}) > len(path)]
        is_exhausted = len(candidates) < candidate_count or candidate_count >= _MAX_CANDIDATE_PATHS
        if len(paths) >= k or is_exhausted:
            return paths[:k]
        candidate_count = min(4 * candidate_count, _MAX_CANDIDATE_PATHS)
