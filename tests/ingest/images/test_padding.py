import cv2
import numpy as np
import pytest
from PIL import Image

from tests.ingest.images.samples import (
    add_camera_noise,
    add_padding,
    encode_image,
    make_painting,
    make_solid_image,
)
from tests.shared import SHARED, needs_shared
from vasari.ingest.images.decode import load_image
from vasari.ingest.images.padding import find_content_window

RGB = make_painting()
WHITE, BLACK, GREY = (255, 255, 255), (0, 0, 0), (120, 120, 120)


def load_trimmed_window(rgb, quality):
    image = load_image(encode_image(rgb, "JPEG", quality=quality) if quality else encode_image(rgb))
    return np.array(image.box) * np.tile(rgb.shape[1::-1], 2)


@pytest.mark.parametrize("quality", [None, 75])
@pytest.mark.parametrize(
    ("colour", "margins"),
    [
        (WHITE, (60, 45, 61, 43)),
        (WHITE, (5, 5, 5, 5)),
        (WHITE, (0, 0, 0, 50)),
        (WHITE, (250, 100, 250, 400)),
        (BLACK, (0, 70, 0, 70)),
        (GREY, (53, 0, 53, 0)),
        ((205, 185, 180), (40, 40, 40, 40)),
    ],
)
def test_trimming_removes_uniform_margins(colour, margins, quality):
    left, top = margins[:2]
    window = load_trimmed_window(add_padding(RGB, *margins, colour), quality)
    assert window == pytest.approx((left, top, left + 420, top + 330), abs=1 if quality else 1e-6)


def test_trimming_removes_nested_padding():
    assert find_content_window(
        add_padding(add_padding(RGB, 0, 30, 0, 30, BLACK), 20, 20, 20, 20)
    ) == (
        20,
        50,
        440,
        380,
    )


def test_trimming_removes_caption():
    page = add_padding(RGB, 100, 100, 100, 200)
    cv2.putText(page, "Oil on canvas", (100, 500), cv2.FONT_HERSHEY_SIMPLEX, 0.7, BLACK)
    assert find_content_window(page) == (100, 100, 520, 430)


def test_trimming_keeps_both_panels_of_diptych():
    diptych = np.hstack([RGB, make_solid_image(WHITE, 330, 20), make_painting(1)])
    assert find_content_window(add_padding(diptych, 30, 30, 30, 30)) == (30, 30, 890, 360)


def test_trimming_crops_oval_to_bounding_box():
    oval_mask = cv2.ellipse(
        np.zeros((330, 420), np.uint8), (210, 165), (200, 160), 0, 0, 360, 1, -1
    )
    page = add_padding(np.where(oval_mask[..., None], RGB, 255), 90, 95, 90, 95)
    assert load_trimmed_window(page, None) == pytest.approx((100, 100, 500, 420), abs=2)
    assert load_image(encode_image(page)).flags == ("blank background",)


def draw_rectangles(ground, *rectangles):
    canvas = make_solid_image(ground)
    for left, top, right, bottom, colour in rectangles:
        canvas[top:bottom, left:right] = colour
    return canvas


RED, BLUE = (190, 30, 30), (30, 50, 150)
PAINTINGS_WITH_GROUND = {
    "black square": draw_rectangles(WHITE, (50, 50, 350, 350, (20, 20, 20))),
    "floating forms": draw_rectangles(WHITE, (60, 60, 200, 200, BLUE), (230, 220, 340, 330, RED)),
    "cross": draw_rectangles(WHITE, (150, 30, 250, 370, BLACK), (30, 150, 370, 250, BLACK)),
    "grid": draw_rectangles(
        WHITE, (0, 330, 400, 340, BLACK), (90, 0, 100, 330, BLACK), (0, 0, 90, 99, RED)
    ),
    "zip": draw_rectangles(RED, (190, 0, 210, 400, (240, 200, 60))),
    "broad zip": draw_rectangles(BLACK, (140, 0, 260, 400, BLUE)),
    "nested squares": draw_rectangles(RED, (40, 60, 360, 380, GREY), (80, 120, 320, 360, BLUE)),
    "two fields": draw_rectangles(RED, (30, 30, 370, 190, GREY), (30, 210, 370, 370, BLUE)),
    "flat sky": add_padding(RGB, 0, 100, 0, 0, (130, 170, 220)),
    "print on paper": add_padding(RGB, 50, 50, 50, 50),
}


@pytest.mark.parametrize("name", PAINTINGS_WITH_GROUND)
def test_trimming_keeps_painted_ground(name):
    rgb = add_camera_noise(PAINTINGS_WITH_GROUND[name] * 0.92 + 10)
    assert load_trimmed_window(rgb, 85) == pytest.approx((0, 0, *rgb.shape[1::-1]))


@pytest.mark.parametrize("quality", [None, 85])
@pytest.mark.parametrize(
    "name", [name for name in PAINTINGS_WITH_GROUND if name != "print on paper"]
)
def test_trimming_keeps_noiseless_ground(name, quality):
    assert load_trimmed_window(PAINTINGS_WITH_GROUND[name], quality) == pytest.approx(
        (0, 0, *PAINTINGS_WITH_GROUND[name].shape[1::-1])
    )


def test_trimming_stops_at_white_ground():
    rgb = add_camera_noise(PAINTINGS_WITH_GROUND["black square"] * 0.9)
    assert find_content_window(add_padding(rgb, 30, 30, 30, 30)) == (30, 30, 430, 430)


@needs_shared
@pytest.mark.parametrize("artist", ["kazimir-malevich", "barnett-newman", "josef-albers"])
def test_trimming_keeps_grounds_of_corpus_works(artist):
    paths = sorted((SHARED / "corpus/images").glob(f"{artist}_*"))
    assert paths
    for path in paths:
        with Image.open(path) as image:
            assert load_image(path).rgb.shape[1::-1] == image.size, path.name
