"""Figure of the `why` command: a work, its score by layer, and the works that it rests on."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vasari.figures.plotting import format_score_label, hide_left_spine, split_into_rows
from vasari.figures.style import BLUE, DARK_GREY, GREY, apply_style, create_figure, format_label
from vasari.figures.thumbnails import draw_thumbnail, format_caption, read_thumbnail
from vasari.registry.layers import get_layer_label
from vasari.registry.scores import RELATED_WORK_HEADINGS

_HEADER_HEIGHT, _ROW_HEIGHT, _EMPTY_ROW_HEIGHT = 2.5, 1.85, 0.25  # inches
_ROW_LENGTH = 6
_MAX_LAYERS = 11


@apply_style
def plot_why(
    thumbnail: Path,
    layers: pd.DataFrame,
    related_works: Mapping[str, pd.DataFrame],
    score: str,
    title: str,
) -> Figure:
    """Draw a work beside its highest layers, above one row for each group of related works.

    Parameters
    ----------
    thumbnail
        The work's image.
    layers
        The rows of `why`, with the combined layer first.
    related_works
        A table with thumbnails for some keys of `RELATED_WORK_HEADINGS`.
    score
        The column of `layers` to draw.
    title
        The figure's title.
    """
    heights = [
        _EMPTY_ROW_HEIGHT if works.empty else _ROW_HEIGHT for works in related_works.values()
    ]
    figure = create_figure(_HEADER_HEIGHT + sum(heights) + 0.25, title)
    header, *rows = split_into_rows(figure, _HEADER_HEIGHT, *heights)
    image_axes, bar_axes = header.subplots(1, 2, width_ratios=(4, 4))
    image_axes.imshow(read_thumbnail(thumbnail))
    image_axes.set_anchor("W")
    image_axes.set_axis_off()
    _draw_layer_bars(bar_axes, layers.head(_MAX_LAYERS), score)
    for row, (group, works) in zip(rows, related_works.items(), strict=True):
        heading, total = RELATED_WORK_HEADINGS[group], layers.iloc[0].get(group, len(works))
        if works.empty:
            heading += ": none"
        elif total > len(works):
            heading += f": the nearest {len(works)} of {total:,}"
        row.text(0.008, 0.96, heading, size=7.5, weight="bold", va="top")
        if not works.empty:
            _draw_works(row.add_axes((0.004, 0, 0.992, 0.87)), works)
    return figure


def _draw_layer_bars(axes: Axes, layers: pd.DataFrame, score: str) -> None:
    positions = range(len(layers))
    bars = axes.barh(positions, layers[score], color=[BLUE, *[GREY] * (len(layers) - 1)])
    axes.bar_label(bars, fmt="%+.2f", size=6, padding=2)
    axes.axvline(0, c=DARK_GREY, lw=0.6)
    axes.set_yticks(
        positions, [format_label(get_layer_label(name), 40) for name in layers["layer"]]
    )
    axes.set(xlabel=format_score_label(score, raw=False), title="Overall, and where it is highest")
    axes.use_sticky_edges = False
    axes.margins(x=0.2, y=0.02)
    axes.invert_yaxis()
    hide_left_spine(axes)


def _draw_works(axes: Axes, works: pd.DataFrame) -> None:
    for index, work in enumerate(works.head(_ROW_LENGTH).to_dict("records")):
        draw_thumbnail(axes, work["thumbnail"], index + 0.5, 0.5, 0.94, max_pixels=400)
        axes.text(index + 0.5, -0.01, format_caption(work), size=5.8, ha="center", va="top")
    axes.set(xlim=(0, _ROW_LENGTH), ylim=(-0.35, 1))
    axes.set_axis_off()
