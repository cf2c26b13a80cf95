import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.analytics.builders import make_timeline
from vasari.analytics.resemblance import compute_neighbour_count, compute_temporal_resemblance


def make_drifting_collection():
    """Return points whose angle increases with the year. Work 100 is 40 years ahead."""
    years = np.arange(1800, 2000)
    apparent_years = years.astype(float)
    apparent_years[100] += 40.3
    points = np.column_stack([np.cos(apparent_years / 70), np.sin(apparent_years / 70)])
    points += np.random.default_rng(0).normal(0, 0.02, points.shape)
    return points, years, np.arange(200) % 9


def test_raw_resemblance_is_median_date_difference_to_other_artists():
    points, years, artists = make_drifting_collection()
    timeline = make_timeline(years, artists=[[str(artist)] for artist in artists])
    scores = compute_temporal_resemblance(points, timeline)
    distances = np.where(artists[:, None] == artists, np.inf, cdist(points, points, "cosine"))
    nearest = np.argsort(distances, axis=1)[:, : compute_neighbour_count(200)]
    np.testing.assert_allclose(scores["resemblance_raw"], np.median(years[nearest], axis=1) - years)
    assert scores["resemblance"][100] == pytest.approx(40, abs=5)


def test_resemblance_is_nan_for_single_artist():
    points, years, _ = make_drifting_collection()
    scores = compute_temporal_resemblance(points, make_timeline(years, artists=[["a"]] * 200))
    assert scores.isna().all(axis=None)
