"""Point operators: each output pixel depends only on the input colours at that pixel."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import njit

from vasari.ingest.compression.pixel_formats import (
    LOOKUP_LEVELS,
    IndexedImage,
    Planes,
    apply_lookup_table,
    clip_to_unit_range,
    compute_luma,
    convert_from_lab,
    encode_srgb,
    make_byte_table,
)
from vasari.records.arrays import BoolArray, FloatArray, PixelArray

_RGB_CUBE_CORNERS = np.indices((2, 2, 2), np.float32).reshape(3, 8)
_EPSILON = np.float32(1e-12)

type ToneCurve = Callable[[FloatArray], FloatArray]


def apply_tone_curve(planes: Planes, curve: ToneCurve) -> PixelArray:
    """Apply `curve` to each value of `planes`, and encode the result as 8-bit sRGB."""
    return apply_lookup_table(planes, _build_curve_table(curve))


@cache
def _build_curve_table(curve: ToneCurve) -> PixelArray:
    return make_byte_table(encode_srgb(clip_to_unit_range(curve(LOOKUP_LEVELS))))


def raise_to_tenth_power(values: FloatArray) -> FloatArray:
    """Return `values ** 10`. A named function, so that its lookup table can be cached."""
    return values**10


def make_binary_image(mask: BoolArray) -> IndexedImage:
    """Convert `mask`, of one or three channels, to an image whose channels are each 0 or 1."""
    bits = mask.view(np.uint8)
    if len(bits) == 1:
        return IndexedImage(bits[0], _RGB_CUBE_CORNERS[2:, :2])
    return IndexedImage(4 * bits[0] + 2 * bits[1] + bits[2], _RGB_CUBE_CORNERS)


def to_black_and_white(two_greys: IndexedImage) -> IndexedImage:
    """Map the lighter grey of `two_greys` to white and the other to black."""
    return make_binary_image(two_greys.indices[None] == two_greys.palette.argmax())


def convert_palette_from_lab(image: IndexedImage) -> IndexedImage:
    """Convert the palette of `image` from scaled CIELAB to linear RGB."""
    return IndexedImage(image.indices, convert_from_lab(image.palette[:, None])[:, 0])


def round_green_channel(planes: Planes) -> Planes:
    """Return a copy of `planes` with the green channel rounded to 0 or 1."""
    out = planes.copy()
    out[1] = planes[1] >= 0.5
    return out


def divide_planes(dividend: Planes, divisor: Planes) -> Planes:
    """Divide elementwise. 0 / 0 gives 0, and any other division by 0 saturates to white."""
    quotient = divisor + _EPSILON
    return np.divide(dividend, quotient, out=quotient)


def apply_linear_light_blend(planes: Planes, overlay: Planes) -> Planes:
    """Double `planes`, then lighten where `overlay` is above 0.5 and darken where it is below."""
    blend = 2 * planes
    np.clip(blend, 0, 1, out=blend)
    blend += 2 * overlay - 1
    return blend


def select_darker(first: Planes, second: Planes) -> Planes:
    """Take each pixel from whichever of `first` and `second` has the lower luma there."""
    return np.where(compute_luma(first) < compute_luma(second), first, second)


def multiply_and_wrap(planes: Planes, factor: int) -> Planes:
    """Multiply `planes` by `factor`, and wrap the product into (0, 1]."""
    return _multiply_and_wrap(planes.ravel(), np.float32(factor)).reshape(planes.shape)


def compute_difference_mask(first: Planes, second: Planes, tolerance: float) -> BoolArray:
    """Mask the pixels whose root mean square difference over channels exceeds `tolerance`.

    `second` has the shape of `first`, or is one colour of shape (3,).
    """
    mask = np.empty(first.shape[1:], bool)
    limit = np.float32(3 * tolerance**2)
    second_channels = np.ascontiguousarray(second).reshape(3, -1)
    _compare_colours(first.reshape(3, -1), second_channels, limit, mask.ravel())
    return mask


def render_red_mask(mask: BoolArray) -> IndexedImage:
    """Render `mask` as red on white."""
    return IndexedImage(mask.view(np.uint8), _RGB_CUBE_CORNERS[:, [7, 4]])


def scale_hsl(planes: Planes, lightness_factor: float, saturation_factor: float) -> Planes:
    """Multiply HSL lightness by `lightness_factor` and saturation by `saturation_factor`."""
    out = np.empty_like(planes)
    red, green, blue = planes.reshape(3, -1)
    lightness, chroma_gain = _compute_chroma_gain(
        red, green, blue, np.float32(lightness_factor), np.float32(saturation_factor)
    )
    for plane, out_plane in zip(planes, out, strict=True):
        _rescale_channel(
            plane.ravel(), lightness, chroma_gain, np.float32(lightness_factor), out_plane.ravel()
        )
    return out


@njit(cache=True)
def _multiply_and_wrap(values: FloatArray, factor: np.float32) -> FloatArray:
    out = np.empty(values.size, np.float32)
    for i in range(values.size):
        product = factor * values[i]
        out[i] = product - np.ceil(product) + np.float32(1)
    return out


@njit(cache=True)
def _compare_colours(
    first: FloatArray, second: FloatArray, limit: np.float32, out: BoolArray
) -> None:
    """Set `out` where the squared distance exceeds `limit`. `second` may have a single column."""
    if second.shape[1] == 1:
        red, green, blue = second[0, 0], second[1, 0], second[2, 0]
        for i in range(out.size):
            out[i] = (
                _sum_squares(first[0, i] - red, first[1, i] - green, first[2, i] - blue) > limit
            )
    else:
        for i in range(out.size):
            red, green, blue = second[0, i], second[1, i], second[2, i]
            out[i] = (
                _sum_squares(first[0, i] - red, first[1, i] - green, first[2, i] - blue) > limit
            )


@njit(inline="always")
def _sum_squares(x: np.float32, y: np.float32, z: np.float32) -> np.float32:
    return x * x + y * y + z * z


@njit(cache=True, error_model="numpy")
def _compute_chroma_gain(
    red: FloatArray,
    green: FloatArray,
    blue: FloatArray,
    lightness_factor: np.float32,
    saturation_factor: np.float32,
) -> tuple[FloatArray, FloatArray]:
    """Return each pixel's HSL lightness, and the factor by which its chroma changes."""
    lightness, gain = np.empty(red.size, np.float32), np.empty(red.size, np.float32)
    one = np.float32(1)
    for i in range(red.size):
        source = (max(red[i], green[i], blue[i]) + min(red[i], green[i], blue[i])) / np.float32(2)
        target = lightness_factor * source
        lightness[i] = source
        gain[i] = (
            saturation_factor * min(target, one - target) / max(min(source, one - source), _EPSILON)
        )
    return lightness, gain


@njit(cache=True)
def _rescale_channel(
    values: FloatArray,
    lightness: FloatArray,
    gain: FloatArray,
    lightness_factor: np.float32,
    out: FloatArray,
) -> None:
    for i in range(values.size):
        out[i] = lightness_factor * lightness[i] + (values[i] - lightness[i]) * gain[i]
