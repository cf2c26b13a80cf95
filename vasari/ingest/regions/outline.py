"""Region contours, and their approximation by polygons for drawing and shape classification."""

import cv2
import numpy as np

from vasari.records.arrays import FloatArray, PixelArray

_MAX_VERTICES = 96


def find_contours(mask: PixelArray) -> list[FloatArray]:
    """Find the outer contour of a connected mask, and the contours of its holes.

    Parameters
    ----------
    mask : ndarray of uint8, shape (rows, cols)
        One connected component, with a margin of zeros.

    Returns
    -------
    list of ndarray of shape (points, 2)
        Points (x, y) at pixel corners. The outer contour is first, and clockwise on screen.
    """
    corners = cv2.dilate(mask, np.ones((2, 2), dtype=np.uint8))
    contours, _ = cv2.findContours(corners, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    outer_first = sorted(contours, key=lambda contour: cv2.contourArea(contour, oriented=True))
    return [contour[::-1, 0].astype(np.float32) for contour in outer_first]


def compute_perimeter(contours: list[FloatArray]) -> float:
    """Sum the lengths of `contours`, simplified first to remove the pixel staircase."""
    return sum(cv2.arcLength(simplify_contour(contour, 1.0), closed=True) for contour in contours)


def simplify_contour(contour: FloatArray, tolerance: float) -> FloatArray:
    """Approximate `contour` within `tolerance` pixels, or as closely as 96 vertices allow."""
    while len(polygon := cv2.approxPolyDP(contour, tolerance, closed=True)[:, 0]) > _MAX_VERTICES:
        tolerance *= 1.25
    if len(polygon) < 3 and tolerance > 0.25:  # the region is thinner than `tolerance`
        return simplify_contour(contour, tolerance / 2)
    return polygon.astype(np.float32)


def resample_polygon(polygon: FloatArray, vertex_count: int) -> FloatArray:
    """Return `polygon` with exactly `vertex_count` vertices, starting nearest the top left.

    Surplus vertices are removed one at a time, each time the one nearest to the chord between its
    neighbours. Missing vertices are spaced evenly along the sides, so that all rectangles of one
    aspect ratio get the same vertices.
    """
    points = [complex(x, y) for x, y in polygon.tolist()]
    distances = [_compute_chord_distance(points, index) for index in range(len(points))]
    while len(points) > vertex_count:
        index = distances.index(min(distances))
        del points[index], distances[index]
        for neighbour in (index - 1, index % len(points)):
            distances[neighbour] = _compute_chord_distance(points, neighbour)
    start = min(range(len(points)), key=lambda index: points[index].real + points[index].imag)
    vertices = np.array(_split_sides(points[start:] + points[:start], vertex_count))
    return np.stack([vertices.real, vertices.imag], axis=1)


def _compute_chord_distance(points: list[complex], index: int) -> float:
    """Return the distance from `points[index]` to the line segment between its neighbours."""
    origin = points[index - 1]
    point, chord = points[index] - origin, points[(index + 1) % len(points)] - origin
    projection = min(max((point / chord).real, 0), 1) if chord else 0
    return abs(point - projection * chord)


def _split_sides(points: list[complex], vertex_count: int) -> list[complex]:
    """Subdivide the sides of the polygon `points` until it has `vertex_count` vertices."""
    sides = [end - start for start, end in zip(points, points[1:] + points[:1], strict=True)]
    part_counts = [1] * len(sides)
    for _ in range(vertex_count - len(points)):
        longest = max(range(len(sides)), key=lambda index: abs(sides[index]) / part_counts[index])
        part_counts[longest] += 1
    return [
        start + side * part / part_count
        for start, side, part_count in zip(points, sides, part_counts, strict=True)
        for part in range(part_count)
    ]
