"""Figure of the `trends` study: principal components over time."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from vasari.figures.plotting import compute_marker_size, hide_left_spine, set_integer_ticks
from vasari.figures.style import (
    COLOURS,
    GREY,
    LIGHT_GREY,
    apply_style,
    create_figure,
    format_label,
)

_MAX_LOADINGS = 12
_COMPONENT_AXIS_LABEL = "Standard deviations from the mean"
_LINE_STYLES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)))


@apply_style
def plot_trends(
    works: pd.DataFrame,
    lines: pd.DataFrame,
    loadings: pd.DataFrame,
    variance_ratios: Mapping[str, float],
    heat_map: tuple[str, pd.DataFrame] | None,
    title: str,
) -> Figure:
    """Plot each component's trend beside its loadings, above its heat map if there is one.

    Parameters
    ----------
    works
        The column `time`, and one column per component.
    lines
        Columns `group`, `component`, `time`, `lower`, `median` and `upper`.
    loadings
        One row per feature, indexed by its label, and one column per component.
    variance_ratios
        The fraction of the variance that each component explains, by component name.
    heat_map
        A label, and cells with the columns `component`, `time_from`, `time_to`, `low`, `high`,
        `works` and `mean`.
    title
        The figure's title.
    """
    groups = lines["group"].unique().tolist()
    rows_per_component, component_count = 2 if heat_map else 1, len(variance_ratios)
    height = 2.1 * rows_per_component * component_count + 0.5 + 0.25 * (len(groups) > 1)
    figure = create_figure(height, title)
    grid = figure.add_gridspec(rows_per_component * component_count, 2, width_ratios=[4.2, 1])
    first_axes = None
    for index, (component, ratio) in enumerate(variance_ratios.items()):
        row = rows_per_component * index
        axes = figure.add_subplot(grid[row, 0], sharex=first_axes)
        first_axes = first_axes or axes
        _draw_trend(axes, works, lines[lines["component"] == component], component)
        heading = f"{'The next' if index else 'The'} largest difference between works ({component})"
        axes.set(title=f"{heading}: {ratio:.0%} of the variance", ylabel=_COMPONENT_AXIS_LABEL)
        _draw_loadings(figure.add_subplot(grid[row, 1]), loadings[component])
        if heat_map:
            label, cells = heat_map
            axes = figure.add_subplot(grid[row + 1, 0], sharex=first_axes)
            _draw_heat_map(axes, cells, component, label)
    if len(groups) > 1 and not heat_map:  # the groups may span far less time than the collection
        axes.set_xlim(lines["time"].min(), lines["time"].max())
    if pd.api.types.is_datetime64_any_dtype(lines["time"]):
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(axes.xaxis.get_major_locator()))
    else:
        axes.set_xlabel("Year")
        set_integer_ticks(axes.xaxis)
    if len(groups) > 1:
        handles = [
            Line2D([], [], c=colour, ls=line_style, label=format_label(group, 34))
            for group, colour, line_style in zip(groups, COLOURS, _LINE_STYLES, strict=False)
        ]
        figure.legend(handles=handles, loc="outside lower center", ncols=3, handlelength=3)
    return figure


def _draw_trend(axes: Axes, works: pd.DataFrame, lines: pd.DataFrame, component: str) -> None:
    size, groups = compute_marker_size(len(works)) / 2, lines.groupby("group", sort=False)
    values = works[component]
    axes.scatter(works["time"], values, size, LIGHT_GREY, lw=0, rasterized=len(works) > 1000)
    for (_, line), colour, line_style in zip(groups, COLOURS, _LINE_STYLES, strict=False):
        alpha = 0.25 if len(groups) < 3 else 0.12
        axes.fill_between(line["time"], line["lower"], line["upper"], fc=colour, alpha=alpha)
        axes.plot(line["time"], line["median"], c=colour, ls=line_style)
    low, high = values.quantile([0.005, 0.995])
    axes.set_ylim(min(low, lines["lower"].min()) - 0.2, max(high, lines["upper"].max()) + 0.2)
    axes.margins(x=0.01)


def _draw_loadings(axes: Axes, loadings: pd.Series) -> None:
    largest = loadings.iloc[np.argsort(-loadings.abs().to_numpy())[:_MAX_LOADINGS]].sort_values()
    positions = np.arange(len(largest))
    axes.barh(positions, largest, 0.7, color=GREY)
    axes.set_yticks(positions, [format_label(name, 46) for name in largest.index], size=5.5)
    axes.axvline(0, c=GREY, lw=0.5)
    axes.set(xlim=(-1, 1), xticks=[-1, 0, 1], title="Made up of", xlabel="Correlation")
    hide_left_spine(axes)


def _draw_heat_map(axes: Axes, all_cells: pd.DataFrame, component: str, label: str) -> None:
    """Draw the cells of `component` that hold at least three works, on a shared colour scale."""
    all_cells = all_cells[all_cells["works"] >= min(3, all_cells["works"].max())]
    cells = all_cells[all_cells["component"] == component]
    left = np.asarray(axes.convert_xunits(cells["time_from"]))
    right = np.asarray(axes.convert_xunits(cells["time_to"]))
    xs, ys = [left, right, right, left], [cells["low"], cells["low"], cells["high"], cells["high"]]
    tiles = PolyCollection(list(np.transpose([xs, ys])), array=cells["mean"], cmap="cividis", lw=0)
    vmin, vmax = all_cells["mean"].quantile([0.02, 0.98])
    minimum, maximum = all_cells["mean"].quantile([0, 1])
    if vmin == vmax:  # a rare value lies entirely outside the quantiles
        vmin, vmax = minimum, maximum
    tiles.set(clim=(vmin, vmax), antialiased=False)
    axes.add_collection(tiles)
    axes.autoscale_view()
    axes.set(title=f"{format_label(label, 50)}, over {component}", ylabel=_COMPONENT_AXIS_LABEL)
    colorbar_axes = axes.inset_axes((1.03, 0.05, 0.02, 0.9))
    extend = (("neither", "max"), ("min", "both"))[int(minimum < vmin)][int(maximum > vmax)]
    axes.figure.colorbar(tiles, cax=colorbar_axes, extend=extend)
