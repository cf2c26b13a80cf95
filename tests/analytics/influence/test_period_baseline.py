import numpy as np
import pytest

from tests.analytics.builders import make_timeline
from vasari.analytics.influence.period_baseline import PeriodBaseline

YEARS = np.repeat(np.arange(1900, 1950), 2)


def test_compare_pairs_approximates_exhaustive_comparison():
    rng = np.random.default_rng(0)
    points, artists = rng.normal(size=(100, 4)), rng.integers(5, size=100)
    points[:, 0] += 3 * artists
    baseline = PeriodBaseline(make_timeline(YEARS, artists=[[str(artist)] for artist in artists]))
    assert baseline.get_year_range(0) == (1900, 1924)
    assert baseline.get_year_range(99) == (1925, 1949)

    distances = np.linalg.norm(points[:50, None] - points[50:], axis=2)
    population = distances[artists[:50, None] != artists[50:]]
    percentiles, closeness = baseline.compare_pairs(points, np.arange(50), np.arange(50, 100))
    pair_distances = np.diag(distances)
    expected = (population > pair_distances[:, None]).mean(axis=1)
    assert percentiles == pytest.approx(expected, abs=0.03)
    assert 1 - closeness == pytest.approx(pair_distances / np.median(population), rel=0.05)


def test_compare_pairs_is_relative_to_variance_of_period():
    points = np.random.default_rng(0).normal(size=(100, 4)) * np.repeat([0.1, 3], 50)[:, None]
    points[[1, 99]] = points[[0, 98]] + 0.15
    baseline = PeriodBaseline(make_timeline(YEARS))
    percentiles, _ = baseline.compare_pairs(points, np.array([0, 98]), np.array([1, 99]))
    assert percentiles[0] < 0.6
    assert percentiles[1] > 0.99


def test_compare_pairs_does_not_count_ties_as_farther():
    baseline = PeriodBaseline(make_timeline(YEARS))
    points, pair = np.zeros((100, 2)), (np.array([0]), np.array([99]))
    assert np.array(baseline.compare_pairs(points, *pair)).tolist() == [[0], [0]]
    points[5::10] = 1
    assert baseline.compare_pairs(points, *pair)[0] < 0.25
