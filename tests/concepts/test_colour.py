import colorsys

import cv2
import numpy as np
import pytest

from vasari.concepts import colour

RGB = np.random.default_rng(0).random((500, 3))


def test_rgb_to_lab_matches_published_primaries():
    expected = [(53.24, 80.09, 67.20), (87.73, -86.18, 83.18), (32.30, 79.19, -107.86)]
    np.testing.assert_allclose(colour.rgb_to_lab(np.eye(3)), expected, atol=0.02)


def test_rgb_to_lab_matches_opencv():
    expected = cv2.cvtColor(RGB[None].astype(np.float32), cv2.COLOR_RGB2Lab)[0]
    np.testing.assert_allclose(colour.rgb_to_lab(RGB), expected, atol=0.6)


def test_conversions_round_trip_at_any_shape():
    rgb = RGB.reshape(10, 50, 3)
    lab = colour.rgb_to_lab(rgb)
    np.testing.assert_allclose(colour.lab_to_rgb(lab), rgb, atol=1e-6)
    np.testing.assert_allclose(colour.lch_to_lab(*colour.lab_to_lch(lab)), lab, atol=1e-9)


def test_lab_to_hex_clips_to_gamut():
    assert colour.lab_to_hex([[120, 0, 0], [-5, 0, 0]]) == ["#ffffff", "#000000"]
    assert colour.lab_to_hex(colour.rgb_to_lab([0.2, 0.4, 0.6])) == ["#336699"]
    assert colour.lab_to_hex(np.empty((0, 3))) == []


def test_rgb_to_hsl_matches_colorsys_for_midtones():
    hue, lightness, saturation = np.array([colorsys.rgb_to_hls(*rgb) for rgb in RGB]).T
    is_midtone = np.abs(lightness - 0.5) <= 0.4
    actual, expected = (
        np.array(colour.rgb_to_hsl(RGB)),
        np.array([360 * hue, saturation, lightness]),
    )
    np.testing.assert_allclose(actual[:, is_midtone], expected[:, is_midtone], atol=1e-9)


def test_rgb_to_hsl_gives_low_saturation_near_white_and_black():
    _, saturation, _ = colour.rgb_to_hsl(np.array([[255, 254, 254], [1, 0, 0]]) / 255)
    assert saturation.max() < 0.03


def test_heat_and_weight_match_known_values():
    assert colour.compute_colour_heat(colour.lch_to_lab(50, 10, 50)) == pytest.approx(
        -0.5 + 0.02 * 11.749, 1e-4
    )
    assert colour.compute_colour_heat(colour.lch_to_lab(50, 60, 140)) == pytest.approx(-0.5)
    assert colour.compute_colour_weight(colour.lch_to_lab(50, 30, 100)) == pytest.approx(0.65)
    assert colour.compute_colour_weight(colour.lch_to_lab(75, 30, 280)) == pytest.approx(-1.25)


def test_weight_of_grey_is_insensitive_to_hue():
    assert np.ptp(colour.compute_colour_weight([[50, 0, 0.05], [50, 0, -0.05]])) < 0.01
