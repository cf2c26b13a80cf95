import cv2
import numpy as np
import pytest
from PIL import Image

from tests.ingest.images import encoders
from tests.ingest.images.samples import (
    add_camera_noise,
    add_padding,
    compute_mean_error,
    encode_image,
    make_painting,
    make_solid_image,
)
from vasari.errors import ImageError
from vasari.ingest.images.decode import load_image

RGB = make_painting()
GREY = np.asarray(Image.fromarray(RGB).convert("L"))


@pytest.mark.parametrize(
    ("encode", "tolerance"),
    [
        pytest.param(encode, tolerance, id=name)
        for encoder_table, tolerance in (
            (encoders.LOSSLESS_ENCODERS, 0.1),
            (encoders.LOSSY_ENCODERS, 3),
            (encoders.PALETTE_ENCODERS, 5),
        )
        for name, encode in encoder_table.items()
    ],
)
def test_load_image_decodes_every_format(encode, tolerance):
    image = load_image(encode(RGB))
    assert compute_mean_error(image.rgb, RGB) <= tolerance
    assert (image.width, image.height, image.box, image.flags) == (420, 330, (0, 0, 1, 1), ())
    assert image.rgb.dtype == np.uint8
    assert image.rgb.flags.c_contiguous


@pytest.mark.parametrize("name", encoders.GREY_ENCODERS)
def test_load_image_preserves_grey_levels(name):
    image = load_image(encoders.GREY_ENCODERS[name](GREY))
    assert compute_mean_error(image.rgb, np.dstack([GREY] * 3)) == 0
    assert image.flags == ("black and white",)


def test_load_image_ignores_non_finite_samples():
    floats = encoders.to_unit_float(GREY)
    floats[100, 100:103] = np.nan, np.inf, -np.inf
    assert compute_mean_error(load_image(encoders.encode_tiff(floats)).rgb[..., 0], GREY) < 0.01


def test_load_image_applies_cmyk_profile():
    cmyk = Image.fromarray(np.dstack([RGB, 255 - GREY]), "CMYK")
    rgb = load_image(encode_image(cmyk, "TIFF", icc_profile=encoders.make_black_ink_profile())).rgb
    assert np.ptp(rgb, axis=2).max() <= 2
    assert np.corrcoef(rgb[..., 1].ravel(), GREY.ravel())[0, 1] > 0.99


def test_load_image_composites_transparency_onto_white():
    rgba = np.dstack([RGB, np.full_like(GREY, 255)])
    rgba[100:120, 100:120] = 0
    rgba[200:220, 100:120] = 0, 0, 0, 128
    rgb = load_image(encode_image(rgba)).rgb
    assert rgb[110, 110].tolist() == [255] * 3
    assert rgb[210, 110].tolist() == [127] * 3

    palette = Image.fromarray(RGB).quantize()
    gif = encode_image(palette, "GIF", transparency=palette.getpixel((50, 50)))
    assert load_image(gif).rgb[50, 50].tolist() == [255] * 3


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("image_format", "options"),
    [
        ("JPEG", {"quality": 95}),
        ("TIFF", {}),
        ("TIFF", {"compression": "packbits"}),
        ("WEBP", {"quality": 95, "method": 0}),
        ("AVIF", {"quality": 90, "speed": 10}),
    ],
)
def test_load_image_crops_after_applying_orientation(orientation, image_format, options):
    content = encoders.encode_with_orientation(RGB, orientation, image_format, **options)
    image = load_image(content, crop=(0.2, 0.1, 0.95, 1))
    assert compute_mean_error(image.rgb, RGB[33:, 84:399]) < 3
    assert (image.width, image.height) == (315, 297)


def test_load_image_detects_format_from_content(tmp_path):
    path = tmp_path / "Cézanne.jpg"
    path.write_bytes(encode_image(RGB))
    assert compute_mean_error(load_image(path).rgb, RGB) == 0


@pytest.mark.parametrize(
    ("image_format", "options"),
    [
        ("JPEG", {"quality": 90}),
        ("BMP", {}),
        ("JPEG2000", {"irreversible": True, "quality_layers": [20]}),
    ],
)
def test_load_image_reduces_large_image(image_format, options):
    large = cv2.resize(RGB, (3601, 2829), interpolation=cv2.INTER_CUBIC)  # odd sides
    image = load_image(encode_image(large, image_format, **options))
    assert (image.width, image.height) == (3601, 2829)
    assert 0.6e6 <= image.rgb.size / 3 <= 1.5e6
    assert (
        compute_mean_error(cv2.resize(image.rgb, (420, 330), interpolation=cv2.INTER_AREA), RGB)
        < 2.5
    )


def test_load_image_does_not_alias_canvas_weave():
    weave = 40 * np.sin(np.arange(5000, dtype=np.float32) * 2 * np.pi / 4.3)
    gradient = np.linspace(80, 180, 4000, dtype=np.float32)[:, None]
    rgb = load_image(encode_image((gradient + weave).astype(np.uint8), "BMP")).rgb
    assert rgb[400, 5:-5, 0].std() < 1.5


def test_load_image_keeps_resolution_of_small_content():
    painting = cv2.resize(RGB, (840, 660))
    image = load_image(encode_image(add_padding(painting, 600, 800, 600, 800), "BMP"))
    assert abs(image.width - 840) <= 6
    assert image.rgb.shape[:2] == (image.height, image.width)


def test_load_image_does_not_trim_with_crop():
    content = encode_image(add_padding(RGB, 40, 0, 40, 0))
    assert load_image(content).box == (0.08, 0, 0.92, 1)
    assert load_image(content, crop=(0, 0, 1, 1)).width == 500


@pytest.mark.parametrize(
    ("crop", "message"),
    [((0, 0, 0.5, 0.5), "once cropped, 210 × 165"), ((0.5, 0, 0.4, 1), "fractions")],
)
def test_load_image_rejects_invalid_crop(crop, message):
    with pytest.raises(ImageError, match=message):
        load_image(encode_image(RGB), crop=crop)


def test_load_image_checks_size_before_trimming():
    image = load_image(encode_image(add_padding(make_painting(rows=200, cols=250), 50, 50, 50, 50)))
    assert (image.width, image.height, image.flags) == (250, 200, ("small picture",))


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "WEBP", "GIF"])
@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (20, 40, 170)])
def test_load_image_rejects_blank_image(image_format, colour):
    with pytest.raises(ImageError, match="blank"):
        load_image(encode_image(make_solid_image(colour), image_format))


def test_load_image_accepts_photographed_monochrome():
    image = load_image(encode_image(add_camera_noise(make_solid_image((20, 40, 170))), "JPEG"))
    assert (image.width, image.height, image.flags) == (400, 400, ())
