"""Compare creativity and MultiRank with NetworkX reference implementations, on seeded networks.

python benchmarks/networks.py --works 2500 --layers 6
"""

import argparse
import time
from collections.abc import Callable

import networkx as nx
import numpy as np
import pandas as pd

from vasari.analytics.creativity import compute_raw_creativity
from vasari.analytics.multirank import build_credit_layer, compute_multirank
from vasari.analytics.networks import build_implication_network
from vasari.analytics.timeline import Timeline
from vasari.records.analysis import AnalysisSettings, Network
from vasari.records.arrays import FloatArray


def build_credit_graph(network: Network) -> nx.DiGraph:
    """Convert `network` to a digraph: echoes point to the earlier work, departures to the later."""
    graph = nx.DiGraph()
    graph.add_nodes_from(range(network.size))
    edges = network.earlier.tolist(), network.later.tolist(), network.implication.tolist()
    for earlier, later, implication in zip(*edges, strict=True):
        if implication:
            source, target = (later, earlier) if implication > 0 else (earlier, later)
            graph.add_edge(source, target, weight=abs(implication), is_echo=implication > 0)
    return graph


def compute_reference_creativity(
    network: Network, beta: float = 0.5, alpha: float = 0.5
) -> FloatArray:
    """Compute the creativity in `network` as a PageRank with the damping factor `alpha`.

    A work's departures carry `beta` of its score, and its echoes the rest. If it lacks either kind
    of edge, that fraction goes to a sink node, which redistributes it uniformly.
    """
    graph, transitions = build_credit_graph(network), nx.DiGraph()
    dangling_weights = dict.fromkeys(graph, 0.0)
    for work, edges in graph.adjacency():
        for is_echo, fraction in ((True, 1 - beta), (False, beta)):
            weights = {
                target: edge["weight"]
                for target, edge in edges.items()
                if edge["is_echo"] == is_echo
            }
            total = sum(weights.values())
            transitions.add_weighted_edges_from(
                (work, target, fraction * weight / total) for target, weight in weights.items()
            )
            if not weights:
                dangling_weights[work] += fraction
    transitions.add_weighted_edges_from(
        (work, "sink", weight) for work, weight in dangling_weights.items()
    )
    uniform = dict.fromkeys(graph, 1)
    ranks = nx.pagerank(transitions, alpha, personalization=uniform, tol=1e-15, max_iter=1000)
    scores = np.array([ranks[work] for work in graph])
    return scores / scores.mean()


def compute_reference_multirank(networks: list[Network]) -> FloatArray:
    """Compute the MultiRank of the works in `networks`, alternating PageRank and layer weights."""
    graphs = [build_credit_graph(network) for network in networks]
    total_weights = [graph.size("weight") for graph in graphs]
    layer_weights, residual = np.full(len(graphs), 1 / len(graphs)), 1.0
    while residual > 1e-10:
        merged = nx.DiGraph()
        for graph, scale in zip(graphs, layer_weights / total_weights, strict=True):
            for source, target, weight in graph.edges(data="weight"):
                previous_weight = merged.get_edge_data(source, target, {"weight": 0})["weight"]
                merged.add_edge(source, target, weight=previous_weight + scale * weight)
        ranks = nx.pagerank(merged, tol=1e-15, max_iter=1000)
        layer_scores = np.array(
            [
                sum(degree * ranks[work] for work, degree in graph.in_degree(weight="weight"))
                for graph in graphs
            ]
        )
        new_weights = layer_scores / total_weights / (layer_scores / total_weights).sum()
        layer_weights, residual = new_weights, np.abs(new_weights - layer_weights).sum()
    return np.array([ranks[work] for work in sorted(ranks)])


def compare_implementations(
    name: str, compute: Callable[[], FloatArray], compute_reference: Callable[[], FloatArray]
) -> None:
    """Print the CPU times of `compute` and `compute_reference`, and their maximum difference."""
    start = time.process_time()
    actual = compute()
    reference_start = time.process_time()
    expected = compute_reference()
    seconds, reference_seconds = reference_start - start, time.process_time() - reference_start
    print(
        f"{name}: {seconds:.3f} CPU s, NetworkX {reference_seconds:.2f}: "
        f"{reference_seconds / seconds:.0f} times; "
        f"maximum difference {np.abs(actual - expected).max():.0e}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--works", type=int, default=2500)
    parser.add_argument("--layers", type=int, default=6)
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    years = rng.integers(1500, 2000, args.works)
    works = pd.DataFrame({"year": years, "year_from": years, "year_to": years, "day": None})
    timeline = Timeline.from_works(works.assign(artists=[[] for _ in years]))
    networks = [
        build_implication_network(rng.normal(size=(len(years), 6)), timeline, AnalysisSettings())
        for _ in range(args.layers)
    ]
    compare_implementations(
        "creativity",
        lambda: compute_raw_creativity(networks[0], 0.5),
        lambda: compute_reference_creativity(networks[0]),
    )
    compare_implementations(
        "MultiRank",
        lambda: compute_multirank([build_credit_layer(network) for network in networks]).nodes,
        lambda: compute_reference_multirank(networks),
    )


if __name__ == "__main__":
    main()
