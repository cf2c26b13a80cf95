import numpy as np

from vasari.ingest.compression.dither import build_hilbert_curve, dither_grey
from vasari.ingest.compression.octree import quantise_colours


def test_hilbert_curve_visits_each_pixel_in_unit_steps():
    points = np.array(build_hilbert_curve(4), int).T
    assert len(np.unique(points, axis=0)) == 256
    assert (abs(np.diff(points, axis=0)).sum(axis=1) == 1).all()
    assert points[[0, -1]].tolist() == [[0, 0], [0, 15]]


def test_dither_grey_is_invariant_to_contrast(rng):
    levels = rng.integers(0, 2**13, (1, 50, 50)).astype(np.float32)
    narrow, wide = (dither_grey(gain * levels / 65535) for gain in (1, 8))
    assert 0.4 < wide.mean() < 0.6
    np.testing.assert_array_equal(narrow, wide)


def test_dither_grey_matches_reference(planes):
    grey = planes[:1].copy()
    grey[0, 0, :4] = 0, 0, 1, 1  # makes the contrast stretch a no-op
    tones, carry = np.sort(quantise_colours(grey, 2).palette[0]), 0
    expected = np.empty(grey.shape, bool)
    for row, col in zip(*build_hilbert_curve(5), strict=True):
        if row < 24 and col < 31:
            value = np.clip(grey[0, row, col] + carry, 0, 1)
            expected[0, row, col] = tone_index = abs(tones - value).argmin()
            carry = 0.523 * (value - tones[tone_index]) + 0.477 * carry
    np.testing.assert_array_equal(dither_grey(grey), expected)
