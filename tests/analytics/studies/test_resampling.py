import numpy as np
import pytest

from tests.analytics.builders import assert_networks_equal, make_collection, make_timeline
from vasari.analytics.networks import build_implication_network
from vasari.analytics.resemblance import compute_temporal_resemblance
from vasari.analytics.studies.resampling import (
    NeighbourCandidates,
    PredecessorCandidates,
    draw_subsample,
)
from vasari.records.analysis import AnalysisSettings


def test_draw_subsample_picks_one_year_per_range_and_keeps_exact_dates():
    timeline = make_timeline(
        [1900, 1950, 1960] * 5, [1904, 1950, 1960] * 5, days=[None, None, "1960-03-01"] * 5
    )
    rng, sampled_times = np.random.default_rng(0), set()
    for _ in range(20):
        indices, sample = draw_subsample(timeline, rng)
        has_range = indices % 3 == 0
        assert len(set(indices)) == 12
        assert (sample.start // 1 == sample.end // 1).all()
        assert (sample.time[~has_range] == timeline.time[indices[~has_range]]).all()
        sampled_times |= set(sample.time[has_range])
    assert sampled_times == {1900.5, 1901.5, 1902.5, 1903.5, 1904.5}


@pytest.mark.parametrize("others_only", [False, True])
def test_predecessor_candidates_match_full_search(others_only):
    points, timeline = make_collection(300)
    settings = AnalysisSettings(neighbours=5, others_only=others_only)
    candidates = PredecessorCandidates(points, timeline, settings, 12.0)
    rng = np.random.default_rng(0)
    sparse_indices = np.arange(0, 300, 5)  # few enough to exhaust most candidate lists
    for indices, sample in (
        draw_subsample(timeline, rng),
        draw_subsample(timeline, rng),
        (sparse_indices, timeline.take(sparse_indices)),
    ):
        expected = build_implication_network(points[indices], sample, settings, diameter=12.0)
        assert_networks_equal(candidates.build_network(indices, sample), expected)


@pytest.mark.parametrize("size", [25, 600])
def test_neighbour_candidates_match_full_search(size):
    points, timeline = make_collection(size)
    indices, sample = draw_subsample(timeline, np.random.default_rng(0))
    actual = NeighbourCandidates(points, timeline.artist_indices).compute_resemblance(
        indices, sample
    )
    np.testing.assert_allclose(actual, compute_temporal_resemblance(points[indices], sample))
