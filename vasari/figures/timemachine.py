"""Figure of the `timemachine` study: scores before and after a change of date."""

import pandas as pd
from matplotlib.figure import Figure

from vasari.figures.plotting import (
    compute_marker_size,
    draw_labelled_points,
    set_log_ticks,
    split_into_rows,
)
from vasari.figures.style import GREY, apply_style, create_figure
from vasari.figures.thumbnails import STRIP_HEIGHT, annotate_points, draw_thumbnail_strip
from vasari.registry.scores import list_scores_accepting_layer


@apply_style
def plot_timemachine(
    works: pd.DataFrame, highlights: pd.DataFrame, gain_fractions: pd.Series, title: str
) -> Figure:
    """Plot each score after the move against its value before: raw above, adjusted below.

    Parameters
    ----------
    works
        Columns `label`, `moved_to`, and `<score>_before` and `<score>_after` for each score.
    highlights
        The rows of `works` to show in the strip, with thumbnails.
    gain_fractions
        The fraction of works whose score increased, indexed by score name. A score for which it
        is NaN is not drawn.
    title
        The figure's title.
    """
    figure = create_figure(5.1 + STRIP_HEIGHT, title)
    top, strip = split_into_rows(figure, 4.9, STRIP_HEIGHT)
    names = [name for name in list_scores_accepting_layer() if pd.notna(gain_fractions[name])]
    panels, year = top.subplots(2, len(names)), works["moved_to"].iloc[0]
    size = compute_marker_size(len(works)) * 0.7
    scores = [f"{name}{suffix}" for suffix in ("_raw", "") for name in names]
    for axes, score in zip(panels.ravel(), scores, strict=True):
        old_values, new_values = works[f"{score}_before"], works[f"{score}_after"]
        values = pd.concat([old_values, new_values])
        if score.endswith("_raw"):
            label = f"Raw {score.removesuffix('_raw')}"
            limits = values.min() / 1.2, values.max() * 1.3
            axes.set(xscale="log", yscale="log")
            set_log_ticks(axes.xaxis, limits)
            set_log_ticks(axes.yaxis, limits)
        else:
            label = f"Adjusted {score}"
            limits = values.min() - 0.4, values.max() + 0.4
        axes.plot(limits, limits, c=GREY, lw=0.6)
        handles = draw_labelled_points(axes, old_values, new_values, works["label"], size)
        axes.set(xlim=limits, ylim=limits, title=f"{label}\n{gain_fractions[score]:.0%} gain")
    for axes in panels[:, 0]:
        axes.set_ylabel(f"As a work of {year}")
    for axes in panels[-1]:
        axes.set_xlabel("At its own date")
    if len(handles) > 1:
        top.legend(handles=handles, loc="outside upper left", ncols=5)
    old_scores = highlights["creativity_raw_before"].tolist()
    new_scores = highlights["creativity_raw_after"].tolist()
    annotate_points(panels[0, 0], old_scores, new_scores)
    notes = [f"{old:.2f} → {new:.2f}" for old, new in zip(old_scores, new_scores, strict=True)]
    draw_thumbnail_strip(strip, highlights, notes)
    return figure
