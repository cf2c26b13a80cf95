"""The text half of a SigLIP or CLIP model, which maps a phrase to the space of pooled vectors."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from vasari.errors import ModelError, UnsupportedModel
from vasari.ingest.vision.architectures import parse_text_architecture
from vasari.ingest.vision.checkpoint import (
    CONFIG_FILENAME,
    TOKENIZER_FILENAME,
    Checkpoint,
    read_json_file,
)
from vasari.ingest.vision.model_files import fetch_tokenizer, locate_model
from vasari.ingest.vision.numpy_blocks import BlockRunner, apply_linear, normalize_tokens
from vasari.records.arrays import FloatArray
from vasari.records.vision import DEFAULT_MODEL, VisionModel

_PREFIX = "text_model."
_TOKEN_EMBEDDING = f"{_PREFIX}embeddings.token_embedding.weight"
_POSITION_EMBEDDING = f"{_PREFIX}embeddings.position_embedding.weight"
_SIGLIP_HEAD = f"{_PREFIX}head"
_PADDING_TOKEN_BY_END_TOKEN = {"</s>": "</s>", "<eos>": "<pad>"}  # SigLIP, and SigLIP 2

logger = logging.getLogger(__name__)


class TextEncoder:
    """The text encoder of `model`. Its weights are memory-mapped, so nothing is loaded in advance.

    Raises
    ------
    UnsupportedModel
        If the model has no text half, as DINOv2 has none.
    ModelError
        If the weights or the tokenizer cannot be found or read.
    """

    def __init__(self, model: VisionModel) -> None:
        directory = locate_model(model)
        self._checkpoint = Checkpoint(directory)
        if _TOKEN_EMBEDDING not in self._checkpoint.names:
            raise UnsupportedModel(
                f"The model {model.source} has no text encoder, so it cannot search pictures by "
                "words. Search with `within='catalogue'`, or change to a SigLIP or CLIP model "
                f"with `analyze(model={DEFAULT_MODEL!r})`."
            )
        config = read_json_file(directory / CONFIG_FILENAME)
        self._architecture = parse_text_architecture(config, model.source)
        self._is_siglip = f"{_SIGLIP_HEAD}.weight" in self._checkpoint.names
        self._positions = self._checkpoint.read_tensor(_POSITION_EMBEDDING)
        self._tokenizer = _read_tokenizer(fetch_tokenizer(model), len(self._positions))

    def tokenize_text(self, text: str) -> list[int]:
        """Convert `text` to token ids. SigLIP was trained on sequences padded to full length."""
        encoding = self._tokenizer.encode(text.lower())
        if encoding.overflowing:
            logger.warning("The model reads only the first %d tokens of a text.", len(encoding))
        if not self._is_siglip:
            return encoding.ids
        padding_token = _PADDING_TOKEN_BY_END_TOKEN.get(encoding.tokens[-1], encoding.tokens[-1])
        padding_count = len(self._positions) - len(encoding)
        return encoding.ids + [self._tokenizer.token_to_id(padding_token) or 0] * padding_count

    def encode_texts(self, texts: Sequence[str]) -> FloatArray:
        """Compute one vector per text, of shape (len(texts), dimensions), in the shared space."""
        checkpoint, config = self._checkpoint, self._architecture.block_config
        sequences: list[FloatArray] = [
            checkpoint.read_rows(_TOKEN_EMBEDDING, ids) + self._positions[: len(ids)]
            for ids in map(self.tokenize_text, texts)
        ]
        runner = BlockRunner(checkpoint, _PREFIX, self._architecture)
        for index in range(self._architecture.block_count):
            sequences = runner.apply_block(sequences, index, is_causal=not self._is_siglip)
        last_tokens = np.array([tokens[-1] for tokens in sequences])
        norm = checkpoint.read_affine(f"{_PREFIX}final_layer_norm")
        head = checkpoint.read_affine(_SIGLIP_HEAD if self._is_siglip else "text_projection")
        return apply_linear(normalize_tokens(last_tokens, config.epsilon, norm), head)


def _read_tokenizer(directory: Path, max_length: int) -> Tokenizer:
    path = directory / TOKENIZER_FILENAME
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises only the base class
        raise ModelError(
            f"Cannot read the tokenizer {path}: {error}. Delete it, and download it again."
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_length)
    return tokenizer
