"""Figure of the `stability` study: ranks with their resampling intervals."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vasari.figures.plotting import hide_left_spine, set_log_ticks
from vasari.figures.style import (
    BLUE,
    DARK_GREY,
    LIGHT_GREY,
    apply_style,
    create_figure,
    format_label,
)

_MAX_ROWS = 20


@apply_style
def plot_stability(
    works: pd.DataFrame, artists: pd.DataFrame, *, work_count: int, artist_count: int, title: str
) -> Figure:
    """Plot the first 20 `works` and `artists`, from their `rank`, `rank_low` and `rank_high`.

    `work_count` and `artist_count` are the numbers ranked in the whole collection.
    """
    works, artists = works.head(_MAX_ROWS), artists.head(_MAX_ROWS)
    titles = works["title"].fillna(works["file"])
    labels = [
        ", ".join(format_label(part, 30) for part in parts if pd.notna(part))
        for parts in zip(works["artist"], titles, works["year"], strict=True)
    ]
    panels = [(works, labels, f"Works: rank among {work_count:,}")]
    if len(artists):
        labels = [format_label(name, 50) for name in artists["artist"]]
        panels.append((artists, labels, f"Artists: rank among {artist_count:,}"))
    heights = [len(table) + 1 for table, _, _ in panels]
    figure = create_figure(0.135 * sum(heights) + 0.55 * len(panels) + 0.4, title)
    grid = figure.subplots(len(panels), squeeze=False, height_ratios=heights)
    for axes, panel in zip(grid[:, 0], panels, strict=True):
        _draw_intervals(axes, *panel)
    axes.set_xlabel("Rank, and the middle 90% of its draws")
    return figure


def _draw_intervals(axes: Axes, table: pd.DataFrame, labels: list[str], title: str) -> None:
    rank, low, high = table[["rank", "rank_low", "rank_high"]].astype(float).to_numpy().T
    positions = range(len(table))
    axes.hlines(positions, low, high, BLUE, lw=2.2, alpha=0.6)
    axes.scatter(rank, positions, 9, DARK_GREY, lw=0, zorder=3)
    axes.set_yticks(positions, labels, size=6)
    axes.set(xscale="log", ylim=(len(table) - 0.4, -0.6), title=title)
    set_log_ticks(axes.xaxis, [*low, *high, *rank])
    axes.grid(axis="x", c=LIGHT_GREY, lw=0.4)
    axes.set_axisbelow(True)
    hide_left_spine(axes)
