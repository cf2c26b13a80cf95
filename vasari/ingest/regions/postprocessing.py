"""Correction of segmentation artefacts: halos, small fragments, ragged boundaries and leaks."""

import cv2
import numpy as np
from numba import njit

from vasari.ingest.regions.labels import (
    compute_border_lengths,
    compute_segment_means,
    relabel_segments,
)
from vasari.ingest.regions.superpixels import label_connected_components
from vasari.records.arrays import FloatArray, IntArray

_MAX_HALO_WIDTH = 7  # pixels
_MAX_FRAGMENT_AREA = 0.02  # fraction of the image
_MAX_NECK_WIDTH = 8  # pixels
_MIN_CORE_AREA = 0.004  # fraction of the image


def merge_artefacts(labels: IntArray, lab: FloatArray, min_contrast: float) -> IntArray:
    """Merge each halo and low-contrast fragment into the more similar of its two main neighbours.

    A halo is a narrow band whose mean colour in `lab` lies between those of the two neighbours. A
    fragment is a small segment whose colour is within `min_contrast` of the more similar one.
    """
    if labels.max() < 2:
        return labels
    borders = compute_border_lengths(labels)
    sizes, means = np.bincount(labels.ravel()), compute_segment_means(labels, lab)
    group_ids = np.arange(len(sizes))
    for segment in np.argsort(sizes / borders.sum(axis=1), kind="stable"):
        perimeter = borders[segment].sum()
        is_narrow = 2 * sizes[segment] <= _MAX_HALO_WIDTH * perimeter
        is_small = sizes[segment] <= _MAX_FRAGMENT_AREA * labels.size
        if not (is_narrow or is_small):
            continue
        first, second = np.argsort(-borders[segment], kind="stable")[:2]
        if borders[segment, second] < 0.2 * perimeter:
            second = first
        axis, offset = means[second] - means[first], means[segment] - means[first]
        projection = min(max(offset @ axis / max(axis @ axis, 1e-9), 0), 1)
        target = first if projection < 0.5 else second
        is_halo = is_narrow and (
            np.linalg.norm(offset - projection * axis) < 0.2 * np.linalg.norm(axis)
        )
        if is_halo or (is_small and np.linalg.norm(means[segment] - means[target]) < min_contrast):
            group_ids[group_ids == segment] = target
            sizes[target] += sizes[segment]
            borders[target] += borders[segment]
            borders[:, target] += borders[:, segment]
            borders[segment] = borders[:, segment] = borders[target, target] = 0
    return relabel_segments(labels, group_ids)


def split_at_necks(labels: IntArray) -> IntArray:
    """Split each segment of `labels` that consists of convex cores joined by narrow necks.

    Mondrian's lines often stop just short of the edge, yet a viewer still sees two rectangles.
    """
    nonzero_labels = labels.astype(np.uint16) + 1
    footprint = np.ones((_MAX_NECK_WIDTH + 1,) * 2, dtype=np.uint8)
    eroded = cv2.erode(nonzero_labels, footprint, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    interior = (eroded == cv2.dilate(nonzero_labels, footprint)).astype(np.uint8)
    _, core_labels, stats, _ = cv2.connectedComponentsWithStats(interior, connectivity=4)
    areas = stats[:, cv2.CC_STAT_AREA]
    core_segments = np.zeros(len(areas), dtype=int)
    core_segments[core_labels] = labels
    large_cores = np.flatnonzero(areas[1:] >= _MIN_CORE_AREA * labels.size) + 1
    core_markers = np.zeros(len(areas), dtype=np.int32)
    for segment in np.flatnonzero(np.bincount(core_segments[large_cores]) > 1):
        cores = large_cores[core_segments[large_cores] == segment]
        if areas[cores].sum() > 0.9 * sum(_compute_hull_area(core_labels, core) for core in cores):
            core_markers[cores] = cores
    if not core_markers.any():
        return labels
    markers = core_markers[core_labels]
    _expand_markers(markers, labels)
    return label_connected_components(np.where(markers > 0, -markers, labels))


def _compute_hull_area(labels: IntArray, label: int) -> float:
    return cv2.contourArea(cv2.convexHull(cv2.findNonZero((labels == label).view(np.uint8))))


@njit(cache=True)
def _expand_markers(markers: IntArray, labels: IntArray) -> None:
    """Expand non-zero `markers` in place, breadth first, over the zeros of the same segment."""
    rows, cols = labels.shape
    queue = [pixel for pixel in range(rows * cols) if markers[pixel // cols, pixel % cols]]
    head = 0
    while head < len(queue):
        row, col = divmod(queue[head], cols)
        head += 1
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            in_bounds = 0 <= r < rows and 0 <= c < cols
            if in_bounds and not markers[r, c] and labels[r, c] == labels[row, col]:
                markers[r, c] = markers[row, col]
                queue.append(r * cols + c)


@njit(cache=True)
def smooth_boundaries(
    labels: IntArray, lab: FloatArray, means: FloatArray, smoothness: float
) -> IntArray:
    """Reassign each boundary pixel of `labels` to the adjacent segment of lowest cost.

    The cost of a segment is the squared distance between its entry in `means` and the pixel in
    `lab`, minus `smoothness` for each of its pixels in the surrounding 5 x 5 window. This removes
    ragged boundaries and preserves thin lines of high contrast.
    """
    rows, cols = labels.shape
    smoothed = labels.copy()
    for row in range(rows):
        up, down = max(row - 1, 0), min(row + 1, rows - 1)
        for col in range(cols):
            left, right = max(col - 1, 0), min(col + 1, cols - 1)
            current = labels[row, col]
            candidates = (
                current,
                labels[up, col],
                labels[down, col],
                labels[row, left],
                labels[row, right],
            )
            if (
                candidates[1] == current
                and candidates[2] == current
                and candidates[3] == current
                and candidates[4] == current
            ):
                continue
            min_cost = np.inf
            for index in range(5):
                label = candidates[index]
                if index and label == current:
                    continue
                cost = 0.0
                for channel in range(3):
                    cost += (lab[row, col, channel] - means[label, channel]) ** 2
                for r in range(max(row - 2, 0), min(row + 3, rows)):
                    for c in range(max(col - 2, 0), min(col + 3, cols)):
                        cost -= smoothness * (labels[r, c] == label)
                if cost < min_cost:
                    min_cost, smoothed[row, col] = cost, label
    return smoothed
