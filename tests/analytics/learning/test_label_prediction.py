from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.learn_extra import requires_learn_extra
from vasari.analytics.learning.label_encoding import CategoryEncoder, YearEncoder

pytestmark = requires_learn_extra


def make_task(encoder_class=CategoryEncoder, noise=1.5):
    """Make 36 artists of three schools. One work is weak evidence of a school; ten are strong."""
    from vasari.analytics.learning.label_prediction import LabelPredictionTask

    rng = np.random.default_rng(0)
    artists = np.repeat(np.arange(36), 10)
    schools = artists % 3
    features = np.eye(6)[schools] * 2 + rng.normal(size=(360, 6)) * noise
    years, categories = 1800 + 50 * schools + artists, np.array(list("abc"), object)[schools]
    return LabelPredictionTask(
        visual_features=features.astype(np.float32),
        date_features=np.empty((360, 0), np.float32),
        artist_indices=artists[:, None],
        year_limits=np.tile([-np.inf, np.inf], (360, 1)),
        labelled_indices=np.arange(360),
        labels=years if encoder_class is YearEncoder else categories,
        encoder_class=encoder_class,
    )


def test_iter_splits_holds_out_each_work_once_with_its_artist():
    task, tested = make_task(), []
    artists = task.artist_indices[:, 0]
    for train, unseen, seen in task.iter_splits():
        assert not {*artists[unseen]} & {*artists[train]}
        assert {*artists[seen]} <= {*artists[train]}
        assert not {*seen} & {*train}
        tested += unseen.tolist()
    assert sorted(tested) == list(range(360))


@pytest.mark.parametrize("encoder_class", [CategoryEncoder, YearEncoder])
def test_evaluate_split_ignores_test_labels_and_network_beats_baselines(encoder_class):
    task = make_task(encoder_class)
    _, *test_sets = split = next(task.iter_splits())
    wrong_labels = task.labels.copy()
    wrong_labels[np.concatenate(test_sets)] = 1234 if encoder_class is YearEncoder else "wrong"
    original = task.evaluate_split(*split)
    relabelled = replace(task, labels=wrong_labels).evaluate_split(*split)
    pd.testing.assert_frame_equal(original.drop(columns="mark"), relabelled.drop(columns="mark"))
    assert not original["mark"].equals(relabelled["mark"])
    comparison = task.compare_models(original[original["unseen"]])
    assert comparison.compute_gain("linear")[0] > 0.1
    assert comparison.compute_gain("blind")[0] > 0.3


def test_predict_labels_without_signal_is_confident_only_for_seen_artists():
    task = make_task(noise=1000)
    task = replace(task, visual_features=task.visual_features / 1000)
    train, unseen, seen = next(task.iter_splits())
    predictions = task.predict_labels(np.arange(360), train)["network"]
    assert predictions["confidence"][unseen].mean() < 0.6
    assert (predictions["value"][seen] == task.labels[seen]).mean() > 0.95
