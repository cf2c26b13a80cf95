"""Scatter, legend, axis and layout helpers that several figures share."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from vasari.figures.style import COLOURS, LIGHT_GREY, MARKERS, format_label
from vasari.records.arrays import FloatArray


def draw_labelled_points(
    axes: Axes,
    x: pd.Series,
    y: pd.Series,
    labels: pd.Series,
    sizes: FloatArray | float,
    *,
    edge_width: float = 0.25,
) -> list[Line2D]:
    """Draw a scatter plot with one colour and marker per label, and return its legend handles.

    The most frequent `labels` take the entries of `COLOURS`. All other points are light grey.
    """
    top_labels = labels.value_counts().index[: len(COLOURS)].tolist()
    sizes = np.broadcast_to(sizes, len(x))
    is_other = ~labels.isin(top_labels).to_numpy()
    masks = (labels.isin([label]).to_numpy() for label in top_labels)
    groups = [(is_other, LIGHT_GREY, "o"), *zip(masks, COLOURS, MARKERS, strict=False)]
    for mask, colour, marker in groups:
        axes.scatter(
            x[mask], y[mask], sizes[mask], colour, marker=marker, ec="white", lw=edge_width,
            alpha=0.9, zorder=3, rasterized=len(x) > 5000,
        )  # fmt: skip
    return create_legend_handles(top_labels, "other" if top_labels and is_other.any() else None)


def create_legend_handles(labels: Iterable[object], other_label: str | None = None) -> list[Line2D]:
    """Create handles for `labels` in `COLOURS` and `MARKERS`, and a grey one for `other_label`."""
    entries = list(zip(labels, COLOURS, MARKERS, strict=False))
    if other_label:
        entries.append((other_label, LIGHT_GREY, "o"))
    return [
        Line2D(
            [], [], ls="", marker=marker, ms=4.5, mew=0, color=colour, label=format_label(label, 36)
        )
        for label, colour, marker in entries
    ]


def split_into_rows(figure: Figure, *height_ratios: float) -> list[SubFigure]:
    """Split `figure` into one independently laid out subfigure per height ratio, top first."""
    grid = figure.subfigures(len(height_ratios), squeeze=False, height_ratios=height_ratios)
    return list(grid[:, 0])


def compute_marker_size(point_count: int) -> float:
    """Return the marker area, in square points, for a panel of `point_count` markers."""
    return float(np.clip(300 / np.sqrt(point_count), 2.5, 22))


def set_log_ticks(axis: Axis, values: Sequence[float] | FloatArray) -> None:
    """Give a logarithmic `axis` ticks in decimal notation that suit the range of `values`."""
    ratio = np.nanmax(values) / np.nanmin(values)
    steps = (1, 1.5, 2, 3, 5, 7) if ratio < 12 else (1, 2, 5) if ratio < 300 else (1,)
    axis.set_major_locator(MaxNLocator(4) if ratio < 2.5 else LogLocator(subs=steps, numticks=20))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_formatter(NullFormatter())


def set_integer_ticks(axis: Axis, max_intervals: int | Literal["auto"] = "auto") -> None:
    """Restrict the ticks of `axis` to integers, with at most `max_intervals` between them."""
    axis.set_major_locator(
        MaxNLocator(max_intervals, integer=True, steps=[1, 2, 2.5, 5, 10], min_n_ticks=1)
    )


def hide_left_spine(axes: Axes) -> None:
    """Hide the line and the tick marks of the y axis, and keep its labels."""
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def format_score_label(score: str, *, raw: bool) -> str:
    """Return the axis label of `score`, either raw or adjusted for date."""
    if raw:
        return f"Raw {score} (1 is average)"
    return f"{score.capitalize()} (0 is usual for the time)"
