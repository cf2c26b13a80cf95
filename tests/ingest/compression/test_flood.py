import numpy as np

from vasari.ingest.compression.flood import (
    CENTRE_SEEDS,
    choose_fill_colour,
    compute_flood_mask,
    paint_mask,
)


def test_flood_mask_stops_at_colour_beyond_tolerance():
    planes = np.zeros((3, 9, 9), np.float32)
    planes[:, :, 6] = 0.3
    assert compute_flood_mask(planes, CENTRE_SEEDS, 0.2).sum(axis=0).tolist() == [9] * 6 + [0] * 3
    assert compute_flood_mask(planes, CENTRE_SEEDS, 0.4).all()


def test_choose_fill_colour_skips_colours_in_image():
    pixels = np.zeros((3, 40, 40), np.uint8)
    assert choose_fill_colour(pixels).ravel().tolist() == [0, 255, 0]
    pixels[1, 0] = 255
    assert choose_fill_colour(pixels).ravel().tolist() == [255, 0, 255]


def test_paint_mask_replaces_only_masked_pixels(rng):
    pixels = rng.integers(0, 256, (3, 9, 9), dtype=np.uint8)
    mask, colour = rng.random((9, 9)) < 0.5, np.uint8([255, 0, 255]).reshape(3, 1, 1)
    np.testing.assert_array_equal(paint_mask(pixels, mask, colour), np.where(mask, colour, pixels))
