"""Neighbourhood filters. Borders replicate the edge pixel, and results may lie outside 0-1."""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vasari.ingest.compression.pixel_formats import Planes, apply_per_plane, count_levels, to_uint16
from vasari.ingest.compression.resample import AREA, resize_planes
from vasari.records.arrays import FloatArray, IntArray, PixelArray

_BORDER_MODE = cv2.BORDER_REPLICATE

# The top left entry is positive in the paper's program, and that kernel defines the feature.
_OUTLINE_KERNEL = np.array(
    [
        [10, -5, -2, -1, -2, -5, -10],
        [-5, 0, 3, 4, 3, 0, -5],
        [-2, 3, 6, 7, 6, 3, -2],
        [-1, 4, 7, 8, 7, 4, -1],
        [-2, 3, 6, 7, 6, 3, -2],
        [-5, 0, 3, 4, 3, 0, -5],
        [-10, -5, -2, -1, -2, -5, -10],
    ]
)


def blur_planes(planes: Planes, radius: int, sigma: float) -> Planes:
    """Apply a Gaussian of standard deviation `sigma`, truncated at `radius` pixels.

    Each tap is the sum of three samples across its pixel.
    """
    offsets = np.arange(-3 * radius - 1, 3 * radius + 2) / 3
    taps = np.exp(-(offsets**2) / (2 * sigma**2)).reshape(-1, 3).sum(axis=1)
    return _apply_separable_filter(planes, taps)


def apply_edge_filter(planes: Planes, radius: int) -> Planes:
    """Sum the differences between each pixel and the others within `radius` rows and columns."""
    window_size = 2 * radius + 1
    response = subtract_local_mean(planes, window_size)
    response *= window_size**2
    return response


def subtract_local_mean(planes: Planes, window_size: int) -> Planes:
    """Subtract from each pixel the mean of the square of side `window_size` around it."""
    mean = apply_per_plane(cv2.blur, planes, (window_size, window_size), borderType=_BORDER_MODE)
    return np.subtract(planes, mean, out=mean)


def apply_outline_filter(planes: Planes) -> Planes:
    """Convolve `planes` twice with a high-gain band-pass kernel, clipping after each pass."""
    for _ in range(2):
        planes = _apply_kernel(planes, _OUTLINE_KERNEL[::-1, ::-1])
        np.clip(planes, 0, 1, out=planes)
    return planes


def apply_maximum_filter(pixels: PixelArray, window_size: int) -> PixelArray:
    """Replace each value with the maximum of the square of side `window_size` around it."""
    return apply_per_plane(cv2.dilate, pixels, np.ones((window_size, window_size), np.uint8))


def pixelate_planes(planes: Planes, block_size: int) -> Planes:
    """Average `planes` over blocks of about `block_size` pixels a side, keeping its shape."""
    rows, cols = planes.shape[1:]
    scale = min(max(rows // block_size, 1) / rows, max(cols // block_size, 1) / cols)
    reduced = resize_planes(planes, max(round(rows * scale), 1), max(round(cols * scale), 1), AREA)
    return resize_planes(reduced, rows, cols, AREA)


def apply_relief_filter(planes: Planes) -> Planes:
    """Compute a difference of Gaussians of `planes`, with a bias of 0.2."""
    blurred = _apply_separable_filter(planes, np.exp(-(np.arange(-7, 8) ** 2) / 8))
    return 0.2 + 2.083 * (blurred - planes)


def apply_prewitt_filter(planes: Planes) -> Planes:
    """Compute the horizontal Prewitt gradient of `planes`, with a bias of 0.1."""
    return 0.1 + _apply_kernel(planes, np.array([[-1, 0, 1]] * 3))


def apply_emboss_filter(planes: Planes, sigma: float) -> Planes:
    """Sharpen `planes` along the anti-diagonal at scale `sigma`, then equalise its histogram."""
    taps = -np.exp(-(np.arange(-4, 5) ** 2) / sigma**2)
    taps[4] = 1
    return equalise_histogram(_apply_kernel(planes, np.fliplr(np.diag(taps / taps.sum()))))


def equalise_histogram(planes: Planes) -> Planes:
    """Equalise the 16-bit histogram of each channel. A constant channel is unchanged."""
    out = np.empty_like(planes)
    for levels, out_plane in zip(to_uint16(planes), out, strict=True):
        _equalise_channel(levels.ravel(), count_levels(levels.ravel()), out_plane.ravel())
    return out


def _apply_separable_filter(planes: Planes, taps: FloatArray) -> Planes:
    """Filter rows and columns with `taps`, normalised to sum to 1."""
    taps = (taps / taps.sum()).astype(np.float32)
    return apply_per_plane(cv2.sepFilter2D, planes, -1, taps, taps, borderType=_BORDER_MODE)


def _apply_kernel(planes: Planes, kernel: NDArray[np.number]) -> Planes:
    """Cross-correlate each plane with `kernel`."""
    return apply_per_plane(
        cv2.filter2D, planes, -1, kernel.astype(np.float32), borderType=_BORDER_MODE
    )


@njit(cache=True)
def _equalise_channel(levels: NDArray[np.uint16], counts: IntArray, out: FloatArray) -> None:
    if counts[levels[0]] == levels.size:
        out[:] = levels[0] / 65535
        return
    scale = np.float32(1 / (levels.size - counts[0]))
    counts[0] = 0
    for level in range(1, 65536):
        counts[level] += counts[level - 1]
    for i in range(levels.size):
        out[i] = np.float32(counts[levels[i]]) * scale
