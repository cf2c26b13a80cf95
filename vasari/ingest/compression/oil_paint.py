"""The oil-paint effect: a mode filter with running histograms (Perreault and Hébert 2007)."""

import numpy as np
from numba import njit

from vasari.ingest.compression.pixel_formats import Planes, to_grey, to_pixels, to_uint8
from vasari.records.arrays import IntArray, PixelArray

_RADIUS = 5
_WINDOW_SIZE = 2 * _RADIUS + 1


def apply_oil_paint(planes: Planes) -> PixelArray:
    """Give each pixel the colour of the last pixel in its window that has the modal grey level.

    If several grey levels are equally frequent, the lightest is the mode.
    """
    source_indices = _find_modal_pixels(_pad_plane(to_uint8(to_grey(planes))[0]))
    return np.stack([_pad_plane(plane).take(source_indices) for plane in to_pixels(planes)])


def _pad_plane(plane: PixelArray) -> PixelArray:
    return np.pad(plane, _RADIUS, "edge")


@njit(cache=True)
def _find_modal_pixels(grey: PixelArray) -> IntArray:
    """Return the flat index into the padded `grey` of the last modal pixel of each window.

    A window histogram entry packs the count in its high byte and the grey level in its low byte,
    so the largest entry identifies the mode.
    """
    rows, cols = grey.shape
    out = np.empty((rows - _WINDOW_SIZE + 1, cols - _WINDOW_SIZE + 1), np.int64)
    column_histograms = np.zeros((cols + _WINDOW_SIZE, 256), np.uint16)
    last_indices = np.zeros((256, cols), np.int32)
    window_histogram = np.empty(256, np.uint16)
    for row in range(rows):
        for col in range(cols):
            column_histograms[col + _WINDOW_SIZE, grey[row, col]] += 256
            last_indices[grey[row, col], col] = row * cols + col
            if row >= _WINDOW_SIZE:
                column_histograms[col + _WINDOW_SIZE, grey[row - _WINDOW_SIZE, col]] -= 256
        if row < _WINDOW_SIZE - 1:
            continue
        for level in range(256):
            window_histogram[level] = level
        for col in range(cols):
            mode = np.uint16(0)
            for level in range(256):
                entry = np.uint16(
                    window_histogram[level]
                    + column_histograms[col + _WINDOW_SIZE, level]
                    - column_histograms[col, level]
                )
                window_histogram[level] = entry
                mode = max(mode, entry)
            if col >= _WINDOW_SIZE - 1:
                last_index = np.int32(0)
                for offset in range(_WINDOW_SIZE):
                    last_index = max(last_index, last_indices[mode & 255, np.uint64(col - offset)])
                out[row - _WINDOW_SIZE + 1, col - _WINDOW_SIZE + 1] = last_index
    return out
