"""Canny edge detection and the Hough line transform."""

from typing import NamedTuple

import cv2
import numpy as np
from numba import njit

from vasari.ingest.compression.filters import blur_planes
from vasari.ingest.compression.pixel_formats import Planes, to_grey
from vasari.records.arrays import BoolArray, FloatArray, IntArray, PixelArray

_HOUGH_ANGLES = np.radians(np.arange(180))
_GRADIENT_SCALE = 16000  # OpenCV takes 16-bit gradients and squares them in 32 bits


class HoughLines(NamedTuple):
    """Accumulator cells: the `angles` of the normals in whole degrees, and `distance_bins`."""

    angles: IntArray
    distance_bins: IntArray


def compute_gradients(planes: Planes) -> tuple[IntArray, IntArray]:
    """Return the x and y gradients over each 2 x 2 block of `planes`, blurred and made grey."""
    blurred = to_grey(blur_planes(planes, 4, 1))[0]
    padded = cv2.copyMakeBorder(blurred, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    diagonal, anti_diagonal = padded[1:, 1:] - padded[:-1, :-1], padded[:-1, 1:] - padded[1:, :-1]
    weight = _GRADIENT_SCALE / 2
    dx = cv2.addWeighted(diagonal, weight, anti_diagonal, weight, 0, dtype=cv2.CV_16S)
    dy = cv2.addWeighted(diagonal, weight, anti_diagonal, -weight, 0, dtype=cv2.CV_16S)
    return np.asarray(dx, np.int16), np.asarray(dy, np.int16)


def detect_edges(dx: IntArray, dy: IntArray, high_threshold: float) -> BoolArray:
    """Run the Canny detector on the gradients `dx` and `dy`.

    The hysteresis thresholds are 0.1 and `high_threshold` times the largest gradient magnitude.
    """
    max_magnitude = float(np.sqrt(_find_max_squared_norm(dx.ravel(), dy.ravel())))
    low, high = 0.1 * max_magnitude, high_threshold * max_magnitude
    return cv2.Canny(dx, dy, low, high, L2gradient=True) > 0


def compute_hough_votes(edges: BoolArray) -> FloatArray:
    """Count the pixels of `edges` on each line.

    Returns
    -------
    ndarray of shape (180, bins)
        Indexed by the angle of the line's normal, and its distance from the image centre.
    """
    rows, cols = np.divmod(np.flatnonzero(edges), edges.shape[1])
    x = (cols - edges.shape[1] / 2).astype(np.float32)
    y = (rows - edges.shape[0] / 2).astype(np.float32)
    cos, sin = np.cos(_HOUGH_ANGLES).astype(np.float32), np.sin(_HOUGH_ANGLES).astype(np.float32)
    return _accumulate_votes(x, y, cos, sin, _get_centre_bin(*edges.shape)).astype(np.float32)


def find_hough_lines(votes: FloatArray, window_size: int, min_votes: int) -> HoughLines:
    """Find the cells of `votes` that reach `min_votes` and are maximal within `window_size`."""
    local_maxima = cv2.dilate(votes, np.ones((window_size + 1, window_size + 1), np.uint8))
    peaks = np.flatnonzero((votes >= min_votes) & (votes == local_maxima))
    return HoughLines(*np.divmod(peaks, votes.shape[1]))


def draw_lines(lines: HoughLines, rows: int, cols: int) -> PixelArray:
    """Draw `lines` black on white, antialiased and three pixels wide, in shape (1, rows, cols)."""
    image = np.ones((1, rows, cols), np.float32)
    for angle, distance_bin in zip(_HOUGH_ANGLES[lines.angles], lines.distance_bins, strict=True):
        cos, sin = np.cos(angle), np.sin(angle)
        offset = distance_bin - _get_centre_bin(rows, cols) + cos * cols / 2 + sin * rows / 2
        if abs(cos) > abs(sin):
            _draw_line(image.ravel(), rows, cols, cols, 1, sin, cos, offset)
        else:
            _draw_line(image.ravel(), cols, 1, rows, cols, cos, sin, offset)
    return (255 * image + 0.5).astype(np.uint8)


def _get_centre_bin(rows: int, cols: int) -> float:
    """Return the bin of distance 0. Its fractional part aligns the bins with ImageMagick's."""
    return max(rows, cols) / 2**0.5


@njit(cache=True)
def _find_max_squared_norm(dx: IntArray, dy: IntArray) -> np.int32:
    largest = np.int32(0)
    for i in range(dx.size):
        largest = max(largest, np.int32(dx[i] * dx[i] + dy[i] * dy[i]))
    return largest


@njit(cache=True)
def _accumulate_votes(
    x: FloatArray, y: FloatArray, cos: FloatArray, sin: FloatArray, centre_bin: float
) -> IntArray:
    bin_count = int(2 * centre_bin) + 2
    votes = np.zeros((cos.size, bin_count), np.int32)
    cells = np.empty(cos.size, np.uint32)
    flat_votes = votes.reshape(-1)
    row_starts = np.empty(cos.size, np.uint32)
    for angle in range(cos.size):
        row_starts[angle] = angle * bin_count
    for i in range(x.size):
        point_x, point_y, offset = x[i], y[i], np.float32(centre_bin + 0.5)
        for angle in range(cos.size):
            column = np.int32(point_x * cos[angle] + point_y * sin[angle] + offset)
            cells[angle] = row_starts[angle] + column
        for angle in range(cos.size):
            flat_votes[cells[angle]] += 1
    return votes


@njit(cache=True)
def _draw_line(
    image: FloatArray,
    u_size: int,
    u_stride: int,
    v_size: int,
    v_stride: int,
    a: float,
    b: float,
    offset: float,
) -> None:
    """Darken the flattened `image` along the line `a * u + b * v = offset`."""
    for u in range(u_size):
        centre = int(np.floor((offset - a * u) / b))
        for v in range(max(centre - 2, 0), min(centre + 4, v_size)):
            transparency = abs(a * u + b * v - offset) - 1
            image[u * u_stride + v * v_stride] *= min(max(transparency, 0), 1)
