"""The octree colour quantiser of Gervautz and Purgathofer, with ImageMagick's pruning rule.

The *cell* of a colour is the Morton code of the top six bits of each channel, so the cells under
any node of the tree form a contiguous range.
"""

import heapq
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from vasari.ingest.compression.pixel_formats import (
    LOOKUP_BLOCK_SIZE,
    LOOKUP_LEVELS,
    IndexedImage,
    Planes,
    round_to_uint16,
    to_pixels,
    to_uint8,
)
from vasari.records.arrays import BoolArray, FloatArray, IntArray, PixelArray

type Cells = NDArray[np.uint32]

_MAX_DEPTH = 6
_CELL_COUNT = 8**_MAX_DEPTH
_MAX_SAMPLE_SIZE = 60_000  # pixels sampled to build a tree, so that counts fit in 16 bits
_BLOCK_SIZE = 256  # pixels that are compared with one palette colour at a time


class Octree(NamedTuple):
    """The nodes that remain after pruning, in depth-first order.

    Attributes
    ----------
    start, stop : ndarray of shape (nodes,)
        The half-open range of cells that each node covers.
    has_pixels : ndarray of bool, shape (nodes,)
        Whether any pixel belongs to the node itself, which then has a palette entry.
    """

    start: IntArray
    stop: IntArray
    has_pixels: BoolArray

    def compute_palette_indices(self) -> IntArray:
        """Return each node's palette index or, if it has none, the first index below it."""
        return self.has_pixels.cumsum() - self.has_pixels

    def label_cells(self, cells: Cells, node_labels: IntArray) -> PixelArray:
        """Give each of `cells` the entry of `node_labels` for the deepest node that covers it."""
        return _label_cells(cells, self.start, self.stop, node_labels)


def compute_colour_cells(pixels: PixelArray) -> Cells:
    """Return the cell of each pixel, flattened. `pixels` has one or three channels."""
    return _interleave_channels(*_split_channels(pixels))


def compute_srgb_cells(planes: Planes) -> Cells:
    """Return `compute_colour_cells(to_pixels(planes))` for linear RGB `planes`, in one pass."""
    return _look_up_cells(planes.reshape(3, -1), _build_level_cells())


def build_pruned_octree(cells: Cells, max_colours: int) -> Octree:
    """Build the octree of `cells`, pruned until at most `max_colours` nodes have pixels.

    The nodes with the lowest error are merged into their parents first.
    """
    depth = min(_MAX_DEPTH, 1 + (max_colours.bit_length() + 1) // 2)
    occupied_cells, counts = _count_cells(cells, _get_sample_stride(cells))
    start, stop, has_pixels = _prune_tree(
        occupied_cells, counts, depth, max_colours, _CENTRE_DISTANCES
    )
    order = start.argsort(kind="stable")
    return Octree(start[order], stop[order], has_pixels[order])


def compute_palette(planes: Planes, max_colours: int) -> Planes:
    """Return the palette that `quantise_colours` chooses, of shape (channels, colours)."""
    return _cluster_pixels(planes, max_colours)[2]


def quantise_colours(planes: Planes, max_colours: int) -> IndexedImage:
    """Reduce `planes` to at most `max_colours` colours (up to 200), in its own colour space.

    Each pixel takes the nearest palette colour among those below the parent of its node.
    """
    tree, nodes, palette = _cluster_pixels(planes, max_colours)
    parent_span = np.minimum(8 * (tree.stop - tree.start), _CELL_COUNT)[:, None]
    is_candidate = tree.start[tree.has_pixels] // parent_span == tree.start[:, None] // parent_span
    is_candidate &= (tree.stop - tree.start)[tree.has_pixels] <= parent_span
    candidate_start = is_candidate.argmax(axis=1)
    candidate_ranges = candidate_start | (candidate_start + is_candidate.sum(axis=1)) << 8
    indices = _find_nearest_colours(
        *_split_channels(planes), nodes, *_split_channels(palette), candidate_ranges
    )
    return IndexedImage(indices.reshape(planes.shape[1:]), palette)


def _cluster_pixels(planes: Planes, max_colours: int) -> tuple[Octree, PixelArray, Planes]:
    """Return the pruned octree of `planes`, each pixel's node, and the palette of node means."""
    cells = compute_colour_cells(to_uint8(planes))
    tree = build_pruned_octree(cells, max_colours)
    node_count = len(tree.start)
    nodes = tree.label_cells(cells, np.arange(node_count))
    totals = _sum_by_node(*_split_channels(planes), nodes, node_count, _get_sample_stride(cells))
    means = totals[:, 1 : 1 + len(planes)] / np.maximum(totals[:, :1], 1)
    return tree, nodes, np.ascontiguousarray(means[tree.has_pixels].T, np.float32)


def _split_channels(image: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Return three flattened channels of `image`. A single channel is repeated."""
    first, second, third = [channel.ravel() for channel in image] * (3 // len(image))
    return first, second, third


def _get_sample_stride(cells: Cells) -> int:
    return 1 + cells.size // _MAX_SAMPLE_SIZE


@cache
def _build_level_cells() -> NDArray[np.uint16]:
    """Tabulate the cell of each 16-bit linear level of the first channel, with the others at 0."""
    planes = np.zeros((3, LOOKUP_LEVELS.size), np.float32)
    planes[0] = LOOKUP_LEVELS
    return compute_colour_cells(to_pixels(planes)).astype(np.uint16)


def _build_centre_distances() -> FloatArray:
    """Tabulate the distance, in cells, from each cell to the centre of each node that covers it.

    The n-th cell of a node of `span` cells is at index `span + n`. For a node of one cell, the
    value is the mean distance from the centre of a unit cube.
    """
    table = np.full(2 * _CELL_COUNT // 8, 0.48, np.float32)
    corners = np.indices((2, 2, 2)).reshape(3, 8) - 0.5
    offsets = np.zeros((3, 1))
    for _ in range(_MAX_DEPTH - 1):
        offsets = (2 * offsets[:, :, None] + corners[:, None, :]).reshape(3, -1)
        table[offsets.shape[1] : 2 * offsets.shape[1]] = np.linalg.norm(offsets, axis=0)
    return table


_CENTRE_DISTANCES = _build_centre_distances()


@njit(cache=True)
def _expand_bits(value: np.uint8) -> np.uint16:
    """Move the top six bits of `value` to every third bit position."""
    bits = np.uint16(value >> 2)
    bits = np.uint16(bits * 0x101 & 0x300F)
    bits = np.uint16(bits * 0x11 & 0x30C3)
    return np.uint16(bits * 0x5 & 0x9249)


@njit(cache=True)
def _interleave_channels(first: PixelArray, second: PixelArray, third: PixelArray) -> Cells:
    cells = np.empty(first.size, np.uint32)
    for i in range(first.size):
        cells[i] = (
            _expand_bits(first[i]) | _expand_bits(second[i]) << 1 | _expand_bits(third[i]) << 2
        )
    return cells


@njit(cache=True)
def _look_up_cells(channels: FloatArray, level_cells: NDArray[np.uint16]) -> Cells:
    cells = np.empty(channels.shape[1], np.uint32)
    levels = np.empty((3, LOOKUP_BLOCK_SIZE), np.uint16)
    red, green, blue = levels[0], levels[1], levels[2]
    for start in range(0, cells.size, LOOKUP_BLOCK_SIZE):
        block = cells[start : start + LOOKUP_BLOCK_SIZE]
        for channel in range(3):
            round_to_uint16(channels[channel, start : start + block.size], levels[channel])
        for i in range(block.size):
            block[i] = level_cells[red[i]] + 2 * level_cells[green[i]] + 4 * level_cells[blue[i]]
    return cells


@njit(cache=True)
def _count_cells(cells: Cells, stride: int) -> tuple[Cells, NDArray[np.uint16]]:
    """Return the sorted unique values of `cells[::stride]`, and the count of each."""
    histogram = np.zeros(_CELL_COUNT, np.uint16)
    is_block_occupied = np.zeros(_CELL_COUNT // 8, np.uint8)
    for i in range(uint64(0), uint64(cells.size), uint64(stride)):
        cell = cells[i]
        histogram[cell] += 1
        is_block_occupied[cell >> np.uint32(3)] = 1
    roots = np.empty(_CELL_COUNT // 512, np.uint32)
    for i in range(roots.size):
        roots[i] = i
    block_groups = _select_occupied_children(roots, is_block_occupied.view(np.uint64))
    blocks = _select_occupied_children(block_groups, is_block_occupied)
    occupied_cells = _select_occupied_children(blocks, histogram)
    counts = np.empty(occupied_cells.size, np.uint16)
    for i in range(counts.size):
        counts[i] = histogram[occupied_cells[i]]
    return occupied_cells, counts


@njit(cache=True)
def _select_occupied_children(parents: Cells, occupancy: NDArray[Any]) -> Cells:
    """Return those of the eight children of each of `parents` whose `occupancy` is not 0."""
    children = np.empty(8 * parents.size, np.uint32)
    length = uint64(0)
    for i in range(parents.size):
        first_child = uint64(8) * parents[i]
        for offset in range(8):
            children[length] = first_child + uint64(offset)
            length += uint64(occupancy[first_child + uint64(offset)] != 0)
    return children[:length]


@njit(cache=True)
def _prune_tree(
    occupied_cells: Cells,
    counts: NDArray[np.uint16],
    depth: int,
    max_colours: int,
    centre_distances: FloatArray,
) -> tuple[IntArray, IntArray, BoolArray]:
    """Return the fields of the pruned `Octree`, with each node somewhere after its parent."""
    leaf_bits = 3 * (_MAX_DEPTH - depth)
    leaf_count = 1
    for i in range(1, occupied_cells.size):
        leaf_count += (occupied_cells[i] ^ occupied_cells[i - 1]) >> leaf_bits != 0
        if leaf_count > max_colours:
            break
    needs_pruning = leaf_count > max_colours
    max_nodes = int(1.1 * (max_colours + 1)) + 1 if needs_pruning else 1 + depth * leaf_count
    start, stop, error, min_child_error = _find_highest_error_nodes(
        occupied_cells, counts, 1 << leaf_bits, max_nodes, centre_distances
    )
    threshold, node_count = np.float32(0), error.size
    while needs_pruning:
        threshold = error[node_count - 1]
        while error[node_count - 1] == threshold:
            node_count -= 1
        colour_count = 0
        for node in range(node_count):
            colour_count += min_child_error[node] <= threshold
        needs_pruning = colour_count > max_colours
    has_pixels = np.empty(node_count, np.bool_)
    for node in range(node_count):
        has_pixels[node] = min_child_error[node] <= threshold
    return start[:node_count], stop[:node_count], has_pixels


@njit(cache=True)
def _find_highest_error_nodes(
    occupied_cells: Cells,
    counts: NDArray[np.uint16],
    leaf_span: int,
    max_nodes: int,
    centre_distances: FloatArray,
) -> tuple[IntArray, IntArray, FloatArray, FloatArray]:
    """Return the cell range, error and minimum child error of up to `max_nodes` nodes.

    The error of a node is the summed distance of its pixels from its centre, capped at the error
    of its parent, with which it would be pruned. A best-first search therefore finds the nodes in
    descending order of error, without building the rest. The minimum child error of a leaf is 0.
    """
    start, stop = np.empty(max_nodes, np.int64), np.empty(max_nodes, np.int64)
    error, min_child_error = np.empty(max_nodes, np.float32), np.empty(max_nodes, np.float32)
    heap = [(np.float32(-np.inf), 0, _CELL_COUNT)]  # negated error, first occupied index, span
    node = 0
    while heap and node < max_nodes:
        negated_error, i, span = heapq.heappop(heap)
        start[node] = occupied_cells[i] & -span
        stop[node], error[node] = start[node] + span, -negated_error
        min_child_error[node] = np.inf if span > leaf_span else 0
        child_span = span // 8
        while span > leaf_span and i < counts.size and occupied_cells[i] < stop[node]:
            first_index, first_cell = i, occupied_cells[i] & -child_span
            total = 0.0
            while i < counts.size and occupied_cells[uint64(i)] < first_cell + child_span:
                distance_index = child_span - first_cell + occupied_cells[uint64(i)]
                total += counts[uint64(i)] * centre_distances[uint64(distance_index)]
                i += 1
            child_error = np.float32(min(total, error[node]))
            min_child_error[node] = min(min_child_error[node], child_error)
            heapq.heappush(heap, (-child_error, first_index, child_span))
        node += 1
    return start[:node], stop[:node], error[:node], min_child_error[:node]


@njit(cache=True)
def _label_cells(
    cells: Cells, start: IntArray, stop: IntArray, node_labels: IntArray
) -> PixelArray:
    table = np.empty(_CELL_COUNT, np.uint8)
    for node in range(start.size):
        table[start[node] : stop[node]] = node_labels[node]
    out = np.empty(cells.size, np.uint8)
    for i in range(cells.size):
        out[i] = table[cells[i]]
    return out


@njit(cache=True)
def _sum_by_node(
    xs: FloatArray, ys: FloatArray, zs: FloatArray, nodes: PixelArray, node_count: int, stride: int
) -> FloatArray:
    """Return each node's count and three channel sums, over every `stride`-th pixel."""
    totals = np.zeros(4 * node_count)
    for i in range(uint64(0), uint64(nodes.size), uint64(stride)):
        offset = uint64(4) * nodes[i]
        for column, value in enumerate((np.float32(1), xs[i], ys[i], zs[i])):
            totals[offset + uint64(column)] += value
    return totals.reshape(node_count, 4)


@njit(cache=True)
def _find_nearest_colours(
    xs: FloatArray,
    ys: FloatArray,
    zs: FloatArray,
    nodes: PixelArray,
    palette_x: FloatArray,
    palette_y: FloatArray,
    palette_z: FloatArray,
    candidate_ranges: IntArray,
) -> PixelArray:
    """Return the index of the nearest palette colour to each pixel, among its node's candidates.

    An entry of `candidate_ranges` has a start index in its low byte and a stop index in the next.
    The loop over pixels is innermost, so that it vectorises.
    """
    out = np.empty(nodes.size, np.uint8)
    ranges, nearest = np.empty(_BLOCK_SIZE, np.int32), np.empty(_BLOCK_SIZE, np.int32)
    min_distance_bits = np.empty(_BLOCK_SIZE, np.uint32)
    for block_start in range(0, nodes.size, _BLOCK_SIZE):
        offset, length = uint64(block_start), uint64(min(_BLOCK_SIZE, nodes.size - block_start))
        for i in range(length):
            ranges[i] = candidate_ranges[nodes[offset + i]]
        min_start, max_stop = np.int32(255), np.int32(0)
        for i in range(length):
            min_start = min(min_start, np.int32(ranges[i] & 255))
            max_stop = max(max_stop, np.int32(ranges[i] >> 8))
            min_distance_bits[i], nearest[i] = 2**32 - 1, 0
        for colour in range(min_start, max_stop):
            x, y, z = palette_x[colour], palette_y[colour], palette_z[colour]
            index = np.int32(colour)
            for i in range(length):
                dx, dy, dz = xs[offset + i] - x, ys[offset + i] - y, zs[offset + i] - z
                # Non-negative floats sort as their bits do. A colour that is no candidate gets
                # the largest value. Masks avoid a conditional store, which is slow on AMD.
                bits = np.float32(dx * dx + dy * dy + dz * dz).view(np.uint32)
                range_sign = np.int32(index - (ranges[i] & 255)) | np.int32(
                    (ranges[i] >> 8) - 1 - index
                )
                bits = np.uint32(bits | np.int32(range_sign) >> 31)
                is_nearer = bits < min_distance_bits[i]
                min_distance_bits[i] = min(min_distance_bits[i], bits)
                nearest[i] = max(nearest[i], np.int32(index * is_nearer))
        for i in range(length):
            out[offset + i] = nearest[i]
    return out
