"""Image segmentation by contraction and merging, in the spirit of Syu et al. (2017).

Lengths are in pixels of the working image, which is 200 by 200 for a square input.
"""

import cv2
import numpy as np

from vasari.ingest.regions.labels import compute_segment_means
from vasari.ingest.regions.merging import merge_segments
from vasari.ingest.regions.postprocessing import (
    merge_artefacts,
    smooth_boundaries,
    split_at_necks,
)
from vasari.ingest.regions.superpixels import compute_superpixels, label_connected_components
from vasari.records.arrays import FloatArray, IntArray, PixelArray

WORKING_PIXEL_COUNT = 40_000
MAX_SEGMENTS = 60

_SIDE_RANGE = (20, 2000)
_MIN_SUPERPIXEL_SIZE = 20
# Lightness has the highest weight, because it carries the drawing.
_CHANNEL_WEIGHTS = np.array([1, 0.75, 0.75], dtype=np.float32)
_BORDER_WIDTH = 3
_MERGE_THRESHOLD = 4.2  # in units of `_estimate_contrast_scale`


def prepare_working_image(rgb: PixelArray) -> FloatArray:
    """Resize `rgb` to about `WORKING_PIXEL_COUNT` pixels, and convert it to CIELAB.

    The aspect ratio is preserved up to 100:1.
    """
    height, width = rgb.shape[:2]
    scale = np.sqrt(WORKING_PIXEL_COUNT / (height * width))
    cols, rows = (int(np.clip(round(side * scale), *_SIDE_RANGE)) for side in (width, height))
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_NEAREST_EXACT
    resized = cv2.resize(rgb, (cols, rows), interpolation=interpolation)
    return cv2.cvtColor(resized.astype(np.float32) / 255, cv2.COLOR_RGB2Lab).astype(np.float32)


def segment_image(lab: FloatArray) -> IntArray:
    """Divide a working image into at most `MAX_SEGMENTS` connected segments.

    Parameters
    ----------
    lab : ndarray of shape (rows, cols, 3)
        The result of `prepare_working_image`.

    Returns
    -------
    ndarray of shape (rows, cols)
        Segment labels, consecutive from 0.
    """
    image = _replace_border(lab) * _CHANNEL_WEIGHTS
    blurred = cv2.GaussianBlur(image, (0, 0), 1).astype(np.float32)
    edge_strengths = _compute_edge_strengths(image, blurred)
    texture_level = float(np.median(edge_strengths[::7]))
    # Subtract the noise floor, so that grain alone does not form a border.
    edge_strengths = np.maximum(edge_strengths - 0.6 * texture_level, 0)
    contrast = _estimate_contrast_scale(image, texture_level)
    denoised = cv2.bilateralFilter(image, 9, 1 + 3 * texture_level, 3).astype(np.float32)
    features = np.dstack([denoised, _compute_roughness(image, blurred)])

    labels = compute_superpixels(denoised, _MIN_SUPERPIXEL_SIZE)
    labels = merge_segments(
        labels, features, edge_strengths, 0.8 * _MERGE_THRESHOLD * contrast, 2 * MAX_SEGMENTS
    )
    labels = merge_artefacts(labels, denoised, 0)
    means = compute_segment_means(labels, denoised)
    for _ in range(3):
        labels = smooth_boundaries(labels, denoised, means, 0.1 * contrast**2)
    labels = label_connected_components(labels)
    labels = merge_segments(
        labels, features, edge_strengths, _MERGE_THRESHOLD * contrast, MAX_SEGMENTS
    )
    labels = merge_artefacts(labels, denoised, 1.8 * contrast)
    split_labels = split_at_necks(labels)
    return split_labels if split_labels.max() < MAX_SEGMENTS else labels


def _replace_border(lab: FloatArray) -> FloatArray:
    """Overwrite the outermost pixels, where a scan often shows a strip of frame or wall."""
    interior = lab[_BORDER_WIDTH:-_BORDER_WIDTH, _BORDER_WIDTH:-_BORDER_WIDTH]
    return _pad_image(interior, _BORDER_WIDTH)


def _pad_image(image: FloatArray, margin: int) -> FloatArray:
    return np.pad(image, [(margin, margin), (margin, margin), (0, 0)], mode="edge")


def _estimate_contrast_scale(lab: FloatArray, texture_level: float) -> float:
    """Estimate a typical colour difference in `lab`, by which thresholds are scaled.

    It grows with the standard deviation, so that a dark or low-contrast image is divided like any
    other, and with `texture_level`, so that brush strokes do not become regions. A constant term
    keeps it above the noise.
    """
    std_norm = np.linalg.norm(cv2.meanStdDev(lab)[1])
    return float(np.linalg.norm([11.5 * (std_norm / 20) ** 0.8, 1.1 * texture_level, 2.5]))


def _compute_edge_strengths(image: FloatArray, blurred: FloatArray) -> FloatArray:
    """Return the colour change between adjacent pixels, in the order of `get_adjacent_pairs`.

    A soft edge is detected across three pixels of `blurred`, and a thin line only in `image`.
    """
    padded = _pad_image(blurred, 1)
    horizontal = np.maximum(
        _compute_colour_distance(padded[1:-1, 3:], padded[1:-1, :-3]),
        2 * _compute_colour_distance(image[:, 1:], image[:, :-1]),
    )
    vertical = np.maximum(
        _compute_colour_distance(padded[3:, 1:-1], padded[:-3, 1:-1]),
        2 * _compute_colour_distance(image[1:], image[:-1]),
    )
    return np.concatenate([horizontal.ravel(), vertical.ravel()])


def _compute_roughness(image: FloatArray, blurred: FloatArray) -> FloatArray:
    """Return the local amplitude of fine texture. A median filter suppresses isolated edges."""
    scaled_detail = np.minimum(8 * _compute_colour_distance(image, blurred), 255).astype(np.uint8)
    return cv2.medianBlur(scaled_detail, 9).astype(np.float32) * (1.5 / 8)


def _compute_colour_distance(first: FloatArray, second: FloatArray) -> FloatArray:
    squares = (first - second) ** 2
    return np.sqrt(squares[..., 0] + squares[..., 1] + squares[..., 2])
