"""Transformer layers as compiled kernels, for encoding many images."""

import math
from functools import cache
from typing import override

import numpy as np
from numba import njit

from vasari.ingest.vision.architectures import Architecture
from vasari.ingest.vision.checkpoint import Checkpoint
from vasari.ingest.vision.integer_matrix import HAS_INTEGER_PRODUCT
from vasari.ingest.vision.numpy_blocks import BlockRunner, apply_linear
from vasari.ingest.vision.weight_cache import load_integer_matrices
from vasari.records.arrays import FloatArray

_F32 = np.float32  # a plain literal would make numba compute in float64, at half the speed
_LN_2 = math.log(2)
# Taylor coefficients of 2**x, highest degree first. The error is 2e-7 for |x| <= 1/2.
_EXP2_COEFFICIENTS = tuple(_F32(_LN_2**n / math.factorial(n)) for n in range(6, -1, -1))
# Half of Abramowitz and Stegun's polynomial 7.1.26 for erfc, highest degree first.
_ERFC_COEFFICIENTS = tuple(
    _F32(x / 2) for x in (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592, 0)
)
# These activations are x * sigmoid(linear * x + cubic * x**3).
_SIGMOID_COEFFICIENTS_BY_ACTIVATION = {
    "quick_gelu": (1.702, 0.0),
    "gelu_pytorch_tanh": (math.sqrt(8 / math.pi), 0.044715 * math.sqrt(8 / math.pi)),
}

_compile_kernel = njit(
    cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy"
)


class CompiledBlockRunner(BlockRunner):
    """A `BlockRunner` with fused kernels, and integer matrix products where they are faster."""

    def __init__(self, checkpoint: Checkpoint, prefix: str, architecture: Architecture) -> None:
        super().__init__(checkpoint, prefix, architecture)
        names = self._names
        attention_names = names.query, names.key, names.value, names.attention_output
        module_names = [
            block_prefix + name
            for block_prefix in self._block_prefixes
            for name in (*attention_names, names.mlp_input, names.mlp_output)
        ]
        self._read_affine = cache(checkpoint.read_affine)  # converts 16-bit weights only once
        self._matrix_by_name = (
            load_integer_matrices(checkpoint, module_names) if HAS_INTEGER_PRODUCT else {}
        )

    @override
    def _apply_linear(self, inputs: FloatArray, name: str) -> FloatArray:
        if matrix := self._matrix_by_name.get(name):
            return matrix.multiply(inputs, self._checkpoint.read_bias(name))
        return apply_linear(inputs, self._read_affine(name))

    @override
    def _apply_norm(self, tokens: FloatArray, name: str) -> FloatArray:
        # The copies check the shapes, and give numba one array type for every checkpoint.
        weight, bias = (x.reshape(tokens.shape[1]).copy() for x in self._read_affine(name))
        normalized = np.empty_like(tokens)
        _normalize_rows(tokens, _F32(self._config.epsilon), weight, bias, normalized)
        return normalized

    @override
    def _apply_activation(self, values: FloatArray) -> FloatArray:
        flat_values = values.reshape(-1)
        if self._config.activation == "gelu":
            _apply_gelu(flat_values)
        else:
            linear, cubic = _SIGMOID_COEFFICIENTS_BY_ACTIVATION[self._config.activation]
            _apply_sigmoid_gate(flat_values, _F32(linear), _F32(cubic))
        return flat_values.reshape(values.shape)

    @override
    def _apply_softmax(self, logits: FloatArray) -> FloatArray:
        rows = logits.reshape(-1, logits.shape[-1])
        _apply_row_softmax(rows, rows.max(axis=1))
        return rows.reshape(logits.shape)


@njit(inline="always")
def _compute_exp(value: np.float32) -> np.float32:
    """Approximate the exponential in a form that vectorizes. It saturates before any subnormal."""
    scaled = min(max(value * _F32(1 / _LN_2), _F32(-60)), _F32(60))
    exponent = np.rint(scaled)
    fraction, power = scaled - exponent, _F32(0)
    for coefficient in _EXP2_COEFFICIENTS:
        power = power * fraction + coefficient
    return power * np.int32((np.int32(exponent) + 127) << 23).view(np.float32)


@_compile_kernel
def _normalize_rows(
    rows: FloatArray, epsilon: np.float32, weight: FloatArray, bias: FloatArray, outputs: FloatArray
) -> None:
    width = rows.shape[1]
    for row in range(len(rows)):
        total, squared_total = _F32(0), _F32(0)
        for col in range(width):
            total += rows[row, col]
        mean = total / _F32(width)
        for col in range(width):
            squared_total += (rows[row, col] - mean) * (rows[row, col] - mean)
        factor = _F32(1) / np.sqrt(squared_total / _F32(width) + epsilon)
        for col in range(width):
            outputs[row, col] = (rows[row, col] - mean) * factor * weight[col] + bias[col]


@_compile_kernel
def _apply_sigmoid_gate(values: FloatArray, linear: np.float32, cubic: np.float32) -> None:
    for index in range(len(values)):
        value = values[index]
        values[index] = value / (_F32(1) + _compute_exp(-value * (linear + cubic * value * value)))


@_compile_kernel
def _apply_gelu(values: FloatArray) -> None:
    for index in range(len(values)):
        value, tail = values[index], _F32(0)
        argument = _F32(1) / (_F32(1) + _F32(0.3275911 / math.sqrt(2)) * abs(value))
        for coefficient in _ERFC_COEFFICIENTS:
            tail = tail * argument + coefficient
        tail *= _compute_exp(_F32(-0.5) * value * value)
        values[index] = value * (tail if value < 0 else _F32(1) - tail)


@_compile_kernel
def _apply_row_softmax(rows: FloatArray, maxima: FloatArray) -> None:
    for row in range(len(rows)):
        maximum, total = maxima[row], _F32(0)
        for col in range(rows.shape[1]):
            rows[row, col] = _compute_exp(rows[row, col] - maximum)
            total += rows[row, col]
        factor = _F32(1) / total
        for col in range(rows.shape[1]):
            rows[row, col] *= factor
