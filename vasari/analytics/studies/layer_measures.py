"""Single numbers within the built-in layers, which say in plain words how two groups differ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from vasari.analytics.formal_layers import BAND_COUNT
from vasari.concepts.palette import COLOUR_GROUPS
from vasari.records.arrays import FloatArray


@dataclass(frozen=True)
class LayerMeasure:
    """A number that `compute` derives from the stored vectors of `layer`.

    `higher` and `lower` complete the sentence "The group has ..." for a high and a low value.
    """

    name: str
    layer: str
    higher: str
    lower: str
    compute: Callable[[FloatArray], FloatArray]


def _average_bands(group_index: int = 0) -> Callable[[FloatArray], FloatArray]:
    """Return a function for the mean of one group of band means, which is the mean over area."""
    start = group_index * BAND_COUNT
    return lambda vectors: vectors[:, start : start + BAND_COUNT].mean(axis=1)


def _sum_shares(*columns: int) -> Callable[[FloatArray], FloatArray]:
    """Return a function for the total of some shares of area, which are stored as square roots."""
    return lambda vectors: np.square(vectors[:, columns]).sum(axis=1)


def _select_column(column: int) -> Callable[[FloatArray], FloatArray]:
    return lambda vectors: vectors[:, column]


def _compute_chroma(vectors: FloatArray) -> FloatArray:
    return np.square(vectors[:, -3:]) @ np.array([0, 30, 60])


def _iter_measures() -> Iterator[LayerMeasure]:
    for name, layer, group_index, higher, lower in (
        ("region size", "area", 0, "larger fields", "smaller fields"),
        ("breadth", "aspect_ratio", 0, "broader forms", "more slender forms"),
        ("length", "axes", 0, "longer forms", "shorter forms"),
        ("width", "axes", 1, "wider forms", "narrower forms"),
        ("solidity", "solidity", 0, "more compact forms", "more indented forms"),
        ("eccentricity", "solidity", 1, "more elongated forms", "rounder forms"),
        ("log perimeter", "perimeter", 0, "longer outlines", "shorter outlines"),
        ("lightness", "colour", 0, "lighter colours", "darker colours"),
        ("green to red", "colour", 1, "redder colours", "greener colours"),
        ("blue to yellow", "colour", 2, "yellower colours", "bluer colours"),
        ("size contrast", "area_contrast", 0, "less even sizes", "more even sizes"),
        ("breadth contrast", "aspect_ratio_contrast", 0, "more varied forms", "more uniform forms"),
        ("parallelism", "orientation_agreement", 0, "more parallels", "fewer parallels"),
    ):
        yield LayerMeasure(name, layer, higher, lower, _average_bands(group_index))
    for layer, contrast in (
        ("hue_contrast", "contrast of hue"),
        ("lightness_contrast", "light–dark contrast"),
        ("temperature_contrast", "warm–cool contrast"),
        ("weight_contrast", "heavy–airy contrast"),
        ("saturation_contrast", "vivid–dull contrast"),
    ):
        higher, lower = f"more {contrast}", f"less {contrast}"
        yield LayerMeasure(contrast, layer, higher, lower, _average_bands())
        swatch_name = f"{contrast} of swatches"
        yield LayerMeasure(swatch_name, f"palette_{layer}", higher, lower, _average_bands())
    for index, group in enumerate(COLOUR_GROUPS):
        yield LayerMeasure(group, "palette", f"more {group}", f"less {group}", _sum_shares(index))
    yield LayerMeasure("chroma", "palette", "more vivid colours", "duller colours", _compute_chroma)
    # The bins are 15° wide, and the first is horizontal.
    for name, columns in (
        ("horizontals", (11, 0, 1)),
        ("verticals", (5, 6, 7)),
        ("diagonals", (2, 3, 4, 8, 9, 10)),
    ):
        yield LayerMeasure(
            name, "orientation", f"more {name}", f"fewer {name}", _sum_shares(*columns)
        )
    yield LayerMeasure(
        "log width over height", "centre", "wider formats", "taller formats", _select_column(9)
    )
    yield LayerMeasure("regions", "perimeter", "more regions", "fewer regions", _select_column(-1))


def list_layer_measures(gif_index: int) -> list[LayerMeasure]:
    """List the measures. `gif_index` is the compression feature for the picture as a GIF."""
    detail = LayerMeasure(
        "GIF size", "compression", "more fine detail", "plainer surfaces", _select_column(gif_index)
    )
    return [*_iter_measures(), detail]
