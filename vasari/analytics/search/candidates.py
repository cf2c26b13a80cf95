"""The position in each work whose patch tokens best match those of a detail.

A work's grid is square whatever its aspect ratio, and the detail may cover any part of it. The
detail is therefore tried as templates of several sizes, whose shapes depend on the work's aspect.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from vasari.analytics.sampling import select_evenly_spaced
from vasari.analytics.search.token_index import TemplateCorrelator, TokenSpace
from vasari.records.arrays import FloatArray, IntArray

type Shape = tuple[int, int]
type TokenFunction = Callable[[Sequence[Shape]], Sequence[FloatArray]]

_SIDES = np.array([3, 4, 5, 6, 7, 9, 11, 14]) / 14  # as fractions of the work's side
# Running the model costs time per token. Only small templates for common aspect ratios get their
# own pass, and the others are resampled from the nearest shape.
_MAX_ENCODED_AREA = 0.27
_ENCODED_BIN_COUNT = 5
_LARGE_ENCODED_SIDES = (9 / 14, 12 / 14)
_BINS_PER_OCTAVE = 2
# A template's mean token describes texture and colour, which many works share.
_MEAN_REMOVAL_FRACTION = 0.7
_MARGIN_COUNT = 2
_SAMPLE_SIZE = 256
_BATCH_SIZE = 128
_BLOCK_SIZE = 4096


def find_best_boxes(
    codes: IntArray,
    space: TokenSpace,
    aspect_ratios: FloatArray,
    encode_detail: TokenFunction,
    work_indices: IntArray,
) -> tuple[FloatArray, FloatArray]:
    """Find the best position of a detail in each of the works `work_indices`.

    Parameters
    ----------
    codes, space
        The index of the whole collection, which may be memory-mapped.
    aspect_ratios : ndarray of shape (works,)
        The detail's ratio of width to height, divided by that of each work of the collection.
    encode_detail
        Computes the detail's patch tokens for each of some shapes.
    work_indices
        Increasing indices into `codes`. A work's result does not depend on the others.

    Returns
    -------
    scores : ndarray of shape (len(work_indices),)
        Standard deviations above the best match in a typical work.
    boxes : ndarray of shape (len(work_indices), 4)
        Left, top, right and bottom, as fractions of the work.
    """
    size = space.grid_size
    bins = np.rint(_BINS_PER_OCTAVE * np.log2(aspect_ratios.clip(1 / size, size))).astype(int)
    source_shapes = _choose_source_shapes(bins, size)
    sources = [space.project_tokens(tokens) for tokens in encode_detail(source_shapes)]
    sample = codes[select_evenly_spaced(len(codes), _SAMPLE_SIZE)]
    matchers = {
        aspect_bin: _Matcher(_build_templates(sources, aspect_bin, size), space, sample)
        for aspect_bin in np.unique(bins[work_indices]).tolist()
    }
    scores, boxes = np.empty(len(work_indices)), np.empty((len(work_indices), 4))
    for start in range(0, len(work_indices), _BLOCK_SIZE):  # reads the index about sequentially
        block_bins = bins[work_indices[start : start + _BLOCK_SIZE]]
        for aspect_bin, matcher in matchers.items():
            rows = start + np.flatnonzero(block_bins == aspect_bin)
            for offset in range(0, len(rows), _BATCH_SIZE):
                batch = rows[offset : offset + _BATCH_SIZE]
                scores[batch], boxes[batch] = matcher.match_codes(codes[work_indices[batch]])
    return scores, boxes


class _Matcher:
    """The `templates` of one aspect bin, with their scores standardized on a `sample` of codes."""

    def __init__(self, templates: list[FloatArray], space: TokenSpace, sample: IntArray) -> None:
        self._grid_size = space.grid_size
        self._sizes = np.array([template.shape[1::-1] for template in templates])
        self._correlator = TemplateCorrelator(templates, space)
        peaks = np.array(
            [score_map.max(axis=(0, 1)) for score_map in self._correlator.correlate_codes(sample)]
        )
        self._mean = peaks.mean(axis=1, keepdims=True)
        self._standard_deviation = peaks.std(axis=1, keepdims=True) + 1e-3

    def match_codes(self, codes: IntArray) -> tuple[FloatArray, FloatArray]:
        score_maps = [
            score_map.reshape(-1, len(codes))
            for score_map in self._correlator.correlate_codes(codes)
        ]
        scores = (
            np.array([score_map.max(axis=0) for score_map in score_maps]) - self._mean
        ) / self._standard_deviation
        size_indices = scores.argmax(axis=0)
        offsets = np.array([score_map.argmax(axis=0) for score_map in score_maps])[
            size_indices, np.arange(len(codes))
        ]
        sizes = self._sizes[size_indices]
        corners = np.column_stack(np.divmod(offsets, self._grid_size - sizes[:, 0] + 1)[::-1])
        return scores.max(axis=0), np.hstack([corners, corners + sizes]) / self._grid_size


def _list_shapes(aspect_bin: int, grid_size: int) -> list[Shape]:
    """List the rows and columns that the detail may cover in a work of `aspect_bin`."""
    stretch = 2 ** (aspect_bin / _BINS_PER_OCTAVE / 2)
    sides = _SIDES.clip(max=min(stretch, 1 / stretch)) * grid_size
    shapes = np.rint(np.outer(sides, [1 / stretch, stretch])).clip(min(2, grid_size), grid_size)
    return list(dict.fromkeys((int(rows), int(cols)) for rows, cols in shapes))


def _choose_source_shapes(bins: IntArray, grid_size: int) -> list[Shape]:
    """Choose the shapes at which the model encodes the detail. The largest comes last."""
    values, counts = np.unique(bins, return_counts=True)
    shapes = {
        (rows, cols)
        for aspect_bin in values[np.argsort(-counts, kind="stable")[:_ENCODED_BIN_COUNT]]
        for rows, cols in _list_shapes(aspect_bin, grid_size)
        if rows * cols <= _MAX_ENCODED_AREA * grid_size**2
    }
    return [*sorted(shapes), *((round(side * grid_size),) * 2 for side in _LARGE_ENCODED_SIDES)]


def _build_templates(sources: list[FloatArray], aspect_bin: int, size: int) -> list[FloatArray]:
    source_shapes = np.array([source.shape[:2] for source in sources])
    templates = [
        _resize_grid(sources[np.square(np.log(source_shapes / shape)).sum(axis=1).argmin()], shape)
        for shape in _list_shapes(aspect_bin, size)
    ]
    # A photograph may show the whole work inside a frame or a wall.
    templates += [
        _resize_grid(sources[-1][margin:-margin, margin:-margin], (size, size))
        for margin in range(1, _MARGIN_COUNT + 1)
        if len(sources[-1]) > 3 * margin
    ]
    return [
        template - _MEAN_REMOVAL_FRACTION * template.mean(axis=(0, 1)) for template in templates
    ]


def _resize_grid(grid: FloatArray, shape: Shape) -> FloatArray:
    return np.asarray(cv2.resize(np.ascontiguousarray(grid), shape[::-1]), np.float32)
