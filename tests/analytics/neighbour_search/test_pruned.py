import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.analytics.builders import make_collection
from vasari.analytics.neighbour_search.blocks import sort_into_blocks
from vasari.analytics.neighbour_search.problem import SearchProblem
from vasari.analytics.neighbour_search.pruned import is_worth_pruning, search_with_pruning

SIZE = 1100


def make_problem(points, k, *, candidate_count=SIZE, window=SIZE, query_step=1):
    rng = np.random.default_rng(1)
    queries = rng.permutation(SIZE)[::query_step]
    stops = rng.integers(candidate_count + 1, size=len(queries))
    return SearchProblem(
        points.astype(np.float32),
        make_collection(SIZE)[1].artist_indices,
        queries,
        rng.permutation(SIZE)[:candidate_count],
        np.maximum(stops - window, 0),
        stops,
        k,
    )


def assert_matches_brute_force(problem):
    queries, order, positions = problem.query_indices, problem.order, np.arange(len(problem.order))
    is_allowed = (positions >= problem.starts[:, None]) & (positions < problem.stops[:, None])
    is_allowed &= queries[:, None] != order
    for query_artists in problem.artist_indices[queries].T:
        for artists in problem.artist_indices[order].T:
            is_allowed &= (query_artists[:, None] != artists) | (artists < 0)
    table = np.where(is_allowed, cdist(problem.points[queries], problem.points[order]), np.inf)
    nearest = len(order) - 1 - np.argsort(table[:, ::-1], kind="stable")[:, : problem.k]
    expected = np.take_along_axis(table, nearest, axis=1)
    neighbours, distances = search_with_pruning(problem)
    np.testing.assert_array_equal(neighbours, np.where(np.isfinite(expected), order[nearest], -1))
    np.testing.assert_allclose(distances, expected, rtol=1e-12)


@pytest.mark.parametrize(("feature_count", "k"), [(1, 5), (6, 20), (16, 1), (17, 70), (130, 8)])
def test_pruned_search_matches_brute_force(feature_count, k):
    points = np.random.default_rng(0).normal(size=(SIZE, feature_count))
    assert_matches_brute_force(make_problem(points / np.arange(1, feature_count + 1), k))


def test_pruned_search_honours_windows_and_subsets():
    points = np.random.default_rng(0).normal(size=(SIZE, 4))
    assert_matches_brute_force(
        make_problem(points, 9, candidate_count=700, window=100, query_step=3)
    )


@pytest.mark.parametrize(("feature_count", "value_count"), [(3, 1), (3, 2), (4, 5), (20, 2)])
def test_pruned_search_breaks_ties_by_position(feature_count, value_count):
    points = np.random.default_rng(0).integers(value_count, size=(SIZE, feature_count))
    assert_matches_brute_force(make_problem(points, 10))


def test_pruned_search_separates_distances_below_float32_rounding_error():
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(5, 40))[rng.integers(5, size=SIZE)]
    assert_matches_brute_force(make_problem(centres + rng.normal(0, 1e-5, centres.shape), 10))


def test_blocks_hold_close_points():
    points = np.random.default_rng(0).random((4096, 2))
    order = sort_into_blocks(points, np.arange(4096))
    assert sorted(order) == list(range(4096))
    assert np.ptp(points[order].reshape(-1, 64, 2), axis=1).prod(axis=1).max() < 0.1


@pytest.mark.parametrize(
    ("work_count", "query_count", "window", "expected"),
    [
        (75_000, 75_000, 75_000, True),
        (2500, 2500, 2500, False),
        (75_000, 100, 75_000, False),
        (75_000, 75_000, 100, False),
    ],
)
def test_only_large_searches_are_pruned(work_count, query_count, window, expected):
    points, indices = np.zeros((work_count, 2), np.float32), np.arange(work_count)
    queries = indices[-query_count:]
    starts = np.maximum(queries - window, 0)
    problem = SearchProblem(points, indices[:, None], queries, indices, starts, queries, 20)
    assert is_worth_pruning(problem) == expected
