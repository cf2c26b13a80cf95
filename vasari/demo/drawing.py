"""Drawing primitives for the motifs. A canvas is an sRGB array, and points are (x, y) in pixels."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vasari.demo.sampler import Colour, CompositionSampler
from vasari.records.arrays import FloatArray, IntArray, PixelArray

_SUBPIXEL_BITS = 4


def fill_polygon(canvas: PixelArray, points: ArrayLike, colour: Colour) -> None:
    """Fill the polygon with vertices `points` on `canvas`, with anti-aliasing."""
    cv2.fillPoly(canvas, [_to_fixed_point(points)], colour, cv2.LINE_AA, _SUBPIXEL_BITS)


def draw_polyline(canvas: PixelArray, points: ArrayLike, colour: Colour, width: float) -> None:
    """Draw an anti-aliased line, `width` pixels wide, through `points` on `canvas`."""
    thickness = max(1, round(width))
    cv2.polylines(
        canvas, [_to_fixed_point(points)], False, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS
    )


def compute_arc(
    centre: ArrayLike, radius: float, start_angle: float = 0, sweep_angle: float = 2 * np.pi
) -> FloatArray:
    """Return 64 points on a circular arc from `start_angle` through `sweep_angle`, in radians."""
    angles = np.linspace(start_angle, start_angle + sweep_angle, 64)
    return np.asarray(centre) + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def sample_smooth_curve(
    sampler: CompositionSampler, point_count: int, harmonic_count: int
) -> FloatArray:
    """Sum `harmonic_count` random sines at `point_count` positions. The amplitude is about 1."""
    positions = np.linspace(0, np.pi, point_count)[:, None]
    orders = np.arange(1, harmonic_count + 1)
    phases = sampler.sample_values(0, 2 * np.pi, harmonic_count)
    amplitudes = sampler.sample_values(0.3, 1, harmonic_count)
    return np.sin(positions * orders * 1.3 + phases) @ (amplitudes / orders)


def _to_fixed_point(points: ArrayLike) -> IntArray:
    """Convert `points` to OpenCV's fixed-point coordinates."""
    return np.rint(np.asarray(points) * 2**_SUBPIXEL_BITS).astype(np.int32)
