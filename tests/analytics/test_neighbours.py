import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.analytics.builders import make_collection, make_timeline
from vasari.analytics.neighbours import (
    compute_locality_order,
    find_earlier_neighbours,
    find_neighbours_by_other_artists,
)


def build_shared_artist_mask(timeline):
    artist_sets = [set(row[row >= 0]) for row in timeline.artist_indices]
    return np.array([[bool(first & second) for second in artist_sets] for first in artist_sets])


def assert_matches_brute_force(result, points, is_allowed, k):
    distances = np.where(is_allowed, cdist(points, points), np.inf)
    order = np.argsort(distances, axis=1)[:, :k]
    expected_distances = np.take_along_axis(distances, order, axis=1)
    np.testing.assert_array_equal(result[0], np.where(np.isfinite(expected_distances), order, -1))
    np.testing.assert_allclose(result[1], expected_distances, rtol=1e-12)


@pytest.mark.parametrize("others_only", [False, True])
@pytest.mark.parametrize("temporal_prior", [None, 50])
def test_earlier_neighbours_match_brute_force(others_only, temporal_prior):
    points, timeline = make_collection(700)
    is_allowed = timeline.end[None, :] < timeline.start[:, None]
    if temporal_prior:
        for row in is_allowed:
            if row.sum() > temporal_prior:
                row &= timeline.end >= np.sort(timeline.end[row])[-temporal_prior]
    if others_only:
        is_allowed &= ~build_shared_artist_mask(timeline)
    result = find_earlier_neighbours(
        points, timeline, 7, others_only=others_only, temporal_prior=temporal_prior
    )
    assert_matches_brute_force(result, points, is_allowed, 7)


def test_earlier_neighbours_break_ties_by_recency():
    # Otherwise the oldest works would collect every tied edge.
    neighbours, _ = find_earlier_neighbours(np.ones((40, 3)), make_timeline(range(1900, 1940)), 3)
    assert neighbours[-1].tolist() == [38, 37, 36]


def test_neighbours_by_other_artists_exclude_query_and_its_artists():
    points, timeline = make_collection(600)
    is_allowed = ~build_shared_artist_mask(timeline) & ~np.eye(600, dtype=bool)
    result = find_neighbours_by_other_artists(points, timeline.artist_indices, 9)
    assert_matches_brute_force(result, points, is_allowed, 9)


def test_locality_order_puts_close_points_together():
    points, _ = make_collection(2000, dimensions=3)
    order = compute_locality_order(points)
    assert sorted(order) == list(range(2000))
    ordered_steps, unordered_steps = (
        np.linalg.norm(np.diff(rows, axis=0), axis=1) for rows in (points[order], points)
    )
    assert ordered_steps.mean() < unordered_steps.mean() / 2
