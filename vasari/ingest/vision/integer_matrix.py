"""Matrix products in 16-bit integers, which x86 processors multiply faster than float32.

Each row of the weights and of the inputs is scaled to a Euclidean norm just under 2**15, and
rounded. By the Cauchy-Schwarz inequality, no dot product can then overflow 32 bits, so the sums are
exact. The rounding error of a product of 768 terms is about 0.03%, like that of float16.

BLAS has no such product, and 8-bit products are too coarse for stored vectors.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, codegen, config
from numpy.typing import NDArray

from vasari.compiler_hints import define_intrinsic
from vasari.records.arrays import FloatArray

_CONFIGURED_FEATURES = config.CPU_FEATURES  # type: ignore[attr-defined]
_CPU_FEATURES = (
    codegen.get_host_cpu_features() if _CONFIGURED_FEATURES is None else _CONFIGURED_FEATURES
).split(",")
HAS_INTEGER_PRODUCT = "+avx2" in _CPU_FEATURES
"""Whether `IntegerMatrix.multiply` can be compiled for this processor."""

_LANE_COUNT = 16 if "+avx512bw" in _CPU_FEATURES else 8  # 32-bit sums in one register
_MULTIPLY_ADD_BY_LANE_COUNT = {8: "llvm.x86.avx2.pmadd.wd", 16: "llvm.x86.avx512.pmaddw.d.512"}

# A tile's sums take two registers a row. A taller tile spills them to memory.
_TILE_HEIGHT = 7 if _LANE_COUNT == 16 else 4
PANEL_WIDTH = 2 * _LANE_COUNT
_ROW_NORM = 32_760
_CACHE_LINE_BYTES = 64


@dataclass(frozen=True)
class IntegerMatrix:
    """The quantized weights of a linear layer.

    Attributes
    ----------
    panels : ndarray of int16, shape (panels, input pairs, PANEL_WIDTH, 2)
        The weights, zero-padded, in the order in which the kernel reads them.
    scales : ndarray of float32, shape (panels * PANEL_WIDTH,)
        The factor that restores the weights of each output.
    """

    panels: NDArray[np.int16]
    scales: FloatArray

    @classmethod
    def from_buffer(cls, buffer: NDArray[np.uint8], shape: tuple[int, ...]) -> Self:
        """View `buffer`, which starts with the result of `pack_matrix` for a matrix of `shape`."""
        panel_shape = _get_panel_shape(shape)
        panel_bytes = 2 * math.prod(panel_shape)
        return cls(
            buffer[:panel_bytes].view(np.int16).reshape(panel_shape),
            buffer[panel_bytes : get_packed_size(shape)].view(np.float32),
        )

    def multiply(self, inputs: FloatArray, bias: FloatArray) -> FloatArray:
        """Compute ``inputs @ weight.T + bias``. Each row of the result depends only on its own."""
        row_count, input_count = inputs.shape
        if math.ceil(input_count / 2) != self.panels.shape[1]:
            raise ValueError(
                f"`inputs` must have {2 * self.panels.shape[1]} columns, got {input_count}."
            )
        rows, row_scales = _quantize_matrix(inputs, _TILE_HEIGHT)
        padded_bias = np.zeros_like(self.scales)
        padded_bias[: len(bias)] = bias
        outputs = np.empty((len(rows), len(self.scales)), dtype=np.float32)
        _multiply_panels(rows, row_scales, self.panels, self.scales, padded_bias, outputs)
        return np.ascontiguousarray(outputs[:row_count, : len(bias)])


def pack_matrix(weight: FloatArray) -> bytes:
    """Quantize `weight` of shape (outputs, inputs), for `IntegerMatrix.from_buffer`."""
    rows, scales = _quantize_matrix(weight, PANEL_WIDTH)
    pairs = rows.view(np.int32).reshape(len(rows) // PANEL_WIDTH, PANEL_WIDTH, -1)
    return np.ascontiguousarray(pairs.swapaxes(1, 2)).tobytes() + scales.tobytes()


def get_packed_size(shape: tuple[int, ...]) -> int:
    """Return the number of bytes that `pack_matrix` returns for a matrix of `shape`."""
    panel_shape = _get_panel_shape(shape)
    return 2 * math.prod(panel_shape) + 4 * panel_shape[0] * PANEL_WIDTH


def _get_panel_shape(shape: tuple[int, ...]) -> tuple[int, int, int, int]:
    output_count, input_count = shape
    return math.ceil(output_count / PANEL_WIDTH), math.ceil(input_count / 2), PANEL_WIDTH, 2


def _quantize_matrix(matrix: FloatArray, row_multiple: int) -> tuple[NDArray[np.int16], FloatArray]:
    """Return `matrix` as integers, padded to `row_multiple` rows and even columns, and scales."""
    row_count, col_count = matrix.shape
    padded_count = math.ceil(row_count / row_multiple) * row_multiple
    rows = np.zeros((padded_count, col_count + col_count % 2), dtype=np.int16)
    scales = np.zeros(padded_count, dtype=np.float32)
    _quantize_rows(np.require(matrix, np.float32, ["C", "W"]), rows, scales)
    return rows, scales


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _quantize_rows(matrix: FloatArray, rows: NDArray[np.int16], scales: FloatArray) -> None:
    """Fill `rows` and `scales`. A row that is not finite gets a scale that is not finite."""
    for row in range(len(matrix)):
        squared_norm = np.float32(0)
        for col in range(matrix.shape[1]):
            squared_norm += matrix[row, col] * matrix[row, col]
        scales[row] = np.sqrt(squared_norm) / _ROW_NORM
        if 1e-30 < squared_norm < np.inf:  # below this, the squares underflow
            factor = np.float32(1) / scales[row]
            for col in range(matrix.shape[1]):
                rows[row, col] = np.int16(np.rint(matrix[row, col] * factor))


@define_intrinsic
def _prefetch_address(_typing_context: Any, address: Any) -> Any:
    """Start loading the cache line at `address`. An invalid address is ignored."""

    def generate_code(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        options = [cgutils.int32_t(value) for value in (0, 2, 1)]  # for reading, level 2, data
        _call_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, *options)

    return types.void(types.intp), generate_code


@define_intrinsic
def _multiply_tile(_typing_context: Any, arrays: Any, first_row: Any, panel_index: Any) -> Any:
    """Compute the outputs of `_TILE_HEIGHT` rows from `first_row`, and of one panel.

    `arrays` is the tuple of the arguments of `_multiply_panels`.
    """
    return types.void(arrays, types.intp, types.intp), _generate_tile_code


def _generate_tile_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """Emit the LLVM code of `_multiply_tile`, whose sums stay in registers."""
    array_types, (array_tuple, first_row, panel_index) = signature.args[0], arguments
    arrays = [
        (array_type, context.make_array(array_type)(context, builder, value))
        for array_type, value in zip(
            array_types, cgutils.unpack_tuple(builder, array_tuple), strict=True
        )
    ]
    rows, row_scales, panels, scales, bias, outputs = arrays
    sum_type = ir.VectorType(cgutils.int32_t, _LANE_COUNT)
    pair_type = ir.VectorType(ir.IntType(16), 2 * _LANE_COUNT)
    float_type = ir.VectorType(ir.FloatType(), _LANE_COUNT)
    constant = cgutils.intp_t

    def get_pointer(array: Any, value_type: Any, *indices: Any) -> Any:
        array_type, structure = array
        pointer = cgutils.get_item_pointer(context, builder, array_type, structure, indices)
        return builder.bitcast(pointer, value_type.as_pointer())

    def load_value(array: Any, value_type: Any, *indices: Any) -> Any:
        return builder.load(get_pointer(array, value_type, *indices), align=2)

    def broadcast_value(value: Any) -> Any:
        vector = ir.VectorType(value.type, _LANE_COUNT)(None)
        vector = builder.insert_element(vector, value, cgutils.int32_t(0))
        return builder.shuffle_vector(vector, vector, sum_type(None))

    row_indices = [builder.add(first_row, constant(offset)) for offset in range(_TILE_HEIGHT)]
    lane_offsets = [constant(offset) for offset in range(0, PANEL_WIDTH, _LANE_COUNT)]
    sums = [
        [cgutils.alloca_once_value(builder, sum_type(None)) for _ in lane_offsets]
        for _ in row_indices
    ]
    with cgutils.for_range(builder, builder.extract_value(panels[1].shape, 1)) as loop:
        weights = [
            load_value(panels, pair_type, panel_index, loop.index, offset, constant(0))
            for offset in lane_offsets
        ]
        col = builder.mul(loop.index, constant(2))
        for row, row_sums in zip(row_indices, sums, strict=True):
            pair = broadcast_value(load_value(rows, cgutils.int32_t, row, col))
            for weight, total in zip(weights, row_sums, strict=True):
                name = _MULTIPLY_ADD_BY_LANE_COUNT[_LANE_COUNT]
                products = _call_intrinsic(
                    builder, name, sum_type, builder.bitcast(pair, pair_type), weight
                )
                builder.store(builder.add(builder.load(total), products), total)

    first_col = builder.mul(panel_index, constant(PANEL_WIDTH))
    for row, row_sums in zip(row_indices, sums, strict=True):
        row_scale = broadcast_value(load_value(row_scales, ir.FloatType(), row))
        for offset, total in zip(lane_offsets, row_sums, strict=True):
            col = builder.add(first_col, offset)
            scale = builder.fmul(row_scale, load_value(scales, float_type, col))
            value = builder.fmul(builder.sitofp(builder.load(total), float_type), scale)
            value = builder.fadd(value, load_value(bias, float_type, col))
            builder.store(value, get_pointer(outputs, float_type, row, col), align=4)


def _call_intrinsic(builder: Any, name: str, result_type: Any, *operands: Any) -> Any:
    function_type = ir.FunctionType(result_type, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, function_type, name)
    return builder.call(function, operands)


@njit(cache=True, nogil=True)
def _multiply_panels(
    rows: NDArray[np.int16],
    row_scales: FloatArray,
    panels: NDArray[np.int16],
    scales: FloatArray,
    bias: FloatArray,
    outputs: FloatArray,
) -> None:
    """Fill `outputs` one panel at a time, so that the weights are read from memory only once."""
    arrays = rows, row_scales, panels, scales, bias, outputs
    tile_count, panel_bytes = len(rows) // _TILE_HEIGHT, panels.strides[0]
    line_count = panel_bytes // (_CACHE_LINE_BYTES * max(tile_count, 1)) + 1
    for panel_index in range(len(panels)):
        address = np.intp(panels.ctypes.data) + (panel_index + 1) * panel_bytes
        for tile_index in range(tile_count):
            for _ in range(line_count):  # this tile's share of the next panel
                _prefetch_address(address)
                address += _CACHE_LINE_BYTES
            _multiply_tile(arrays, tile_index * _TILE_HEIGHT, panel_index)
