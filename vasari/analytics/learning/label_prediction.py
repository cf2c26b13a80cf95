"""Prediction of a label of works, and its evaluation on held-out artists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from torch_geometric.data import HeteroData

from vasari.analytics.learning.cross_validation import (
    FOLD_COUNT,
    ModelComparison,
    assign_artist_groups,
    split_by_group,
)
from vasari.analytics.learning.label_encoding import LabelEncoder
from vasari.analytics.learning.label_network import (
    FitPredict,
    build_label_graph,
    predict_probabilities,
)
from vasari.records.arrays import FloatArray, IntArray

MODELS = ("blind", "linear", "network")

_EVALUATION_SAMPLE_SIZE = 10_000
_SEEN_ARTIST_TEST_FRACTION = 0.1
_L2_PENALTIES = (500.0, 100.0, 20.0, 4.0)


@dataclass(frozen=True)
class LabelPredictionTask:
    """A collection in which some works have a label.

    Attributes
    ----------
    visual_features, date_features : ndarray of shape (works, features)
        Model inputs.
    artist_indices : ndarray of shape (works, max_artists)
        The artists of each work, padded with -1.
    year_limits : ndarray of shape (works, 2)
        Earliest and latest possible year of each work, derived without its label.
    labelled_indices : ndarray of shape (labelled,)
        The labelled works, in ascending order.
    labels : ndarray of shape (labelled,)
        Their labels.
    encoder_class : type
        `CategoryEncoder` or `YearEncoder`.
    seed : int
        Seed for the splits and for training.
    """

    visual_features: FloatArray
    date_features: FloatArray
    artist_indices: IntArray
    year_limits: FloatArray
    labelled_indices: IntArray
    labels: NDArray[Any]
    encoder_class: type[LabelEncoder]
    seed: int = 0

    @cached_property
    def groups(self) -> IntArray:
        """The artist group of each work."""
        return assign_artist_groups(self.artist_indices)

    def iter_splits(self) -> Iterator[tuple[IntArray, IntArray, IntArray]]:
        """Split the labelled works by artist, stopping once 10,000 have been held out.

        Yields
        ------
        train_indices : ndarray of int
            Training works.
        unseen_indices : ndarray of int
            Test works by the held-out artists.
        seen_indices : ndarray of int
            Test works by the training artists: a random tenth, but never an artist's first work.
        """
        rng, test_count = np.random.default_rng(self.seed), 0
        for train, unseen in split_by_group(
            self.labelled_indices, self.groups, FOLD_COUNT, self.seed
        ):
            _, first_in_group = np.unique(self.groups[train], return_index=True)
            is_test = rng.random(len(train)) < _SEEN_ARTIST_TEST_FRACTION
            is_test[first_in_group] = False
            yield train[~is_test], unseen, train[is_test]
            if (test_count := test_count + len(unseen)) >= _EVALUATION_SAMPLE_SIZE:
                return

    def evaluate_split(
        self, train_indices: IntArray, unseen_indices: IntArray, seen_indices: IntArray
    ) -> pd.DataFrame:
        """Train and test each of `MODELS` on one split from `iter_splits`.

        Returns
        -------
        DataFrame
            One row per model and test work, with the columns of `predict_labels`, `model`, `row`
            (the work index), `mark` (the encoder's score against the true label) and `unseen`
            (whether the work is in `unseen_indices`).
        """
        test_indices = np.concatenate([unseen_indices, seen_indices])
        expected, tables = self._get_labels(test_indices), []
        for model, table in self.predict_labels(test_indices, train_indices).items():
            scores = self.encoder_class.score_predictions(table["value"].to_numpy(), expected)
            tables.append(table.assign(model=model, row=test_indices, mark=scores))
        return pd.concat(tables).assign(unseen=lambda table: table["row"].isin(unseen_indices))

    def compare_models(self, evaluations: pd.DataFrame) -> ModelComparison:
        """Build the comparison of `MODELS` from rows returned by `evaluate_split`."""
        scores = evaluations.pivot_table("mark", "row", "model")
        results = {model: scores[model].to_numpy() for model in MODELS}
        return ModelComparison(
            self.encoder_class.measure,
            results,
            self.groups[scores.index],
            self.encoder_class.lower_is_better,
        )

    def predict_labels(
        self, work_indices: IntArray, train_indices: IntArray
    ) -> dict[str, pd.DataFrame]:
        """Train each of `MODELS` on the labels of `train_indices`, and predict `work_indices`.

        Returns
        -------
        dict of str to DataFrame
            By model, one row per work, with the columns of the encoder's `decode_probabilities`.
            ``"blind"`` uses only the class frequencies.
        """
        encoder = self.encoder_class(self._get_labels(train_indices))
        linear_model = self._tune_linear_model(train_indices, encoder)
        network = predict_probabilities(
            self._graph, train_indices, encoder, self.groups, linear_model, self.seed
        )
        class_frequencies = np.bincount(encoder.codes) / len(train_indices)
        probabilities = {
            "blind": np.tile(class_frequencies, (len(work_indices), 1)),
            "linear": linear_model(train_indices)[work_indices],
            "network": network[work_indices],
        }
        year_limits = self.year_limits[work_indices]
        return {
            model: encoder.decode_probabilities(probabilities[model], year_limits)
            for model in MODELS
        }

    def _tune_linear_model(self, train_indices: IntArray, encoder: LabelEncoder) -> FitPredict:
        """Choose the penalty of a logistic regression by grouped cross-validation."""
        features = np.hstack([self.visual_features, self.date_features])
        codes = np.full(len(features), -1)
        codes[train_indices] = encoder.codes

        def fit_predict(indices: IntArray, penalty: float) -> FloatArray:
            probabilities = np.zeros((len(features), len(encoder.targets)), dtype=np.float32)
            if len(classes := np.unique(codes[indices])) == 1:
                probabilities[:, classes] = 1
            else:
                model = LogisticRegression(alpha=penalty, tol=1e-3, max_iter=500)
                model.fit(features[indices], codes[indices])
                probabilities[:, classes] = model.predict_proba(features)
            return probabilities

        def score_penalty(penalty: float) -> float:
            total = 0.0
            for train, validation in split_by_group(sample, self.groups, 3, self.seed):
                predictions = encoder.decode_probabilities(
                    fit_predict(train, penalty)[validation], self.year_limits[validation]
                )
                expected = self._get_labels(validation)
                scores = encoder.score_predictions(predictions["value"].to_numpy(), expected)
                total += float(scores.sum())
            return -total if encoder.lower_is_better else total

        rng = np.random.default_rng(self.seed)
        sample = rng.permutation(train_indices)[:_EVALUATION_SAMPLE_SIZE]
        return partial(fit_predict, penalty=max(_L2_PENALTIES, key=score_penalty))

    def _get_labels(self, work_indices: IntArray) -> NDArray[Any]:
        """Return the labels of `work_indices`, which must all be in `labelled_indices`."""
        return self.labels[np.searchsorted(self.labelled_indices, work_indices)]

    @cached_property
    def _graph(self) -> HeteroData:
        return build_label_graph(self.visual_features, self.date_features, self.artist_indices)
