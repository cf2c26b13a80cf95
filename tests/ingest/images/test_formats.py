import struct
import zlib

import numpy as np
import pytest

from tests.ingest.images import encoders
from tests.ingest.images.samples import encode_image, make_painting
from vasari.errors import ImageError
from vasari.ingest.images.decode import load_image
from vasari.ingest.images.formats import FORMATS

RGB = make_painting()
ENCODED_FILES = {
    image_format: encode_image(RGB, image_format, speed=10) for image_format in FORMATS
}
ENCODED_FILES["progressive JPEG"] = encode_image(RGB, "JPEG", progressive=True)
ENCODED_FILES["LZW TIFF"] = encode_image(RGB, "TIFF", compression="tiff_lzw")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html><title>403</title></html>", "web page"),
        (b"\xef\xbb\xbf\r\n<html></html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"),
        (b"%PDF-1.7", "PDF"),
        (b'<?xml version="1.0"?><svg/>', "SVG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 400 400\n", "not a JPEG, PNG"),
        (bytes(5000), "not a JPEG, PNG"),
        (encode_image(RGB[:200, :399]), "too small to measure: 399 × 200"),
        (encode_image(np.tile(RGB[:10], (1, 20, 1))), "32 on each side"),
        (
            encoders.encode_tiff(np.zeros((300, 300, 7), "f4"), planarconfig="contig"),
            "kind of TIFF",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_load_image_diagnoses_unusable_content(content, message):
    with pytest.raises(ImageError, match=message):
        load_image(content)


def test_load_image_accepts_minimum_size():
    assert load_image(encode_image(RGB[:200, :400])).width == 400


def test_load_image_error_omits_file_name(tmp_path):
    with pytest.raises(ImageError, match=r"^cannot be opened: no such file or directory$"):
        load_image(tmp_path / "missing.jpg")


@pytest.mark.parametrize("image_format", ENCODED_FILES)
@pytest.mark.parametrize("fraction", [0.002, 0.5, 0.95])
def test_load_image_rejects_truncated_file(image_format, fraction):
    with pytest.raises(ImageError, match="cut short"):
        load_image(ENCODED_FILES[image_format][: int(len(ENCODED_FILES[image_format]) * fraction)])


def test_load_image_rejects_truncated_jpeg_with_end_marker():
    with pytest.raises(ImageError, match="cut short"):
        load_image(ENCODED_FILES["JPEG"][: len(ENCODED_FILES["JPEG"]) // 2] + b"\xff\xd9")


@pytest.mark.parametrize("image_format", ENCODED_FILES)
def test_load_image_decodes_or_rejects_corrupt_file(image_format):
    rng = np.random.default_rng(0)
    rejected_count = 0
    for _ in range(12):
        content = np.frombuffer(ENCODED_FILES[image_format], np.uint8).copy()
        content[rng.integers(0, 120, 6)] = rng.integers(0, 256, 6)
        try:
            assert load_image(content.tobytes()).rgb.shape[2] == 3
        except ImageError:
            rejected_count += 1
    assert rejected_count


def make_png_with_declared_size(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + ENCODED_FILES["PNG"][24:29]
    return (
        ENCODED_FILES["PNG"][:12]
        + header
        + struct.pack(">I", zlib.crc32(header))
        + ENCODED_FILES["PNG"][33:]
    )


@pytest.mark.parametrize("side", [20_001, 200_000])
def test_load_image_checks_pixel_limit_from_header(side):
    with pytest.raises(ImageError, match="limit of 400 megapixels"):
        load_image(make_png_with_declared_size(side, side)[:100])


def test_load_image_checks_memory_limit_from_header():
    content = encode_image(RGB, "JPEG", progressive=True, subsampling=0)
    oversized = content.replace(struct.pack(">HH", 330, 420), struct.pack(">HH", 19_000, 20_000), 1)
    with pytest.raises(ImageError, match=r"would need 2\.3 GB"):
        load_image(oversized)
