"""Removal of a photograph's perspective and surroundings, by matching keypoints with a stored work.

References
----------
Lowe (2004), doi:10.1023/B:VISI.0000029664.99615.94.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vasari.records.arrays import FloatArray, PixelArray

_MAX_KEYPOINTS = 700
_CONTRAST_THRESHOLD = 0.02
_MAX_DISTANCE_RATIO = 0.8
_MIN_INLIERS = 10
_MAX_REPROJECTION_PIXELS = 4
_MIN_VISIBLE_FRACTION = 0.5  # of the stored work
_MIN_PHOTOGRAPH_FRACTION = 0.15  # that the stored work fills


@dataclass(frozen=True)
class KeypointImage:
    """An image `rgb`, with the (x, y) `positions` and the SIFT `descriptors` of its keypoints."""

    rgb: PixelArray
    positions: FloatArray
    descriptors: FloatArray

    @classmethod
    def from_pixels(cls, rgb: PixelArray) -> Self:
        """Detect the keypoints of `rgb`."""
        detector = cv2.SIFT.create(_MAX_KEYPOINTS, contrastThreshold=_CONTRAST_THRESHOLD)
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        keypoints, descriptors = detector.detectAndCompute(grey, None)
        positions = np.array([keypoint.pt for keypoint in keypoints], np.float32)
        return cls(rgb, positions, np.asarray(descriptors, np.float32))


def rectify_photograph(
    photograph: KeypointImage, stored: KeypointImage
) -> tuple[PixelArray, PixelArray] | None:
    """Warp `photograph` onto `stored`, and crop both to the bounding box of their overlap.

    Returns
    -------
    tuple of two ndarrays of one shape, or None
        None if no homography maps one to the other, or if `photograph` shows only a detail.
        A result is no proof of identity: compare the two images for that.
    """
    homography = estimate_homography(photograph, stored)
    if homography is None:
        return None
    size = stored.rgb.shape[1::-1]
    is_visible = cv2.warpPerspective(np.ones(photograph.rgb.shape[:2], np.uint8), homography, size)
    is_covered = cv2.warpPerspective(
        np.ones(size[::-1], np.uint8),
        homography,
        photograph.rgb.shape[1::-1],
        flags=cv2.WARP_INVERSE_MAP,
    )
    if is_visible.mean() < _MIN_VISIBLE_FRACTION or is_covered.mean() < _MIN_PHOTOGRAPH_FRACTION:
        return None
    warped = cv2.warpPerspective(photograph.rgb, homography, size, borderMode=cv2.BORDER_REPLICATE)
    left, top, width, height = cv2.boundingRect(is_visible)
    window = np.s_[top : top + height, left : left + width]
    return np.asarray(warped, np.uint8)[window], stored.rgb[window]


def estimate_homography(source: KeypointImage, target: KeypointImage) -> FloatArray | None:
    """Fit the homography from `source` to `target` by RANSAC, or return None."""
    if min(len(source.positions), len(target.positions)) < _MIN_INLIERS:
        return None
    nearest_pairs = cv2.BFMatcher().knnMatch(source.descriptors, target.descriptors, k=2)
    # One match per target keypoint, since many matches to one point fit a degenerate homography.
    source_by_target = {
        nearest.trainIdx: nearest.queryIdx
        for nearest, second_nearest in sorted(nearest_pairs, key=lambda pair: -pair[0].distance)
        if nearest.distance < _MAX_DISTANCE_RATIO * second_nearest.distance
    }
    if len(source_by_target) < _MIN_INLIERS:
        return None
    homography, is_inlier = cv2.findHomography(
        source.positions[list(source_by_target.values())],
        target.positions[list(source_by_target)],
        cv2.RANSAC,
        _MAX_REPROJECTION_PIXELS,
    )
    if homography is None or np.count_nonzero(is_inlier) < _MIN_INLIERS:
        return None
    return np.asarray(homography, float)
