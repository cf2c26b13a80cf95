"""Paths between two large sets of nodes that do not all repeat one pair of ends."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from vasari.analytics.influence.paths import EdgePath
from vasari.analytics.influence.waypoints import find_paths_via


def find_varied_paths(
    links: pd.DataFrame,
    sources: Collection[int],
    targets: Collection[int],
    waypoints: Sequence[Collection[int]],
    k: int,
    group_by_node: Mapping[int, str],
) -> list[EdgePath]:
    """Run `find_paths_via`, but prefer paths whose ends are in groups that no earlier path used.

    Both ends are varied if possible, and else one. A node outside `group_by_node` is not. If that
    gives fewer than `k` paths, the strongest others are added. The strongest path comes first.
    """
    strongest = find_paths_via(links, sources, targets, waypoints, k)
    if not group_by_node or not strongest:
        return strongest
    tails, heads = links["source"].to_numpy(), links["target"].to_numpy()

    def drop_group(nodes: Collection[int], used_node: int) -> Collection[int]:
        group = group_by_node.get(used_node)
        remaining_nodes = [
            node for node in nodes if group is None or group_by_node.get(node) != group
        ]
        return remaining_nodes or nodes

    paths = strongest[:1]
    while len(paths) < k:
        new_sources = drop_group(sources, tails[paths[-1][0]])
        new_targets = drop_group(targets, heads[paths[-1][-1]])
        for ends in ((new_sources, new_targets), (new_sources, targets), (sources, new_targets)):
            candidates = find_paths_via(links, *ends, waypoints, 1)
            if candidates and candidates[0] not in paths:
                paths, (sources, targets) = paths + candidates, ends
                break
        else:
            break
    scores = links["score"].to_numpy(float)
    paths = list(dict.fromkeys([*paths, *strongest]))[:k]
    return sorted(paths, key=lambda path: -np.prod(scores[list(path)]))
