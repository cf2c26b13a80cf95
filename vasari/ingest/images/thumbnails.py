"""JPEG thumbnails for the explorer and for figures."""

import io

from PIL import Image

from vasari.records.arrays import PixelArray

MAX_SIDE = 640


def encode_thumbnail(rgb: PixelArray) -> bytes:
    """Encode `rgb` as a JPEG of at most `MAX_SIDE` pixels a side, with no metadata."""
    image = Image.fromarray(rgb)
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=85, optimize=True)
    return buffer.getvalue()
