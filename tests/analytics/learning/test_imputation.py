import numpy as np
import pytest

from vasari.analytics.learning.imputation import impute_vectors


def test_impute_vectors_follows_neighbours_and_keeps_typical_norm():
    rng = np.random.default_rng(0)
    cluster_means = np.repeat([-1.0, 1.0], 50)[:, None]
    vectors = cluster_means + rng.normal(size=(100, 40))
    vectors[[0, 99]] = np.nan
    first, last = impute_vectors(vectors, cluster_means + rng.normal(size=(100, 6)) / 10)
    assert first.mean() < -0.5 < 0.5 < last.mean()
    mean_norm = np.linalg.norm(vectors[1:99], axis=1).mean()
    assert np.linalg.norm(first) == pytest.approx(mean_norm, rel=0.15)
