import numpy as np
import pytest
from scipy.spatial.distance import pdist

from vasari.analytics.discriminant_axes import fit_discriminant_axes
from vasari.analytics.scaling import normalize_rows
from vasari.analytics.vision_space import fit_vision_space, project_vision_vectors


def make_collection(artist_count, works_per_artist, width=20):
    """Artists differ along 12 columns. The other columns are subject matter, which varies more."""
    rng = np.random.default_rng(0)
    labels = np.repeat(np.arange(artist_count), works_per_artist)
    vectors = rng.normal(size=(len(labels), 3 * width)) * np.linspace(0.5, 4, 3 * width)
    vectors[:, :12] += rng.normal(size=(artist_count, 12))[labels]
    return vectors.astype(np.float16), labels


def compute_points(vectors, labels):
    return project_vision_vectors(vectors, fit_vision_space(vectors, labels))


def compute_artist_accuracy(points, labels):
    cosines = points @ points.T - 3 * np.eye(len(points))
    return np.mean(labels[cosines.argmax(axis=1)] == labels)


@pytest.mark.parametrize("works_per_artist", [3, 12], ids=["fewer-works", "fewer-features"])
def test_points_match_naive_reference(works_per_artist):
    vectors, labels = make_collection(10, works_per_artist)
    parts = np.split(vectors.astype(float), 3, axis=1)
    joined = np.hstack([normalize_rows(part - part.mean(axis=0)) for part in parts])
    joined[:, :20] *= np.sqrt(2)
    joined -= joined.mean(axis=0)
    reduced = joined @ np.linalg.svd(joined)[2][: len(joined) - 1].T
    axes, _ = fit_discriminant_axes(reduced, labels, prior_artist_count=8)
    expected = pdist(normalize_rows(reduced @ axes))
    np.testing.assert_allclose(pdist(compute_points(vectors, labels)), expected, atol=1e-3)


def test_space_groups_works_of_unseen_artists():
    vectors, labels = make_collection(60, 10)
    is_seen = labels < 40
    accuracies = [
        compute_artist_accuracy(
            project_vision_vectors(vectors[~is_seen], fit_vision_space(vectors[is_seen], seen)),
            labels[~is_seen],
        )
        for seen in (np.full(is_seen.sum(), -1), labels[is_seen])
    ]
    assert accuracies[1] > accuracies[0] + 0.2


@pytest.mark.parametrize("named_count", [0, 1, 2, 3])
def test_space_does_not_collapse_with_few_artists(named_count):
    vectors, labels = make_collection(max(named_count, 1), 100)
    points = compute_points(vectors, labels if named_count else labels - 1)
    variances = np.linalg.eigvalsh(np.cov(points.T))
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 1, atol=1e-5)
    assert variances.max() / variances.sum() < 0.4


@pytest.mark.parametrize("rows", [[0], [0, 1], [0, 1, 2], [0, 0, 0], [0, 0, 1, 1]], ids=str)
@pytest.mark.parametrize("label", [-1, 0])
def test_tiny_collection_has_finite_points(rows, label):
    vectors, _ = make_collection(1, 4)
    space = fit_vision_space(vectors[rows], np.full(len(rows), label))
    assert np.isfinite(project_vision_vectors(vectors, space)).all()
    distances = pdist(project_vision_vectors(vectors[rows], space))
    assert (distances > 1e-3).tolist() == (pdist(np.c_[rows]) > 0).tolist()


def test_points_are_independent_of_row_order():
    vectors, labels = make_collection(10, 8)
    order = np.random.default_rng(1).permutation(len(labels))
    np.testing.assert_allclose(
        pdist(compute_points(vectors[order], labels[order])),
        pdist(compute_points(vectors, labels)[order]),
        atol=1e-3,
    )
