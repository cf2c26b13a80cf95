"""Figure of the `compare` study: scores, separating layers, and typical and borderline works."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import PercentFormatter

from vasari.figures.plotting import create_legend_handles, hide_left_spine, split_into_rows
from vasari.figures.style import (
    COLOURS,
    DARK_GREY,
    GREY,
    LIGHT_GREY,
    MARKERS,
    apply_style,
    create_figure,
    format_label,
)
from vasari.figures.thumbnails import draw_thumbnail
from vasari.registry.scores import SCORES

_LEGEND_HEIGHT, _PLOT_HEIGHT, _ROW_HEIGHT = 0.22, 2.45, 1.82  # inches
_ROW_LENGTH = 6
_MAX_LAYERS = 10
_BIN_COUNT = 24
_CAPTION_WIDTH = 24


@apply_style
def plot_comparison(
    names: Sequence[str],
    captions: Sequence[str],
    scores: pd.DataFrame,
    layers: pd.DataFrame,
    works: pd.DataFrame,
    examples: pd.DataFrame,
    title: str,
) -> Figure:
    """Draw the scores and the layers of two groups above three rows of their works.

    Parameters
    ----------
    names, captions
        The name and the description of each group.
    scores, layers, works
        The study's tables.
    examples
        The rows of `works` that have an `example`, best first, with thumbnails.
    title
        The figure's title.
    """
    heights = (_LEGEND_HEIGHT, _PLOT_HEIGHT, *[_ROW_HEIGHT] * 3)
    figure = create_figure(sum(heights) + 0.25, title)
    legend, plots, *rows = split_into_rows(figure, *heights)
    handles = create_legend_handles(names)
    labels = [
        f"{format_label(name, 40)}: {caption}"
        for name, caption in zip(names, captions, strict=True)
    ]
    legend.legend(handles, labels, loc="center left", ncols=2, borderaxespad=0.2)
    left, right = plots.subfigures(1, 2, squeeze=False, width_ratios=(2.5, 4.7))[0]
    score_axes, position_axes = left.subplots(2, height_ratios=(2.3, 1))
    _draw_scores(score_axes, scores)
    _draw_positions(position_axes, works, names)
    _draw_layers(right.subplots(), layers, names[0])

    short_names = [format_label(name, 24) for name in names]
    for side, name in enumerate(names):
        side_examples = examples[examples["group"] == name]
        typical = side_examples[side_examples["example"] == "typical"]
        _draw_works(rows[side], typical, f"Typical of {format_label(name, 80)}", side, 0)
        borderline = side_examples[side_examples["example"] == "borderline"]
        heading = f"Borderline: {short_names[side]} most like {short_names[1 - side]}"
        _draw_works(rows[2], borderline, heading, side, side * _ROW_LENGTH // 2)
    return figure


def _draw_scores(axes: Axes, scores: pd.DataFrame) -> None:
    """Draw the scores that are z-scores, which share one axis."""
    scores = scores.loc[[not SCORES[name].unit for name in scores["score"]]]
    axes.set_title("Scores")
    if scores.empty:
        axes.text(0, 0.5, "These works have no scores.", transform=axes.transAxes)
        axes.set_axis_off()
        return
    axes.axvline(0, c=LIGHT_GREY, lw=0.8)
    for side, column in enumerate("ab"):
        y = np.arange(len(scores)) + (side - 0.5) * 0.34
        axes.hlines(y, scores[f"{column}_low"], scores[f"{column}_high"], COLOURS[side], lw=1)
        axes.plot(scores[column], y, MARKERS[side], c=COLOURS[side], ms=3.4, mew=0)
    axes.set_yticks(range(len(scores)), scores["score"])
    axes.set(xlabel="Mean and 95% interval (0 is usual)", ylim=(len(scores) - 0.5, -0.5))
    hide_left_spine(axes)


def _draw_positions(axes: Axes, works: pd.DataFrame, names: Sequence[str]) -> None:
    limit = max(works["position"].abs().max(), 1)
    edges = np.linspace(-limit, limit, _BIN_COUNT + 1)
    for name, colour in zip(names, COLOURS, strict=False):
        densities, _ = np.histogram(works["position"][works["group"] == name], edges, density=True)
        axes.stairs(densities, edges, fill=True, color=colour, alpha=0.3, lw=0)
        axes.stairs(densities, edges, color=colour, lw=0.8)
    axes.axvline(0, c=DARK_GREY, lw=0.6)
    labels = [f"looks like\n{format_label(name, 16)}" for name in names]
    axes.set_xticks([-0.55 * limit, 0.55 * limit], labels)
    axes.set(title="Overlap of the works", yticks=[])
    axes.tick_params(axis="x", length=0)
    hide_left_spine(axes)


def _draw_layers(axes: Axes, layers: pd.DataFrame, name_a: str) -> None:
    layers = layers.head(_MAX_LAYERS)
    y = np.arange(len(layers))
    colours = np.where(layers["separates"], DARK_GREY, GREY).tolist()
    fills = np.where(layers["separates"], DARK_GREY, "white").tolist()
    axes.axvline(0.5, c=LIGHT_GREY, lw=0.8)
    axes.hlines(y, layers["low"], layers["high"], colours, lw=1)
    axes.scatter(layers["accuracy"], y, 14, fills, ec=colours, lw=0.8, zorder=3, clip_on=False)
    axes.set_yticks(y, [format_label(meaning, 32) for meaning in layers["meaning"]])
    axes.get_yticklabels()[0].set_fontweight("bold")
    axes.set(
        title="What tells them apart",
        xlabel="Held-out works placed in their own group\n(50% is chance; hollow is not clear)",
        xlim=(min(0.45, layers["low"].min()), 1),
        ylim=(len(layers) - 0.5, -0.5),
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    hide_left_spine(axes)
    phrases = layers["a_has"].fillna("").tolist()
    if any(phrases):
        phrases[0] = f"{format_label(name_a, 26)} has:"
        phrase_axes = axes.secondary_yaxis("right")
        phrase_axes.set_yticks(y, [text.replace(", ", ",\n") for text in phrases], c=COLOURS[0])
        phrase_axes.tick_params(length=0, labelsize=6, pad=6)
        phrase_axes.spines["right"].set_visible(False)
        for label in phrase_axes.get_yticklabels():
            label.set_linespacing(0.9)
        phrase_axes.get_yticklabels()[0].set_fontweight("bold")


def _draw_works(
    row: SubFigure, works: pd.DataFrame, heading: str, side: int, first_column: int
) -> None:
    """Draw `works` from `first_column` of `row`, under a `heading` in the colour of `side`."""
    axes = row.add_axes((0.004, 0, 0.992, 0.88))
    axes.text(first_column + 0.03, 1.05, heading, size=7, weight="bold", c=COLOURS[side])
    for column, work in enumerate(works.to_dict("records"), first_column):
        draw_thumbnail(axes, work["thumbnail"], column + 0.5, 0.5, 0.94, max_pixels=400)
        title = work["title"] if pd.notna(work["title"]) else work["file"]
        texts = (work["artist"], title, work["year"])
        caption = "\n".join(format_label(text, _CAPTION_WIDTH) for text in texts if pd.notna(text))
        axes.text(column + 0.5, 0, caption, size=5.6, ha="center", va="top")
    axes.set(xlim=(0, _ROW_LENGTH), ylim=(-0.33, 1))
    axes.set_axis_off()
