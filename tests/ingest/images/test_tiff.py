import numpy as np
import pytest
from PIL import Image

from tests.ingest.images.encoders import encode_tiff, encode_with_orientation, to_uint16
from tests.ingest.images.samples import encode_image, make_painting
from vasari.errors import ImageError
from vasari.ingest.images import limits, tiff
from vasari.ingest.images.decode import load_image

RGB = make_painting()
STRIP_OPTIONS = {"compression": "zlib", "rowsperstrip": 7}
ENCODED_FILES = {
    "LZW": encode_image(RGB, "TIFF", compression="tiff_lzw", strip_size=8000),
    "JPEG": encode_image(RGB, "TIFF", compression="jpeg", strip_size=8000),
    "palette": encode_image(
        Image.fromarray(RGB).quantize(), "TIFF", compression="packbits", strip_size=999
    ),
    "rotated": encode_with_orientation(RGB, 6, "TIFF", compression="tiff_lzw", strip_size=8000),
    "16-bit with a predictor": encode_tiff(
        to_uint16(RGB), predictor=True, byteorder=">", **STRIP_OPTIONS
    ),
    "16-bit grey": encode_tiff(to_uint16(RGB[..., 0]), **STRIP_OPTIONS),
    "tiles": encode_tiff(RGB, compression="zlib", tile=(16, 64)),
    "planes": encode_tiff(
        RGB.transpose(2, 0, 1), photometric="rgb", planarconfig="separate", **STRIP_OPTIONS
    ),
}


@pytest.mark.parametrize("name", ENCODED_FILES)
def test_banded_decode_matches_full_decode(name, monkeypatch):
    expected = load_image(ENCODED_FILES[name]).rgb
    monkeypatch.setattr(tiff, "_MIN_BANDED_PIXELS", 0)
    monkeypatch.setattr(limits, "MAX_DECODER_BYTES", 0)  # makes an unbanded decode fail
    assert np.array_equal(load_image(ENCODED_FILES[name]).rgb, expected)


def test_banded_decode_rejects_truncated_file(monkeypatch):
    monkeypatch.setattr(tiff, "_MIN_BANDED_PIXELS", 0)
    with pytest.raises(ImageError, match="cut short"):
        load_image(ENCODED_FILES["tiles"][:-20_000])


def test_load_page_rejects_single_oversized_strip(monkeypatch):
    monkeypatch.setattr(tiff, "_MIN_BANDED_PIXELS", 0)
    monkeypatch.setattr(limits, "MAX_DECODER_BYTES", 2 * RGB.size)
    with pytest.raises(ImageError, match="to decode"):
        load_image(encode_tiff(RGB, compression="zlib", rowsperstrip=330))
