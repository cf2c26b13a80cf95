"""Segmentation of an image into regions, and measurement of their geometry and colour."""

import cv2
import numpy as np

from vasari.concepts.palette import find_nearest_swatch
from vasari.ingest.regions.labels import compute_segment_means
from vasari.ingest.regions.outline import (
    compute_perimeter,
    find_contours,
    resample_polygon,
    simplify_contour,
)
from vasari.ingest.regions.segment import prepare_working_image, segment_image
from vasari.ingest.regions.spine import MASK_MARGIN, find_spine
from vasari.records.arrays import BoolArray, FloatArray, IntArray, PixelArray
from vasari.records.image_features import REGION_DTYPE, SHAPE_POINT_COUNT, Regions

MAX_REGIONS = 20


def find_regions(rgb: PixelArray) -> Regions:
    """Segment an image, and measure its 1 to 20 largest regions.

    Parameters
    ----------
    rgb : ndarray of uint8, shape (rows, cols, 3)
        Upright sRGB, red first, of any size.

    Returns
    -------
    Regions
        The `table` of properties, and the `outlines` and `spines`, largest region first.

    Raises
    ------
    ValueError
        If `rgb` is empty, or has another dtype or shape.

    Examples
    --------
    >>> rgb = np.zeros((80, 80, 3), dtype=np.uint8)
    >>> rgb[:20] = 200, 40, 30
    >>> find_regions(rgb).table["area"].round(2)
    array([0.75, 0.25])
    """
    if rgb.dtype != np.uint8 or rgb.shape[2:] != (3,) or rgb.size == 0:
        raise ValueError(
            f"`rgb` must be a non-empty uint8 RGB array, got {rgb.dtype} of shape {rgb.shape}."
        )
    lab = prepare_working_image(rgb)
    return describe_segments(segment_image(lab), lab)


def describe_segments(labels: IntArray, lab: FloatArray) -> Regions:
    """Measure the `MAX_REGIONS` largest segments of a label image.

    Parameters
    ----------
    labels : ndarray of shape (rows, cols)
        Segment labels, from 0. Each segment must be connected.
    lab : ndarray of shape (rows, cols, 3)
        The image in CIELAB.
    """
    largest_labels = np.argsort(-np.bincount(labels.ravel()), kind="stable")[:MAX_REGIONS]
    table = np.zeros(len(largest_labels), dtype=REGION_DTYPE)
    table["lab"] = compute_segment_means(labels, lab)[largest_labels]
    table["swatch"] = find_nearest_swatch(table["lab"])
    polylines = [
        _measure_geometry(labels == label, record)
        for label, record in zip(largest_labels, table, strict=True)
    ]
    outlines, spines = zip(*polylines, strict=True)
    return Regions(table, outlines, spines)


def _measure_geometry(region_mask: BoolArray, record: np.void) -> tuple[FloatArray, FloatArray]:
    """Write the geometry of `region_mask` into `record`, and return its outline and spine."""
    image_size, unit_length = np.array(region_mask.shape[::-1]), np.sqrt(region_mask.size)
    full_mask = region_mask.view(np.uint8)
    left, top, width, height = cv2.boundingRect(full_mask)
    mask = np.pad(full_mask[top : top + height, left : left + width], MASK_MARGIN)
    origin = np.array([left, top], dtype=float) - MASK_MARGIN

    contours = find_contours(mask)
    hull = cv2.convexHull(contours[0])[:, 0]
    spine = find_spine(mask, hull.astype(float))
    area, major_axis, minor_axis = _fit_ellipse(mask)
    polygon = simplify_contour(contours[0], max(1.5, 0.03 * np.sqrt(area)))
    shape = resample_polygon(polygon, SHAPE_POINT_COUNT)

    record["area"] = area / region_mask.size
    record["centre_x"], record["centre_y"] = (spine.centre + origin) / image_size
    record["aspect_ratio"], record["orientation"] = spine.aspect_ratio, spine.orientation
    record["major_axis"], record["minor_axis"] = major_axis / unit_length, minor_axis / unit_length
    record["eccentricity"] = np.sqrt(1 - (minor_axis / major_axis) ** 2)
    record["perimeter"] = compute_perimeter(contours) / unit_length
    record["solidity"] = area / cv2.contourArea(hull)
    record["shape"] = (shape + origin) / unit_length
    outline = simplify_contour(contours[0], 1.0)
    return (outline + origin) / image_size, (spine.points + origin) / image_size


def _fit_ellipse(mask: PixelArray) -> tuple[float, float, float]:
    """Return the area of `mask`, and the axes of the ellipse with the same second moments."""
    moments = cv2.moments(mask, binaryImage=True)
    area = moments["m00"]
    xx, xy, yy = (moments[name] / area for name in ("mu20", "mu11", "mu02"))
    mean_variance = (xx + yy) / 2 + 1 / 12  # 1/12 is the variance of a unit pixel
    anisotropy = np.hypot((xx - yy) / 2, xy)
    return area, 4 * np.sqrt(mean_variance + anisotropy), 4 * np.sqrt(mean_variance - anisotropy)
