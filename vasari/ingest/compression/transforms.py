"""The implementation of each named transform, as a function from a `Canvas` to an image."""

from collections.abc import Callable

import numpy as np

from vasari.ingest.compression import effects, filters, flood, lines
from vasari.ingest.compression.canvas import Canvas
from vasari.ingest.compression.colour_operators import (
    apply_linear_light_blend,
    apply_tone_curve,
    compute_difference_mask,
    convert_palette_from_lab,
    divide_planes,
    make_binary_image,
    multiply_and_wrap,
    raise_to_tenth_power,
    render_red_mask,
    round_green_channel,
    scale_hsl,
    select_darker,
    to_black_and_white,
)
from vasari.ingest.compression.definitions import IDENTITY_TRANSFORM
from vasari.ingest.compression.despeckle import despeckle_planes
from vasari.ingest.compression.dither import dither_grey
from vasari.ingest.compression.octree import quantise_colours
from vasari.ingest.compression.oil_paint import apply_oil_paint
from vasari.ingest.compression.pixel_formats import (
    Image,
    IndexedImage,
    clip_to_unit_range,
    compute_luma,
    convert_from_lab,
    to_grey,
    to_lab,
    to_pixels,
)

type Transform = Callable[[Canvas], Image]


def _draw_colour_edges(lab: IndexedImage) -> Image:
    return convert_from_lab(clip_to_unit_range(filters.apply_edge_filter(lab.to_planes(), 1)))


def _draw_grey_edges(canvas: Canvas, level_count: int) -> Image:
    quantised = quantise_colours(to_grey(canvas.get_despeckled(2)), level_count)
    return filters.apply_edge_filter(quantised.to_planes(), 10)


def _draw_hough_lines(canvas: Canvas, window_size: int, min_votes: int) -> Image:
    hough_lines = lines.find_hough_lines(canvas.hough_votes, window_size, min_votes)
    return lines.draw_lines(hough_lines, canvas.rows, canvas.cols)


def _paint_disc(canvas: Canvas, diameter: float) -> Image:
    mask = flood.make_disc_mask(canvas.rows, canvas.cols, diameter)
    return flood.paint_mask(canvas.pixels, mask, canvas.fill_colour)


def _apply_flood_fill(canvas: Canvas, seeds: flood.SeedPoints, tolerance: float) -> Image:
    mask = flood.compute_flood_mask(canvas.planes, seeds, tolerance)
    return flood.paint_mask(canvas.pixels, mask, canvas.fill_colour)


def _apply_luma_self_blend(canvas: Canvas) -> Image:
    luma = compute_luma(canvas.planes)
    linear = despeckle_planes(clip_to_unit_range(apply_linear_light_blend(luma, luma)), 1)
    return apply_tone_curve(linear, np.positive)


def _apply_quantised_implosion(canvas: Canvas) -> Image:
    lab = to_lab(effects.apply_implosion(canvas.planes, 1.01))
    return convert_palette_from_lab(quantise_colours(lab, 15))


FULL_SIZE_TRANSFORMS: dict[str, Transform] = {
    IDENTITY_TRANSFORM: lambda canvas: canvas.planes,
    "blur10": lambda canvas: canvas.blurred,
    "blur30": lambda canvas: filters.blur_planes(canvas.planes, 30, 30),
    "colors_brightness": lambda canvas: scale_hsl(canvas.planes, 3, 1),
    "colors_acos": lambda canvas: apply_tone_curve(canvas.planes, np.arccos),
    "colors_sqrt": lambda canvas: apply_tone_curve(canvas.planes, np.sqrt),
    "colors_p10": lambda canvas: apply_tone_curve(canvas.planes, raise_to_tenth_power),
    "colors_round": lambda canvas: make_binary_image(canvas.planes >= 0.5),
    "colors_roundchroma": lambda canvas: round_green_channel(canvas.planes),
    "colors_quantize_bw_dither": lambda canvas: make_binary_image(dither_grey(canvas.grey)),
    "colors_quantize_bw": lambda canvas: to_black_and_white(
        quantise_colours(to_grey(scale_hsl(canvas.planes, 1.5, 1)), 2)
    ),
    "colors_quantize3": lambda canvas: quantise_colours(canvas.planes, 3),
    "colors_quantize5": lambda canvas: convert_palette_from_lab(canvas.five_colours),
    "colors_saturate": lambda canvas: scale_hsl(canvas.planes, 1, 50),
    "colors_grayscale": lambda canvas: canvas.grey,
    "color_chroma_divide": lambda canvas: divide_planes(canvas.planes[1], canvas.planes),
    "color_luminance_lighten": lambda canvas: apply_linear_light_blend(
        canvas.planes, canvas.blurred[2]
    ),
    "color_luminance_divide": lambda canvas: divide_planes(canvas.planes[2], canvas.planes),
    "color_darken_intensity": lambda canvas: select_darker(
        canvas.planes, 1 - canvas.get_despeckled(10)
    ),
    "colors_add2": lambda canvas: despeckle_planes(multiply_and_wrap(canvas.planes, 2), 1),
    "morph_despecle10": lambda canvas: canvas.get_despeckled(10),
    "morph_pixelate10": lambda canvas: filters.pixelate_planes(canvas.planes, 10),
    "morph_pixelate20": lambda canvas: filters.pixelate_planes(canvas.planes, 20),
    "morph_add3_pixelate": lambda canvas: filters.pixelate_planes(
        multiply_and_wrap(canvas.planes, 3), 3
    ),
    "morph_oilpaint": lambda canvas: apply_oil_paint(canvas.get_despeckled(10)),
    "morph_squares": lambda canvas: filters.apply_maximum_filter(canvas.pixels, 15),
    "lines_color_conv": lambda canvas: filters.apply_outline_filter(canvas.planes),
    "lines_color_comp": lambda canvas: render_red_mask(
        compute_difference_mask(canvas.planes, canvas.get_despeckled(5), 0.05)
    ),
    "lines_edge1_color": lambda canvas: _draw_colour_edges(canvas.five_colours),
    "lines_edge2_color": lambda canvas: filters.apply_edge_filter(canvas.planes, 2),
    "lines_edge_lat": lambda canvas: make_binary_image(
        filters.subtract_local_mean(canvas.planes, 10) > 0.05
    ),
    "lines_cartoon": lambda canvas: to_pixels(canvas.get_despeckled(2)) * ~canvas.edges,
    "lines_edge5_gray": lambda canvas: filters.apply_edge_filter(canvas.grey, 5),
    "lines_edge10_gray": lambda canvas: _draw_grey_edges(canvas, 10),
    "lines_division_gray": lambda canvas: clip_to_unit_range(
        divide_planes(canvas.grey, filters.blur_planes(canvas.grey, 1, 0.5))
    ),
    "lines_bw_canny": lambda canvas: make_binary_image(canvas.edges[None]),
    "lines_hough50": lambda canvas: _draw_hough_lines(canvas, 50, 70),
    "lines_hough40": lambda canvas: _draw_hough_lines(canvas, 40, 20),
    "flood_hole": lambda canvas: _paint_disc(canvas, 0.95),
    "flood_thirds": lambda canvas: _apply_flood_fill(canvas, flood.THIRDS_SEEDS, 0.1),
    "flood_corners": lambda canvas: _apply_flood_fill(canvas, flood.CORNER_SEEDS, 0.1),
    "flood_centre": lambda canvas: _apply_flood_fill(canvas, flood.CENTRE_SEEDS, 0.2),
    "emboss_col1": lambda canvas: filters.equalise_histogram(canvas.planes),
    "emboss_conv_grayd": lambda canvas: filters.apply_relief_filter(canvas.grey),
    "emboss_conv_grayp": lambda canvas: filters.apply_prewitt_filter(canvas.grey),
    "emboss_gray4": lambda canvas: filters.apply_emboss_filter(canvas.grey, 1),
    "emboss_modulate": _apply_luma_self_blend,
    "fx_deskew_zoom": lambda canvas: effects.deskew_and_zoom(canvas.planes, 0.4, 0.7),
    "fx_implode": _apply_quantised_implosion,
    "fx_noise": lambda canvas: effects.add_noise(canvas.planes),
    "fx_scramble": lambda canvas: effects.shuffle_pixels(canvas.pixels),
    "fx_stripes": lambda canvas: effects.draw_colour_stripes(quantise_colours(canvas.planes, 20)),
}
"""The transforms of the full-size canvas, keyed by the names that the paper's authors use."""

REDUCED_SIZE_TRANSFORMS: dict[str, Transform] = FULL_SIZE_TRANSFORMS | {
    "blur10": lambda canvas: filters.blur_planes(canvas.planes, 10, 5),
    "colors_quantize_bw": lambda canvas: to_black_and_white(quantise_colours(canvas.grey, 2)),
    "lines_edge1_color": lambda canvas: _draw_colour_edges(quantise_colours(canvas.lab, 10)),
    "lines_edge10_gray": lambda canvas: _draw_grey_edges(canvas, 15),
    "flood_hole": lambda canvas: _paint_disc(canvas, 0.8),
    "flood_centre": lambda canvas: _apply_flood_fill(canvas, flood.CENTRE_SEEDS, 0.6),
    "emboss_gray4": lambda canvas: filters.apply_emboss_filter(canvas.grey, 0.5),
    "fx_deskew_zoom": lambda canvas: effects.deskew_and_zoom(canvas.planes, 0.5, 0.6),
}
"""The transforms of a downscaled canvas, some of which take different parameters."""
