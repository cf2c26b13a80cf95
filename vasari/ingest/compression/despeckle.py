"""Crimmins speckle removal, in steps of one 8-bit level.

References
----------
Crimmins (1985). doi:10.1364/AO.24.001438
"""

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from vasari.compiler_hints import njit_without_allocation
from vasari.ingest.compression.pixel_formats import Planes
from vasari.records.arrays import FloatArray

type FixedPoint = NDArray[np.int16]

_STEP = 128  # one 8-bit level, scaled so that white and any difference fit in int16
_WHITE = 255 * _STEP
_BAND_ROWS = 8  # rows that go through all passes of one direction while they are in the L1 cache
_PASS_COUNT = 8
_VECTOR_LENGTH = 16  # rows are padded to a multiple of this, so that vector stores are aligned


def despeckle_planes(planes: Planes, iterations: int) -> Planes:
    """Move each value of `planes` (0-1) towards its neighbours. The border is padded with 0."""
    out = np.empty(planes.shape, np.float32)
    for plane, out_plane in zip(planes, out, strict=True):
        _despeckle_plane(plane, iterations, out_plane)
    return out


@njit(cache=True)
def _despeckle_plane(plane: FloatArray, iterations: int, out: FloatArray) -> None:
    rows, cols = plane.shape
    row_stride = (cols // _VECTOR_LENGTH + 1) * _VECTOR_LENGTH
    padded = np.zeros((rows + 4, row_stride), np.int16)  # the last column pads the next row
    for row in range(rows):
        for col in range(cols):
            padded[row + 2, col] = np.int32(plane[row, col] * np.float32(_WHITE) + np.float32(0.5))
    values, buffer = padded.reshape(-1), np.zeros(padded.size, np.int16)
    for _ in range(iterations):
        for direction in (row_stride, 1, row_stride + 1, row_stride - 1):
            _run_passes(values, buffer, cols, row_stride, direction)
    for row in range(rows):
        for col in range(cols):
            out[row, col] = np.float32(padded[row + 2, col]) * np.float32(1 / _WHITE)


@njit_without_allocation
def _run_passes(
    values: FixedPoint, buffer: FixedPoint, cols: int, row_stride: int, direction: int
) -> None:
    """Run the passes along `direction`, an index offset, on the padded and flattened `values`.

    Four passes lighten and four darken, alternately into `buffer` and back. They sweep the plane
    together in bands, each one row behind the pass whose output it reads.
    """
    stop_row = values.size // row_stride - 2
    for band_row in range(2, stop_row + _PASS_COUNT, _BAND_ROWS):
        for index in range(_PASS_COUNT):
            start = max(band_row - index, 2) * row_stride
            stop = max(min(band_row - index + _BAND_ROWS, stop_row) * row_stride, start)
            offset = -direction if 2 <= index < 6 else direction
            if index in (0, 2):
                _run_first_pass(values, start, stop, offset, 1, buffer)
                _clear_padding(buffer, start, stop, cols, row_stride)
            elif index in (1, 3):
                _run_second_pass(buffer, start, stop, offset, 1, values)
                _clear_padding(values, start, stop, cols, row_stride)
            elif index in (4, 6):
                _run_first_pass(values, start, stop, offset, -1, buffer)
            else:
                _run_second_pass(buffer, start, stop, offset, -1, values)


@njit(inline="always")
def _clear_padding(values: FixedPoint, start: int, stop: int, cols: int, row_stride: int) -> None:
    """Reset the padding on each side of the rows from `start` up to `stop`, after lightening."""
    for row_start in range(start, stop, row_stride):
        values[uint64(row_start + cols)] = values[uint64(row_start + row_stride - 1)] = 0


@njit(inline="always")
def _run_first_pass(
    values: FixedPoint, start: int, stop: int, offset: int, sign: int, out: FixedPoint
) -> None:
    """Add `sign` steps where the neighbour at `offset` differs by two steps or more that way."""
    for i in range(uint64(start), uint64(stop)):
        forward_delta = np.int16(sign * (values[i + uint64(offset)] - values[i]))
        out[i] = values[i] + (sign * _STEP if forward_delta >= 2 * _STEP else 0)


@njit(inline="always")
def _run_second_pass(
    values: FixedPoint, start: int, stop: int, offset: int, sign: int, out: FixedPoint
) -> None:
    """Add `sign` steps where both neighbours differ that way, that at `-offset` by two or more."""
    for i in range(uint64(start), uint64(stop)):
        centre, forward = values[i], values[i + uint64(offset)]
        backward_delta = np.int16(sign * (values[i - uint64(offset)] - centre))
        is_beyond = forward > centre if sign > 0 else forward < centre
        out[i] = centre + (sign * _STEP if (backward_delta >= 2 * _STEP) & is_beyond else 0)
