"""Two-tone error diffusion along a Hilbert curve (Riemersma 1998)."""

from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vasari.ingest.compression.octree import compute_palette
from vasari.ingest.compression.pixel_formats import Planes, count_levels, to_uint16
from vasari.records.arrays import BoolArray, FloatArray

_MAX_CURVE_ORDER = 9  # a larger image is tiled with several curves
_ERROR_WEIGHT = np.float32(0.523)  # weight of the latest error in the exponential moving average


def dither_grey(grey: Planes) -> BoolArray:
    """Stretch the contrast of `grey`, quantise it to two tones, and dither it.

    Parameters
    ----------
    grey : ndarray of shape (1, rows, cols)
        Grey levels in 0-1.

    Returns
    -------
    ndarray of bool, shape (1, rows, cols)
        True where the lighter tone is chosen.
    """
    ranks = [int(0.0015 * grey.size), int(0.9995 * grey.size)]
    cumulative_counts = np.cumsum(count_levels(to_uint16(grey).ravel()), dtype=np.int32)
    levels = np.searchsorted(cumulative_counts, ranks, "right")
    black, white = levels.astype(np.float32) / np.float32(65535)
    if white > black:
        grey = np.clip((grey - black) / (white - black), 0, 1)
    tones = compute_palette(grey, 2)
    order = min(max(grey.shape).bit_length(), _MAX_CURVE_ORDER)
    curve = build_hilbert_curve(order)
    return _apply_error_diffusion(grey[0], tones.min(), tones.max(), *curve, 2**order)[None]


@cache
def build_hilbert_curve(order: int) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """Return the rows and columns along a Hilbert curve through a square of side `2 ** order`.

    The curve starts at the top left corner and ends at the top right one.
    """
    if order == 0:
        return np.zeros(1, np.uint16), np.zeros(1, np.uint16)
    rows, cols = build_hilbert_curve(order - 1)
    half_side = 2 ** (order - 1)
    return (
        np.concatenate([cols, rows + half_side, rows + half_side, half_side - 1 - cols]),
        np.concatenate([rows, cols, cols + half_side, 2 * half_side - 1 - rows]),
    )


@njit(cache=True)
def _apply_error_diffusion(
    grey: FloatArray,
    dark_tone: np.float32,
    light_tone: np.float32,
    curve_rows: NDArray[np.uint16],
    curve_cols: NDArray[np.uint16],
    tile_size: int,
) -> BoolArray:
    out = np.empty(grey.shape, np.bool_)
    threshold, carry = (dark_tone + light_tone) / np.float32(2), np.float32(0)
    for top in range(0, grey.shape[0], tile_size):
        for left in range(0, grey.shape[1], tile_size):
            for step in range(curve_rows.size):
                row, col = top + curve_rows[step], left + curve_cols[step]
                if row < grey.shape[0] and col < grey.shape[1]:
                    value = min(max(grey[row, col] + carry, np.float32(0)), np.float32(1))
                    out[row, col] = value > threshold
                    error = value - (light_tone if value > threshold else dark_tone)
                    carry = _ERROR_WEIGHT * error + (np.float32(1) - _ERROR_WEIGHT) * carry
    return out
