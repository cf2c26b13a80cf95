"""Compare the neighbour searches on vectors generated from those of an analysed workspace.

python benchmarks/neighbours.py WORKSPACE --works 75000 --layers area colour compression combined
python benchmarks/neighbours.py WORKSPACE --works 250000
python benchmarks/neighbours.py WORKSPACE --works 500000 --sample-only

Times are CPU seconds. That of the full scan is extrapolated from a sample of queries. The
parameters of the searches were chosen on other vectors, with another seed and no random partners.
Precocity uses no neighbours, so no search can change it.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import vasari
from vasari.analytics.creativity import compute_creativity_scores
from vasari.analytics.neighbour_search.approximate import (
    compute_recall,
    record_approximate_searches,
    search_approximately,
    should_approximate,
)
from vasari.analytics.neighbour_search.full_scan import search_by_full_scan
from vasari.analytics.neighbour_search.problem import Neighbours, SearchProblem, split_rows
from vasari.analytics.neighbour_search.pruned import search_with_pruning
from vasari.analytics.networks import build_balanced_network, compute_balance_values
from vasari.analytics.scaling import compute_similarities, estimate_diameter
from vasari.analytics.timeline import Timeline
from vasari.records.analysis import AnalysisSettings
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.scores import BETAS
from vasari.session.stored_analysis import StoredAnalysis

NEAR_PARTNER_COUNT = 200
DISTANT_PARTNER_FRACTION = 0.3
NOISE_SCALE = 0.5
SAMPLE_SIZE = 2048


def generate_timeline(
    source: Timeline, work_count: int, rng: np.random.Generator
) -> tuple[Timeline, IntArray]:
    """Generate anonymous works, dated as in `scale.py`, and return the source work of each."""
    source_indices = np.arange(work_count) % len(source)
    years = np.floor(source.time[source_indices]) + rng.integers(-8, 9, work_count)
    order = np.argsort(years, kind="stable")
    years, artists = years[order], np.full((work_count, 1), -1)
    return Timeline(years, years + 0.999, years + 0.5, artists), source_indices[order]


def generate_points(
    source: FloatArray, source_indices: IntArray, rng: np.random.Generator
) -> FloatArray:
    """Blend each source point with a near or a random one, and add noise of the same covariance."""
    gram = source @ source.T
    near_partners = np.argsort(np.diag(gram) / 2 - gram, axis=1)[:, 1 : NEAR_PARTNER_COUNT + 1]
    variances, axes = np.linalg.eigh(np.cov(source.T))
    noise_basis = NOISE_SCALE * (axes * np.sqrt(np.maximum(variances, 0))).T.astype(np.float32)
    points = np.empty((len(source_indices), source.shape[1]), np.float32)
    for rows in split_rows(np.arange(len(points)), 10_000):
        indices, size = source_indices[rows], len(rows)
        partners = np.where(
            rng.random(size) < DISTANT_PARTNER_FRACTION,
            rng.integers(len(source), size=size),
            near_partners[indices, rng.integers(near_partners.shape[1], size=size)],
        )
        weights = rng.random((size, 1), np.float32) / 2
        noise = rng.standard_normal((size, len(noise_basis)), np.float32) @ noise_basis
        points[rows] = (1 - weights) * source[indices] + weights * source[partners] + noise
    return points


def time_search(
    search: Callable[[SearchProblem], Neighbours], problem: SearchProblem
) -> tuple[Neighbours, float]:
    """Return the result of `search`, and its CPU seconds."""
    start = time.process_time()
    return search(problem), time.process_time() - start


def compare_scores(
    results: tuple[Neighbours, Neighbours], points: FloatArray, timeline: Timeline
) -> str:
    """Describe the rank correlation between the scores of the two `results`."""
    scores, diameter = [], estimate_diameter(points)
    for neighbours, distances in results:
        similarities = compute_similarities(distances, diameter)
        balance_values = compute_balance_values(similarities, timeline)
        network = build_balanced_network(neighbours, similarities, balance_values)
        scores.append(compute_creativity_scores(network, timeline))
    return ", ".join(
        f"{name} {spearmanr(scores[0][name], scores[1][name]).statistic:.4f}" for name in BETAS
    )


def compare_searches(points: FloatArray, timeline: Timeline, *, sample_only: bool) -> None:
    """Print the time and the accuracy of each search that applies to `points`."""
    indices, stops = np.arange(len(points)), timeline.predecessor_counts
    problem = SearchProblem(
        points,
        timeline.artist_indices,
        indices,
        timeline.end_order,
        np.zeros_like(stops),
        stops,
        AnalysisSettings().neighbours,
    )
    is_approximated = should_approximate(problem)
    if is_approximated:
        with record_approximate_searches() as recalls:
            approximate, seconds = time_search(search_approximately, problem)
        print(f"  approximate: {seconds:.1f} s" + ("" if recalls else " (fell back to exact)"))
        print(f"  peak memory so far: {get_peak_gb():.1f} GB")
    rows = indices[:: max(len(indices) // SAMPLE_SIZE, 1)]
    sample_problem = problem.take_queries(rows)
    sample, seconds = time_search(search_by_full_scan, sample_problem)
    _, setup_seconds = time_search(search_by_full_scan, problem.take_queries(rows[-1:]))
    scale = problem.pair_count / sample_problem.pair_count
    print(f"  full scan: about {(seconds - setup_seconds) * scale:.1f} s")
    if is_approximated:
        recall = compute_recall(approximate[1][rows], sample[1])
        print(f"  recall of {len(rows)} queries: {recall:.4f}")
        if sample_only:
            return
    exact, seconds = time_search(search_with_pruning, problem)
    mismatch_count = (exact[0][rows] != sample[0]).any(axis=1).sum()
    print(f"  pruned: {seconds:.1f} s; {mismatch_count} of {len(rows)} differ from the full scan")
    if is_approximated:
        print(f"  recall of all queries: {compute_recall(approximate[1], exact[1]):.4f}")
        print(f"  Spearman: {compare_scores((approximate, exact), points, timeline)}")


def get_peak_gb() -> float:
    """Return the peak resident memory of this process."""
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes / 1e9


def read_source(path: Path, layers: list[str]) -> tuple[Timeline, Mapping[str, FloatArray]]:
    """Read the timeline of the workspace at `path`, and the points of its scored works."""
    with vasari.open(path) as workspace:
        analysis = StoredAnalysis(workspace._session)
        size = len(analysis.timeline)
        return analysis.timeline, {
            layer: analysis.compute_layer_points(layer)[:size] for layer in layers
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--works", type=int, default=75_000)
    parser.add_argument("--layers", nargs="+", default=["combined"])
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument(
        "--sample-only",
        action="store_true",
        help="check an approximate search on a sample of queries, and skip the pruned search",
    )
    args = parser.parse_args()
    source_timeline, source_points = read_source(args.workspace, args.layers)
    rng = np.random.default_rng(args.seed)
    timeline, source_indices = generate_timeline(source_timeline, args.works, rng)
    for layer, source in source_points.items():
        points = generate_points(source, source_indices, rng)
        print(f"{layer}: {len(points):,} works, {points.shape[1]} features", flush=True)
        compile_kernels(points[:100])
        compare_searches(points, timeline, sample_only=args.sample_only)


def compile_kernels(points: FloatArray) -> None:
    """Run both exact searches on a few `points`, so that no later time includes compilation."""
    indices = np.arange(len(points))
    problem = SearchProblem(
        points, indices[:, None].copy(), indices, indices, 0 * indices, indices, 1
    )
    search_by_full_scan(problem)
    search_with_pruning(problem)


if __name__ == "__main__":
    main()
