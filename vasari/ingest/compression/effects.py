"""Geometric warps, pixel permutations and noise. All are deterministic."""

from functools import cache

import cv2
import numpy as np
from numba import njit

from vasari.ingest.compression.pixel_formats import IndexedImage, Planes, apply_per_plane
from vasari.ingest.compression.resample import MITCHELL, resize_planes
from vasari.records.arrays import FloatArray, IntArray, PixelArray

_MAX_PIXELS = 2**18
_STRIP_WIDTH = 8


def deskew_and_zoom(planes: Planes, dark_threshold: float, crop_fraction: float) -> Planes:
    """Rotate `planes` to undo its skew, then enlarge the central `crop_fraction` of each side.

    `dark_threshold` is passed to `estimate_skew`.
    """
    rows, cols = planes.shape[1:]
    height, width = round(crop_fraction * rows), round(crop_fraction * cols)
    centre = ((cols - 1) / 2, (rows - 1) / 2)
    matrix = cv2.getRotationMatrix2D(centre, estimate_skew(planes, dark_threshold), 1)
    matrix[:, 2] -= (cols - width) // 2, (rows - height) // 2
    cropped = [
        cv2.warpAffine(plane, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
        for plane in planes
    ]
    return resize_planes(np.stack(cropped), rows, cols, MITCHELL)


def estimate_skew(planes: Planes, dark_threshold: float) -> float:
    """Estimate the clockwise skew of `planes` in degrees, up to 7 either way.

    The skew is the angle at which the count of dark pixels changes most from row to row. A pixel
    is dark if any of its channels is below `dark_threshold`.
    """
    rows, cols = planes.shape[1:]
    strip_count = -(-cols // _STRIP_WIDTH)
    dark_mask = np.zeros((strip_count * _STRIP_WIDTH, rows), np.uint8)
    dark_mask[:cols] = cv2.transpose((planes.min(axis=0) < dark_threshold).view(np.uint8))
    dark_counts = dark_mask.reshape(strip_count, _STRIP_WIDTH, rows).sum(axis=1, dtype=np.int16)
    row_deltas = np.diff(dark_counts)  # before shearing, so that the image border adds nothing
    span = max(2, 1 << (strip_count - 1).bit_length())
    return float(np.degrees(np.arctan(_find_best_shear(row_deltas, span) / (span * _STRIP_WIDTH))))


def apply_implosion(planes: Planes, amount: float) -> Planes:
    """Warp the inscribed ellipse of `planes` towards its centre, with strength `amount`."""
    rows, cols = planes.shape[1:]
    y = np.arange(rows, dtype=np.float32)[:, None] - rows / 2
    x = np.arange(cols, dtype=np.float32) - cols / 2
    radius = np.sqrt((2 * x / cols) ** 2 + (2 * y / rows) ** 2).clip(1e-6, 1)
    stretch = np.exp(-amount * np.log(np.sin(np.pi / 2 * radius)))
    source_maps = (x * stretch + cols / 2, y * stretch + rows / 2)
    return apply_per_plane(
        cv2.remap, planes, *source_maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def add_noise(planes: Planes) -> Planes:
    """Multiply each value of `planes` by a normal deviate of mean 1 and standard deviation 0.25."""
    return planes * _get_noise_factors()[: planes.size].reshape(planes.shape)


def shuffle_pixels(pixels: PixelArray) -> PixelArray:
    """Reorder `pixels` by a fixed random permutation, the same in every channel."""
    permutation = _get_permutation()
    permutation = np.compress(permutation < pixels[0].size, permutation)
    return np.stack([plane.take(permutation) for plane in pixels]).reshape(pixels.shape)


def draw_colour_stripes(image: IndexedImage) -> IndexedImage:
    """Draw a vertical stripe per colour of `image`, as wide as it is frequent, widest first."""
    counts = np.bincount(image.indices.ravel())
    order = np.argsort(-counts, kind="stable").astype(np.uint8)
    rows = len(image.indices)
    stripe_row = np.repeat(order, np.rint(counts[order] / rows).astype(int))
    return IndexedImage(np.tile(stripe_row, (rows, 1)), image.palette)


@cache
def _get_noise_factors() -> FloatArray:
    return 1 + 0.25 * np.random.default_rng(0).standard_normal(3 * _MAX_PIXELS, np.float32)


@cache
def _get_permutation() -> IntArray:
    return np.random.default_rng(0).permutation(_MAX_PIXELS)


@njit(cache=True)
def _find_best_shear(row_deltas: IntArray, span: int) -> int:
    """Return the shear, in rows per `span` strips, whose projection has the largest sum of squares.

    Shears are tried in order of magnitude, so the smallest wins a tie.
    """
    strip_count, rows = row_deltas.shape
    projection = np.empty(rows + 2 * span, np.int16)
    best_shear, max_energy = 0, -1
    for index in range(1, 2 * span):
        shear = index // 2 if index % 2 else -(index // 2)
        projection[:] = 0
        for strip in range(strip_count):
            shifted = projection[span - round(shear * strip / (span - 1)) :]
            deltas = row_deltas[strip]
            for row in range(rows):
                shifted[row] += deltas[row]
        energy = 0
        for row in range(projection.size):
            energy += projection[row] * projection[row]
        if energy > max_energy:
            best_shear, max_energy = shear, energy
    return best_shear
