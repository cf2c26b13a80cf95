"""Figure of the `evolution` study: scores over cumulative time slices."""

import pandas as pd
from matplotlib.figure import Figure

from vasari.figures.plotting import (
    format_score_label,
    set_integer_ticks,
    set_log_ticks,
    split_into_rows,
)
from vasari.figures.style import COLOURS, GREY, MARKERS, apply_style, create_figure
from vasari.figures.thumbnails import STRIP_HEIGHT, annotate_points, draw_thumbnail_strip


@apply_style
def plot_evolution(
    scores: pd.DataFrame,
    highlight_scores: pd.DataFrame,
    highlights: pd.DataFrame,
    score: str,
    *,
    raw: bool,
    title: str,
) -> Figure:
    """Plot one line per work across the slices.

    Parameters
    ----------
    scores, highlight_scores
        One row per work and one column per slice, labelled with its last year. `scores` is drawn
        in grey, and `highlight_scores` in colour.
    highlights
        The works of `highlight_scores`, with thumbnails and the columns `first` and `last`.
    score
        The score's name, for the axis label.
    raw
        Whether the scores are raw, which gives a logarithmic axis.
    title
        The figure's title.
    """
    figure = create_figure(3.4 + STRIP_HEIGHT, title)
    top, strip = split_into_rows(figure, 3.2, STRIP_HEIGHT)
    axes, years = top.subplots(), scores.columns
    axes.plot(years, scores.T, c=GREY, lw=0.4, alpha=0.3, marker=".", ms=1.5)
    for (_, row), colour, marker in zip(
        highlight_scores.iterrows(), COLOURS, MARKERS, strict=False
    ):
        axes.plot(row.index, row, c=colour, marker=marker, ms=3.5, mew=0)
    axes.set(xlabel="All works up to the year", ylabel=format_score_label(score, raw=raw))
    if raw:
        axes.set_yscale("log")
        set_log_ticks(axes.yaxis, pd.concat([scores, highlight_scores]).to_numpy())
    set_integer_ticks(axes.xaxis)
    if len(years) <= 20:
        axes.set_xticks(years)
    axes.margins(0.06, 0.08)
    annotate_points(axes, [years[-1]] * len(highlights), highlights["last"].tolist(), COLOURS)
    notes = [
        f"{first:.2f} → {last:.2f}"
        for first, last in zip(highlights["first"], highlights["last"], strict=True)
    ]
    draw_thumbnail_strip(strip, highlights, notes, COLOURS)
    return figure
