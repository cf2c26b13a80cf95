import numpy as np
import pytest

from tests.analytics.builders import make_collection
from vasari.analytics.artist_scores import ArtistPeriods


def compute_naive_artist_score(years, scores):
    """Return the highest score of any five consecutive years, following docs/method.md."""
    period_scores = []
    for start in range(min(years) - 4, max(years) + 1):
        values = sorted(
            score
            for year, score in zip(years, scores, strict=True)
            if start <= year < start + 5 and np.isfinite(score)
        )
        if values:
            values[-1] = min(values[-1], max([1, *values[:-1]]))
            period_scores.append(sum(values) / (len(values) + 5))
    return max(period_scores, default=np.nan)


@pytest.mark.parametrize("size", [12, 200])
def test_best_periods_match_naive_reference(size):
    _, timeline = make_collection(size)
    years, rng = timeline.start.astype(int) - 1920, np.random.default_rng(0)
    draws = np.where(rng.random((3, size)) < 0.2, np.nan, rng.normal(0, 2, (3, size)).round())
    masks = [
        (timeline.artist_indices == artist).any(axis=1)
        for artist in range(timeline.artist_indices.max() + 1)
    ]
    expected = [
        [compute_naive_artist_score(years[mask], scores[mask]) for mask in masks]
        for scores in draws
    ]
    periods = ArtistPeriods(years, timeline.artist_indices)
    np.testing.assert_allclose(periods.score_draws(draws), expected)
    np.testing.assert_allclose(periods.score_draws(draws + 1, baseline=1), np.add(expected, 1))


def test_best_period_ignores_the_rest_of_a_career():
    years, scores = np.array([1900, 1908, 1909, 1912, 1913]), np.array([-1, 3, 2, 2, -3])
    best = ArtistPeriods(years, np.zeros((5, 1), dtype=int)).find_best_periods(scores)
    assert (best.first_years[0], best.last_years[0], best.work_counts[0]) == (1908, 1912, 3)
    assert best.scores[0] == (2 + 2 + 2) / (3 + 5)


def test_one_outlier_does_not_make_an_artist_lead():
    artist_indices, scores = np.array([[0], [1], [1], [2], [2]]), np.array([99, 99, 0, 0.7, 0.7])
    best = ArtistPeriods(np.full(5, 1900), artist_indices).find_best_periods(scores)
    assert best.scores.argmax() == 2


def test_best_periods_are_empty_without_artists():
    periods = ArtistPeriods(np.array([1900, 1901]), np.full((2, 1), -1))
    assert periods.score_draws(np.ones((3, 2))).shape == (3, 0)
