import numpy as np

from vasari.analytics.rank_intervals import compute_rank_intervals


def test_rank_intervals_match_worked_example():
    scores = np.array([3, 2, 1, 0, np.nan])
    sampled_scores = np.array([[3, 1, 2, np.nan, 9], [3, 2, 1, np.nan, 9]] * 5)
    ranks = compute_rank_intervals(scores, sampled_scores)  # ranks 1-3 are rescaled to 1-4
    np.testing.assert_array_equal(ranks[:3], [[1, 1, 1], [2, 2, 4], [3, 2, 4]])
    np.testing.assert_array_equal(ranks[3:], [[4, np.nan, np.nan], [np.nan] * 3])
