import os

import numpy as np
import pytest

from tests.analytics.builders import make_collection
from vasari.analytics.authorship import has_shared_artist
from vasari.analytics.neighbour_search import approximate
from vasari.analytics.neighbours import find_earlier_neighbours, find_neighbours_by_other_artists

pytest.importorskip("faiss")

SIZE = 4000


@pytest.fixture(scope="module")
def collection():
    """Points in 40 overlapping clusters, and their timeline."""
    noise, timeline = make_collection(SIZE, dimensions=40)
    rng = np.random.default_rng(1)
    centres = rng.normal(size=(40, 40))[rng.integers(40, size=SIZE)]
    return (centres + 0.7 * noise).astype(np.float32), timeline


@pytest.fixture
def run_search(monkeypatch):
    """Return a function that searches as in a very large collection, and gives the recalls too."""

    def run(find_neighbours, *args, **kwargs):
        with monkeypatch.context() as patch, approximate.record_approximate_searches() as recalls:
            patch.setattr(approximate, "MIN_WORK_COUNT", SIZE)
            patch.setattr(approximate, "_LIST_FRACTIONS", (0.03, 0.2, 0.5, 1.0))
            return *find_neighbours(*args, **kwargs), recalls

    return run


@pytest.mark.parametrize("options", [{}, {"others_only": True, "temporal_prior": 3000}])
def test_approximate_neighbours_meet_constraints_and_recall(collection, run_search, options):
    points, timeline = collection
    neighbours, distances, recalls = run_search(find_earlier_neighbours, *collection, 5, **options)
    expected, _ = find_earlier_neighbours(*collection, 5, **options)
    assert len(recalls) == 1
    np.testing.assert_array_equal(neighbours >= 0, expected >= 0)
    assert (neighbours[:, :, None] == expected[:, None]).any(axis=1)[expected >= 0].mean() > 0.98
    later, earlier = np.nonzero(neighbours >= 0)[0], neighbours[neighbours >= 0]
    assert (timeline.end[earlier] < timeline.start[later]).all()
    expected_distances = np.linalg.norm(points[earlier] - points[later], axis=1)
    np.testing.assert_allclose(distances[neighbours >= 0], expected_distances, rtol=1e-5)
    if options:
        assert not has_shared_artist(timeline.artist_indices, earlier, later).any()
        oldest = timeline.end_order[np.maximum(timeline.predecessor_counts[later] - 3000, 0)]
        assert (timeline.end[earlier] >= timeline.end[oldest]).all()


def test_approximate_search_is_reproducible_on_any_thread_count(
    collection, run_search, monkeypatch
):
    points, timeline = collection
    results = []
    for thread_count in (1, 3):
        monkeypatch.setattr(os, "process_cpu_count", lambda count=thread_count: count)
        results.append(
            run_search(find_neighbours_by_other_artists, points, timeline.artist_indices, 5)
        )
    neighbours, _, recalls = results[0]
    assert len(recalls) == 1
    assert (neighbours != np.arange(SIZE)[:, None]).all()
    np.testing.assert_array_equal(neighbours, results[1][0])


@pytest.mark.parametrize("reason", ["low recall", "no faiss", "few axes", "short window"])
def test_search_stays_exact(collection, run_search, monkeypatch, reason):
    points, timeline = collection
    if reason == "low recall":
        monkeypatch.setattr(approximate, "MIN_SAMPLE_RECALL", 1.01)
    elif reason == "no faiss":
        monkeypatch.setattr(approximate, "_check_faiss_installed", lambda: False)
    elif reason == "few axes":
        points = points / np.arange(1, 41)
    options = {"temporal_prior": 100 if reason == "short window" else None}
    neighbours, _, recalls = run_search(find_earlier_neighbours, points, timeline, 5, **options)
    assert not recalls
    expected, _ = find_earlier_neighbours(points, timeline, 5, **options)
    np.testing.assert_array_equal(neighbours, expected)
