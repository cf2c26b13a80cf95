"""Geometric motifs. Each function draws in place on a canvas filled with the background colour."""

import numpy as np

from vasari.demo.drawing import compute_arc, draw_polyline, fill_polygon, sample_smooth_curve
from vasari.demo.sampler import CompositionSampler
from vasari.demo.styles import StyleParameters
from vasari.records.arrays import FloatArray, PixelArray

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_WEDGE = np.array([(-1, -1), (1, 0), (-1, 1)])


def draw_divisions(canvas: PixelArray, style: StyleParameters, sampler: CompositionSampler) -> None:
    """Draw ``style.density`` rectangles, separated by lines of ``style.line_width``.

    The rectangles are inset in proportion to ``style.blur_sigma``, which exposes the background.
    """
    rows, cols = canvas.shape[:2]
    inset = 1.2 * style.blur_sigma
    bounds = np.array([[inset, inset], [cols - inset, rows - inset]])
    count = max(2, round(style.density))
    boxes = _split_box(bounds, count, 1 + 12 / count**2, sampler)
    colours = sampler.sample_colours(style.palette[2:], len(boxes), 9)
    for box, colour in zip(boxes, colours, strict=True):
        corners = box.mean(axis=0) + _SQUARE * ((box[1] - box[0]) / 2 - 0.9 * inset)
        jitter = style.disorder * sampler.sample_values(-9, 9, 8).reshape(4, 2)
        fill_polygon(canvas, corners + jitter, colour)
    if style.line_width >= 1:
        for (left, top), (right, bottom) in boxes:
            line_colour = sampler.jitter_colour(style.palette[1], 3)
            if left > bounds[0, 0]:
                draw_polyline(canvas, [(left, top), (left, bottom)], line_colour, style.line_width)
            if top > bounds[0, 1]:
                draw_polyline(canvas, [(left, top), (right, top)], line_colour, style.line_width)


def _split_box(
    box: FloatArray, count: int, aspect_ratio: float, sampler: CompositionSampler
) -> list[FloatArray]:
    """Split `box`, given by two corners, recursively into `count` boxes of about `aspect_ratio`."""
    if count == 1:
        return [box]
    width, height = box[1] - box[0]
    axis = int(width < height * aspect_ratio)
    fraction = sampler.sample_value(0.28, 0.72)
    first, second = box.copy(), box.copy()
    first[1, axis] = second[0, axis] = box[0, axis] + fraction * (width, height)[axis]
    first_count = round(count * (fraction + sampler.sample_value(-0.15, 0.15)))
    first_count = int(np.clip(first_count, 1, count - 1))
    return [
        *_split_box(first, first_count, aspect_ratio, sampler),
        *_split_box(second, count - first_count, aspect_ratio, sampler),
    ]


def draw_discs(canvas: PixelArray, style: StyleParameters, sampler: CompositionSampler) -> None:
    """Draw ``style.density`` sets of concentric rings along a slanted axis.

    Each ring is about ``style.line_width`` wide, and changes colour where it crosses the axis.
    """
    size = np.array(canvas.shape[1::-1])
    origin, angle = size * sampler.sample_values(0.42, 0.58, 2), sampler.sample_value(0.5, 2.6)
    direction = np.array([np.cos(angle), np.sin(angle)])
    for quadrant, colour in enumerate(sampler.sample_colours(style.palette[1:], 4)):
        arc = compute_arc(origin, 900, angle + quadrant * np.pi / 2, np.pi / 2)
        fill_polygon(canvas, [origin, *arc], colour)
    count = round(style.density)
    offsets = np.linspace(-165, 165, count)
    for index in sorted(range(count), key=lambda index: -abs(offsets[index])):
        centre = origin + direction * (offsets[index] + sampler.sample_value(-25, 25))
        ring_count = 4 + sampler.sample_permutation(2)[0]
        radii = np.cumsum(style.line_width * sampler.sample_values(0.6, 1.35, ring_count))[::-1]
        for start_angle in (angle, angle + np.pi):
            colours = sampler.sample_colours(style.palette[1:], ring_count)
            for radius, colour in zip(radii, colours, strict=True):
                fill_polygon(canvas, compute_arc(centre, radius, start_angle, np.pi), colour)


def draw_shards(canvas: PixelArray, style: StyleParameters, sampler: CompositionSampler) -> None:
    """Draw a disc and ``style.density`` bars and wedges along one diagonal, crossed by lines.

    The lines have ``style.line_width``. ``style.disorder`` increases the scatter of the angles and
    the opacity of the background sectors.
    """
    size = np.array(canvas.shape[1::-1])
    base_angle = sampler.sample_value(0.6, 1.1) * (-1, 1)[sampler.sample_permutation(2)[0]]
    count = round(style.density)
    for colour in sampler.sample_colours(style.palette[2:], 3):
        angle, opacity = sampler.sample_value(0, 2 * np.pi), 0.12 + style.disorder
        arc = compute_arc(
            size * sampler.sample_values(0.3, 0.7, 2), 900, angle, sampler.sample_value(1.2, 2.2)
        )
        tint = style.palette[0] + opacity * (np.array(colour) - style.palette[0])
        apex = size * sampler.sample_values(0.3, 0.7, 2)
        fill_polygon(canvas, [apex, *arc], tuple(tint.tolist()))
    disc_colour, *colours = sampler.sample_colours(style.palette[2:], count + 1)
    disc = compute_arc(size * sampler.sample_values(0.24, 0.76, 2), sampler.sample_value(55, 90))
    fill_polygon(canvas, disc, disc_colour)
    for index, colour in enumerate(colours):
        angle = base_angle + (index % 3 == 2) * np.pi / 2
        angle += style.disorder * sampler.sample_value(-1, 1)
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        half_size = np.array([sampler.sample_value(120, 190), sampler.sample_value(20, 58)])
        half_size = half_size / (1 + index / 3.5)
        max_offset = min(0.16 + 0.05 * index, 0.41)
        centre = size * sampler.sample_values(0.5 - max_offset, 0.5 + max_offset, 2)
        outline = _WEDGE if index % 4 == 1 else _SQUARE
        fill_polygon(canvas, centre + outline * half_size @ rotation, colour)
        if index % 4 == 2:
            half_length, offset = sampler.sample_value(80, 140), sampler.sample_value(15, 40)
            segment = np.array([(-half_length, offset), (half_length, offset)])
            line_colour = sampler.jitter_colour(style.palette[1])
            draw_polyline(canvas, centre + segment @ rotation, line_colour, style.line_width)


def draw_waves(canvas: PixelArray, style: StyleParameters, sampler: CompositionSampler) -> None:
    """Draw ``style.density`` vertical sinusoidal bands, each shifted in phase from the previous.

    ``style.disorder`` scales their amplitude.
    """
    rows, cols = canvas.shape[:2]
    y = np.linspace(-5, rows + 5, 90)
    phase = y / rows * sampler.sample_value(6, 16) + sampler.sample_value(0, 6)
    phase_step = sampler.sample_value(0.25, 0.7)
    amplitude = style.disorder * sampler.sample_value(20, 30)
    pitch, count = cols / style.density, round(style.density) + 6
    offsets = pitch * (np.cumsum(sampler.sample_values(0.8, 1.3, count)) - 3)
    drift = 26 * sample_smooth_curve(sampler, len(y), 4)
    for band, colour in enumerate(sampler.sample_colours(style.palette[2:], count)):
        x = offsets[band] + amplitude * np.sin(phase + phase_step * band) + band / count * drift
        half_width = pitch * (0.3 + 0.15 * np.sin(phase + phase_step * band + 1.3))
        left, right = np.stack([x - half_width, y], axis=1), np.stack([x + half_width, y], axis=1)
        fill_polygon(canvas, np.concatenate([left, right[::-1]]), colour)
