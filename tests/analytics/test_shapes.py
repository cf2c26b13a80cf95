import numpy as np
import pytest
from scipy.spatial.distance import pdist

from vasari.analytics.shapes import (
    assign_shape_classes,
    compute_shape_axes,
    compute_shape_coordinates,
    compute_shape_distances,
    fit_shape_classes,
)

ANGLES = np.linspace(0, 2 * np.pi, 13, endpoint=False)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def transform_outline(outline, rng):
    """Translate `outline`, and scale, rotate and cyclically shift it at random."""
    vertices = np.roll(outline @ [1, 1j], rng.integers(13)) * complex(*rng.normal(size=2)) + 3
    return np.column_stack([vertices.real, vertices.imag])


def compute_distance_by_svd(first, second):
    first, second = (outline - outline.mean(axis=0) for outline in (first, second))
    first, second = (outline / np.linalg.norm(outline) for outline in (first, second))
    cosines = []
    for shift in range(13):
        u, singular_values, v = np.linalg.svd(first.T @ np.roll(second, shift, axis=0))
        cosines.append(singular_values[0] + np.linalg.det(u @ v) * singular_values[1])
    return np.arccos(max(cosines))


def test_shape_distances_match_procrustes_by_svd():
    outlines, means = np.split(np.random.default_rng(0).normal(size=(90, 13, 2)), [80])
    expected = np.array(
        [[compute_distance_by_svd(outline, mean) for mean in means] for outline in outlines]
    )
    np.testing.assert_allclose(compute_shape_distances(outlines, means), expected, atol=1e-9)
    np.testing.assert_array_equal(assign_shape_classes(outlines, means), expected.argmin(axis=1))
    coordinates = compute_shape_coordinates(outlines, means, np.eye(10))
    np.testing.assert_allclose(coordinates, expected, atol=1e-5)


def test_shape_axes_preserve_distances_between_few_classes():
    rng = np.random.default_rng(0)
    means = rng.normal(size=(6, 13, 2))
    axes = compute_shape_axes(means, rng.random(6) + 0.1)
    coordinates = compute_shape_coordinates(means, means, axes) / 2
    expected = compute_shape_distances(means, means)[np.triu_indices(6, 1)]
    np.testing.assert_allclose(pdist(coordinates, "sqeuclidean"), expected, rtol=0.01)


def test_shape_coordinates_are_insensitive_to_seed():
    rng = np.random.default_rng(0)
    radii = 1 + rng.normal(0, 0.25, (1500, 3)) @ np.cos(np.outer([2, 3, 4], ANGLES))
    outlines = radii[..., None] * CIRCLE
    distances = []
    for seed in range(2):
        means = fit_shape_classes(outlines, seed=seed)
        class_sizes = np.bincount(assign_shape_classes(outlines, means), minlength=len(means))
        axes = compute_shape_axes(means, class_sizes)
        distances.append(pdist(compute_shape_coordinates(outlines[:200], means, axes)))
    assert np.corrcoef(distances)[0, 1] > 0.995


def test_fit_shape_classes_recovers_transformed_shapes():
    rng = np.random.default_rng(0)
    shapes = [CIRCLE, CIRCLE * [1, 0.1], CIRCLE * (1 + 0.7 * np.cos(3 * ANGLES))[:, None]]
    outlines = np.array(
        [transform_outline(shape + rng.normal(0, 0.01, shape.shape), rng) for shape in shapes * 14]
    )
    distances = compute_shape_distances(np.array(shapes), fit_shape_classes(outlines))
    assert distances.min(axis=1) == pytest.approx([0] * 3, abs=0.01)


def test_fit_shape_classes_gives_one_class_for_identical_outlines():
    outlines = np.tile(np.random.default_rng(0).random((13, 2)), (60, 1, 1))
    assert len(fit_shape_classes(outlines)) == 1
