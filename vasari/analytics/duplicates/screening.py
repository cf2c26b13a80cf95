"""A fast, lenient version of `alignment` at half the resolution, for many candidate pairs at once.

It only rejects pairs. Alignment is the inverse compositional form of ECC, with an affine transform.

References
----------
Evangelidis and Psarakis (2008), doi:10.1109/TPAMI.2008.113.
"""

from functools import cache

import numpy as np
from numba import njit
from scipy.ndimage import gaussian_filter1d

from vasari.records.arrays import BoolArray, FloatArray, PixelArray
from vasari.records.fingerprints import GREY_SIDE

_SIDE = GREY_SIDE // 2
_MARGIN = 2  # pixels that alignment ignores at each edge
_MAX_COORDINATE = 7 / 8  # of a pixel whose detail is compared
_MAX_ITERATIONS = 8
_ECC_TOLERANCE = 0.003
_MIN_ECC = 0.55
_MIN_DETAIL_AGREEMENT = 0.25
# A few strong edges can trap the alignment, so a pair that reaches both passes without its detail.
_HIGH_SIMILARITY, _HIGH_ECC = 0.9, 0.8


def screen_pairs(
    first: PixelArray, second: PixelArray, transforms: FloatArray, similarities: FloatArray
) -> BoolArray:
    """Return which pairs may pass `compute_match_score`.

    Parameters
    ----------
    first, second : ndarray of shape (pairs, GREY_SIDE, GREY_SIDE)
        Greyscale images of the fingerprints.
    transforms : ndarray of shape (pairs, 2, 3)
        Initial estimates of the affine transforms from `second` to `first`.
    similarities : ndarray of shape (pairs,)
        Cosines of the descriptors under `transforms`.
    """
    references, transforms = _halve_images(second), transforms.astype(float)
    correlations = _align_images(
        _remove_illumination(_halve_images(first)), _remove_illumination(references), transforms
    )
    is_plausible = correlations >= _MIN_ECC
    warped, overlap = _warp_images(first[is_plausible], transforms[is_plausible])
    first_detail = _extract_detail(warped, overlap)
    second_detail = _extract_detail(references[is_plausible], overlap)
    agreement = 2 * (first_detail * second_detail).sum(axis=(1, 2))
    energy = (first_detail**2 + second_detail**2).sum(axis=(1, 2))
    is_plausible[is_plausible] = agreement >= _MIN_DETAIL_AGREEMENT * energy
    return is_plausible | ((similarities >= _HIGH_SIMILARITY) & (correlations >= _HIGH_ECC))


def _halve_images(images: PixelArray) -> FloatArray:
    rows = np.add(images[:, ::2], images[:, 1::2], dtype=np.float32)
    return (rows[..., ::2] + rows[..., 1::2]) / 4


@cache
def _build_blur_matrix(sigma: float) -> FloatArray:
    """Build the matrix that blurs the rows of an image by multiplication from the right."""
    return gaussian_filter1d(np.eye(_SIDE, dtype=np.float32), sigma, mode="mirror")


def _blur_images(images: FloatArray, sigma: float) -> FloatArray:
    matrix = _build_blur_matrix(sigma)
    return np.ascontiguousarray(matrix.T) @ images @ matrix


def _normalize_contrast(details: FloatArray, sigma: float, floor: float) -> FloatArray:
    """Divide `details` by their local RMS within `sigma`, plus `floor` times the global one."""
    energy = _blur_images(details**2, sigma)
    return details / np.sqrt(energy + (floor**2 * energy.mean(axis=(1, 2), keepdims=True) + 1e-3))


def _remove_illumination(images: FloatArray) -> FloatArray:
    return _blur_images(_normalize_contrast(images - _blur_images(images, 3), 3, 0.3), 0.8)


def _extract_detail(images: FloatArray, overlap: BoolArray) -> FloatArray:
    """Compute the mixed second derivative of `images` within `overlap`."""
    derivative = np.zeros_like(images)
    derivative[:, :-1, :-1] = np.diff(np.diff(_blur_images(images, 0.8), axis=1), axis=2)
    return _normalize_contrast(derivative * overlap, 2, 0.2)


@njit(cache=True, nogil=True, inline="always")
def _to_coordinate(index: int) -> float:
    """Convert a row or column `index` of a halved image to the range from -1 to 1."""
    return (2 * index + 1) / _SIDE - 1


@njit(cache=True, nogil=True, inline="always")
def _sample_image(image: FloatArray | PixelArray, x: float, y: float) -> float:
    """Interpolate `image` bilinearly. Beyond its edges, and for NaN, use a pixel on an edge."""
    side = len(image)
    col, row = (x + 1) * side / 2 - 0.5, (y + 1) * side / 2 - 0.5
    col = min(col, side - 1.001) if col > 0 else 0.0
    row = min(row, side - 1.001) if row > 0 else 0.0
    left, top, one = np.uint32(col), np.uint32(row), np.uint32(1)
    right_weight, bottom_weight = col - left, row - top
    upper = image[top, left] * (1 - right_weight) + image[top, left + one] * right_weight
    lower = image[top + one, left] * (1 - right_weight)
    lower += image[top + one, left + one] * right_weight
    return upper + (lower - upper) * bottom_weight


@njit(cache=True, nogil=True)
def _warp_images(images: PixelArray, transforms: FloatArray) -> tuple[FloatArray, BoolArray]:
    """Resample `images` at half their size, and mask the pixels inside the margins of both."""
    warped = np.empty((len(images), _SIDE, _SIDE), np.float32)
    overlap = np.empty((len(images), _SIDE, _SIDE), np.bool_)
    for pair in range(len(images)):
        image, matrix = images[pair], transforms[pair]
        for row in range(_SIDE):
            for col in range(_SIDE):
                x, y = _to_coordinate(col), _to_coordinate(row)
                u = matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2]
                v = matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2]
                warped[pair, row, col] = _sample_image(image, u, v)
                overlap[pair, row, col] = max(abs(x), abs(y), abs(u), abs(v)) < _MAX_COORDINATE
    return warped, overlap


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _align_images(images: FloatArray, templates: FloatArray, transforms: FloatArray) -> FloatArray:
    """Refine `transforms`, from `templates` to `images`, in place. Return the best correlations."""
    correlations = np.zeros(len(images))
    # Rows 0 to 5 are the template's Jacobian, row 6 is the template, and row 7 the warped image.
    vectors = np.empty((8, (_SIDE - 2 * _MARGIN) ** 2), np.float32)
    gram, step = np.empty((8, 8)), np.empty(6)
    for pair in range(len(images)):
        image, matrix = images[pair], transforms[pair].copy()
        _fill_jacobian(templates[pair], vectors)
        for row in range(7):
            _fill_gram_row(vectors, row, gram)
        _factorize_rows(gram, 0, 7)
        for _ in range(_MAX_ITERATIONS):
            _fill_warped(image, matrix, vectors[7])
            _fill_gram_row(vectors, 7, gram)
            correlation = gram[7, 6] / np.sqrt(gram[6, 6] * gram[7, 7])
            gain = correlation - correlations[pair]
            if gain > 0:
                correlations[pair] = correlation
                for index in range(6):
                    transforms[pair, index // 3, index % 3] = matrix[index // 3, index % 3]
            if not gain > _ECC_TOLERANCE:
                break
            _factorize_rows(gram, 7, 8)
            _solve_step(gram, step)
            _compose_inverse(matrix, step)
    return correlations


@njit(cache=True, nogil=True)
def _fill_jacobian(template: FloatArray, vectors: FloatArray) -> None:
    """Write the derivatives of `template` by the six affine parameters, and then its pixels."""
    pixel = 0
    for row in range(_MARGIN, _SIDE - _MARGIN):
        for col in range(_MARGIN, _SIDE - _MARGIN):
            x, y = _to_coordinate(col), _to_coordinate(row)
            dx = (template[row, col + 1] - template[row, col - 1]) * _SIDE / 4
            dy = (template[row + 1, col] - template[row - 1, col]) * _SIDE / 4
            vectors[0, pixel], vectors[1, pixel], vectors[2, pixel] = dx * x, dx * y, dx
            vectors[3, pixel], vectors[4, pixel], vectors[5, pixel] = dy * x, dy * y, dy
            vectors[6, pixel] = template[row, col]
            pixel += 1


@njit(cache=True, nogil=True, fastmath={"contract"})
def _fill_warped(image: FloatArray, matrix: FloatArray, warped: FloatArray) -> None:
    """Write the pixels of `image` under `matrix`, in the order of `_fill_jacobian`."""
    pixel = 0
    for row in range(_MARGIN, _SIDE - _MARGIN):
        for col in range(_MARGIN, _SIDE - _MARGIN):
            x, y = _to_coordinate(col), _to_coordinate(row)
            u = matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2]
            v = matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2]
            warped[pixel] = _sample_image(image, u, v)
            pixel += 1


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _fill_gram_row(vectors: FloatArray, row: int, gram: FloatArray) -> None:
    """Write the products of ``vectors[row]`` with itself and the earlier rows to ``gram[row]``."""
    for other_row in range(row + 1):
        total = np.float32(0)
        for pixel in range(vectors.shape[1]):
            total += vectors[row, pixel] * vectors[other_row, pixel]
        gram[row, other_row] = total


@njit(cache=True, nogil=True, error_model="numpy")
def _factorize_rows(gram: FloatArray, start: int, stop: int) -> None:
    """Replace the first six columns of rows `start` to `stop` of `gram` by its Cholesky factor.

    Rows 6 and 7 become the projections of the template and the warped image on the Jacobian.
    """
    for row in range(start, stop):
        for col in range(min(row + 1, 6)):
            value = gram[row, col]
            for index in range(col):
                value -= gram[row, index] * gram[col, index]
            gram[row, col] = np.sqrt(max(value, 0) + 1e-3) if row == col else value / gram[col, col]


@njit(cache=True, nogil=True, error_model="numpy")
def _solve_step(gram: FloatArray, step: FloatArray) -> None:
    """Write the `step` of the template that maximizes ECC, given the factorized `gram`."""
    numerator, denominator = gram[6, 6], gram[7, 6]
    for index in range(6):
        numerator -= gram[6, index] ** 2
        denominator -= gram[6, index] * gram[7, index]
    for row in range(5, -1, -1):
        value = numerator / denominator * gram[7, row] - gram[6, row]
        for index in range(row + 1, 6):
            value -= gram[index, row] * step[index]
        step[row] = value / gram[row, row]


@njit(cache=True, nogil=True, error_model="numpy")
def _compose_inverse(matrix: FloatArray, step: FloatArray) -> None:
    """Multiply `matrix`, in place, by the inverse of the identity transform plus `step`."""
    xx, xy, yx, yy = 1 + step[0], step[1], step[3], 1 + step[4]
    determinant = xx * yy - xy * yx
    for row in range(2):
        x_factor = (matrix[row, 0] * yy - matrix[row, 1] * yx) / determinant
        y_factor = (matrix[row, 1] * xx - matrix[row, 0] * xy) / determinant
        matrix[row, 0], matrix[row, 1] = x_factor, y_factor
        matrix[row, 2] -= x_factor * step[2] + y_factor * step[5]
