from collections import Counter, defaultdict

import numpy as np
import pytest

from vasari.ingest.compression.octree import quantise_colours


def quantise_reference(values, max_colours, depth):
    """Apply ImageMagick's steps to `values`, (pixels, 3) in 0-1. A node is (level, corner)."""
    cells = np.floor(values * 255 + 0.5).astype(int) >> 2
    paths = [[(k, tuple(cell >> (6 - k))) for k in range(depth + 1)] for cell in cells]
    error = Counter({paths[0][0]: np.inf})
    for cell, path in zip(cells, paths, strict=True):
        for level, corner in path[1:]:
            centre = (np.array(corner) + 0.5) * 2 ** (6 - level)
            error[level, corner] += np.linalg.norm(cell + 0.5 - centre)

    def prune_path(path, threshold):
        pruned_levels = [k for k, node in enumerate(path) if error[node] <= threshold]
        return path[: pruned_levels[0]] if pruned_levels else path

    for threshold in sorted(error.values())[-int(1.1 * (max_colours + 1)) - 1 :]:
        pruned_paths = [prune_path(path, threshold) for path in paths]
        if len({path[-1] for path in pruned_paths}) <= max_colours:
            break
    node_values, descendants = defaultdict(list), defaultdict(set)
    for value, path in zip(values, pruned_paths, strict=True):
        node_values[path[-1]].append(value)
        for node in path:
            descendants[node].add(path[-1])
    means = {node: np.mean(members, axis=0) for node, members in node_values.items()}
    return [
        min(
            (means[node] for node in descendants[path[-2:][0]]),
            key=lambda mean: np.sum((mean - value) ** 2),
        )
        for value, path in zip(values, pruned_paths, strict=True)
    ]


@pytest.mark.parametrize(
    ("max_colours", "depth"), [(2, 2), (3, 2), (5, 3), (15, 3), (20, 4), (200, 5)]
)
def test_quantise_colours_matches_reference(rng, max_colours, depth):
    centres = rng.uniform(0.1, 0.9, (6, 3))
    values = (centres[rng.integers(0, 6, 900)] + rng.normal(0, 0.06, (900, 3))).clip(0, 1)
    values = values.astype(np.float32)
    result = quantise_colours(np.ascontiguousarray(values.T).reshape(3, 30, 30), max_colours)
    assert result.palette.shape[1] <= max_colours
    expected = quantise_reference(values, max_colours, depth)
    np.testing.assert_allclose(result.to_planes().reshape(3, -1).T, expected, atol=1e-5)


def test_quantise_colours_preserves_few_distinct_greys():
    grey = np.array([[[0.1, 0.9], [0.9, 0.5]]], np.float32)
    np.testing.assert_allclose(quantise_colours(grey, 10).to_planes(), grey)
