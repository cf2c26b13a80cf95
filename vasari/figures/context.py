"""Figure of the `context` study: an artist's scores alone and within the collection."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vasari.figures.plotting import (
    compute_marker_size,
    format_score_label,
    set_integer_ticks,
    set_log_ticks,
    split_into_rows,
)
from vasari.figures.style import (
    BLUE,
    DARK_GREY,
    GREY,
    LIGHT_GREY,
    ORANGE,
    apply_style,
    create_figure,
)
from vasari.figures.thumbnails import STRIP_HEIGHT, annotate_points, draw_thumbnail_strip


@apply_style
def plot_context(works: pd.DataFrame, highlights: pd.DataFrame, score: str, title: str) -> Figure:
    """Plot the two scores of each work by year, and against each other.

    Parameters
    ----------
    works
        Columns `year`, `alone` and `in_context`.
    highlights
        The rows of `works` to show in the strip, with thumbnails.
    score
        The score's name, for the axis label.
    title
        The figure's title.
    """
    figure = create_figure(3.1 + STRIP_HEIGHT, title)
    top, strip = split_into_rows(figure, 2.9, STRIP_HEIGHT)
    year_axes, scatter_axes = top.subplots(1, 2, width_ratios=[2, 1], sharey=True)
    alone, in_context = works["alone"], works["in_context"]
    size = compute_marker_size(len(works)) * 0.7

    # Spread the works of one year across that year, so that their markers do not overlap.
    year_groups = works.groupby("year")["year"]
    offsets = (year_groups.cumcount() + 0.5) / year_groups.transform("size") - 0.5
    times = (works["year"] + 0.8 * offsets).astype(float)
    year_axes.axhline(1, c=LIGHT_GREY, lw=0.6)
    year_axes.vlines(times, alone, in_context, GREY, lw=0.5)
    year_axes.scatter(times, alone, size, "white", ec=BLUE, lw=0.8, label="alone", zorder=3)
    year_axes.scatter(
        times, in_context, size, ORANGE, marker="D", lw=0, label="among others", zorder=3
    )
    year_axes.set(yscale="log", xlabel="Year", ylabel=format_score_label(score, raw=True))
    year_axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
    set_integer_ticks(year_axes.xaxis)

    values = np.concatenate([alone, in_context])
    limits = values.min() / 1.15, values.max() * 1.25
    scatter_axes.plot(limits, limits, c=LIGHT_GREY, lw=0.8)
    scatter_axes.scatter(alone, in_context, size, DARK_GREY, lw=0, alpha=0.7, zorder=3)
    scatter_axes.set(xscale="log", xlim=limits, ylim=limits, xlabel="Alone", ylabel="Among others")
    set_log_ticks(scatter_axes.xaxis, values)
    set_log_ticks(year_axes.yaxis, values)
    annotate_points(year_axes, times[highlights.index].tolist(), highlights["in_context"].tolist())
    annotate_points(scatter_axes, highlights["alone"].tolist(), highlights["in_context"].tolist())
    notes = [f"{work.alone:.2f} → {work.in_context:.2f}" for work in highlights.itertuples()]
    draw_thumbnail_strip(strip, highlights, notes)
    return figure
