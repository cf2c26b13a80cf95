import subprocess
import sys

import numpy as np
import pytest

from vasari.concepts.colour import lab_to_rgb, rgb_to_lab
from vasari.concepts.palette import COLOUR_GROUPS, SWATCHES, classify_colour, find_nearest_swatch

HEX_CODES_BY_GROUP = {
    "black": "000000 1b1a1d 201a14",
    "white": "ffffff f5f5f5 f2eee2",
    "grey": "808080 555555 c0c0c0 8c8a80",
    "red": "ff0000 c8301f 8b0000 dc143c",
    "orange": "ff8c00 ffa500 e0702a",
    "yellow": "ffff00 ffd700 edc12e",
    "green": "008000 00ff00 556b2f 2f8c74",
    "blue": "0000ff 000080 87ceeb 1f3f8c 4682b4",
    "purple": "800080 663399 9370db",
    "pink": "ffc0cb ff69b4 e6a9b0",
    "brown": "8b4513 6b4c38 5c4020 a0784c",
}


def hex_to_lab(codes):
    return rgb_to_lab(np.reshape(list(bytes.fromhex(codes)), (-1, 3)) / 255)


def test_swatches_are_distinct_and_inside_gamut():
    assert SWATCHES.shape == (180, 3)
    assert find_nearest_swatch(SWATCHES).tolist() == list(range(180))
    np.testing.assert_allclose(rgb_to_lab(lab_to_rgb(SWATCHES)), SWATCHES, atol=0.01)


def test_swatches_cover_every_colour_group():
    assert set(classify_colour(SWATCHES)) == set(range(11))


@pytest.mark.parametrize("name", COLOUR_GROUPS)
def test_classify_colour_names_common_colours(name):
    assert {
        COLOUR_GROUPS[group] for group in classify_colour(hex_to_lab(HEX_CODES_BY_GROUP[name]))
    } == {name}


@pytest.mark.parametrize("name", ["black", "grey", "white"])
def test_nearest_swatch_keeps_group_of_neutrals(name):
    swatches = SWATCHES[find_nearest_swatch(hex_to_lab(HEX_CODES_BY_GROUP[name]))]
    assert {COLOUR_GROUPS[group] for group in classify_colour(swatches)} == {name}


@pytest.mark.parametrize("swatches", [SWATCHES, SWATCHES[::17] + 1])
def test_nearest_swatch_matches_exhaustive_search(swatches):
    lab = rgb_to_lab(np.random.default_rng(0).random((5000, 3)))
    expected = np.linalg.norm(lab[:, None] - swatches, axis=2).argmin(axis=1)
    np.testing.assert_array_equal(find_nearest_swatch(lab, swatches), expected)


def test_nearest_swatch_of_grey_is_stable_under_rounding():
    greys = np.random.default_rng(0).normal([50, 0, 0], 1e-9, (50, 3))
    assert len(set(find_nearest_swatch(greys))) == 1


def test_concepts_do_not_import_heavy_libraries():
    code = "import sys, vasari.concepts.relations; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "vasari.concepts.relations" in modules
    assert not modules & {"numba", "cv2", "scipy", "pandas"}
