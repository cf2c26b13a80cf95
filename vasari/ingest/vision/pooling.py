"""An image's pooled output: SigLIP's attention pooling, and CLIP's projection."""

import math

import numpy as np

from vasari.ingest.vision.architectures import BlockConfig
from vasari.ingest.vision.checkpoint import Checkpoint
from vasari.ingest.vision.numpy_blocks import (
    apply_activation,
    apply_linear,
    apply_softmax,
    normalize_tokens,
)
from vasari.records.arrays import FloatArray

_CLIP_PROJECTION = "visual_projection"


class AttentionPooling:
    """Multi-head attention with one learned query, followed by a residual MLP.

    The query is constant, so it is multiplied into the key weights once, and the values are
    projected after they are averaged. Neither projection is then applied to every token.
    """

    def __init__(self, checkpoint: Checkpoint, prefix: str, config: BlockConfig) -> None:
        self._epsilon = config.epsilon
        probe = checkpoint.read_tensor(prefix + "probe").ravel()
        weights = checkpoint.read_tensor(prefix + "attention.in_proj_weight")
        query_weight, key_weight, value_weight = weights.reshape(
            3, config.head_count, -1, len(probe)
        )
        biases = checkpoint.read_tensor(prefix + "attention.in_proj_bias")
        # The key bias adds one constant to all logits of a head, which the softmax cancels.
        query_bias, _, self._value_bias = biases.reshape(3, config.head_count, -1)
        queries = (query_weight @ probe + query_bias) / math.sqrt(query_bias.shape[1])
        self._logit_weight = np.einsum("hd,hdw->hw", queries, key_weight)
        self._value_weight = value_weight
        self._output = checkpoint.read_affine(prefix + "attention.out_proj")
        self._norm = checkpoint.read_affine(prefix + "layernorm")
        self._mlp_input = checkpoint.read_affine(prefix + "mlp.fc1")
        self._mlp_output = checkpoint.read_affine(prefix + "mlp.fc2")

    def pool_tokens(self, tokens: FloatArray) -> FloatArray:
        """Reduce `tokens` of shape (tokens, width) to shape (width,)."""
        means = apply_softmax(self._logit_weight @ tokens.T) @ tokens
        values = np.einsum("hw,hdw->hd", means, self._value_weight) + self._value_bias
        pooled = apply_linear(values.ravel(), self._output)
        hidden = apply_linear(normalize_tokens(pooled, self._epsilon, self._norm), self._mlp_input)
        return pooled + apply_linear(
            apply_activation(hidden, "gelu_pytorch_tanh"), self._mlp_output
        )


def project_pooled(pooled: FloatArray, checkpoint: Checkpoint) -> FloatArray:
    """Map `pooled` outputs to the space that the model shares with its text encoder, if any."""
    if f"{_CLIP_PROJECTION}.weight" not in checkpoint.names:
        return pooled
    return apply_linear(pooled, checkpoint.read_affine(_CLIP_PROJECTION))
