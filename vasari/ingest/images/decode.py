"""Loading of an image file as the cropped, upright sRGB array that features are computed from."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from vasari.errors import ImageError
from vasari.ingest.images.limits import MIN_PIXELS
from vasari.ingest.images.padding import (
    COLOUR_TOLERANCE,
    compute_colour_distance,
    compute_median_colour,
    find_content_window,
)
from vasari.ingest.images.quality_flags import SMALL_PICTURE, detect_quality_flags
from vasari.ingest.images.raster import MIN_DECODED_PIXELS, read_pixels, to_pixel_window
from vasari.records.arrays import PixelArray
from vasari.records.catalogue import Box

FULL_IMAGE_BOX: Box = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class LoadedImage:
    """A decoded reproduction, upright and without its padding.

    Attributes
    ----------
    rgb : ndarray of uint8, shape (rows, cols, 3)
        C-contiguous sRGB. A large image is reduced to between 0.6 and 1.5 megapixels.
    width, height : int
        The size of `box` at the resolution of the file.
    box : Box
        The part of the upright image that `rgb` covers.
    """

    rgb: PixelArray
    width: int
    height: int
    box: Box

    @cached_property
    def flags(self) -> tuple[str, ...]:
        """Possible defects of the reproduction; see `quality_flags`."""
        is_small = self.width * self.height < MIN_PIXELS
        return detect_quality_flags(self.rgb) + ((SMALL_PICTURE,) if is_small else ())


def load_image(source: Path | bytes, *, crop: Box | None = None) -> LoadedImage:
    """Decode an image as a viewer displays it, and crop it.

    Parameters
    ----------
    source : Path or bytes
        The path of an image file, or its content.
    crop : Box, optional
        Left, top, right and bottom, as fractions of the upright image. By default, padding is
        detected and trimmed.

    Raises
    ------
    ImageError
        If the image is unusable. The message gives the reason, without the file name.
    """
    box = crop or FULL_IMAGE_BOX
    if not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
        raise ImageError(
            f"crop must be left, top, right and bottom, as fractions from 0 to 1, got {box}"
        )
    rgb, full_size = read_pixels(source, box)
    if _is_blank(rgb):
        raise ImageError("blank: one uniform colour, without the grain of a photograph")
    if crop is None:
        rgb, box = _trim_padding(source, rgb, full_size)
    left, top, right, bottom = to_pixel_window(box, full_size)
    return LoadedImage(rgb, right - left, bottom - top, box)


def _is_blank(rgb: PixelArray) -> bool:
    """Return whether `rgb` is one colour, apart from lossy rounding and isolated outliers."""
    sample = rgb[::16, ::16]
    colour = compute_median_colour(sample)
    if np.mean(compute_colour_distance(sample, colour) > 1) > 0.05:
        return False
    distance = compute_colour_distance(rgb, colour)
    return bool(np.mean(distance > COLOUR_TOLERANCE) < 0.0005 and np.mean(distance > 0) < 0.2)


def _trim_padding(
    source: Path | bytes, rgb: PixelArray, full_size: tuple[int, int]
) -> tuple[PixelArray, Box]:
    """Return `rgb` without its padding, and the box that remains."""
    rows, cols = rgb.shape[:2]
    left, top, right, bottom = find_content_window(rgb)
    box = (left / cols, top / rows, right / cols, bottom / rows)
    trimmed = np.ascontiguousarray(rgb[top:bottom, left:right])
    reduction = full_size[0] * full_size[1] / (rows * cols)
    pixel_count = (right - left) * (bottom - top)
    if (
        reduction > 1
        and pixel_count < MIN_DECODED_PIXELS / 2
        and pixel_count * reduction > 2 * MIN_PIXELS
    ):
        # The content is a small part of a large file and was reduced too far, so decode it again.
        trimmed, _ = read_pixels(source, box)
    return trimmed, box
