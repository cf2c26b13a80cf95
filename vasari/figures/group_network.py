"""Figure of the `network` study for many works: a row per group, and arcs between the groups."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Arc

from vasari.figures.network import configure_time_axis, describe_beta
from vasari.figures.plotting import hide_left_spine, split_into_rows
from vasari.figures.style import (
    BLUE,
    COLOURS,
    MARKERS,
    apply_style,
    create_figure,
    format_label,
)
from vasari.figures.thumbnails import STRIP_HEIGHT, annotate_points, draw_thumbnail_strip

_STRIP_WORK_COUNT = 8
_ROW_HEIGHT, _MIN_PANEL_HEIGHT, _STRIP_HEADING_HEIGHT = 0.185, 2.6, 0.2  # inches
_WORK_COLOUR = "#9a9a9a"
_BETA_COLOURS = (COLOURS[1], COLOURS[2], COLOURS[7], COLOURS[3], COLOURS[4])  # Arcs are blue.
_LEGEND_LIFTS = (2, 5, 15)


@apply_style
def plot_group_network(
    works: pd.DataFrame,
    groups: pd.DataFrame,
    flows: pd.DataFrame,
    top_scores_by_beta: Mapping[float, pd.Series],
    *,
    raw: bool,
    title: str,
) -> Figure:
    """Plot each group's works by year, beside the echoes between groups, above the top works.

    Parameters
    ----------
    works
        A table with thumbnails and the columns `time`, `row` (a position in `groups`) and
        `jitter`, from -1 to 1.
    groups
        One row per group from top to bottom, with its `name` and its number of `works`.
    flows
        Columns `source` and `target`, which are positions in `groups`, and `lift`. An arc whose
        source lies below its target has two heads, since that group is not the earlier one.
    top_scores_by_beta
        The scores of the works to mark, highest first, indexed like `works`.
    raw
        Whether the scores are raw, rather than adjusted for date.
    title
        The figure's title.
    """
    panel_height = max(_ROW_HEIGHT * len(groups) + 1.1, _MIN_PANEL_HEIGHT)
    strip_heights = [_STRIP_HEADING_HEIGHT, STRIP_HEIGHT] * len(top_scores_by_beta)
    figure = create_figure(panel_height + sum(strip_heights) + 0.3, title)
    panel, *strips = split_into_rows(figure, panel_height, *strip_heights)
    axes, arc_axes = panel.subplots(1, 2, width_ratios=(2.5, 1))
    works = works.assign(x=works["time"] - 0.5, y=works["row"] + 0.3 * works["jitter"])
    _draw_rows(axes, works, groups)
    _draw_arcs(arc_axes, flows, groups)

    handles = [Line2D([], [], ls="", marker="o", ms=2.5, mew=0, c=_WORK_COLOUR, label="a work")]
    numbered_works, badge_colours = [], []
    for index, (beta, scores) in enumerate(top_scores_by_beta.items()):
        colour, top_works = _BETA_COLOURS[index], works.loc[scores.index]
        handles += axes.plot(
            top_works["x"], top_works["y"], ls="", marker=MARKERS[index], ms=3.4, c=colour,
            mec="white", mew=0.3, label=f"the {len(scores)} highest in {describe_beta(beta)}",
        )  # fmt: skip
        top_works = top_works.head(_STRIP_WORK_COUNT)
        heading = f"Highest in {describe_beta(beta)} ({'1 is average' if raw else '0 is usual'})"
        strips[2 * index].text(0.008, 0.3, heading, size=7.5, weight="bold")
        notes = [f"{score:.2f}" if raw else f"{score:+.2f}" for score in scores]
        colours = [colour] * len(top_works)
        draw_thumbnail_strip(strips[2 * index + 1], top_works, notes, colours)
        numbered_works.append(top_works)
        badge_colours += colours
    numbered = pd.concat(numbered_works)
    numbers = [number for table in numbered_works for number in range(1, len(table) + 1)]
    # A badge stays in its work's row, where it cannot be taken for one of another group.
    annotate_points(
        axes,
        numbered["x"].tolist(),
        numbered["y"].tolist(),
        badge_colours,
        numbers,
        angles=(180, 0),
    )
    panel.legend(handles=handles, loc="outside lower left", ncols=2)
    if len(flows):
        handles = [
            Line2D([], [], c=BLUE, lw=_get_line_width(lift), alpha=0.7, label=f"×{lift}")
            for lift in _LEGEND_LIFTS
        ]
        panel.legend(
            handles=handles, loc="outside lower right", ncols=3, title_fontsize=6.5,
            title="Echoes, against what sizes and dates would give",
        )  # fmt: skip
    return figure


def _draw_rows(axes: Axes, works: pd.DataFrame, groups: pd.DataFrame) -> None:
    is_dense = len(works) > 5000
    axes.scatter(
        works["x"], works["y"], 2 if is_dense else 3.5, _WORK_COLOUR, lw=0, alpha=0.6,
        rasterized=is_dense, zorder=1.5,
    )  # fmt: skip
    labels = [f"{format_label(row.name, 28)} ({row.works:,})" for row in groups.itertuples()]
    axes.set_yticks(range(len(groups)), labels, size=6.5)
    axes.set(ylim=(len(groups) - 0.5, -0.5), title="Works")
    axes.margins(x=0.02)
    configure_time_axis(axes, works["x"].to_numpy(), min_tick_distance=0.075)
    hide_left_spine(axes)
    _shade_rows(axes, len(groups))


def _draw_arcs(axes: Axes, flows: pd.DataFrame, groups: pd.DataFrame) -> None:
    """Draw each flow as half an ellipse, which ends in an arrowhead at its target's row."""
    axes.set(xlim=(0, 1), ylim=(len(groups) - 0.5, -0.5), title="From echoed to echoing")
    axes.set_axis_off()
    _shade_rows(axes, len(groups))
    if flows.empty:
        note = "No group echoes another\nmore than by chance."
        axes.text(0.5, 0.5, note, ha="center", va="center", transform=axes.transAxes)
        return
    if (flows["source"] > flows["target"]).any():
        note = "Two heads: they overlap in time."
        axes.annotate(note, (0, 0), (0, -5), "axes fraction", "offset points", size=6, va="top")
    max_distance = (flows["source"] - flows["target"]).abs().max()
    for flow in flows.itertuples():
        # Arcs leave a row away from where they enter it, so that no arrowhead is ambiguous.
        start, end, left = flow.source + 0.2, flow.target - 0.14, 0.07
        radius = 0.9 * (abs(flow.target - flow.source) / max_distance) ** 0.7
        width = _get_line_width(flow.lift)
        axes.add_patch(
            Arc(
                (left, (start + end) / 2), 2 * radius, abs(end - start), theta1=-90, theta2=90,
                color=BLUE, lw=width, alpha=0.7,
            )
        )  # fmt: skip
        heads = [end] if flow.source < flow.target else [end, start]
        axes.plot([left - 0.02] * len(heads), heads, "<", ms=3.6 + width / 2, mew=0, c=BLUE)
        if start not in heads:
            axes.plot([0, left], [start] * 2, c=BLUE, lw=width, alpha=0.7, solid_capstyle="butt")


def _shade_rows(axes: Axes, row_count: int) -> None:
    """Shade every second row, which leads the eye from a group's name to its arcs."""
    for row in range(0, row_count, 2):
        axes.axhspan(row - 0.5, row + 0.5, fc="#f3f3f3", lw=0, zorder=0)


def _get_line_width(lift: float) -> float:
    return float(np.clip(0.6 * np.log2(lift), 0.4, 3.2))
