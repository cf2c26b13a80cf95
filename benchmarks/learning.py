"""Cross-validate each learning model on an analysed workspace, without writing to its graph.

    python benchmarks/learning.py --workspace DIR [--seeds 3]

The task "nine styles" uses only the works of the nine most frequent styles.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

import vasari
from vasari.analytics.learning import influence
from vasari.analytics.learning.cross_validation import ModelComparison
from vasari.analytics.learning.label_encoding import YEAR_TOLERANCE, YearEncoder
from vasari.errors import VasariError
from vasari.pipeline.learning.influence_problem import build_influence_problem
from vasari.pipeline.learning.label_problem import build_label_problem
from vasari.session.stored_analysis import StoredAnalysis

TASKS = ("influence", "style", "nine styles", "genre", "year")

type Metrics = dict[str, float]


def summarize_comparison(comparison: ModelComparison) -> Metrics:
    """Return each model's mean score, and the network's gain over the linear model."""
    means = {model: scores.mean() for model, scores in comparison.results.items()}
    gain, low, high = comparison.compute_gain("linear")
    return means | {"gain": gain, "low": low, "high": high}


def evaluate_influence(analysis: StoredAnalysis, seed: int) -> Metrics:
    """Cross-validate the influence models on the documented links, with splits from `seed`."""
    features, _, edges = build_influence_problem(analysis)
    evaluations = pd.concat(
        influence.evaluate_split(features, train_edges, test_edges, seed)
        for train_edges, test_edges in influence.split_edges(edges, len(features), seed)
    )
    return summarize_comparison(influence.compare_models(evaluations))


def evaluate_label(analysis: StoredAnalysis, task: str, seed: int) -> Metrics:
    """Cross-validate the label models on `task`, with splits from `seed`.

    The result also has the network's mean confidence and accuracy, for seen and unseen artists.
    """
    problem = build_label_problem(analysis, "style" if task == "nine styles" else task, seed)
    if task == "nine styles":
        mask = np.isin(problem.labels, pd.Series(problem.labels).value_counts().index[:9])
        problem = replace(
            problem, labelled_indices=problem.labelled_indices[mask], labels=problem.labels[mask]
        )
    evaluations = pd.concat(problem.evaluate_split(*split) for split in problem.iter_splits())
    metrics = summarize_comparison(problem.compare_models(evaluations[evaluations["unseen"]]))
    for is_unseen, rows in evaluations[evaluations["model"] == "network"].groupby("unseen"):
        is_year = problem.encoder_class is YearEncoder
        is_correct = rows["mark"] <= YEAR_TOLERANCE if is_year else rows["mark"]
        group = "unseen" if is_unseen else "seen"
        metrics[f"{group}: confidence"] = rows["confidence"].mean()
        metrics[f"{group}: accuracy"] = is_correct.mean()
    return metrics


def evaluate_task(analysis: StoredAnalysis, task: str, seed: int) -> Metrics:
    """Cross-validate the models of `task`, one of `TASKS`."""
    if task == "influence":
        return evaluate_influence(analysis, seed)
    return evaluate_label(analysis, task, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace")
    parser.add_argument("--task", action="append", choices=TASKS)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    with vasari.open(args.workspace) as workspace:
        analysis = StoredAnalysis(workspace._session)
        for task in args.task or TASKS:
            try:
                runs = [evaluate_task(analysis, task, seed) for seed in range(args.seeds)]
            except VasariError as error:
                print(f"{task}: {error}")
                continue
            print(f"{task}\n{pd.DataFrame(runs).round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
