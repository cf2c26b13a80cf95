"""The k strongest time-respecting paths: Yen's algorithm over an A* search that tracks the year.

References
----------
Yen (1971), "Finding the k shortest loopless paths in a network", doi:10.1287/mnsc.17.11.712.
"""

import heapq
from collections.abc import Collection
from math import inf

import numpy as np
import pandas as pd

from vasari.records.arrays import FloatArray, IntArray

type EdgePath = tuple[int, ...]
"""A path, as the row positions of its edges in a table of links."""

_EDGE_PENALTY = 1e-9  # breaks ties between equally strong paths in favour of the shorter
_MIN_DIJKSTRA_EDGES = 100_000


def find_strongest_paths(
    links: pd.DataFrame, sources: Collection[int], targets: Collection[int], k: int
) -> list[EdgePath]:
    """Find the loopless paths with the highest product of scores.

    Parameters
    ----------
    links : DataFrame
        One row per directed edge, with `source` and `target` (node indices from 0) and `score`, in
        (0, 1]. If there are columns `year_from` and `year_to`, each edge must be traversed within
        those years, and no earlier than the preceding edge.
    sources, targets : collection of int
        A path starts at one of `sources` and ends at the first of `targets` that it reaches.
    k : int
        Maximum number of paths.

    Returns
    -------
    list of tuple of int
        Each path as row positions in `links`, strongest path first.
    """
    if links.empty or not len(sources) or not len(targets):
        return []
    search = _PathSearch(links, np.array(list(sources)), np.array(list(targets)))
    paths: list[EdgePath] = []
    candidate_heap = search.find_best_extension((), ())
    while candidate_heap and len(paths) < k:
        _, path, spur_index = heapq.heappop(candidate_heap)
        paths.append(path)
        for length in range(spur_index, len(path) if len(paths) < k else 0):
            excluded_edges = {
                known_path[length] for known_path in paths if known_path[:length] == path[:length]
            }
            for candidate in search.find_best_extension(path[:length], excluded_edges):
                heapq.heappush(candidate_heap, candidate)
    return paths


def compute_costs_to_targets(
    tails: IntArray, heads: IntArray, costs: FloatArray, targets: IntArray, node_count: int
) -> FloatArray:
    """Compute each node's lowest total of edge `costs` to any of `targets`, or inf if it has none.

    A small graph is searched by Bellman and Ford's algorithm, in less time than SciPy takes to
    import. Each round relaxes only the edges into the nodes that the previous round improved.
    """
    if len(costs) >= _MIN_DIJKSTRA_EDGES:
        from scipy.sparse import csgraph, csr_array

        reverse_graph = csr_array((costs, (heads, tails)), shape=(node_count, node_count))
        return csgraph.dijkstra(reverse_graph, indices=targets, min_only=True)
    order = np.argsort(heads)
    tails, costs = tails[order], costs[order]
    in_degrees = np.bincount(heads, minlength=node_count)
    starts = in_degrees.cumsum() - in_degrees
    totals = np.full(node_count, inf)
    totals[targets] = 0
    nodes = np.flatnonzero(totals == 0)
    while len(nodes):
        counts, previous_totals = in_degrees[nodes], totals.copy()
        edges = np.arange(counts.sum()) + (starts[nodes] - counts.cumsum() + counts).repeat(counts)
        np.minimum.at(totals, tails[edges], costs[edges] + totals[nodes].repeat(counts))
        nodes = np.flatnonzero(totals < previous_totals)
    return totals


class _PathSearch:
    """A* search with edge costs of -log(score). The heuristic is the cost ignoring years."""

    def __init__(self, links: pd.DataFrame, sources: IntArray, targets: IntArray) -> None:
        self.tails, self.heads = links["source"].to_numpy(int), links["target"].to_numpy(int)
        self.costs = _EDGE_PENALTY - np.log(links["score"].to_numpy(float))
        self.min_years, self.max_years = (
            links[name].to_numpy(float, na_value=default)
            if name in links
            else np.full(len(links), default)
            for name, default in (("year_from", -inf), ("year_to", inf))
        )
        size = 1 + max(nodes.max() for nodes in (self.tails, self.heads, sources, targets))
        self.heuristic = compute_costs_to_targets(self.tails, self.heads, self.costs, targets, size)
        self.targets = set(targets.tolist())

        is_usable = np.isfinite(self.heuristic[self.heads]) & ~np.isin(self.heads, sources)
        edges = np.flatnonzero(is_usable)
        self.edges_by_tail = edges[np.argsort(self.tails[edges], kind="stable")]
        self.offsets = np.searchsorted(self.tails[self.edges_by_tail], np.arange(size + 1))
        self.source_edges = edges[np.isin(self.tails[edges], sources)]

    def find_best_extension(
        self, root: EdgePath, excluded_edges: Collection[int]
    ) -> list[tuple[float, EdgePath, int]]:
        """Find the cheapest path that starts with `root` and then avoids `excluded_edges`.

        Return ``[(cost, path, len(root))]``, or an empty list if there is no such path.
        """
        root_edges = list(root)
        earliest_arrival = dict.fromkeys(self.heads[root_edges].tolist(), -inf)
        frontier: list[tuple[float, EdgePath, float, float]] = []

        def push_edges(path: EdgePath, cost: float, year: float, edges: IntArray) -> None:
            years = np.maximum(self.min_years[edges], year)
            is_in_time = years <= self.max_years[edges]
            edges, years = edges[is_in_time], years[is_in_time]
            costs = cost + self.costs[edges]
            estimated_costs = costs + self.heuristic[self.heads[edges]]
            for edge, estimated_cost, new_cost, new_year in zip(
                *(array.tolist() for array in (edges, estimated_costs, costs, years)), strict=True
            ):
                if edge not in excluded_edges:
                    heapq.heappush(frontier, (estimated_cost, (*path, edge), new_cost, new_year))

        next_edges = self._get_out_edges(int(self.heads[root[-1]])) if root else self.source_edges
        root_year = self.min_years[root_edges].max(initial=-inf)
        push_edges(root, self.costs[root_edges].sum(), root_year, next_edges)
        while frontier:
            _, path, cost, year = heapq.heappop(frontier)
            node = int(self.heads[path[-1]])
            if node in self.targets:
                return [(cost, path, len(root))]
            # A costlier path to a visited node is useful only if it arrives in an earlier year.
            if year < earliest_arrival.get(node, inf):
                earliest_arrival[node] = year
                push_edges(path, cost, year, self._get_out_edges(node))
        return []

    def _get_out_edges(self, node: int) -> IntArray:
        """Return the usable edges that start at `node`."""
        return self.edges_by_tail[self.offsets[node] : self.offsets[node + 1]]
