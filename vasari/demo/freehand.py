"""Freehand motifs. Each function draws in place on a canvas filled with the background colour."""

import cv2
import numpy as np

from vasari.demo.drawing import compute_arc, draw_polyline, fill_polygon, sample_smooth_curve
from vasari.demo.sampler import Colour, CompositionSampler
from vasari.demo.styles import StyleParameters
from vasari.records.arrays import FloatArray, PixelArray

# RGB factors for the sky, the distance and the foreground, at dawn, noon, dusk, mist and harvest.
_WEATHER_TINTS = np.array(
    [
        [(1.02, 0.95, 1.08), (1.0, 0.92, 1.12), (0.9, 0.88, 1.25)],
        [(0.92, 1.05, 1.2), (0.78, 0.98, 1.15), (0.9, 1.12, 1.1)],
        [(1.0, 0.82, 0.74), (0.85, 0.7, 0.85), (0.72, 0.62, 0.9)],
        [(0.96, 1.0, 1.12), (1.05, 1.08, 1.15), (0.85, 1.05, 1.45)],
        [(1.02, 1.02, 0.88), (1.12, 1.04, 0.85), (1.35, 1.12, 0.85)],
    ]
)


def draw_horizons(canvas: PixelArray, style: StyleParameters, sampler: CompositionSampler) -> None:
    """Draw a low sun behind ``style.density`` ridges, which are darker in the foreground.

    ``style.disorder`` scales the amplitude of the ridge lines.
    """
    rows, cols = canvas.shape[:2]
    tints = _WEATHER_TINTS[sampler.sample_permutation(len(_WEATHER_TINTS))[0]]
    haze, darkest, zenith, glow, *land = style.palette * tints[[0, 2, 1, 0, 1, 1, 2, 2]]
    horizon = rows * sampler.sample_value(0.26, 0.62)
    sky = _interpolate_colours(
        [sampler.jitter_colour(zenith, 16), haze, sampler.jitter_colour(glow, 16)],
        np.arange(rows) / horizon,
    )
    canvas[:] = sky[:, None]
    sun = (cols * sampler.sample_value(0.15, 0.85), horizon * sampler.sample_value(0.5, 0.9))
    fill_polygon(
        canvas, compute_arc(sun, sampler.sample_value(18, 40)), sampler.jitter_colour(haze + 26)
    )
    x = np.linspace(-5, cols + 5, 80)
    amplitude = style.disorder * sampler.sample_value(25, 75)
    depths = np.linspace(0, 1, round(style.density))
    for depth, colour in zip(depths, _interpolate_colours([*land, darkest], depths), strict=True):
        y = horizon + (rows - horizon) * (0.78 * depth**1.25 + sampler.sample_value(-0.04, 0.04))
        ridge = np.stack([x, y + amplitude * sample_smooth_curve(sampler, len(x), 6)], axis=1)
        ridge_colour = np.array(sampler.jitter_colour(colour, 10))
        for step in range(6):  # fade towards the haze colour at the foot of the ridge
            faded = ridge_colour + (haze - ridge_colour) * 0.04 * step
            polygon = [*(ridge + np.array([0, 9 * step])), (cols + 5, rows + 99), (-5, rows + 99)]
            fill_polygon(canvas, polygon, tuple(faded.tolist()))


def _interpolate_colours(colours: list[FloatArray | Colour], positions: FloatArray) -> FloatArray:
    """Evaluate a gradient through evenly spaced `colours` at `positions` from 0 to 1."""
    stops = np.linspace(0, 1, len(colours))
    return np.stack(
        [np.interp(positions, stops, channel) for channel in np.array(colours).T], axis=1
    )


def draw_dabs(canvas: PixelArray, style: StyleParameters, sampler: CompositionSampler) -> None:
    """Draw ``style.density`` dabs over a smooth colour field, and nine clusters of blossom.

    ``style.line_width`` is the width of a dab.
    """
    rows, cols = canvas.shape[:2]
    field = np.array(sampler.sample_colours(style.palette[:5], 16, 12), dtype=np.uint8)
    canvas[:] = cv2.resize(field.reshape(4, 4, 3), (cols, rows), interpolation=cv2.INTER_CUBIC)
    count = round(style.density)
    positions = sampler.sample_values(0, 0.999, 2 * count).reshape(count, 2) * (cols, rows)
    field_colours = canvas[positions[:, 1].astype(int), positions[:, 0].astype(int)]
    _draw_short_strokes(canvas, positions, field_colours, style.line_width, sampler)
    for colour in sampler.sample_colours(style.palette[5:], 9):
        centre = sampler.sample_values(0.05, 0.95, 2) * (cols, rows)
        radius = sampler.sample_value(30, 75)
        distances = sampler.sample_values(0, 1, 44) ** 0.7
        offsets = distances * np.exp(1j * sampler.sample_values(0, 2 * np.pi, 44))
        positions = centre + radius * np.stack([1.3 * offsets.real, 0.6 * offsets.imag], axis=1)
        _draw_short_strokes(
            canvas, positions, np.tile(colour, (44, 1)), 0.8 * style.line_width, sampler
        )


def _draw_short_strokes(
    canvas: PixelArray,
    centres: FloatArray,
    colours: FloatArray,
    width: float,
    sampler: CompositionSampler,
) -> None:
    """Draw a nearly horizontal stroke at each of `centres`, with its row of `colours` jittered."""
    count = len(centres)
    brightness_shifts = sampler.sample_values(-26, 26, count)[:, None]
    shifts = brightness_shifts + sampler.sample_values(-14, 14, 3 * count).reshape(-1, 3)
    half_vectors = np.stack(
        [sampler.sample_values(3, 11, count), sampler.sample_values(-4, 3, count)], axis=1
    )
    segments = np.stack([centres - half_vectors, centres + half_vectors], axis=1).astype(int)
    for (start, end), colour in zip(segments.tolist(), (colours + shifts).tolist(), strict=True):
        cv2.line(canvas, start, end, colour, round(width))


def draw_gestures(canvas: PixelArray, style: StyleParameters, sampler: CompositionSampler) -> None:
    """Draw ``style.density`` curved strokes with splashes, each thinner than the previous one.

    ``style.line_width`` scales the width of the strokes, and ``style.disorder`` their curvature.
    """
    size = np.array(canvas.shape[1::-1])
    count = round(style.density)
    progress = np.linspace(0, 1, 48)
    for index, colour in enumerate(sampler.sample_colours(style.palette[2:], count, 10)):
        base_angle = sampler.sample_value(0, 2 * np.pi)
        angles = base_angle + 3 * style.disorder * sample_smooth_curve(sampler, 48, 4)
        tangents = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        path = np.cumsum(tangents * sampler.sample_value(4, 9), axis=0)
        path += size * sampler.sample_values(0.12, 0.88, 2) - path.mean(axis=0)
        pressure = np.sin(np.pi * progress**0.6) * (1 + 0.6 * sample_smooth_curve(sampler, 48, 9))
        half_widths = 0.5 + np.abs(pressure) * style.line_width * (1.1 - index / count) ** 2
        normals = tangents[:, ::-1] * (1, -1) * half_widths[:, None]
        fill_polygon(canvas, np.concatenate([path + normals, (path - normals)[::-1]]), colour)
        drops = path[::8] + sampler.sample_values(-26, 26, 12).reshape(6, 2)
        for drop, width in zip(drops, sampler.sample_values(1, 2.3, 6) ** 2, strict=True):
            draw_polyline(canvas, [drop, drop + 0.5], colour, width)
