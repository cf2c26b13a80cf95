"""Transformer layers in NumPy, which need no preparation and so suit a single query."""

import math
from collections.abc import Sequence

import numpy as np

from vasari.ingest.vision.architectures import Architecture
from vasari.ingest.vision.checkpoint import Affine, Checkpoint
from vasari.records.arrays import FloatArray


def normalize_tokens(tokens: FloatArray, epsilon: float, norm: Affine | None = None) -> FloatArray:
    """Apply layer normalization to the last axis, with the scale and offset of `norm` if given."""
    centred = tokens - tokens.mean(axis=-1, keepdims=True)
    normalized = centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + epsilon)
    return normalized if norm is None else normalized * norm.weight + norm.bias


def apply_linear(inputs: FloatArray, linear: Affine) -> FloatArray:
    """Apply `linear` to the last axis of `inputs`."""
    return inputs @ linear.weight.T + linear.bias


def apply_activation(values: FloatArray, activation: str) -> FloatArray:
    """Apply `activation`, one of `ACTIVATIONS`, to each of `values`."""
    if activation == "gelu":
        from scipy.special import erf

        gate = erf(values * math.sqrt(0.5))
    elif activation == "quick_gelu":
        gate = np.tanh(0.851 * values)  # sigmoid(x) is (1 + tanh(x / 2)) / 2
    else:
        gate = np.tanh(math.sqrt(2 / math.pi) * values * (1 + 0.044715 * values * values))
    return values / 2 * (1 + gate)


def apply_softmax(logits: FloatArray) -> FloatArray:
    """Apply the softmax to the last axis of `logits`."""
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


class BlockRunner:
    """The pre-normalization transformer blocks of the encoder at `prefix` in `checkpoint`."""

    def __init__(self, checkpoint: Checkpoint, prefix: str, architecture: Architecture) -> None:
        self._checkpoint, self._config = checkpoint, architecture.block_config
        self._names = architecture.family.block_names
        self._block_prefixes = [
            prefix + architecture.family.block.format(index)
            for index in range(architecture.block_count)
        ]

    def apply_block(
        self, sequences: Sequence[FloatArray], index: int, *, is_causal: bool = False
    ) -> list[FloatArray]:
        """Apply the block `index` to each of `sequences`.

        Parameters
        ----------
        sequences : sequence of float32 ndarray of shape (tokens, width)
            Their lengths may differ. They share each matrix product, and attend only to themselves.
        index
            The position of the block, from 0.
        is_causal
            Whether a token attends only to itself and to earlier tokens.
        """
        prefix, names = self._block_prefixes[index], self._names

        def add_residual(inputs: FloatArray, name: str, scale_name: str | None) -> None:
            outputs = self._apply_linear(inputs, prefix + name)
            if scale_name:
                outputs *= self._checkpoint.read_tensor(prefix + scale_name)
            np.add(tokens, outputs, out=tokens)

        tokens = np.vstack(sequences)
        offsets = np.cumsum([len(sequence) for sequence in sequences])[:-1]
        normalized = self._apply_norm(tokens, prefix + names.attention_norm)
        projections = [
            self._apply_linear(normalized, prefix + name)
            for name in (names.query, names.key, names.value)
        ]
        attended = np.empty_like(tokens)
        for arrays in zip(*(np.split(x, offsets) for x in (*projections, attended)), strict=True):
            self._compute_attention(arrays, is_causal)
        add_residual(attended, names.attention_output, names.attention_scale)
        normalized = self._apply_norm(tokens, prefix + names.mlp_norm)
        hidden = self._apply_activation(self._apply_linear(normalized, prefix + names.mlp_input))
        add_residual(hidden, names.mlp_output, names.mlp_scale)
        return np.split(tokens, offsets)

    def _compute_attention(self, arrays: Sequence[FloatArray], is_causal: bool) -> None:
        """Fill the last of `arrays`: the query, key, value and output of one sequence."""
        query, key, value, output = (
            array.reshape(len(array), self._config.head_count, -1).swapaxes(0, 1)
            for array in arrays
        )
        logits = query * (1 / math.sqrt(query.shape[2])) @ key.swapaxes(1, 2)
        if is_causal:
            logits[:, ~np.tri(logits.shape[1], dtype=bool)] = np.finfo(np.float32).min
        np.matmul(self._apply_softmax(logits), value, out=output)

    def _apply_linear(self, inputs: FloatArray, name: str) -> FloatArray:
        return apply_linear(inputs, self._checkpoint.read_affine(name))

    def _apply_norm(self, tokens: FloatArray, name: str) -> FloatArray:
        return normalize_tokens(tokens, self._config.epsilon, self._checkpoint.read_affine(name))

    def _apply_activation(self, values: FloatArray) -> FloatArray:
        """Return the activation of `values`, which may be overwritten."""
        return apply_activation(values, self._config.activation)

    def _apply_softmax(self, logits: FloatArray) -> FloatArray:
        """Return the softmax along the last axis of `logits`, which may be overwritten."""
        return apply_softmax(logits)
