"""Figure of the `shapes` study: a radial dendrogram of the shape classes."""

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from vasari.figures.style import DARK_GREY, GREY, LIGHT_GREY, apply_style, create_figure
from vasari.records.analysis import RootedTree, Vocabulary
from vasari.records.arrays import FloatArray

_MAX_OUTLINES_PER_RING = 64


@apply_style
def plot_shapes(vocabulary: Vocabulary, shares: FloatArray, title: str) -> Figure:
    """Plot the shape tree of `vocabulary`, with each class's mean outline and number at its leaf.

    `shares` has each class's fraction of the painted area, which sets the shading of its outline.
    """
    figure = create_figure(7.6, title)
    axes, tree, leaf_count = figure.subplots(), vocabulary.tree, len(shares)
    angles, radii = _compute_polar_layout(tree)
    branches = []
    for node, parent in enumerate(tree.parents[:-1]):
        arc = radii[parent] * np.exp(1j * np.linspace(angles[parent], angles[node], 24))
        branches.append(_convert_to_xy(np.append(arc, radii[node] * np.exp(1j * angles[node]))))
    axes.add_collection(LineCollection(branches, colors=DARK_GREY, lw=0.5))

    ring_count = -(-leaf_count // _MAX_OUTLINES_PER_RING)
    size = min(np.pi * ring_count / leaf_count * 0.92, 0.075)
    ring_indices = np.argsort(np.argsort(angles[:leaf_count])) % ring_count
    outline_radii = 1.02 + size + ring_indices * (2 * size + 0.045)
    directions = np.exp(1j * angles[:leaf_count])
    connectors = np.column_stack([radii[:leaf_count], outline_radii - size]) * directions[:, None]
    axes.add_collection(
        LineCollection(list(_convert_to_xy(connectors)), colors=LIGHT_GREY, lw=0.3, zorder=0)
    )
    outlines = _normalize_outlines(vocabulary.shapes) * size + (outline_radii * directions)[:, None]
    polygons = PolyCollection(
        list(_convert_to_xy(outlines)), ec=DARK_GREY, lw=0.35, cmap="Blues", array=shares
    )
    polygons.set_norm(PowerNorm(0.5, 0, float(shares.max())))
    axes.add_collection(polygons)
    for index, (x, y) in enumerate(_convert_to_xy((outline_radii + size + 0.016) * directions)):
        rotation = np.degrees(angles[index]) % 180 - 90
        axes.text(x, y, str(index), size=4.2, c=GREY, ha="center", va="center", rotation=rotation)

    limit = outline_radii.max() + size + 0.04
    axes.set(xlim=(-limit, limit), ylim=(-limit, limit), aspect="equal")
    axes.set_axis_off()
    figure.colorbar(
        polygons, location="bottom", shrink=0.4, aspect=30, pad=0.01, fraction=0.03,
        label="Share of the painted area", format=FuncFormatter(lambda x, _: f"{100 * x:.2g}%"),
        ticks=shares.max() * np.linspace(0, 1, 5) ** 2,
    )  # fmt: skip
    return figure


def _compute_polar_layout(tree: RootedTree) -> tuple[FloatArray, FloatArray]:
    """Return each node's angle in radians and its radius in (0, 1]. Leaves are evenly spaced."""
    node_count = len(tree.parents)
    leaf_count = (node_count + 1) // 2
    is_leaf = np.arange(node_count) < leaf_count
    subtree_sizes = is_leaf.astype(float)
    for node, parent in enumerate(tree.parents[:-1]):
        subtree_sizes[parent] += subtree_sizes[node]
    starts, assigned_counts, depths = np.zeros((3, node_count))
    for node in range(node_count - 2, -1, -1):
        parent = tree.parents[node]
        starts[node] = starts[parent] + assigned_counts[parent]
        depths[node] = depths[parent] + tree.lengths[node]
        assigned_counts[parent] += subtree_sizes[node]
    positions = np.where(is_leaf, starts, 0)
    for node, parent in enumerate(tree.parents[:-1]):
        positions[parent] += positions[node] / 2
    return 2 * np.pi * positions / leaf_count, 0.08 + 0.92 * depths / (depths.max() or 1)


def _normalize_outlines(outlines: FloatArray) -> np.ndarray:
    """Return `outlines` as complex points in the unit circle, with the major axis horizontal."""
    points = outlines[..., 0] - 1j * outlines[..., 1]
    points = points * np.exp(-0.5j * np.angle(np.square(points).sum(axis=1, keepdims=True)))
    points -= (points.real.max(1) + points.real.min(1))[:, None] / 2
    return points / np.maximum(np.abs(points).max(axis=1, keepdims=True), 1e-9)


def _convert_to_xy(points: np.ndarray) -> FloatArray:
    """Convert complex `points` to (x, y) pairs along a new last axis."""
    return np.stack([points.real, points.imag], axis=-1)
