import numpy as np
import pandas as pd
import pytest
from scipy import stats

from vasari.analytics import subspace
from vasari.analytics.studies.comparison import (
    Design,
    Estimate,
    compute_positions,
    estimate_accuracy,
    find_significant,
)


def build_design(artists_a, artists_b, years=None):
    artists = pd.Series([*artists_a, *artists_b], dtype=object)
    is_b = np.arange(len(artists)) >= len(artists_a)
    return Design.from_works(is_b, artists, pd.Series(years, artists.index, dtype="Int64"))


def test_design_resamples_years_of_few_artists_and_then_works():
    design = build_design("aabcd", "eeeee", [1, 2, 3, 4, 5, 1, 1, 2, 3, 4])
    assert design.unit_kinds == ("artist", "year")
    assert design.units.tolist() == [0, 0, 1, 2, 3, 4, 4, 5, 6, 7]
    assert design.compute_weights() == pytest.approx([1 / 8] * 2 + [1 / 4] * 3 + [1 / 5] * 5)
    assert build_design("aaaaa", [None] * 5).unit_kinds == ("work", "work")


def test_compare_means_equals_t_test_on_artist_means():
    rng = np.random.default_rng(0)
    artists = np.repeat(np.arange(6), [9, 1, 2, 5, 3, 1])
    values = rng.normal(size=2 * len(artists))
    values[0] = np.nan
    means_a, means_b = (pd.Series(x).groupby(artists).mean() for x in np.split(values, 2))
    a, _, difference = build_design(artists, artists).compare_means(values)
    assert a.compute_interval() == pytest.approx(
        stats.ttest_1samp(means_a, 0).confidence_interval()
    )
    paired_interval = stats.ttest_rel(means_a, means_b).confidence_interval()
    assert difference.compute_interval() == pytest.approx(paired_interval)
    difference = build_design(artists, artists + 6).compare_means(values)[2]
    expected_statistic = stats.ttest_ind(means_a, means_b, equal_var=False).statistic
    assert difference.value / difference.standard_error == pytest.approx(expected_statistic)


def test_compare_means_gives_no_difference_for_side_without_values():
    a, b, difference = build_design("abcd", "efgh").compare_means(
        np.array([1.0] * 4 + [np.nan] * 4)
    )
    assert a.value == 1
    assert np.isnan([b.value, difference.value, *difference.compute_interval()]).all()


def test_find_significant_matches_scipy():
    values = np.array([4, 2.9, -2.7, 2.3, 0.5, 0.1, 1.0, 0.2])
    p_values = stats.false_discovery_control(2 * stats.t.sf(np.abs(values), 20))
    is_significant = find_significant([Estimate(1 + x, 1, 20) for x in values], 1)
    assert is_significant.tolist() == (p_values <= 0.05).tolist()
    assert is_significant.sum() == 3


def test_estimate_accuracy_credits_groups_and_not_their_artists():
    """Artists are distinct, so a test on held-out works would separate any two groups of them."""
    rng = np.random.default_rng(0)
    artists = np.repeat(np.arange(16), 8)
    design, accuracies = build_design(*np.split(artists, 2)), {0: [], 5: []}
    for _ in range(20):
        points = rng.normal(size=(16, 12))[artists] + 0.2 * rng.normal(size=(len(artists), 12))
        for shift, estimates in accuracies.items():
            shifted = points + shift * np.outer(design.is_b, np.eye(12)[0])
            estimates.append(estimate_accuracy(compute_positions(shifted, design), design))
    assert np.mean([each.value for each in accuracies[0]]) == pytest.approx(0.5, abs=0.08)
    assert sum(each.compute_interval()[0] > 0.5 for each in accuracies[0]) <= 2
    assert sum(each.compute_interval()[0] > 0.5 for each in accuracies[5]) >= 16


def test_estimate_accuracy_is_chance_for_identical_works():
    design = build_design("abcd", "efghij")
    assert estimate_accuracy(compute_positions(np.ones((10, 3)), design), design).value == 0.5


def test_compute_positions_of_long_points_match_those_without_subspace(monkeypatch):
    is_b = np.arange(20) >= 10
    points = np.random.default_rng(0).normal(size=(20, 60)) + is_b[:, None]
    design = Design(is_b, np.arange(20), ("work", "work"))
    expected = compute_positions(points, design)
    monkeypatch.setattr(subspace, "MAX_FEATURE_COUNT", 30)
    np.testing.assert_allclose(compute_positions(points, design), expected, atol=1e-8)
