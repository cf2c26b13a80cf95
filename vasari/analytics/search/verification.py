"""Geometric verification of a candidate: align a detail with a work, and compare their pixels.

An initial transform comes from template matching over a range of scales, or from SIFT keypoints,
which also allow for rotation and perspective. It is refined by maximizing the enhanced correlation
coefficient (ECC). A transform is a homography between coordinates that run from 0 to 1, from the
detail to the work.

References
----------
Evangelidis and Psarakis (2008), doi:10.1109/TPAMI.2008.113.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vasari.analytics.duplicates.rectification import KeypointImage, estimate_homography
from vasari.records.arrays import FloatArray, PixelArray

MIN_AGREEMENT = 0.5
"""The agreement from which a match is a repetition."""

# A side is the square root of an area: in pixels, or as a fraction of the work's side.
_TEMPLATE_SIDE = 32
_ECC_LEVELS = ((40, cv2.MOTION_AFFINE), (80, cv2.MOTION_HOMOGRAPHY))
_ECC_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.003)
_KEYPOINT_SIDE = 400
_FULL_SCALE_RANGE = (0.1, 1.2)
_SCALE_TOLERANCE = 1.45
_SCALE_STEP = 1.07
_PADDING_FRACTION = 0.15  # of the template, which may extend beyond the work by this much
_MIN_TEMPLATE_CORRELATION = 0.3
_MIN_ECC = 0.45
_MIN_OVERLAP_FRACTION = 0.25
_MAX_ASPECT_DISTORTION = 1.6
_CORNERS = np.array([[0.0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]])


@dataclass(frozen=True)
class Alignment:
    """The position of a detail in a work.

    Attributes
    ----------
    agreement
        The correlation of their fine detail, from 0 to 1.
    box : ndarray of shape (4,)
        Left, top, right and bottom, as fractions of the work.
    """

    agreement: float
    box: FloatArray


class DetailAligner:
    """Aligns the greyscale image `detail` with one work after another."""

    def __init__(self, detail: PixelArray) -> None:
        self._detail = detail
        self._template = _remove_illumination(_resize_to_side(detail, _TEMPLATE_SIDE))

    def align_detail(self, work: PixelArray, estimated_box: FloatArray | None) -> Alignment | None:
        """Find the detail in the greyscale image `work`, or return None if no alignment converges.

        With an `estimated_box`, only upright positions of about its size are tried. Without one,
        every size and then the keypoints are tried, which takes about 20 times as long.
        """
        scale_range = _FULL_SCALE_RANGE
        if estimated_box is not None:
            side = math.sqrt(np.prod(estimated_box[2:] - estimated_box[:2]))
            scale_range = side / _SCALE_TOLERANCE, side * _SCALE_TOLERANCE
        alignment = self._refine_transform(work, self._match_template(work, *scale_range))
        if estimated_box is not None or (alignment and alignment.agreement >= MIN_AGREEMENT):
            return alignment
        alternatives = alignment, self._refine_transform(work, self._match_keypoints(work))
        return max(
            filter(None, alternatives), key=lambda candidate: candidate.agreement, default=None
        )

    @cached_property
    def _keypoints(self) -> KeypointImage:
        return _detect_keypoints(self._detail)

    def _match_template(
        self, work: PixelArray, min_scale: float, max_scale: float
    ) -> FloatArray | None:
        template_size = np.array(self._template.shape[::-1])
        pad_x, pad_y = np.rint(_PADDING_FRACTION * template_size).astype(int).tolist()
        source = _resize_to_side(work, min(2 * _TEMPLATE_SIDE / min_scale, math.sqrt(work.size)))
        best_correlation, transform = _MIN_TEMPLATE_CORRELATION, None
        for scale in np.exp(np.arange(*np.log([min_scale, max_scale, _SCALE_STEP]))):
            image = _remove_illumination(_resize_to_side(source, _TEMPLATE_SIDE / scale))
            padded = cv2.copyMakeBorder(image, pad_y, pad_y, pad_x, pad_x, cv2.BORDER_CONSTANT)
            if np.less(padded.shape, self._template.shape).any():
                break
            scores = cv2.matchTemplate(padded, self._template, cv2.TM_CCORR_NORMED)
            _, correlation, _, (x, y) = cv2.minMaxLoc(scores)
            if correlation > best_correlation:
                best_correlation, transform = correlation, np.eye(3)
                transform[:2] = np.column_stack([np.diag(template_size), (x - pad_x, y - pad_y)])
                transform[:2] /= np.array(image.shape[::-1])[:, None]
        return transform

    def _match_keypoints(self, work: PixelArray) -> FloatArray | None:
        source, target = self._keypoints, _detect_keypoints(work)
        homography = estimate_homography(source, target)
        if homography is None:
            return None
        to_work = np.linalg.inv(_build_pixel_transform(target.rgb.shape))
        return to_work @ homography @ _build_pixel_transform(source.rgb.shape)

    def _refine_transform(self, work: PixelArray, transform: FloatArray | None) -> Alignment | None:
        if transform is None:
            return None
        for side, motion in _ECC_LEVELS:
            if not self._is_plausible(work, transform):
                return None
            detail = _resize_to_side(self._detail, side)
            warped, overlap = _warp_work(work, transform, detail.shape)
            try:
                ecc, update = cv2.findTransformECC(
                    _remove_illumination(detail),
                    _remove_illumination(warped),
                    np.eye(2 if motion == cv2.MOTION_AFFINE else 3, 3, dtype=np.float32),
                    motion,
                    _ECC_CRITERIA,
                    overlap,
                    1,
                )
            except cv2.error:  # raised when the images are uncorrelated
                return None
            if not ecc >= _MIN_ECC:
                return None
            to_pixels = _build_pixel_transform(detail.shape)
            homography = np.vstack([update, [0, 0, 1]])[:3]
            transform = transform @ np.linalg.inv(to_pixels) @ homography @ to_pixels
        if not self._is_plausible(work, transform):
            return None
        warped, overlap = _warp_work(work, transform, detail.shape)
        if overlap.mean() < _MIN_OVERLAP_FRACTION:
            return None
        corners = _map_corners(transform).clip(0, 1)
        box = np.concatenate([corners.min(axis=0), corners.max(axis=0)])
        return Alignment(_compute_agreement(detail, warped, overlap), box)

    def _is_plausible(self, work: PixelArray, transform: FloatArray) -> bool:
        """Test that `transform` neither folds the detail, nor distorts or shrinks it too far."""
        depths = _CORNERS @ transform[2]
        if not (depths.min() > 0 and depths.max() < 2 * depths.min()):
            return False
        corners = _map_corners(transform) * work.shape[::-1]
        edges = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
        scales = edges / np.tile(self._detail.shape[::-1], 2)
        has_area = _compute_side(transform) > _FULL_SCALE_RANGE[0] / 2
        return bool(has_area and scales.max() < _MAX_ASPECT_DISTORTION * scales.min())


def _resize_to_side(image: PixelArray | FloatArray, side: float) -> FloatArray:
    """Resize `image` to about ``side ** 2`` float32 pixels, keeping its aspect ratio."""
    factor = side / math.sqrt(image.size)
    size = [max(4, round(length * factor)) for length in image.shape[::-1]]
    interpolation = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    resized = cv2.resize(np.asarray(image, np.float32), size, interpolation=interpolation)
    return np.asarray(resized, np.float32)


def _build_pixel_transform(shape: tuple[int, ...]) -> FloatArray:
    """Map coordinates from 0 to 1 to the pixel centres of an image of `shape`."""
    return np.array([[shape[1], 0, -0.5], [0, shape[0], -0.5], [0, 0, 1]])


def _map_corners(transform: FloatArray) -> FloatArray:
    corners = _CORNERS @ transform.T
    return corners[:, :2] / corners[:, 2:]


def _compute_side(transform: FloatArray) -> float:
    """Compute the square root of the detail's area, as a fraction of the work's."""
    return math.sqrt(cv2.contourArea(_map_corners(transform).astype(np.float32)))


def _warp_work(
    work: PixelArray, transform: FloatArray, shape: tuple[int, ...]
) -> tuple[FloatArray, PixelArray]:
    """Resample `work` to a detail of `shape`, and mask the pixels that lie inside the work."""
    source = _resize_to_side(work, math.sqrt(math.prod(shape)) / _compute_side(transform))
    matrix = (
        _build_pixel_transform(source.shape)
        @ transform
        @ np.linalg.inv(_build_pixel_transform(shape))
    )
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    warped = cv2.warpPerspective(source, matrix, shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    inside = np.ones(source.shape, np.uint8)
    overlap = cv2.warpPerspective(inside, matrix, shape[::-1], None, cv2.WARP_INVERSE_MAP)
    return np.asarray(warped, np.float32), np.asarray(overlap, np.uint8)


def _normalize_contrast(signal: FloatArray) -> FloatArray:
    """Divide `signal` by its local RMS, so that no single edge dominates a correlation."""
    energy = np.asarray(cv2.GaussianBlur(signal * signal, (13, 13), 3), np.float32)
    return signal / np.sqrt(energy + 0.05 * energy.mean() + 1e-3)


def _remove_illumination(image: FloatArray) -> FloatArray:
    fine, coarse = cv2.GaussianBlur(image, (3, 3), 0.7), cv2.GaussianBlur(image, (11, 11), 2.5)
    return _normalize_contrast(np.asarray(fine - coarse, np.float32))


def _compute_agreement(first: FloatArray, second: FloatArray, overlap: PixelArray) -> float:
    """Correlate the curvature of two aligned images along both of the diagonals and the axes.

    The lower of the two correlations counts. A straight edge or stripe, which unrelated works
    share, contributes nothing to the derivative along it.
    """
    is_inside = cv2.erode(overlap, np.ones((5, 5), np.uint8), borderValue=0) > 0
    correlations = []
    for kernel in ([[1, 0, -1], [0, 0, 0], [-1, 0, 1]], [[0, 1, 0], [-1, 0, -1], [0, 1, 0]]):
        derivatives = (
            cv2.filter2D(cv2.GaussianBlur(image, (5, 5), 0.8), -1, np.array(kernel, np.float32))
            for image in (first, second)
        )
        first_signal, second_signal = (
            _normalize_contrast(np.float32(1) * derivative * is_inside).ravel()
            for derivative in derivatives
        )
        correlations.append(
            float(
                first_signal
                @ second_signal
                / (np.linalg.norm(first_signal) * np.linalg.norm(second_signal) + 1e-9)
            )
        )
    return max(0.0, min(correlations))


def _detect_keypoints(grey: PixelArray) -> KeypointImage:
    """Detect the keypoints of `grey` at a bounded size, with its contrast stretched."""
    image = _resize_to_side(grey, min(_KEYPOINT_SIDE, 2 * math.sqrt(grey.size)))
    stretched = np.interp(image, (image.min(), image.max() + 1e-3), (0, 255)).astype(np.uint8)
    return KeypointImage.from_pixels(np.dstack([stretched] * 3))
