from math import inf, prod

import numpy as np
import pandas as pd
import pytest

from vasari.analytics.influence.paths import compute_costs_to_targets, find_strongest_paths

COLUMNS = ["source", "target", "score", "year_from", "year_to"]


def enumerate_paths(links, sources, targets):
    """List every valid path by depth-first search, strongest first."""
    edges = list(links.itertuples())

    def extend_path(path, visited, year):
        if visited[-1] in targets:
            yield path
            return
        for edge in edges:
            arrival_year = max(year, edge.year_from)
            is_new = edge.target not in visited and edge.target not in sources
            if edge.source == visited[-1] and is_new and arrival_year <= edge.year_to:
                yield from extend_path((*path, edge.Index), [*visited, edge.target], arrival_year)

    paths = [path for source in sources for path in extend_path((), [source], -inf)]
    return sorted(paths, key=lambda path: -prod(edges[index].score for index in path))


@pytest.mark.parametrize("seed", range(25))
def test_strongest_paths_match_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    pairs = [(i, j) for i in range(9) for j in range(9) if i != j and rng.random() < 0.45]
    links = pd.DataFrame(pairs, columns=["source", "target"])
    links["score"] = rng.uniform(0.05, 1, len(links))
    links["year_from"] = rng.integers(0, 30, len(links))
    links["year_to"] = links["year_from"] + rng.integers(0, 25, len(links))
    sources, targets = ([0], [8]) if seed % 2 else ([0, 1], [7, 8])
    expected = enumerate_paths(links, sources, targets)[:12]
    assert find_strongest_paths(links, sources, targets, 12) == expected


@pytest.mark.parametrize("edge_count", [30, 600, 5000])
def test_costs_to_targets_agree_between_algorithms(edge_count, monkeypatch):
    rng = np.random.default_rng(edge_count)
    tails, heads = np.divmod(rng.choice(300**2, edge_count, replace=False), 300)
    arguments = tails, heads, rng.exponential(size=edge_count), heads[:3], 301
    bellman_ford_costs = compute_costs_to_targets(*arguments)
    monkeypatch.setattr("vasari.analytics.influence.paths._MIN_DIJKSTRA_EDGES", 0)
    np.testing.assert_array_equal(bellman_ford_costs, compute_costs_to_targets(*arguments))


def test_strongest_paths_treat_parallel_edges_separately():
    rows = [(0, 1, 0.9), (1, 3, 0.9), (1, 3, 0.1), (0, 2, 0.5), (2, 3, 0.5)]
    links = pd.DataFrame(rows, columns=COLUMNS[:3])
    assert find_strongest_paths(links, [0], [3], 3) == [(0, 1), (3, 4), (0, 2)]


def test_strongest_paths_use_weaker_route_that_arrives_earlier():
    links = pd.DataFrame(
        [
            (0, 1, 0.9, 1950, 1960),
            (0, 2, 0.2, 1900, 1905),
            (2, 1, 0.2, 1910, 1915),
            (1, 3, 0.9, 1920, 1930),
        ],
        columns=COLUMNS,
    )
    assert find_strongest_paths(links, [0], [3], 5) == [(1, 2, 3)]
    assert find_strongest_paths(links[COLUMNS[:3]], [0], [3], 5) == [(0, 3), (1, 2, 3)]


def test_strongest_paths_enforce_order_of_non_adjacent_edges():
    links = pd.DataFrame(
        [(0, 1, 1, 1950, 1950), (1, 2, 1, 1900, 1960), (2, 3, 1, 1920, 1930)], columns=COLUMNS
    )
    assert find_strongest_paths(links, [0], [2], 1) == [(0, 1)]
    assert find_strongest_paths(links, [1], [3], 1) == [(1, 2)]
    assert find_strongest_paths(links, [0], [3], 1) == []


def test_strongest_paths_are_empty_without_connection():
    assert find_strongest_paths(pd.DataFrame(columns=COLUMNS), [0], [1], 3) == []
    assert find_strongest_paths(pd.DataFrame([(0, 1, 1, 0, 0)], columns=COLUMNS), [0], [7], 3) == []
