from collections import Counter

import numpy as np
import pytest

from tests.analytics.builders import make_timeline
from vasari.analytics.precocity import PrecocityWindows, explain_missing_precocity


def make_drifting_collection(size, seed=0):
    """Return points that drift with the date, and a timeline with joint and anonymous works."""
    rng = np.random.default_rng(seed)
    years = rng.integers(1750, 1950, size)
    artists = [list(rng.choice(list("abcdefg"), rng.integers(3), False)) for _ in years]
    points = rng.normal(size=(size, 6)) + (years[:, None] - 1850) / 100
    return points.astype(np.float32), make_timeline(years, artists=artists)


def compute_naive_ratios(points, timeline):
    """Follow the definition in docs/method.md, one work at a time."""
    years, min_count = np.floor(timeline.time), min(max(len(points) // 40, 5), 30)
    artists = [set(row) - {-1} for row in timeline.artist_indices.tolist()]
    first_artists = timeline.artist_indices[:, 0]
    points = points / np.linalg.norm(points, axis=1, keepdims=True)

    def compute_likeness(index, distances, gap, reach):
        nearest = np.sort(distances[distances >= gap])[: 2 * min_count]
        window = np.flatnonzero((distances >= gap) & (distances <= nearest.max(initial=reach)))
        counts = Counter(first_artists[window].tolist())
        counts[-1] = 1
        others = [other for other in window if not artists[index] & artists[other]]
        if len(others) < min_count:
            return np.nan
        weights = [counts[first_artists[other]] ** -0.5 for other in others]
        return np.average(np.exp(points[others] @ points[index] / 0.2), weights=weights)

    return np.array(
        [
            compute_likeness(index, years - year, 5, 30)
            / compute_likeness(index, year - years, 8, 35)
            for index, year in enumerate(years)
        ]
    )


@pytest.mark.parametrize("size", [25, 60, 300])
def test_precocity_matches_naive_reference(size):
    points, timeline = make_drifting_collection(size)
    z_scores, ratios = PrecocityWindows(timeline).compute_precocity(points)
    np.testing.assert_allclose(ratios, compute_naive_ratios(points, timeline), rtol=1e-4)
    scored = np.flatnonzero(np.isfinite(ratios))
    assert 0 < len(scored) < size
    np.testing.assert_allclose(
        z_scores[scored], timeline.take(scored).adjust_scores(ratios[scored])
    )
    assert [reason is None for reason in explain_missing_precocity(timeline)] == np.isfinite(
        z_scores
    ).tolist()


def test_precocity_is_highest_for_work_in_later_manner():
    years = np.arange(1850, 1950)
    points = np.where(years[:, None] < 1910, [1.0, 0], [0, 1.0])
    points[45], points[70] = [0, 1], [1, 0]  # 1895 looks like 1910, and 1920 like 1900
    z_scores, _ = PrecocityWindows(make_timeline(years)).compute_precocity(points)
    assert np.nanargmax(z_scores) == 45
    assert z_scores[70] < -1


def test_precocity_is_invariant_to_row_order():
    points, timeline = make_drifting_collection(200)
    order = np.random.default_rng(1).permutation(200)
    expected = np.array(PrecocityWindows(timeline).compute_precocity(points))[:, order]
    actual = PrecocityWindows(timeline.take(order)).compute_precocity(points[order])
    np.testing.assert_allclose(actual, expected, atol=1e-4)


def test_precocity_of_requested_works_matches_full_result():
    points, timeline = make_drifting_collection(300)
    windows, requested = PrecocityWindows(timeline), np.arange(0, 300, 100)
    expected = np.full((2, 300), np.nan)
    expected[:, requested] = np.array(windows.compute_precocity(points))[:, requested]
    np.testing.assert_allclose(windows.compute_precocity(points, requested), expected, atol=1e-5)


def test_precocity_with_sampled_windows_is_close_to_exact(monkeypatch):
    points, timeline = make_drifting_collection(3000)
    exact, _ = PrecocityWindows(timeline).compute_precocity(points)
    monkeypatch.setattr("vasari.analytics.precocity._MAX_WINDOW_SAMPLE", 300)
    sampled, _ = PrecocityWindows(timeline).compute_precocity(points)
    is_scored = np.isfinite(exact)
    assert np.array_equal(np.isfinite(sampled), is_scored)
    assert 0.9 < np.corrcoef(exact[is_scored], sampled[is_scored])[0, 1] < 1


def test_missing_precocity_names_the_short_side():
    reasons = explain_missing_precocity(make_timeline(range(1900, 1940)))
    assert all(reason.startswith("too little past (") for reason in reasons[:12])
    assert reasons[12:31] == [None] * 19
    assert all(reason.startswith("too little future (") for reason in reasons[31:])


@pytest.mark.parametrize("artists", [["a"], ["a", "b"]])
def test_precocity_is_missing_without_other_artists(artists):
    timeline = make_timeline(range(1900, 1960), artists=[artists] * 60)
    assert np.isnan(PrecocityWindows(timeline).compute_precocity(np.ones((60, 2)))).all()
    assert "past and future" in explain_missing_precocity(timeline)[30]


def test_nearest_works_are_by_others_and_inside_the_windows():
    points, timeline = make_drifting_collection(300)
    index = int(
        np.flatnonzero((abs(timeline.time - 1870) < 9) & (timeline.artist_indices[:, 0] >= 0))[0]
    )
    past, future = PrecocityWindows(timeline).find_nearest_works(points, index, 6)
    assert (len(past), len(future)) == (6, 6)
    assert timeline.time[past].max() + 8 <= timeline.time[index] <= timeline.time[future].min() - 5
    assert timeline.artist_indices[index, 0] not in timeline.artist_indices[[*past, *future]]
    cosines = points[past] @ points[index] / np.linalg.norm(points[past], axis=1)
    assert (np.diff(cosines) <= 0).all()
