"""Resizing with ImageMagick's filters, which neither OpenCV nor Pillow offers in full."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from vasari.compiler_hints import njit_without_allocation
from vasari.ingest.compression.pixel_formats import Planes
from vasari.records.arrays import FloatArray, IntArray


class ResamplingFilter(NamedTuple):
    """A resampling kernel and its support.

    Attributes
    ----------
    compute_weights : callable
        Returns the weight of each source pixel, given its `distance` from an output pixel and the
        `step` between output pixels, both in source pixels.
    support : int
        The radius beyond which weights are 0, in the larger of a source and an output pixel.
    """

    compute_weights: Callable[[FloatArray, float], FloatArray]
    support: int


def _compute_mitchell_weights(distance: FloatArray, step: float) -> FloatArray:
    x = distance / max(step, 1)
    inner = (7 * x - 12) * x * x + 16 / 3
    outer = ((-7 / 3 * x + 12) * x - 20) * x + 32 / 3
    return np.where(x < 1, inner, outer) * (x < 2)


def _compute_lanczos_weights(distance: FloatArray, step: float) -> FloatArray:
    x = distance / max(step, 1)
    return np.sinc(x) * np.sinc(x / 3) * (x < 3)


def _compute_area_weights(distance: FloatArray, step: float) -> FloatArray:
    return np.clip((step + 1) / 2 - distance, 0, min(step, 1))


MITCHELL = ResamplingFilter(_compute_mitchell_weights, 2)
"""The Mitchell-Netravali cubic with B = C = 1/3. It blurs even if the size is unchanged."""

LANCZOS = ResamplingFilter(_compute_lanczos_weights, 3)
"""The three-lobed Lanczos kernel."""

AREA = ResamplingFilter(_compute_area_weights, 1)
"""Weights each source pixel by its overlap with the output pixel."""


def resize_planes(planes: Planes, rows: int, cols: int, resampling: ResamplingFilter) -> Planes:
    """Resize `planes` to `rows` by `cols` with the filter `resampling`, and clip to 0-1."""
    row_taps = _compute_taps(planes.shape[1], rows, resampling)
    col_taps = _compute_taps(planes.shape[2], cols, resampling)
    out = np.empty((len(planes), rows, cols), np.float32)
    for plane, out_plane in zip(planes, out, strict=True):
        if rows < len(plane):  # order the passes so that the smaller arrays are transposed
            transposed = _transpose_plane(_resample_rows(plane, row_taps))
            cv2.transpose(_resample_rows(transposed, col_taps), out_plane)
        else:
            transposed = _resample_rows(_transpose_plane(plane), col_taps)
            _sum_weighted_rows(_transpose_plane(transposed), *row_taps, out_plane)
    return np.clip(out, 0, 1, out=out)


def _resample_rows(plane: FloatArray, taps: tuple[IntArray, FloatArray]) -> FloatArray:
    out = np.empty((len(taps[0]), plane.shape[1]), np.float32)
    _sum_weighted_rows(plane, *taps, out)
    return out


def _transpose_plane(plane: FloatArray) -> FloatArray:
    """Return a transposed copy of `plane`. OpenCV makes one several times faster than NumPy."""
    return np.asarray(cv2.transpose(plane), np.float32)


@lru_cache(maxsize=1024)  # about 15 MB. Canvases have few distinct sides, so images share entries.
def _compute_taps(
    source_size: int, target_size: int, resampling: ResamplingFilter
) -> tuple[IntArray, FloatArray]:
    """Return each output pixel's first source index, and the weights from that index on.

    The weights are normalised, 0 outside the source, and padded with 0 to a multiple of four.
    """
    step = source_size / target_size
    radius = resampling.support * max(step, 1)
    centres = (np.arange(target_size)[:, None] + 0.5) * step - 0.5
    indices = np.ceil(centres - radius).astype(np.int64) + np.arange(int(2 * radius) + 1)
    in_bounds = (indices >= 0) & (indices < source_size)
    weights = resampling.compute_weights(abs(indices - centres), step) * in_bounds
    padded_weights = np.zeros((target_size, -(-weights.shape[1] // 4) * 4), np.float32)
    padded_weights[:, : weights.shape[1]] = weights / weights.sum(axis=1, keepdims=True)
    return indices[:, 0].copy(), padded_weights


@njit_without_allocation
def _sum_weighted_rows(
    plane: FloatArray, first_indices: IntArray, weights: FloatArray, out: FloatArray
) -> None:
    """Set each row of `out` to a weighted sum of consecutive rows of `plane`, four at a time."""
    last_row = len(plane) - 1
    for row in range(len(out)):
        out_row = out[row]
        for col in range(out_row.size):
            out_row[col] = 0
        for tap in range(0, weights.shape[1], 4):
            tap_weights, index = weights[row, tap:], first_indices[row] + tap
            w0, w1, w2, w3 = tap_weights[0], tap_weights[1], tap_weights[2], tap_weights[3]
            if w0 == w1 == w2 == w3 == 0:
                continue
            row0 = plane[min(max(index, 0), last_row)]
            row1 = plane[min(max(index + 1, 0), last_row)]
            row2 = plane[min(max(index + 2, 0), last_row)]
            row3 = plane[min(max(index + 3, 0), last_row)]
            for col in range(out_row.size):
                out_row[col] = (
                    out_row[col] + w0 * row0[col] + w1 * row1[col] + w2 * row2[col] + w3 * row3[col]
                )
