"""Computation of the image fingerprint that duplicate detection compares."""

import numpy as np
from PIL import Image

from vasari.records.arrays import PixelArray
from vasari.records.fingerprints import CHROMA_SIDE, FINGERPRINT_DTYPE, GREY_SIDE


def compute_fingerprint(rgb: PixelArray) -> bytes:
    """Reduce `rgb`, sRGB of shape (rows, cols, 3), to one serialised `FINGERPRINT_DTYPE` record."""
    image = Image.fromarray(rgb)
    # Luma is resized as floats and then stretched, so a near-monochrome keeps its faint detail.
    luma = np.asarray(_resize_to_square(image.convert("F"), GREY_SIDE))
    min_luma, max_luma = luma.min(), luma.max()
    record = np.zeros((), FINGERPRINT_DTYPE)
    record["aspect"] = image.width / image.height
    record["darkest"], record["lightest"] = min_luma, max_luma
    record["grey"] = np.rint((luma - min_luma) * 255 / max(max_luma - min_luma, 1))
    record["chroma"] = np.asarray(_resize_to_square(image, CHROMA_SIDE).convert("YCbCr"))[..., 1:]
    return record.tobytes()


def _resize_to_square(image: Image.Image, side: int) -> Image.Image:
    return image.resize((side, side), Image.Resampling.BICUBIC, reducing_gap=3)
