"""Figure of the `microstyles` study: one row of thumbnails per cluster."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vasari.figures.style import FIGURE_WIDTH, LIGHT_GREY, apply_style, create_figure, format_label
from vasari.figures.thumbnails import draw_thumbnail
from vasari.text import format_count

MAX_THUMBNAILS_PER_CLUSTER = 10

_CAPTION_WIDTH = 3.6  # in thumbnail widths, like every coordinate below


@apply_style
def plot_microstyles(clusters: pd.DataFrame, members: Sequence[pd.DataFrame], title: str) -> Figure:
    """Plot one row per cluster, in two columns if there are more than 14.

    Parameters
    ----------
    clusters
        Columns `microstyle`, `works`, `year_q1`, `year_q3`, `style`, `style_share`, `artist` and
        `artist_share`.
    members
        For each cluster, a table with thumbnails of its most typical works.
    title
        The figure's title.
    """
    if len(clusters) <= 14:
        column_count, row_height = 1, 1.0
        thumbnail_count, text_width = MAX_THUMBNAILS_PER_CLUSTER, _CAPTION_WIDTH
    else:  # captions go above the thumbnails, and `text_width` is the gap between the columns
        column_count, row_height = 2, 1.32
        thumbnail_count, text_width = MAX_THUMBNAILS_PER_CLUSTER // 2, 0.35
    row_count, width = -(-len(clusters) // column_count), thumbnail_count + text_width
    height = FIGURE_WIDTH / (column_count * width) * row_count * row_height + 0.3
    figure = create_figure(height, title)
    axes = figure.subplots()
    for index, (cluster, works) in enumerate(
        zip(clusters.to_dict("records"), members, strict=True)
    ):
        left, top = index // row_count * width, -(index % row_count) * row_height
        heading, *details = _format_caption_lines(cluster)
        right = left + (width if column_count == 1 else thumbnail_count)
        axes.plot([left, right], [top, top], c=LIGHT_GREY, lw=0.4)
        if column_count == 1:
            axes.text(left, top - 0.12, heading, weight="bold", va="top", size=6.5)
            axes.text(left, top - 0.38, "\n".join(details), va="top", size=6, linespacing=1.4)
        else:
            axes.text(left + 0.04, top - 0.17, heading, weight="bold", va="center", size=6)
            axes.text(
                left + width - text_width, top - 0.17, "".join(details[:1]), ha="right",
                va="center", size=6,
            )  # fmt: skip
        start = left + (text_width if column_count == 1 else 0)
        for position, path in enumerate(works["thumbnail"][:thumbnail_count]):
            draw_thumbnail(axes, path, start + position + 0.5, top - row_height + 0.5, 0.92, 200)
    axes.set(
        xlim=(0, column_count * width - (column_count - 1) * text_width),
        ylim=(-row_count * row_height, 0.02),
    )
    axes.set_axis_off()
    return figure


def _format_caption_lines(cluster: dict[Any, Any]) -> list[str]:
    """Return the heading of `cluster`, then its most frequent style and artist where known."""
    years = dict.fromkeys(
        str(cluster[quartile]) for quartile in ("year_q1", "year_q3") if pd.notna(cluster[quartile])
    )
    heading = f"{cluster['microstyle']}:  {format_count(cluster['works'], 'work')}"
    if years:
        heading += f", mostly {'–'.join(years)}"
    details = [
        f"{cluster[f'{column}_share']:.0%} {format_label(cluster[column], 28)}"
        for column in ("style", "artist")
        if pd.notna(cluster[column])
    ]
    return [heading, *details]
