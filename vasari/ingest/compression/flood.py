"""Flood fills and masks, painted in a colour that is absent from the image."""

import cv2
import numpy as np

from vasari.ingest.compression.colour_operators import compute_difference_mask
from vasari.ingest.compression.pixel_formats import Planes
from vasari.records.arrays import BoolArray, PixelArray

type SeedPoints = tuple[tuple[float, float], ...]
"""Points (x, y), as fractions of the width and height."""

CENTRE_SEEDS: SeedPoints = ((1 / 2, 1 / 2),)
THIRDS_SEEDS: SeedPoints = ((1 / 3, 1 / 3), (2 / 3, 1 / 3), (1 / 3, 2 / 3), (2 / 3, 2 / 3))
CORNER_SEEDS: SeedPoints = ((0, 0), (1, 1), (0, 1), (1, 0))

# In order of preference: green, magenta, white, black, blue, red, cyan, yellow.
_FILL_COLOURS = 255 * np.array(
    [(0, 1, 0), (1, 0, 1), (1, 1, 1), (0, 0, 0), (0, 0, 1), (1, 0, 0), (0, 1, 1), (1, 1, 0)],
    np.uint8,
).reshape(8, 3, 1, 1)


def choose_fill_colour(pixels: PixelArray) -> PixelArray:
    """Return the first pure colour that covers at most 0.1% of `pixels`, or green if none does."""
    for colour in _FILL_COLOURS:
        matches = pixels == colour
        if np.count_nonzero(matches[0] & matches[1] & matches[2]) <= 0.001 * matches[0].size:
            return colour
    return _FILL_COLOURS[0]


def paint_mask(pixels: PixelArray, mask: BoolArray, colour: PixelArray) -> PixelArray:
    """Return a copy of `pixels` with `colour`, of shape (3, 1, 1), wherever `mask` is true."""
    mask_bytes = -mask.view(np.uint8)  # 255 where true
    return pixels & ~mask_bytes | colour & mask_bytes


def make_disc_mask(rows: int, cols: int, diameter: float) -> BoolArray:
    """Mask a centred disc whose `diameter` is a fraction of the shorter side."""
    y = np.arange(rows, dtype=np.float32)[:, None] - (rows - 1) / 2
    x = np.arange(cols, dtype=np.float32) - (cols - 1) / 2
    return x**2 <= (diameter * min(rows, cols) / 2) ** 2 - y**2


def compute_flood_mask(planes: Planes, seeds: SeedPoints, tolerance: float) -> BoolArray:
    """Flood from each of `seeds` in turn, over unfilled pixels within `tolerance` of its colour."""
    rows, cols = planes.shape[1:]
    filled = np.zeros((rows, cols), bool)
    for x, y in seeds:
        row, col = min(int(y * rows), rows - 1), min(int(x * cols), cols - 1)
        if not filled[row, col]:
            is_blocked = compute_difference_mask(planes, planes[:, row, col], tolerance) | filled
            state = is_blocked.view(np.uint8)
            cv2.floodFill(state, None, (col, row), (2,))  # 0 is open, 1 blocked, 2 reached
            filled |= state == 2
    return filled
