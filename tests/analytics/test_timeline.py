import numpy as np
import pytest

from tests.analytics.builders import make_collection, make_timeline
from vasari.analytics.timeline import Timeline
from vasari.errors import TooLittleData


def test_timeline_arrays_keep_keys_of_existing_caches(tmp_path):
    stored = {
        "start": [1900.0, 1910.0],
        "end": [1905.9, 1910.9],
        "time": [1902.5, 1910.5],
        "makers": [[0, 1], [1, -1]],
    }
    np.savez(tmp_path / "timeline.npz", **stored)
    with np.load(tmp_path / "timeline.npz") as arrays:
        timeline = Timeline.from_arrays(arrays)
    assert timeline.start.tolist() == stored["start"]
    assert timeline.end.tolist() == stored["end"]
    assert timeline.time.tolist() == stored["time"]
    assert {key: array.tolist() for key, array in timeline.to_arrays().items()} == stored


def test_predecessor_counts_exclude_overlapping_date_ranges():
    timeline = make_timeline([1900, 1900, 1903, 1905, 1906], [1900, 1905, 1903, 1905, 1906])
    assert timeline.predecessor_counts.tolist() == [0, 0, 1, 2, 4]


def test_predecessor_counts_order_days_but_not_against_their_year():
    days = ["2021-01-01", "2021-12-31", None, None, "2021-01-01"]
    timeline = make_timeline([2021, 2021, 2021, 2022, 2021], days=days)
    assert timeline.predecessor_counts.tolist() == [0, 2, 0, 4, 0]


@pytest.mark.parametrize(("size", "window_size"), [(40, 15), (300, 60), (1500, 200)])
def test_adjust_scores_returns_z_scores_among_contemporaries(size, window_size):
    _, timeline = make_collection(size)
    raw_scores = np.random.default_rng(1).lognormal(size=size)
    expected = []
    for time, log_score in zip(timeline.time, np.log(raw_scores), strict=True):
        time_distances = np.abs(timeline.time - time)
        window = np.log(raw_scores[time_distances <= np.sort(time_distances)[window_size - 1]])
        expected.append((log_score - window.mean()) / window.std())
    np.testing.assert_allclose(timeline.adjust_scores(raw_scores), expected, atol=1e-12)


def test_adjust_scores_returns_zeros_for_equal_scores():
    _, timeline = make_collection(30)
    assert not timeline.adjust_scores(np.full(30, 1.1)).any()


@pytest.mark.parametrize(
    ("years", "message"), [(range(1900, 1910), "at least 20"), ([1950] * 40, "share a year")]
)
def test_check_scorable_rejects_too_few_works_or_dates(years, message):
    with pytest.raises(TooLittleData, match=message):
        make_timeline(list(years)).check_scorable()


def test_check_scorable_rejects_single_artist_with_others_only():
    timeline = make_timeline(range(1900, 1930), artists=[["a"]] * 30)
    timeline.check_scorable()
    with pytest.raises(TooLittleData, match="one artist, so `others_only=True`"):
        timeline.check_scorable(others_only=True)
