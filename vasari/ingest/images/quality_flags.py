"""Detection of image content that probably belongs to the reproduction and not to the painting."""

import cv2
import numpy as np

from vasari.ingest.images.colour_charts import has_colour_chart
from vasari.ingest.images.padding import (
    compute_colour_distance,
    compute_median_colour,
    get_edge_views,
    is_nearly_uniform,
    is_white_or_black,
)
from vasari.records.arrays import FloatArray, PixelArray

FRAME = "frame"
COLOUR_CHART = "colour chart"
BLACK_AND_WHITE = "black and white"
BLANK_BACKGROUND = "blank background"
SMALL_PICTURE = "small picture"

_WORKING_LONG_SIDE = 400


def detect_quality_flags(rgb: PixelArray) -> tuple[str, ...]:
    """Return the flags that apply to `rgb`, except `SMALL_PICTURE`, which depends on the file."""
    medium = _scale_image(rgb, _WORKING_LONG_SIDE / max(rgb.shape))
    small = _scale_image(medium, 0.5)
    detections = {
        FRAME: _has_frame(small),
        COLOUR_CHART: has_colour_chart(medium),
        BLACK_AND_WHITE: _is_black_and_white(small),
        BLANK_BACKGROUND: _has_blank_background(small),
    }
    return tuple(flag for flag, is_detected in detections.items() if is_detected)


def _scale_image(rgb: PixelArray, factor: float) -> PixelArray:
    size = (max(16, round(rgb.shape[1] * factor)), max(16, round(rgb.shape[0] * factor)))
    interpolation = cv2.INTER_AREA if factor <= 0.5 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(rgb, size, interpolation=interpolation), np.uint8)


def _has_frame(rgb: PixelArray) -> bool:
    """Return whether a sharp, straight line runs along all four sides at about the same depth."""
    max_depth = min(rgb.shape[:2]) // 5
    strengths = np.array([_compute_line_strengths(view, max_depth) for view in get_edge_views(rgb)])
    dilated = cv2.dilate(strengths, np.ones((1, 3), np.uint8))
    depths = np.flatnonzero(dilated.min(axis=0) >= 10)
    depths = depths[depths >= max(3, 0.025 * min(rgb.shape[:2]))]
    if not len(depths):
        return False
    margin = depths[-1] + 2
    interior = rgb[margin:-margin, margin:-margin]
    frame_strengths = strengths[:, depths[0] - 1 : depths[-1] + 2]
    return not is_nearly_uniform(interior) and _is_stronger_than_interior(frame_strengths, interior)


def _compute_line_strengths(edge_view: PixelArray, max_depth: int) -> FloatArray:
    """Return, at each depth of `edge_view`, the colour step that 75% of its length reaches.

    If the painting is lighter than its frame in some parts and darker in others, the unsigned step
    is used instead, minus the level that texture alone would give.
    """
    corner_width = edge_view.shape[1] // 6
    band = edge_view[: max_depth + 2, corner_width:-corner_width:2].astype(np.int16)
    steps = np.sort((band[2:] - band[:-2]).transpose(0, 2, 1), axis=2)
    quartile = steps.shape[2] // 4
    signed = np.maximum(steps[..., quartile], -steps[..., -1 - quartile]).max(axis=1)
    unsigned = np.sort(np.abs(band[2:] - band[:-2]).max(axis=2), axis=1)[:, quartile]
    return np.maximum(signed, unsigned - 1.5 * np.median(unsigned)).astype(np.float32)


def _is_stronger_than_interior(frame_strengths: FloatArray, interior: PixelArray) -> bool:
    """Return whether lines as strong as the frame's are rare in `interior`, unlike in a grid."""
    threshold = frame_strengths.max(axis=1).min()
    interior_strengths = [
        _compute_line_strengths(view, len(view) - 2) for view in get_edge_views(interior)[:2]
    ]
    return bool(min(np.mean(strengths >= threshold) for strengths in interior_strengths) < 0.04)


def _is_black_and_white(rgb: PixelArray) -> bool:
    """Return whether chroma is a function of luma, as in a greyscale or sepia photograph."""
    coarse = _scale_image(rgb, 0.2).astype(np.float32)  # JPEG stores chroma less exactly than luma
    pixels = cv2.cvtColor(coarse, cv2.COLOR_RGB2YCrCb).reshape(-1, 3)
    luma, chroma = pixels[:, 0], pixels[:, 1:] - 0.5
    if np.abs(chroma).mean() < 0.25:
        return True
    if luma.std() < 10:  # a monochrome painting
        return False
    dark, light = np.quantile(luma, (0.02, 0.98))
    midtone_fraction = np.mean(np.abs(luma - (dark + light) / 2) < (light - dark) / 4)
    if midtone_fraction < 0.2 or np.abs(chroma).mean() > 20:  # two colours, or one saturated one
        return False
    design_matrix = np.vander(luma / 255, 4)
    residuals = chroma - design_matrix @ np.linalg.lstsq(design_matrix, chroma)[0]
    return bool(np.sqrt(np.mean(residuals**2)) < 0.9)


def _has_blank_background(rgb: PixelArray) -> bool:
    """Return whether one exact colour fills the corners, as in a cut-out or a bleached ground."""
    corners = np.array([rgb[:2, :2], rgb[:2, -2:], rgb[-2:, :2], rgb[-2:, -2:]]).reshape(4, 4, 3)
    colour = compute_median_colour(corners[:2])
    blank_count = np.count_nonzero(compute_colour_distance(corners, colour).max(axis=1) <= 1)
    if blank_count < (2 if colour.min() > 250 else 4):
        return False
    distance = compute_colour_distance(rgb, colour)
    if is_white_or_black(colour):
        return bool(np.mean(distance <= 1) >= 0.08)
    exact_fraction = np.mean(distance == 0)
    return bool(exact_fraction >= 0.08 and exact_fraction >= 0.7 * np.mean(distance <= 6))
