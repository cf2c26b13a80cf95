"""Conversion from the colour space and bit depth of a file to 8-bit sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps
from PIL.TiffImagePlugin import TiffImageFile

from vasari.records.arrays import PixelArray

type ImageConverter = Callable[[Image.Image], Image.Image]

_HIGH_DEPTH_GREY_MODES = ("I", "F")


def scale_to_uint8(samples: NDArray[Any], white_level: float | None = None) -> PixelArray:
    """Scale `samples` so that `white_level`, by default inferred from their range, becomes 255."""
    scaled = np.nan_to_num(samples.astype(np.float32), copy=False, posinf=0)
    is_float = samples.dtype.kind == "f"
    scaled *= 255 / (white_level or _infer_white_level(float(scaled.max()), is_float))
    return np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)


def make_mode_converter(image: Image.Image) -> ImageConverter:
    """Return a function that converts any crop of `image` to opaque 8-bit L, RGB or CMYK.

    The file's ICC profile still applies to the result. Transparency is composited onto white.
    """
    if image.mode.startswith(_HIGH_DEPTH_GREY_MODES):
        return _make_grey_converter(image)
    mode = "L" if image.mode in {"1", "L", "LA"} else "CMYK" if image.mode == "CMYK" else "RGB"
    if image.has_transparency_data:
        return lambda crop: _flatten_onto_white(crop.convert("RGBA")).convert(mode)
    return lambda crop: crop if crop.mode == mode else crop.convert(mode)


def to_srgb(image: Image.Image, icc_profile: bytes | None) -> Image.Image:
    """Convert an 8-bit L, RGB or CMYK `image` from `icc_profile` to sRGB.

    As in an image viewer, a profile that is corrupt or does not match the mode is ignored.
    """
    transform = (
        _build_srgb_transform(icc_profile, image.mode) if isinstance(icc_profile, bytes) else None
    )
    return transform.apply(image) if transform else image.convert("RGB")


def _infer_white_level(max_value: float, is_float: bool) -> float:
    """Infer the sample value of white from `max_value`.

    A file does not record whether floats range to 1, 255 or 65,535, and highlights may overshoot.
    """
    if is_float:
        return 1 if max_value < 8 else 255 if max_value < 512 else 65535
    return next((level for level in (255, 65535, 2**31) if max_value <= level), 2**32)


def _make_grey_converter(image: Image.Image) -> ImageConverter:
    tags = image.tag_v2 if isinstance(image, TiffImageFile) else {}
    if image.mode.startswith("I;16"):
        white_level = 2 ** tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
    else:
        sample = np.asarray(image.resize((512, 512), Image.Resampling.NEAREST))
        white_level = _infer_white_level(np.nan_to_num(sample, posinf=0).max(), image.mode == "F")
    is_inverted = tags.get(ExifTags.Base.PhotometricInterpretation) == 0  # WhiteIsZero

    def convert_crop(crop: Image.Image) -> Image.Image:
        grey = Image.fromarray(scale_to_uint8(np.asarray(crop), white_level))
        return ImageOps.invert(grey) if is_inverted else grey

    return convert_crop


def _flatten_onto_white(rgba: Image.Image) -> Image.Image:
    background = Image.new("RGB", rgba.size, "white")
    background.paste(rgba, mask=rgba)
    return background


@lru_cache(maxsize=8)
def _build_srgb_transform(icc_profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return the transform to sRGB, or None if it is invalid or would add only rounding noise."""
    try:
        srgb = ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(io.BytesIO(icc_profile), srgb, mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    noise = np.random.default_rng(0).bytes(32 * 32 * len(mode))
    probe = Image.frombytes(mode, (32, 32), noise)
    difference = np.asarray(transform.apply(probe), np.int16) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(difference).mean() > 0.25 else None
