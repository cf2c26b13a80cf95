import numpy as np
import pytest

from vasari.ingest.compression import lines


def test_hough_votes_match_reference(rng):
    edges = rng.random((20, 30)) < 0.1
    votes = lines.compute_hough_votes(edges)
    expected = np.zeros_like(votes)
    for row, col in np.argwhere(edges):
        angles = np.radians(np.arange(180))
        distances = (col - 15) * np.cos(angles) + (row - 10) * np.sin(angles)
        expected[np.arange(180), np.rint(distances + 30 / 2**0.5).astype(int)] += 1
    np.testing.assert_array_equal(votes, expected)


@pytest.mark.parametrize("is_transposed", [False, True])
def test_hough_lines_locate_and_draw_straight_edge(is_transposed):
    y, x = np.indices((120, 160))
    offsets = (y - 30 - x * np.tan(np.radians(20))).astype(np.float32)
    offsets = np.ascontiguousarray(offsets.T if is_transposed else offsets)
    planes = np.stack([np.clip(offsets + 0.5, 0.3, 0.6)] * 3)
    edges = lines.detect_edges(*lines.compute_gradients(planes), 0.4)
    hough_lines = lines.find_hough_lines(lines.compute_hough_votes(edges), 50, 70)
    assert hough_lines.angles.tolist() == [160 if is_transposed else 110]
    coverage = 1 - lines.draw_lines(hough_lines, *offsets.shape)[0] / 255
    assert abs(offsets[coverage > 0.5]).max() < 3.5
    assert coverage.sum() == pytest.approx(3 * 160 / np.cos(np.radians(20)), rel=0.03)


def test_lower_edge_threshold_only_adds_edges(planes):
    gradients = lines.compute_gradients(planes)
    strong_edges, edges = (lines.detect_edges(*gradients, high) for high in (0.9, 0.3))
    assert 0 < strong_edges.sum() < edges.sum()
    assert edges[strong_edges].all()
