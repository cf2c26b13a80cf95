"""Compare the UMAP layout with umap-learn's, or the GHSOM balance rule with the top-k rule.

python benchmarks/studies.py map                      compares with umap-learn if it is installed
python benchmarks/studies.py rules --workspace DIR    does not write to the graph

Imports are deferred to the functions, since the time of a layout includes its imports.
"""

import argparse
import time
from importlib.util import find_spec

import pandas as pd
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

from vasari.records.analysis import AnalysisSettings
from vasari.records.arrays import FloatArray
from vasari.registry.layers import COMBINED_LAYER


def compute_vasari_layout(points: FloatArray) -> FloatArray:
    """Embed `points` in two dimensions with Vasari's UMAP."""
    from vasari.analytics.studies.umap import compute_umap_layout

    return compute_umap_layout(points)


def compute_reference_layout(points: FloatArray) -> FloatArray:
    """Embed `points` in two dimensions with umap-learn."""
    from umap import UMAP

    return UMAP(random_state=0).fit_transform(points)


def compare_layouts() -> None:
    """Print the CPU time and trustworthiness of a first layout of scikit-learn's 1,797 digits."""
    digits = load_digits().data
    implementations = {"Vasari": compute_vasari_layout}
    if find_spec("umap"):
        implementations["umap-learn"] = compute_reference_layout
    for name, compute_layout in implementations.items():
        start = time.process_time()
        coordinates = compute_layout(digits)
        seconds = time.process_time() - start
        score = trustworthiness(digits, coordinates, n_neighbors=10)
        print(f"{name}: {seconds:.1f} CPU s, trustworthiness {score:.3f}")


def compare_balance_rules(workspace_directory: str | None) -> None:
    """Compare the stored top-k network of the combined layer with GHSOM networks of two seeds."""
    from vasari.session.session import Session
    from vasari.studies.rescoring import Rescorer
    from vasari.studies.scope import StudyScope

    with Session(workspace_directory) as session:
        scope = StudyScope(session)
        timeline = scope.analysis.timeline
        networks = {"stored": scope.analysis.networks[COMBINED_LAYER]}
        for seed in (0, 1):
            rescorer = Rescorer(scope, AnalysisSettings(balance="ghsom", seed=seed))
            networks[f"ghsom {seed}"] = rescorer.build_network(
                COMBINED_LAYER, rescorer.scored_rows, timeline
            )
    creativity = {}
    for name, network in networks.items():
        creativity[name] = rescorer.compute_scores(network, timeline)["creativity"]
        edges_per_work = len(network.later) / network.size
        print(f"{name}: {edges_per_work:.1f} edges per work, {network.echoes.mean():.0%} echoes")
    print(pd.DataFrame(creativity).corr("spearman").round(2))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=("map", "rules"))
    parser.add_argument("--workspace")
    args = parser.parse_args()
    if args.benchmark == "map":
        compare_layouts()
    else:
        compare_balance_rules(args.workspace)


if __name__ == "__main__":
    main()
