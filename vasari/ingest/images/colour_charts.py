"""Detection of colour charts and grey scales that were photographed beside a painting."""

import cv2
import numpy as np

from vasari.records.arrays import FloatArray, IntArray, PixelArray

_MIN_PATCHES = 5
_MARGIN_FRACTION = 0.25  # a chart lies within this fraction of a side from the image's edge


def has_colour_chart(rgb: PixelArray) -> bool:
    """Return whether a row of equal patches near an edge of `rgb` forms a hue or grey scale.

    The longer side of `rgb` should be about 400 pixels. If the centre has patches of the same size,
    they are taken for a painted grid.
    """
    centres, sizes = _find_uniform_rectangles(rgb)
    relative_centres = centres / rgb.shape[1::-1]
    is_central = (np.abs(relative_centres - 0.5) < 0.5 - _MARGIN_FRACTION).all(axis=1)
    colours = rgb[centres[:, 1].astype(int), centres[:, 0].astype(int)]
    for patch in np.flatnonzero(~is_central)[:200]:
        is_same_size = (np.abs(sizes - sizes[patch]) <= 1 + 0.15 * sizes[patch]).all(axis=1)
        if is_same_size.sum() < _MIN_PATCHES or (is_same_size & is_central).sum() >= 3:
            continue
        for axis, cross_axis in ((0, 1), (1, 0)):
            is_aligned = np.abs(centres[:, cross_axis] - centres[patch, cross_axis]) <= 3
            indices = np.flatnonzero(is_same_size & is_aligned)
            indices = indices[np.argsort(centres[indices, axis])]
            positions, patch_size = centres[indices, axis], sizes[patch, axis]
            if _is_evenly_spaced(positions, patch_size) and _is_colour_scale(colours[indices]):
                return True
    return False


def _find_uniform_rectangles(rgb: PixelArray) -> tuple[FloatArray, IntArray]:
    """Return the centres and sizes, as (x, y), of small axis-aligned rectangles of one colour."""
    gradient = cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    uniform_mask = cv2.inRange(gradient, np.zeros(3), np.full(3, 9.0))
    _, _, stats, centres = cv2.connectedComponentsWithStats(uniform_mask, connectivity=4)
    sizes, areas = np.asarray(stats[1:, 2:4], np.int32), stats[1:, 4]
    short_side, long_side = sizes.min(axis=1), sizes.max(axis=1)
    is_patch = (short_side >= 4) & (long_side <= np.minimum(4 * short_side, 0.15 * max(rgb.shape)))
    is_patch &= areas >= 0.75 * short_side * long_side
    return np.asarray(centres[1:][is_patch], np.float64), sizes[is_patch]


def _is_evenly_spaced(positions: FloatArray, patch_size: int) -> bool:
    """Return whether enough `positions` are close and at one pitch, allowing for gaps."""
    if len(positions) < _MIN_PATCHES:
        return False
    gaps = np.diff(positions)
    pitch = np.quantile(gaps, 0.3)
    regular_count = np.sum(np.abs(gaps - pitch) <= 1 + 0.1 * pitch)
    return bool(pitch <= 2 * patch_size + 4 and regular_count >= 3)


def _is_colour_scale(colours: PixelArray) -> bool:
    """Return whether `colours` cover four of six hue sectors, or include a monotonic grey ramp."""
    hue, saturation, value = cv2.cvtColor(colours[None], cv2.COLOR_RGB2HSV)[0].T.astype(int)
    is_saturated = (saturation > 80) & (value > 60)
    if len(np.unique((hue[is_saturated] + 15) // 30 % 6)) >= 4:
        return True
    greys = value[np.ptp(colours, axis=1) <= 25]
    steps = np.diff(greys)
    is_monotonic = (steps > 0).all() or (steps < 0).all()
    return bool(len(greys) >= _MIN_PATCHES and is_monotonic and np.ptp(greys) >= 80)
