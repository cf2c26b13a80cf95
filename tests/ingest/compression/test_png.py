import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from vasari.ingest.compression.png import compute_deflated_size, filter_scanlines


def filter_scanlines_reference(scanlines, channel_count):
    padded = np.pad(scanlines.astype(int), ((1, 0), (channel_count, 0)))
    left, above = padded[1:, :-channel_count], padded[:-1, channel_count:]
    upper_left = padded[:-1, :-channel_count]
    neighbours = np.array([left, above, upper_left])
    paeth = np.choose(abs(left + above - upper_left - neighbours).argmin(axis=0), neighbours)
    residuals = (scanlines - np.array([0 * above, left, above, (left + above) // 2, paeth])) % 256
    filter_types = np.minimum(residuals, 256 - residuals).sum(axis=2).argmin(axis=0)
    return np.column_stack([filter_types, residuals[filter_types, np.arange(len(scanlines))]])


@pytest.mark.parametrize("channel_count", [1, 3])
def test_filter_scanlines_matches_reference(rng, channel_count):
    steps = rng.integers(-3, 4, (5, 20, 30))
    patterns = [steps[0], steps[1].cumsum(1) * 9, steps[2].cumsum(0) * 9, steps[3] + 99]
    scanlines = np.vstack([*patterns, steps[4].cumsum(0).cumsum(1) * 3]).astype(np.uint8)
    filtered = filter_scanlines(scanlines, channel_count)
    np.testing.assert_array_equal(filtered, filter_scanlines_reference(scanlines, channel_count))
    assert len(set(filtered[:, 0])) >= 4


def test_deflated_size_is_independent_of_memory_address(rng):
    images = np.tile(rng.integers(0, 256, (300, 1, 64), dtype=np.uint8), (8, 1))
    barrier = threading.Barrier(300)  # keeps all threads alive, so that their stacks are distinct

    def compute_sizes(_):
        barrier.wait()
        return tuple(map(compute_deflated_size, images))

    with ThreadPoolExecutor(barrier.parties) as executor:
        assert len(set(executor.map(compute_sizes, range(barrier.parties)))) == 1
