import colorsys

import numpy as np

from vasari.ingest.compression.colour_operators import (
    compute_difference_mask,
    multiply_and_wrap,
    scale_hsl,
)


def test_scale_hsl_matches_colorsys(planes):
    dark_planes = planes[:, :4] / 2
    hls = [colorsys.rgb_to_hls(*pixel) for pixel in dark_planes.reshape(3, -1).T]
    expected = [
        colorsys.hls_to_rgb(hue, 1.5 * lightness, 0.7 * saturation)
        for hue, lightness, saturation in hls
    ]
    result = scale_hsl(dark_planes, 1.5, 0.7)
    np.testing.assert_allclose(result.reshape(3, -1).T, expected, atol=1e-5)


def test_difference_mask_matches_reference_for_image_and_colour(planes):
    for other in (planes[:, ::-1], planes[:, 2:3, 5:6]):
        expected = np.sqrt(np.mean((planes - other) ** 2, axis=0)) > 0.3
        np.testing.assert_array_equal(
            compute_difference_mask(planes, other.squeeze(), 0.3), expected
        )


def test_multiply_and_wrap_maps_integers_to_one():
    values = np.float32([[[0, 0.25, 0.5, 0.625, 1]]])
    assert multiply_and_wrap(values, 2).ravel().tolist() == [1, 0.5, 1, 0.25, 1]
