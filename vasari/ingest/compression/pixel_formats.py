"""The in-memory image formats of the compression ensemble, and conversions between them.

`Planes` are float32 of shape (channels, rows, cols), nominally in 0-1. Three channels hold linear
RGB; a single channel holds grey that is already sRGB-encoded. A `PixelArray` has the same shape and
is 8-bit sRGB, as a file would store it. An `IndexedImage` has a palette of `Planes` values.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vasari.records.arrays import FloatArray, PixelArray

type Planes = FloatArray

LUMA_WEIGHTS = (0.212656, 0.715158, 0.072186)
LOOKUP_LEVELS = np.linspace(0, 1, 65536)
"""The 16-bit levels at which tone curves are tabulated."""
LOOKUP_BLOCK_SIZE = 1024
"""The number of values that are rounded and then looked up while they are in the L1 cache."""

_LAB_SCALE = np.array([100, 255, 255], np.float32)[:, None, None]
_LAB_OFFSET = np.array([0, 0.5, 0.5], np.float32)[:, None, None]


class IndexedImage(NamedTuple):
    """An image stored as `indices` (rows, cols) into a `palette` (channels, colours)."""

    indices: PixelArray
    palette: Planes

    def to_planes(self) -> Planes:
        """Replace each index with its palette colour."""
        tables = np.zeros((len(self.palette), 256), np.float32)
        tables[:, : self.palette.shape[1]] = self.palette
        planes = np.empty((len(tables), *self.indices.shape), np.float32)
        for table, plane in zip(tables, planes, strict=True):
            cv2.LUT(self.indices, table, plane)
        return planes


type Image = Planes | PixelArray | IndexedImage


def encode_srgb(linear: FloatArray) -> FloatArray:
    """Apply the sRGB transfer function to `linear` values in 0-1."""
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def make_byte_table(values: FloatArray) -> PixelArray:
    """Round a lookup table of `values` in 0-1 to 8 bits."""
    return np.rint(255 * values).astype(np.uint8)


_LINEAR_TO_SRGB = encode_srgb(LOOKUP_LEVELS).astype(np.float32)
_LINEAR_TO_SRGB_BYTES = make_byte_table(_LINEAR_TO_SRGB)
_BYTE_LEVELS = np.arange(256) / 255
_SRGB_TO_LINEAR = np.where(
    _BYTE_LEVELS <= 0.04045, _BYTE_LEVELS / 12.92, ((_BYTE_LEVELS + 0.055) / 1.055) ** 2.4
).astype(np.float32)


def decode_srgb(rgb: PixelArray) -> Planes:
    """Convert `rgb`, 8-bit sRGB of shape (rows, cols, 3), to linear RGB planes."""
    planes = np.empty((3, *rgb.shape[:2]), np.float32)
    for channel, plane in zip(cv2.split(rgb), planes, strict=True):
        cv2.LUT(channel, _SRGB_TO_LINEAR, plane)
    return planes


def to_planes(image: Image) -> Planes:
    """Convert `image`, which must not be an 8-bit `PixelArray`, to floating-point planes."""
    return image.to_planes() if isinstance(image, IndexedImage) else np.asarray(image, np.float32)


def to_pixels(image: Image) -> PixelArray:
    """Convert `image` to planar 8-bit sRGB, clipping values outside 0-1."""
    if isinstance(image, np.ndarray) and image.dtype == np.uint8:
        return np.asarray(image, np.uint8)
    planes = to_planes(image)
    if len(planes) == 3:
        return apply_lookup_table(planes, _LINEAR_TO_SRGB_BYTES)
    return to_uint8(planes)


def to_rgb(image: Image) -> PixelArray:
    """Convert `image` to 8-bit sRGB of shape (rows, cols, 3)."""
    pixels = to_pixels(image)
    return np.dstack(list(pixels) * (3 // len(pixels)))


def to_uint8(planes: Planes) -> PixelArray:
    """Clip `planes` to 0-1 and round to 8 bits, without a transfer function."""
    out = np.empty(planes.shape, np.uint8)
    _round_to_uint8(planes.ravel(), out.ravel())
    return out


def to_uint16(planes: Planes) -> NDArray[np.uint16]:
    """Clip `planes` to 0-1 and round to 16 bits, without a transfer function."""
    out = np.empty(planes.shape, np.uint16)
    round_to_uint16(planes.ravel(), out.ravel())
    return out


def to_grey(planes: Planes) -> Planes:
    """Convert linear RGB `planes` to one sRGB-encoded grey plane."""
    return compute_luma(apply_lookup_table(planes, _LINEAR_TO_SRGB))


def to_lab(planes: Planes) -> Planes:
    """Convert linear RGB `planes` to CIELAB (D65), scaled as L/100, a/255 + 0.5, b/255 + 0.5."""
    lab = _convert_colour_space(planes, cv2.COLOR_LRGB2Lab)
    lab /= _LAB_SCALE
    lab += _LAB_OFFSET
    return lab


def convert_from_lab(lab: Planes) -> Planes:
    """Convert `lab`, scaled as `to_lab` returns it, to linear RGB."""
    unscaled = lab - _LAB_OFFSET
    unscaled *= _LAB_SCALE
    return _convert_colour_space(unscaled, cv2.COLOR_Lab2LRGB)


def clip_to_unit_range(planes: Planes) -> Planes:
    """Return a copy of `planes` clipped to 0-1."""
    return np.clip(planes, 0, 1)


def compute_luma(planes: Planes) -> Planes:
    """Sum the three channels of `planes` with `LUMA_WEIGHTS`, giving shape (1, rows, cols)."""
    red, green, blue = planes
    red_and_green = cv2.addWeighted(red, LUMA_WEIGHTS[0], green, LUMA_WEIGHTS[1], 0)
    return cv2.scaleAdd(blue, LUMA_WEIGHTS[2], red_and_green)[None]


def apply_lookup_table(planes: Planes, table: NDArray[Any]) -> NDArray[Any]:
    """Round `planes` to 16 bits and index `table`, which has one entry per `LOOKUP_LEVELS`."""
    out = np.empty(planes.shape, table.dtype)
    _look_up_values(planes.ravel(), table, out.ravel())
    return out


def apply_per_plane(
    function: Callable[..., Any], planes: NDArray[Any], *args: Any, **kwargs: Any
) -> NDArray[Any]:
    """Call a shape-preserving OpenCV `function` on each channel of `planes`."""
    out = np.empty_like(planes)
    for plane, out_plane in zip(planes, out, strict=True):
        function(plane, *args, dst=out_plane, **kwargs)
    return out


def _convert_colour_space(planes: Planes, conversion_code: int) -> Planes:
    out = np.empty(planes.shape, np.float32)
    cv2.split(cv2.cvtColor(cv2.merge(list(planes)), conversion_code), list(out))
    return out


@njit(cache=True)
def _round_to_uint8(values: Planes, out: PixelArray) -> None:
    for i in range(values.size):
        scaled = values[i] * np.float32(255) + np.float32(0.5)
        out[i] = np.int32(min(max(scaled, np.float32(0)), np.float32(255)))


@njit(cache=True)
def round_to_uint16(values: Planes, out: NDArray[np.uint16]) -> None:
    """Write the 16-bit levels of the flat array `values` to the start of `out`."""
    for i in range(values.size):
        scaled = values[i] * np.float32(65535) + np.float32(0.5)
        out[i] = np.int32(min(max(scaled, np.float32(0)), np.float32(65535)))


@njit(cache=True)
def _look_up_values(values: Planes, table: NDArray[Any], out: NDArray[Any]) -> None:
    levels = np.empty(LOOKUP_BLOCK_SIZE, np.uint16)
    for start in range(0, values.size, LOOKUP_BLOCK_SIZE):
        block, out_block = values[start : start + LOOKUP_BLOCK_SIZE], out[start:]
        round_to_uint16(block, levels)
        for i in range(block.size):
            out_block[i] = table[levels[i]]


@njit(cache=True)
def count_levels(levels: NDArray[np.uint16]) -> NDArray[np.int32]:
    """Return the histogram of the flat array `levels`, with one bin per 16-bit level."""
    counts = np.zeros(65536, np.int32)
    for i in range(levels.size):
        counts[levels[i]] += 1
    return counts
