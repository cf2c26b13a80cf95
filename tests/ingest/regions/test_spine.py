import heapq

import numpy as np
import pytest

from vasari.ingest.regions.spine import compute_orientation_histogram, find_shortest_paths


def run_dijkstra(pixel_costs, target, offsets, step_lengths):
    successors, queue = {}, [(0.0, target, -1)]
    while queue:
        cost, pixel, successor = heapq.heappop(queue)
        if pixel not in successors:
            successors[pixel] = successor
            for offset, step_length in zip(
                [*offsets, *-offsets], [*step_lengths, *step_lengths], strict=True
            ):
                if pixel_costs[pixel + offset] > 0:
                    step_cost = step_length * (pixel_costs[pixel] + pixel_costs[pixel + offset])
                    heapq.heappush(queue, (cost + step_cost, pixel + offset, pixel))
    return [successors.get(pixel, -1) for pixel in range(len(pixel_costs))]


@pytest.mark.parametrize("seed", range(4))
def test_shortest_paths_match_dijkstra(seed):
    rng = np.random.default_rng(seed)
    pixel_costs = np.pad(
        rng.random((28, 28), dtype=np.float32) * (rng.random((28, 28)) > 0.45), 1
    ).ravel()
    pixel_costs[465] = 1
    offsets, step_lengths = np.array([-1, -30, -31, -29]), np.sqrt([1, 1, 2, 2])
    expected = run_dijkstra(pixel_costs, 465, offsets, step_lengths)
    assert find_shortest_paths(pixel_costs, 465, offsets, step_lengths).tolist() == expected


def test_orientation_histogram_is_length_weighted_and_anticlockwise():
    polyline = np.array([(0, 0), (3, 0), (3, -2), (6, -6)], dtype=float)
    expected = np.zeros(13)
    expected[[0, 6, 4]] = 0.3, 0.2, 0.5
    np.testing.assert_allclose(compute_orientation_histogram(polyline), expected)
    np.testing.assert_allclose(compute_orientation_histogram(polyline[::-1]), expected)


def test_orientation_histogram_puts_small_negative_angle_in_last_bin():
    assert compute_orientation_histogram(np.array([(0.0, 0), (100, 5)]))[12] == 1
