"""Figure of the `map` study: a two-dimensional embedding of works."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure, SubFigure
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from vasari.figures.plotting import compute_marker_size, draw_labelled_points, split_into_rows
from vasari.figures.style import FIGURE_WIDTH, LIGHT_GREY, apply_style, create_figure, format_label
from vasari.figures.thumbnails import draw_thumbnail

_MOSAIC_HEIGHT = 4.8  # inches
_MIN_FILLED_FRACTION = 0.4


@apply_style
def plot_map(works: pd.DataFrame, labels: pd.Series, title: str) -> Figure:
    """Plot a mosaic of thumbnails above scatter plots coloured by `labels` and by year.

    `works` is a table with thumbnails and the coordinates `x` and `y`. The index of `labels`
    includes that of `works`.
    """
    figure = create_figure(_MOSAIC_HEIGHT + 3.2, title)
    top, bottom = split_into_rows(figure, _MOSAIC_HEIGHT, 3)
    _draw_mosaic(top.subplots(), works)
    columns = [labels[works.index], works["year"]]
    columns = list({column.name: column for column in columns if column.notna().any()}.values())
    if columns:
        subfigures = bottom.subfigures(1, len(columns), squeeze=False)[0]
        for subfigure, column in zip(subfigures, columns, strict=True):
            _draw_points(subfigure, works, column)
    return figure


def _draw_mosaic(axes: Axes, works: pd.DataFrame) -> None:
    """Draw the most central work of each occupied grid cell.

    If too few cells are occupied, randomly chosen other works are assigned to nearby cells.
    """
    column_count = int(np.clip(2 * np.sqrt(len(works)), 12, 36))
    last_cell = np.array([column_count, round(column_count * _MOSAIC_HEIGHT / FIGURE_WIDTH)]) - 1
    cells = np.indices(last_cell + 1).reshape(2, -1).T
    points = works[["x", "y"]].to_numpy()
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) * last_cell
    order = np.argsort(np.square(points - points.round()).sum(axis=1), kind="stable")
    first_in_cell = np.unique(points.round()[order], axis=0, return_index=True)[1]
    extra_count = max(round(_MIN_FILLED_FRACTION * len(cells)) - len(first_in_cell), 0)
    extra_rows = np.random.default_rng(0).permutation(np.delete(order, first_in_cell))[:extra_count]
    rows = np.append(order[first_in_cell], extra_rows)
    cell_indices = linear_sum_assignment(cdist(points[rows], cells, "sqeuclidean"))[1]
    for (x, y), path in zip(cells[cell_indices], works["thumbnail"].iloc[rows], strict=True):
        draw_thumbnail(axes, path, x, y, 0.96, 2400 // column_count)
    axes.set(xlim=(-0.5, last_cell[0] + 0.5), ylim=(-0.5, last_cell[1] + 0.5))
    axes.set_axis_off()


def _draw_points(subfigure: SubFigure, works: pd.DataFrame, column: pd.Series) -> None:
    """Draw `works` coloured by `column`: in quantile bins if numeric, otherwise by category."""
    axes = subfigure.add_axes((0.03, 0.2, 0.94, 0.72))
    size = compute_marker_size(len(works)) * 0.8
    axes.set(xticks=[], yticks=[], title=f"By {format_label(column.name, 40)}")
    axes.spines[:].set(visible=True, color=LIGHT_GREY)
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > 2:
        values = column.to_numpy(float, na_value=np.nan)
        bounds = np.unique(np.nanquantile(values, np.linspace(0, 1, 8), method="nearest"))
        axes.scatter("x", "y", size, LIGHT_GREY, lw=0, data=works[np.isnan(values)])
        points = axes.scatter(
            works["x"], works["y"], size, values, cmap="viridis", lw=0,
            norm=BoundaryNorm(bounds, 256), rasterized=len(works) > 5000,
        )  # fmt: skip
        colorbar_axes = axes.inset_axes((0.15, -0.09, 0.7, 0.035))
        tick_format = "{x:.4g}" if np.abs(bounds).max() < 10_000 else "{x:,.0f}"
        subfigure.colorbar(points, cax=colorbar_axes, orientation="horizontal", format=tick_format)
    else:
        handles = draw_labelled_points(axes, works["x"], works["y"], column, size, edge_width=0)
        subfigure.legend(handles=handles, loc="lower center", ncols=2, fontsize=6, labelspacing=0.2)
