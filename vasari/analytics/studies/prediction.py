"""Cross-validated prediction of a class or a number from a layer, with permutation importance.

Karjus et al. (2023) use linear discriminant analysis and least squares, and prune collinear
features. This module keeps every feature and regularizes instead: Ledoit-Wolf shrinkage for
classification, and a ridge penalty for regression.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

from vasari.analytics.learning.cross_validation import FOLD_COUNT
from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray, IntArray

_PERMUTATION_COUNT = 3

type _FitFunction = Callable[[FloatArray, FloatArray], tuple[FloatArray, FloatArray]]
"""Maps training points and targets to a linear model's weights and intercepts."""


@dataclass(frozen=True)
class CrossValidationResult:
    """Out-of-fold predictions and feature importances.

    Attributes
    ----------
    predicted : ndarray of shape (works,)
        Prediction of the model whose test fold contained the work.
    folds : ndarray of shape (works,)
        That fold, numbered from 1.
    importances : ndarray of shape (blocks,)
        Decrease in balanced accuracy, or in R², when each block of features is permuted among the
        test works.
    """

    predicted: FloatArray
    folds: IntArray
    importances: FloatArray


def predict_cross_validated(
    points: FloatArray,
    targets: FloatArray,
    feature_blocks: IntArray,
    groups: IntArray | None,
    *,
    is_classification: bool,
    seed: int,
) -> CrossValidationResult:
    """Predict each target with a linear model trained on the other folds.

    Parameters
    ----------
    points : ndarray of shape (works, features)
        Input features.
    targets : ndarray of shape (works,)
        Numbers, or class indices from 0.
    feature_blocks : ndarray of shape (features,)
        Block index of each feature, from 0. The features of a block are permuted together.
    groups : ndarray of shape (works,) or None
        Works of the same group are in the same fold.
    is_classification : bool
        Whether `targets` are class indices.
    seed : int
        Seed for the folds and the permutations.
    """
    rng = np.random.default_rng(seed)
    points = points.astype(float)
    predicted, folds = np.zeros(len(targets)), np.zeros(len(targets), dtype=int)
    importances = np.zeros(feature_blocks.max() + 1)
    if is_classification:
        class_sizes = np.bincount(targets.astype(int))
        sample_weights = 1 / (len(class_sizes) * class_sizes[targets.astype(int)])
        fit_model: _FitFunction = partial(_fit_discriminant, class_count=len(class_sizes))
    else:
        sample_weights = np.full(len(targets), 1 / (len(targets) * targets.var()))
        fit_model = _fit_ridge

    def decode_outputs(outputs: FloatArray) -> FloatArray:
        return outputs.argmax(axis=1).astype(float) if is_classification else outputs[:, 0]

    def compute_loss(outputs: FloatArray, indices: IntArray) -> float:
        errors = decode_outputs(outputs) - targets[indices]
        return float(sample_weights[indices] @ (errors != 0 if is_classification else errors**2))

    splits = _split_folds(targets, groups, is_classification, seed)
    with create_progress_bar("Predicting", FOLD_COUNT, "folds") as progress_bar:
        for fold, (train, test) in enumerate(splits, 1):
            weights, intercepts = fit_model(points[train], targets[train])
            outputs = points[test] @ weights + intercepts
            predicted[test], folds[test] = decode_outputs(outputs), fold
            importances -= compute_loss(outputs, test)
            for _ in range(_PERMUTATION_COUNT):
                differences = points[rng.permutation(test)] - points[test]
                for block in range(len(importances)):
                    in_block = feature_blocks == block
                    shift = differences[:, in_block] @ weights[in_block]
                    importances[block] += compute_loss(outputs + shift, test) / _PERMUTATION_COUNT
            progress_bar.update()
    return CrossValidationResult(predicted, folds, importances)


def _split_folds(
    targets: FloatArray, groups: IntArray | None, stratify: bool, seed: int
) -> Iterator[tuple[IntArray, IntArray]]:
    """Return the (train, test) indices of each non-empty fold, keeping `groups` together."""
    if groups is None or len(np.unique(groups)) == len(groups):
        splitter_class, groups = (StratifiedKFold if stratify else KFold), None
    else:
        splitter_class = StratifiedGroupKFold if stratify else GroupKFold
    splitter = splitter_class(FOLD_COUNT, shuffle=True, random_state=seed)
    return ((train, test) for train, test in splitter.split(targets, targets, groups) if len(test))


def _fit_discriminant(
    points: FloatArray, labels: FloatArray, class_count: int
) -> tuple[FloatArray, FloatArray]:
    """Fit linear discriminant analysis with equal priors, as in the paper's balanced samples.

    Return weights of shape (features, class_count), and intercepts that are -inf for a class
    absent from `labels`.
    """
    classes = np.unique(labels).astype(int)
    weights, intercepts = np.zeros((points.shape[1], class_count)), np.full(class_count, -np.inf)
    intercepts[classes] = 0
    if len(classes) > 1:
        priors = np.full(len(classes), 1 / len(classes))
        model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto", priors=priors)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Only one sample available")
            model.fit(points, labels)
        fitted = classes[-len(model.coef_) :]  # of two classes, only the second has a discriminant
        weights[:, fitted], intercepts[fitted] = model.coef_.T, model.intercept_
    return weights, intercepts


def _fit_ridge(points: FloatArray, targets: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Fit ridge regression. Return weights of shape (features, 1) and intercepts of shape (1,)."""
    scale = len(points) * points.var(axis=0).mean() or 1
    model = RidgeCV(alphas=scale * np.geomspace(1e-4, 1e3, 22)).fit(points, targets)
    return model.coef_[:, None], np.array([model.intercept_])
