"""Select the quick ensemble on half of a labelled corpus, and evaluate it on the other half.

    python benchmarks/ensemble_quick.py CORPUS            # evaluate the features that Vasari uses
    python benchmarks/ensemble_quick.py CORPUS --choose   # select features, and evaluate those

CORPUS contains images/ with paintings.csv (file, style), and complexity/ with ratings.csv (file,
category, rating). Selection uses measured CPU times, so it differs slightly between machines.
"""

import argparse
import copy
import time
from collections.abc import Collection
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import RidgeCV
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import KFold, cross_val_predict

from vasari.ingest.compression.definitions import VERSION, get_ensemble_features, get_feature_names
from vasari.ingest.compression.features import FeatureEvaluator, compute_compression_features
from vasari.ingest.images.decode import load_image
from vasari.records.arrays import FloatArray, PixelArray

STYLE_COUNT = 9
MAX_WORKS_PER_STYLE = 160
# A fraction of the full ensemble's CPU time. With decoding, the total stays within a fifth.
MAX_TIME_FRACTION = 1 / 6
FEATURES = {feature.name: feature for feature in get_ensemble_features()}


def load_datasets(corpus: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Load the works of `corpus` that have a complexity rating, and those of its commonest styles.

    Both tables gain a `path` column, and a `held_out` column that is true for every other row.
    """
    ratings = pd.read_csv(corpus / "complexity/ratings.csv").query("category == 'Art'")
    ratings = ratings.assign(path=corpus / "complexity" / ratings.file)
    ratings = ratings.sample(frac=1, random_state=1)
    works = pd.read_csv(corpus / "paintings.csv")
    works = works[works["style"].isin(works["style"].value_counts().index[:STYLE_COUNT])]
    works = works.sample(frac=1, random_state=1).groupby("style").head(MAX_WORKS_PER_STYLE)
    works = works.assign(path=corpus / "images" / works.file).sort_values("style", kind="stable")
    return (
        ratings.assign(held_out=np.arange(len(ratings)) % 2 == 1),
        works.assign(held_out=works.groupby("style").cumcount() % 2 == 1),
    )


def compute_full_features(path: Path, version: object) -> FloatArray:
    """Compute every feature of the image at `path`. `version` is only part of the cache key."""
    return compute_compression_features(load_image(path).rgb)


def time_features(images: list[PixelArray], names: Collection[str]) -> float:
    """Return the mean CPU seconds per image of the features `names`, as the best of two runs."""
    seconds = np.empty((len(images), 2))
    for image_index, run_index in np.ndindex(seconds.shape):
        start = time.process_time()
        evaluator = FeatureEvaluator(images[image_index])
        for name in names:
            evaluator.compute_value(FEATURES[name])
        seconds[image_index, run_index] = time.process_time() - start
    return seconds.min(axis=1).mean()


def measure_marginal_costs(image: PixelArray, selected: list[str]) -> dict[str, float]:
    """Return the CPU seconds of each other feature, given the intermediates of `selected`."""
    warm_evaluator, costs = FeatureEvaluator(image), {}
    for name in selected:
        warm_evaluator.compute_value(FEATURES[name])
    for name in FEATURES.keys() - selected:
        evaluator = copy.deepcopy(warm_evaluator)
        start = time.process_time()
        evaluator.compute_value(FEATURES[name])
        costs[name] = time.process_time() - start
    return costs


def fit_predict_ridge(features: pd.DataFrame, targets: FloatArray) -> FloatArray:
    """Return the fitted values of a ridge regression of the centred `targets` on `features`."""
    x, y = features.to_numpy(), targets - targets.mean(axis=0)
    return x @ np.linalg.solve(x.T @ x + 30 * np.eye(x.shape[1]), x.T @ y)


def select_features(
    tasks: list[tuple[pd.DataFrame, FloatArray]], images: list[PixelArray]
) -> list[str]:
    """Start with the cheap reduced-size features, and greedily add the best gain per CPU second.

    `tasks` are (features, labels) pairs, and costs are measured on `images`. The objective is to
    reproduce the full ensemble's predictions, which are less noisy than the labels.
    """
    targets = [(features, fit_predict_ridge(features, labels)) for features, labels in tasks]

    def compute_error(names: list[str]) -> float:
        return sum(
            ((target - fit_predict_ridge(features[names], target)) ** 2).sum() / (target**2).sum()
            for features, target in targets
        )

    selected = [name for name, feature in FEATURES.items() if feature.scale < 1]
    selected.append("compress_gif_x1")  # the denominator of every full-size GIF ratio
    budget_seconds = MAX_TIME_FRACTION * time_features(images, FEATURES)
    while True:
        remaining_seconds = budget_seconds - time_features(images, selected)
        current_error = compute_error(selected)
        gains = {
            name: (current_error - compute_error([*selected, name])) / (cost + 3e-4)
            for name, cost in measure_marginal_costs(images[0], selected).items()
            if cost <= max(remaining_seconds, 1e-4)
        }
        if not gains:
            return [name for name in FEATURES if name in selected]
        selected.append(max(gains, key=gains.__getitem__))


def score_held_out(
    ratings: pd.DataFrame,
    rating_features: pd.DataFrame,
    works: pd.DataFrame,
    style_features: pd.DataFrame,
) -> FloatArray:
    """Return the cross-validated complexity correlation and style accuracy of the held-out rows."""
    scores = []
    for seed in range(5):
        folds = KFold(10, shuffle=True, random_state=seed)
        ridge = RidgeCV(np.logspace(-1, 3, 9))
        predicted_ratings = cross_val_predict(ridge, rating_features, ratings.rating, cv=folds)
        lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
        predicted_styles = cross_val_predict(lda, style_features, works["style"], cv=folds)
        correlation = np.corrcoef(
            predicted_ratings[ratings.held_out], ratings.rating[ratings.held_out]
        )[0, 1]
        accuracy = balanced_accuracy_score(
            works["style"][works.held_out], predicted_styles[works.held_out]
        )
        scores.append((correlation, accuracy))
    return np.mean(scores, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--choose", action="store_true", help="repeat the feature selection")
    parser.add_argument("--cache", help="directory that caches the features between runs")
    args = parser.parse_args()
    compute_cached = joblib.Memory(args.cache, verbose=0).cache(compute_full_features)

    def compute_z_scores(table: pd.DataFrame) -> pd.DataFrame:
        rows = [compute_cached(path, VERSION) for path in table.path]
        values = pd.DataFrame(rows, table.index, get_feature_names())
        return ((values - values.mean()) / values.std()).clip(-5, 5)

    ratings, works = load_datasets(args.corpus)
    rating_features, style_features = compute_z_scores(ratings), compute_z_scores(works)
    images = [load_image(path).rgb for path in works.path[::180]]
    names = list(get_feature_names("quick"))
    if args.choose:
        rating_labels = ratings[~ratings.held_out][["rating"]].to_numpy(float)
        style_labels = pd.get_dummies(works[~works.held_out]["style"]).to_numpy(float)
        tasks = [
            (rating_features[~ratings.held_out], rating_labels),
            (style_features[~works.held_out], style_labels),
        ]
        names = select_features(tasks, images[:2])

    full_scores = score_held_out(ratings, rating_features, works, style_features)
    quick_scores = score_held_out(ratings, rating_features[names], works, style_features[names])
    speedup = time_features(images, FEATURES) / time_features(images, names)
    print(f"{len(names)} features, {speedup:.1f} times faster than all 112: {' '.join(names)}")
    print(f"Held out: {ratings.held_out.sum()} rated works, {works.held_out.sum()} with a style")
    metrics = ("complexity r", "style accuracy")
    for metric, quick, full in zip(metrics, quick_scores, full_scores, strict=True):
        print(f"{metric}: quick {quick:.3f}, full {full:.3f}, ratio {quick / full:.1%}")


if __name__ == "__main__":
    main()
