"""Figure of the `palette` study: swatches by area and over time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from vasari.figures.plotting import set_integer_ticks, split_into_rows
from vasari.figures.style import DARK_GREY, GREY, apply_style, create_figure

_GROUP_ORDER = (
    "black", "grey", "white", "yellow", "orange", "brown", "red", "pink", "purple", "blue", "green",
)  # fmt: skip


@apply_style
def plot_palette(
    swatches: pd.DataFrame, periods: pd.DataFrame, period_length: int, title: str
) -> Figure:
    """Plot the swatches by colour group and, if there are several periods, their shares over time.

    Parameters
    ----------
    swatches
        Columns `swatch`, `colour` (hexadecimal), `group`, `lightness` and `share`.
    periods
        Columns `period` (its first year), `works`, `swatch` and `share`.
    period_length
        The length of a period in years.
    title
        The figure's title.
    """
    has_periods = periods["period"].nunique() > 1
    figure = create_figure(5.9 if has_periods else 3.4, title)
    subfigures = split_into_rows(figure, 3.1, 2.5) if has_periods else split_into_rows(figure, 1)
    swatches = swatches.assign(row=swatches["group"].map(_GROUP_ORDER.index))
    swatches = swatches.sort_values(["row", "lightness"], kind="stable")
    _draw_swatches(subfigures[0].subplots(), swatches)
    if has_periods:
        _draw_periods(subfigures[1].subplots(), swatches, periods, period_length)
    return figure


def _draw_swatches(axes: Axes, swatches: pd.DataFrame) -> None:
    """Draw one row per colour group, with a dot on each swatch whose area encodes its share."""
    x, y = swatches.groupby("row").cumcount(), -swatches["row"].rank(method="dense")
    axes.bar(x, 0.84, 0.9, y - 0.42, color=swatches["colour"], ec=GREY, lw=0.2)
    max_share, column_count = swatches["share"].max(), max(x.max(), 24) + 1
    dot_colours = np.where(swatches["lightness"] > 55, DARK_GREY, "white")
    dot_sizes = (340 / column_count) ** 2 * swatches["share"] / max_share
    axes.scatter(x, y, dot_sizes, dot_colours, lw=0, zorder=3)
    group_shares = swatches.groupby("group", sort=False)["share"].sum()
    axes.set_yticks(y.unique(), [f"{name}  {share:.0%}" for name, share in group_shares.items()])
    axes.set(xticks=[], xlim=(-0.6, column_count - 0.4))
    axes.set_title(
        f"Swatches, with dots for their share of the area (the largest is {max_share:.1%})"
    )
    axes.tick_params(length=0)
    axes.margins(y=0.01)
    axes.spines[:].set_visible(False)


def _draw_periods(
    axes: Axes, swatches: pd.DataFrame, periods: pd.DataFrame, period_length: int
) -> None:
    """Draw one stacked bar per period, in the order of `swatches`."""
    shares = periods.pivot(index="swatch", columns="period", values="share").astype(float)
    shares = shares.reindex(swatches["swatch"]).fillna(0)
    rows, columns = np.nonzero(shares.to_numpy())
    heights, tops = shares.to_numpy()[rows, columns], shares.cumsum().to_numpy()[rows, columns]
    midpoints = shares.columns.to_numpy() + (period_length - 1) / 2
    colours = swatches["colour"].to_numpy()[rows]
    width = 0.92 * period_length
    axes.bar(midpoints[columns], heights, width, tops - heights, color=colours, lw=0, aa=False)
    for midpoint, count in zip(midpoints, periods.groupby("period")["works"].first(), strict=True):
        label = str(count) if count < 10_000 else f"{count / 1000:.0f}k"  # four characters fit
        axes.text(midpoint, 1.01, label, ha="center", va="bottom", size=5, color=GREY)
    axes.set(ylim=(0, 1), xlabel="Year", ylabel="Share of the area")
    axes.set_title("Over time, with the number of works in each period", pad=11)
    axes.margins(x=0.01)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    set_integer_ticks(axes.xaxis)
