import numpy as np
import pytest

from vasari.analytics.studies.prediction import predict_cross_validated


@pytest.mark.parametrize("class_count", [2, 4, None])
def test_permutation_importance_identifies_informative_feature(class_count):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(300, 6))
    targets = rng.integers(class_count, size=300) if class_count else rng.normal(size=300)
    points[:, 4] = targets + rng.normal(0, 0.15, 300)
    result = predict_cross_validated(
        points, targets, np.arange(6), None, is_classification=bool(class_count), seed=0
    )
    assert np.mean(abs(result.predicted - targets) < 0.5) > 0.97
    assert result.importances[4] > 0.4
    assert abs(np.delete(result.importances, 4)).max() < 0.02


def test_grouped_cross_validation_prevents_artist_leakage():
    rng = np.random.default_rng(0)
    artists = np.repeat(np.arange(40), 10)
    points = rng.normal(size=(40, 60))[artists] + rng.normal(0, 0.3, (400, 60))
    ungrouped, grouped = (
        predict_cross_validated(
            points, artists % 2, np.zeros(60, int), groups, is_classification=True, seed=0
        )
        for groups in (None, artists)
    )
    assert np.mean(ungrouped.predicted == artists % 2) > 0.95
    assert np.mean(grouped.predicted == artists % 2) < 0.7
    assert (np.ptp(grouped.folds.reshape(40, 10), axis=1) == 0).all()
