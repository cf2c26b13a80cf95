import numpy as np
import pytest

from tests.analytics.builders import make_collection, make_timeline
from vasari.analytics.creativity import compute_creativity_scores, compute_raw_creativity
from vasari.analytics.networks import build_implication_network
from vasari.records.analysis import AnalysisSettings, Network


def solve_dense_creativity(network, alpha, beta, smoothing=0):
    size = network.size
    influence, originality = np.zeros((2, size, size))
    edges = zip(network.earlier, network.later, network.implication, strict=True)
    for earlier, later, implication in edges:
        if implication > 0:
            influence[earlier, later] = implication
        else:
            originality[later, earlier] = -implication
    for credit in (influence, originality):
        mean_total = credit.sum() / size
        for column in credit.T:
            if column.any():
                column /= column.sum() + smoothing * mean_total
            column += (1 - column.sum()) / size
    transition = beta * originality + (1 - beta) * influence
    teleport = np.full(size, (1 - alpha) / size)
    return size * np.linalg.solve(np.eye(size) - alpha * transition, teleport)


def compute_scores(points, timeline):
    network = build_implication_network(points, timeline, AnalysisSettings())
    return compute_creativity_scores(network, timeline)


@pytest.mark.parametrize(("alpha", "beta"), [(0.5, 0.5), (0.15, 0), (0.85, 0.9), (0.99, 1)])
def test_raw_creativity_matches_closed_form(alpha, beta):
    network = build_implication_network(*make_collection(80), AnalysisSettings(neighbours=5))
    scores = compute_raw_creativity(network, beta, alpha=alpha)
    np.testing.assert_allclose(scores, solve_dense_creativity(network, alpha, beta), atol=1e-8)
    assert scores.mean() == pytest.approx(1)


def test_adjusted_score_is_smoothed_and_raw_score_is_not():
    points, timeline = make_collection(80)
    network = build_implication_network(points, timeline, AnalysisSettings(neighbours=5))
    scores = compute_creativity_scores(network, timeline)
    smoothed = solve_dense_creativity(network, 0.5, 0.9, smoothing=0.1)
    np.testing.assert_allclose(scores["originality"], timeline.adjust_scores(smoothed), atol=1e-7)
    np.testing.assert_allclose(scores["originality_raw"], solve_dense_creativity(network, 0.5, 0.9))


def test_smoothed_creativity_is_continuous_where_an_implication_changes_sign():
    def compute_change(smoothing):
        earlier, later = np.array([0, 0, 1, 2]), np.array([1, 2, 3, 4])
        scores = [
            compute_raw_creativity(
                Network.from_edges(5, earlier, later, np.ones(4), np.array([0.2, 0.1, -0.1, weak])),
                0.5,
                smoothing=smoothing,
            )
            for weak in (-1e-6, 1e-6)
        ]
        return np.abs(scores[0] - scores[1]).max()

    assert compute_change(0) > 0.1
    assert compute_change(0.1) < 1e-3


def test_raw_creativity_raises_without_convergence():
    network = build_implication_network(*make_collection(40), AnalysisSettings())
    with pytest.raises(ArithmeticError, match="in 2 iterations"):
        compute_raw_creativity(network, 0.5, max_iter=2)


def test_creativity_scores_rank_first_work_of_new_style_highest():
    points = np.random.default_rng(0).normal(size=(120, 8))
    points[60::3] += 10
    points[60] = 10
    scores = compute_scores(points, make_timeline(range(1800, 1920)))
    assert scores["creativity"].idxmax() == 60
    assert scores["originality"][60] > scores["originality"][63::3].quantile(0.9)


def test_creativity_scores_are_invariant_to_row_order():
    points, timeline = make_collection(150)
    order = np.random.default_rng(0).permutation(150)
    actual = compute_scores(points[order], timeline.take(order)).to_numpy()
    expected = compute_scores(points, timeline).to_numpy()[order]
    np.testing.assert_allclose(actual, expected, atol=1e-9)
