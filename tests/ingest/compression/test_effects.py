import numpy as np
import pytest

from vasari.ingest.compression.effects import deskew_and_zoom, estimate_skew, shuffle_pixels
from vasari.ingest.compression.pixel_formats import to_pixels


@pytest.mark.parametrize("degrees", [-4, 0, 2.5])
def test_deskew_levels_tilted_bars(degrees):
    y, x = np.indices((200, 300))
    bars = np.stack([(y - x * np.tan(np.radians(degrees))) % 40 > 10] * 3).astype(np.float32)
    assert estimate_skew(bars, 0.4) == pytest.approx(degrees, abs=0.2)
    assert abs(estimate_skew(deskew_and_zoom(bars, 0.4, 0.7), 0.4)) < 0.3


def test_shuffle_pixels_is_permutation(planes):
    pixels = to_pixels(planes)
    shuffled = shuffle_pixels(pixels)
    assert (shuffled != pixels).mean() > 0.9
    assert sorted(shuffled.reshape(3, -1).T.tolist()) == sorted(pixels.reshape(3, -1).T.tolist())
