"""Detection of uniform digital padding around an image, as distinct from a painted ground.

Padding is one exact colour, and the content inside it starts along a straight edge or a regular
outline. A ground has grain, or also appears between the painted forms, or surrounds only one
uniform form. An ambiguous border is not trimmed.
"""

import cv2
import numpy as np

from vasari.records.arrays import BoolArray, PixelArray

type Window = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

COLOUR_TOLERANCE = 3  # 8-bit levels by which a pixel may differ from a colour and still match it
_RINGING_WIDTH = 16  # pixels by which JPEG artefacts extend from the content into the padding
_MIN_CONTENT_SIDE = 64
_MAX_NESTING_DEPTH = 3  # for example, a letterboxed image on a white page has depth 2


def find_content_window(rgb: PixelArray) -> Window:
    """Return the window of `rgb` that remains when all padding is trimmed."""
    left, top, right, bottom = 0, 0, rgb.shape[1], rgb.shape[0]
    for _ in range(_MAX_NESTING_DEPTH):
        content = rgb[top:bottom, left:right]
        windows = (_find_inner_window(content, colour) for colour in _find_edge_colours(content))
        window = next(filter(None, windows), None)
        if window is None:
            break
        left, top, right, bottom = (
            left + window[0],
            top + window[1],
            left + window[2],
            top + window[3],
        )
    return left, top, right, bottom


def compute_colour_distance(rgb: PixelArray, colour: PixelArray) -> PixelArray:
    """Return the largest per-channel difference between each pixel of `rgb` and `colour`."""
    difference = np.asarray(cv2.absdiff(rgb, np.tile(colour, (*rgb.shape[:2], 1))))
    return np.maximum(np.maximum(difference[..., 0], difference[..., 1]), difference[..., 2])


def compute_median_colour(pixels: PixelArray) -> PixelArray:
    """Return the median of each channel of `pixels`, of shape (..., 3)."""
    return np.median(pixels.reshape(-1, 3), axis=0).astype(np.uint8)


def is_white_or_black(colour: PixelArray) -> bool:
    """Return whether `colour` is at an end of the range, which well-exposed paint never reaches."""
    return bool(colour.min() >= 251 or colour.max() <= 4)


def is_nearly_uniform(rgb: PixelArray) -> bool:
    """Return whether `rgb` is mostly one colour, allowing for brushwork and cracks."""
    reduced = np.asarray(cv2.resize(rgb, (16, 16), interpolation=cv2.INTER_AREA), np.uint8)
    distance = compute_colour_distance(reduced, compute_median_colour(reduced))
    return bool(np.quantile(distance, 0.8) <= 14)


def get_edge_views(image: PixelArray) -> tuple[PixelArray, PixelArray, PixelArray, PixelArray]:
    """Return four views of `image`, whose first rows are its left, top, right and bottom edges."""
    transposed = image.swapaxes(0, 1)
    return transposed, image, transposed[::-1], image[::-1]


def _find_edge_colours(rgb: PixelArray) -> list[PixelArray]:
    """Return the distinct colours of the edges of `rgb` that are uniform."""
    colours: list[PixelArray] = []
    for view in get_edge_views(rgb):
        edge = view[0, ::4].astype(np.int16)
        colour = compute_median_colour(view[0, ::4])
        uniformity = np.mean(np.abs(edge - colour).max(axis=1) <= COLOUR_TOLERANCE)
        is_duplicate = any(
            np.abs(previous.astype(np.int16) - colour).max() <= 1 for previous in colours
        )
        if uniformity >= (0.7 if is_white_or_black(colour) else 0.98) and not is_duplicate:
            colours.append(colour)
    return colours


def _find_inner_window(rgb: PixelArray, colour: PixelArray) -> Window | None:
    """Return the window inside the borders of `colour`, or None if they are not padding."""
    distance = compute_colour_distance(rgb, colour)
    is_extreme = is_white_or_black(colour)
    bounds = _find_foreground_bounds(distance > 2 * COLOUR_TOLERANCE)
    if bounds is None or not _has_noiseless_margins(distance, bounds, is_extreme):
        return None
    window = _fit_straight_edges(distance, bounds)
    if window is None and is_extreme and _is_shaped_canvas(_crop_to_window(distance, bounds)):
        window, is_shaped = bounds, True
    else:
        is_shaped = False
    if window is None or window == (0, 0, rgb.shape[1], rgb.shape[0]):
        return None
    return None if _is_possible_ground(rgb, colour, window, is_shaped) else window


def _crop_to_window(image: PixelArray, window: Window) -> PixelArray:
    return image[window[1] : window[3], window[0] : window[2]]


def _get_margins(window: Window, image: PixelArray) -> tuple[int, int, int, int]:
    """Return the distance of `window` from the left, top, right and bottom edges of `image`."""
    return window[0], window[1], image.shape[1] - window[2], image.shape[0] - window[3]


def _find_foreground_bounds(foreground: BoolArray) -> Window | None:
    """Return the bounding box of `foreground` without outliers and captions, if large enough."""
    top, bottom = _find_main_run(foreground)
    left, right = _find_main_run(foreground[top:bottom].T)
    if min(bottom - top, right - left) < _MIN_CONTENT_SIDE:
        return None
    return left, top, right, bottom


def _find_main_run(foreground: BoolArray) -> tuple[int, int]:
    """Return the run of rows with 95% of `foreground`, or else the span of all its runs."""
    counts = np.count_nonzero(foreground, axis=1)
    is_occupied = counts > 0.01 * counts.max(initial=0)
    runs = np.flatnonzero(np.diff(is_occupied, prepend=False, append=False)).reshape(-1, 2)
    for start, stop in runs:
        if counts[start:stop].sum() >= 0.95 * counts.sum():
            return int(start), int(stop)
    return (int(runs[0, 0]), int(runs[-1, 1])) if len(runs) else (0, 0)


def _has_noiseless_margins(distance: PixelArray, window: Window, is_extreme: bool) -> bool:
    """Return whether the margins outside `window` have no grain, beyond the reach of ringing.

    `is_extreme` is whether their colour is white or black.
    """
    bands = [
        view[: max(1, margin - _RINGING_WIDTH)].ravel()
        for view, margin in zip(
            get_edge_views(distance), _get_margins(window, distance), strict=True
        )
        if margin > (_RINGING_WIDTH if is_extreme else 0)
    ]
    if not bands:
        return is_extreme
    return bool(np.mean(np.concatenate(bands) <= int(is_extreme)) >= 0.9)


def _fit_straight_edges(distance: PixelArray, bounds: Window) -> Window | None:
    """Move each side of `bounds` in to the edge of the content, or return None if not straight."""
    views = get_edge_views(_crop_to_window(distance, bounds))
    insets, straightness = [], []
    for view, margin in zip(views, _get_margins(bounds, distance), strict=True):
        levels = np.median(view[: _RINGING_WIDTH + 4], axis=1)
        inset = int(np.argmax(levels >= min(16, levels[_RINGING_WIDTH:].min() / 2)))
        if margin == 0 and (inset < 2 or levels[0] > COLOUR_TOLERANCE):
            insets.append(0)
            continue
        insets.append(inset)
        straightness.append(np.mean(view[inset : inset + 3].max(axis=0) > COLOUR_TOLERANCE + 1))
    if not straightness or min(straightness) < 0.5 or np.mean(straightness) < 0.85:
        return None
    left, top, right, bottom = bounds
    return left + insets[0], top + insets[1], right - insets[2], bottom - insets[3]


def _is_shaped_canvas(distance: PixelArray) -> bool:
    """Return whether the content is convex and symmetric: a tondo, oval, arch or lozenge."""
    foreground = (distance > 2 * COLOUR_TOLERANCE).astype(np.uint8)
    opened = cv2.morphologyEx(foreground, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    points = cv2.findNonZero(opened)
    if points is None:
        return False
    hull = cv2.fillConvexPoly(np.zeros_like(foreground), cv2.convexHull(points), (1,)) > 0
    symmetry = (hull & hull[:, ::-1]).sum() / hull.sum()
    return bool(foreground[hull].mean() >= 0.95 and symmetry >= 0.975 and hull.mean() >= 0.48)


def _is_possible_ground(
    rgb: PixelArray, colour: PixelArray, window: Window, is_shaped: bool
) -> bool:
    """Return whether the margins of `colour` outside `window` may be part of the painting."""
    content = _crop_to_window(rgb, window)
    area_fraction = content.size / rgb.size
    rows, cols = content.shape[:2]
    interior = content[rows // 4 : -rows // 4, cols // 4 : -cols // 4] if is_shaped else content
    left, top, right, bottom = _get_margins(window, rgb)
    is_surrounded = all((left, top, right, bottom))

    # A small motif, or a stripe on a field.
    if area_fraction < 0.08 or (area_fraction < 0.2 and not is_surrounded):
        return True
    # One uniform form, such as a black square on white.
    if (
        area_fraction < 0.8
        and (is_surrounded or area_fraction < 0.4)
        and is_nearly_uniform(interior)
    ):
        return True
    # The colour also appears between the forms.
    if np.mean(compute_colour_distance(interior, colour) <= 1) > 0.15:
        return True
    if is_white_or_black(colour):
        return False
    # Other colours are common as skies and hard-edge fields, so they count as padding only around
    # textured content and on two opposite sides.
    smooth_fraction = np.mean(cv2.absdiff(content[:, 3:], content[:, :-3]) <= 1)
    return bool(smooth_fraction > 0.7 or not ((left and right) or (top and bottom)))
