import numpy as np
import pytest

from tests.ingest.images.samples import (
    add_camera_noise,
    add_frame,
    add_padding,
    encode_image,
    make_painting,
    make_solid_image,
)
from vasari.ingest.images.decode import load_image

RGB = make_painting()
HUES = [(0, 160, 220), (0, 150, 70), (250, 235, 0), (225, 30, 35), (225, 0, 130), (40, 40, 130)]
GREYS = [(level,) * 3 for level in range(240, 20, -30)]


def load_flags(rgb):
    return load_image(encode_image(rgb, "JPEG", quality=88)).flags


def make_patches(colours, side=22):
    return np.array(colours, np.uint8).repeat(side, axis=0).repeat(side, axis=1)


@pytest.mark.parametrize("seed", range(5))
def test_flags_are_empty_for_clean_reproduction(seed):
    assert load_flags(make_painting(seed)) == ()


@pytest.mark.parametrize("width", [20, 45, 70])
def test_frame_flag_detects_frame(width):
    assert load_flags(add_frame(RGB, width)) == ("frame",)


def test_frame_flag_ignores_square_on_ground():
    assert (
        load_flags(
            add_camera_noise(
                add_padding(make_solid_image((120, 20, 20), 300, 300), *[50] * 4, (230,) * 3)
            )
        )
        == ()
    )


@pytest.mark.parametrize("quarter_turns", range(4))
@pytest.mark.parametrize("colours", [HUES, GREYS], ids=["hues", "greys"])
def test_chart_flag_detects_chart_beside_painting(colours, quarter_turns):
    rgb, chart = add_padding(RGB, 0, 0, 0, 50, (70, 60, 50)), make_patches([colours])
    rgb[345:367, 100 : 100 + chart.shape[1]] = chart
    assert load_flags(np.rot90(add_camera_noise(rgb), quarter_turns)) == ("colour chart",)


def test_chart_flag_ignores_painted_grid():
    colours = np.array(HUES)[np.add.outer(2 * np.arange(16), np.arange(16)) % 6]
    assert "colour chart" not in load_flags(add_camera_noise(make_patches(colours)))


@pytest.mark.parametrize("tint", [(1, 1, 1), (1.1, 0.95, 0.75)], ids=["grey", "sepia"])
def test_black_and_white_flag_detects_grey_and_sepia(tint):
    tinted = (RGB.mean(axis=2, keepdims=True) * tint).clip(0, 255).astype(np.uint8)
    assert load_flags(tinted) == ("black and white",)


def test_black_and_white_flag_ignores_muted_colours():
    assert load_flags((0.75 * RGB.mean(axis=2, keepdims=True) + 0.25 * RGB).astype(np.uint8)) == ()


def test_blank_background_flag_detects_placeholder():
    page = make_solid_image((230, 230, 230))
    page[190:210, 120:280] = (90, 110, 160)
    assert "blank background" in load_flags(page)
