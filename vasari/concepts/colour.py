"""Colour space conversions, and the perceived heat and weight of a colour.

In every array of colours, the last axis holds the three channels.
"""

import numpy as np
from numpy.typing import ArrayLike

from vasari.records.arrays import FloatArray

_SRGB_TO_XYZ = np.array(
    [
        [0.412453, 0.357580, 0.180423],
        [0.212671, 0.715160, 0.072169],
        [0.019334, 0.119193, 0.950227],
    ]
)
# XYZ as fractions of the D65 white point.
_RGB_TO_RELATIVE_XYZ = _SRGB_TO_XYZ / _SRGB_TO_XYZ.sum(axis=1, keepdims=True)
_RELATIVE_XYZ_TO_RGB = np.linalg.inv(_RGB_TO_RELATIVE_XYZ)
_LAB_DELTA = 6 / 29  # where the CIELAB function changes from linear to a cube root
_NEUTRAL_CHROMA = 5.0
_MIN_HSL_SPAN = 0.2


def rgb_to_lab(rgb: ArrayLike) -> FloatArray:
    """Convert `rgb`, sRGB in 0-1, to CIELAB (D65)."""
    encoded = np.asarray(rgb, dtype=float)
    linear = np.where(
        encoded > 0.04045, ((np.abs(encoded) + 0.055) / 1.055) ** 2.4, encoded / 12.92
    )
    xyz = linear @ _RGB_TO_RELATIVE_XYZ.T
    root = np.where(xyz > _LAB_DELTA**3, np.cbrt(xyz), xyz / (3 * _LAB_DELTA**2) + 4 / 29)
    x, y, z = np.moveaxis(root, -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def _lab_to_linear_rgb(lab: ArrayLike) -> FloatArray:
    lightness, a, b = np.moveaxis(np.asarray(lab, dtype=float), -1, 0)
    y = (lightness + 16) / 116
    root = np.stack([y + a / 500, y, y - b / 200], axis=-1)
    xyz = np.where(root > _LAB_DELTA, root**3, 3 * _LAB_DELTA**2 * (root - 4 / 29))
    return xyz @ _RELATIVE_XYZ_TO_RGB.T


def lab_to_rgb(lab: ArrayLike) -> FloatArray:
    """Convert `lab` to sRGB in 0-1, clipping colours outside the gamut."""
    linear = np.clip(_lab_to_linear_rgb(lab), 0, 1)
    return np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


def lab_to_hex(lab: ArrayLike) -> list[str]:
    """Convert `lab` to a flat list of CSS hex codes.

    Examples
    --------
    >>> lab_to_hex([[100, 0, 0], [53.24, 80.09, 67.2]])
    ['#ffffff', '#ff0000']
    """
    rgb_bytes = np.rint(255 * lab_to_rgb(np.reshape(lab, (-1, 3)))).astype(np.uint8)
    return [f"#{colour.tobytes().hex()}" for colour in rgb_bytes]


def lab_to_lch(lab: ArrayLike) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Convert `lab` to lightness, chroma, and hue angle in degrees from 0 to 360."""
    lightness, a, b = np.moveaxis(np.asarray(lab, dtype=float), -1, 0)
    return lightness, np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360


def lch_to_lab(lightness: ArrayLike, chroma: ArrayLike, hue: ArrayLike) -> FloatArray:
    """Convert `lightness`, `chroma` and `hue` in degrees, broadcast together, to CIELAB."""
    angle, radius = np.radians(hue), np.asarray(chroma)
    channels = np.broadcast_arrays(lightness, radius * np.cos(angle), radius * np.sin(angle))
    return np.stack(channels, axis=-1)


def find_max_chroma(lightness: FloatArray, hue: FloatArray) -> FloatArray:
    """Return the highest integer chroma inside the sRGB gamut at each `lightness` and `hue`."""
    linear = _lab_to_linear_rgb(lch_to_lab(lightness[..., None], np.arange(1, 135), hue[..., None]))
    in_gamut = ((linear >= 0) & (linear <= 1)).all(axis=-1)
    return in_gamut.cumprod(axis=-1).sum(axis=-1).astype(float)


def rgb_to_hsl(rgb: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Convert `rgb`, sRGB in 0-1, to hue in degrees, saturation and lightness.

    Standard HSL gives (255, 254, 254) full saturation. In this variant, where lightness is below
    0.1 or above 0.9, saturation falls to 0 with the chroma. Elsewhere it equals standard HSL.
    """
    red, green, blue = np.moveaxis(rgb, -1, 0)
    high, low = rgb.max(axis=-1), rgb.min(axis=-1)
    chroma = np.maximum(high - low, 1e-12)
    sextant = np.select(
        [high == red, high == green],
        [(green - blue) / chroma, 2 + (blue - red) / chroma],
        4 + (red - green) / chroma,
    )
    span = np.maximum(1 - np.abs(high + low - 1), _MIN_HSL_SPAN)
    return 60 * sextant % 360, (high - low) / span, (high + low) / 2


def compute_colour_heat(lab: ArrayLike) -> FloatArray:
    """Score the perceived warmth of `lab`: -0.5 for greys, highest for saturated orange-red.

    References
    ----------
    Ou, Luo, Woodcock and Wright (2004), A study of colour emotion and colour preference, part I.
    """
    _, chroma, hue = lab_to_lch(lab)
    return -0.5 + 0.02 * chroma**1.07 * np.cos(np.radians(hue - 50))


def compute_colour_weight(lab: ArrayLike) -> FloatArray:
    """Score the perceived weight of `lab`: -1.8 for white, 2.2 for black.

    The formula is from the study cited in `compute_colour_heat`. Unlike it, this fades the hue term
    out below a chroma of 5, because the hue of a grey is noise.
    """
    lightness, chroma, hue = lab_to_lch(lab)
    hue_factor = np.minimum(chroma / _NEUTRAL_CHROMA, 1)
    return -1.8 + 0.04 * (100 - lightness) + 0.45 * hue_factor * np.cos(np.radians(hue - 100))
