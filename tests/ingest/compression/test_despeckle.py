import numpy as np
import pytest

from vasari.ingest.compression.despeckle import despeckle_planes


def get_neighbours(values, row_offset, col_offset):
    return np.roll(np.pad(values, 1), (-row_offset, -col_offset), (0, 1))[1:-1, 1:-1]


def despeckle_reference(values, iterations):
    for direction in [(1, 0), (0, 1), (1, 1), (1, -1)] * iterations:
        for sign, sense in ((1, 1), (1, -1), (-1, -1), (-1, 1)):
            forward, backward = np.multiply(direction, sense), np.multiply(direction, -sense)
            values = values + sign * (sign * (get_neighbours(values, *forward) - values) >= 2)
            backward_delta = sign * (get_neighbours(values, *backward) - values)
            forward_delta = sign * (get_neighbours(values, *forward) - values)
            values = values + sign * ((backward_delta >= 2) & (forward_delta > 0))
    return values


@pytest.mark.parametrize("shape", [(1, 1), (13, 17), (8, 15), (35, 16), (20, 130)])
def test_despeckle_planes_matches_reference(rng, shape):
    levels = rng.integers(0, 12, shape)
    actual = 255 * despeckle_planes(np.float32(levels[None] / 255), 2)[0]
    np.testing.assert_allclose(actual, despeckle_reference(levels, 2), atol=1e-3)
