import numpy as np
from sklearn.decomposition import PCA

from vasari.analytics import subspace
from vasari.analytics.studies.pca import compute_principal_components


def test_principal_components_match_scikit_learn_and_follow_reference_feature():
    rng = np.random.default_rng(0)
    points = np.column_stack([rng.normal(size=(200, 5)) @ rng.normal(size=(5, 5)), [3] * 200])
    actual = compute_principal_components(points, 3, reference_feature=2)
    expected = PCA(3).fit(points)
    np.testing.assert_allclose(abs(actual.scores), abs(expected.transform(points)), atol=1e-8)
    np.testing.assert_allclose(actual.explained_variance_ratio, expected.explained_variance_ratio_)
    correlations = np.corrcoef(points[:, :5].T, actual.scores.T)[:5, 5:]
    np.testing.assert_allclose(actual.loadings[:5], correlations, atol=1e-8)
    assert (actual.loadings[2] > 0).all()
    assert not actual.loadings[5].any()


def test_principal_components_of_long_points_match_those_without_subspace(monkeypatch):
    points = np.random.default_rng(0).normal(size=(20, 60))
    expected = compute_principal_components(points, 4)
    monkeypatch.setattr(subspace, "MAX_FEATURE_COUNT", 30)
    actual = compute_principal_components(points, 4)
    for name, values in vars(expected).items():
        np.testing.assert_allclose(getattr(actual, name), values, atol=1e-8)
