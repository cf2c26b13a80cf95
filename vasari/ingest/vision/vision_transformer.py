"""The stages of a vision transformer, from an image to its tokens and its pooled output."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from vasari.ingest.vision.checkpoint import Checkpoint
from vasari.ingest.vision.model_files import find_encoder_prefix, read_architecture
from vasari.ingest.vision.numpy_blocks import BlockRunner, normalize_tokens
from vasari.ingest.vision.patch_embedding import PatchEmbedding
from vasari.ingest.vision.pooling import AttentionPooling, project_pooled
from vasari.ingest.vision.preprocessing import Preprocessor
from vasari.records.arrays import FloatArray


class VisionTransformer:
    """The image half of the model in `directory`, whose blocks `runner_type` computes.

    Attributes
    ----------
    preprocessor : Preprocessor
    grid_size : int
        The number of patches along each side of the model's input.
    block_count : int

    Raises
    ------
    ModelError
        If the files are damaged, incomplete or of an unsupported architecture.
    """

    def __init__(self, directory: Path, runner_type: type[BlockRunner] = BlockRunner) -> None:
        self.preprocessor = Preprocessor.from_directory(directory)
        architecture = read_architecture(directory)
        self._family, self._config = architecture.family, architecture.block_config
        self._checkpoint = Checkpoint(directory)
        self._prefix = find_encoder_prefix(self._checkpoint, self._family, directory)
        self._embedding = PatchEmbedding(self._checkpoint, self._prefix, architecture)
        self._runner = runner_type(self._checkpoint, self._prefix, architecture)
        self.grid_size = self.preprocessor.input_size // self._embedding.patch_size
        self.block_count = architecture.block_count
        self._positions = self._embedding.resize_positions(self.grid_size)

    def embed_image(self, image: Image.Image, shape: tuple[int, int]) -> FloatArray:
        """Embed `image` as a grid of patches of `shape`, at the centre of a whole picture.

        Interpolating every position embedding to `shape`, as is usual for a small input, changes
        the tokens far more.
        """
        (rows, cols), size, patch_size = shape, self.grid_size, self._embedding.patch_size
        class_rows, patch_rows = np.split(self._positions, [self._embedding.class_token_count])
        top, left = (size - rows) // 2, (size - cols) // 2
        window = patch_rows.reshape(size, size, -1)[top : top + rows, left : left + cols]
        positions = np.vstack([class_rows, window.reshape(rows * cols, -1)])
        # A whole picture has the model's input size, even if the patches do not cover all of it.
        pixel_size = None if shape == (size, size) else (cols * patch_size, rows * patch_size)
        pixel_values = self.preprocessor.compute_pixel_values(image, pixel_size)
        return self._embedding.embed_patches(pixel_values, positions)

    def apply_blocks(self, sequences: list[FloatArray], indices: Iterable[int]) -> list[FloatArray]:
        """Apply the blocks `indices` in order to `sequences`, each of shape (tokens, width)."""
        for index in indices:
            sequences = self._runner.apply_block(sequences, index)
        return sequences

    def normalize_patch_tokens(self, tokens: FloatArray, shape: tuple[int, int]) -> FloatArray:
        """Layer-normalize the patches of `tokens`, and arrange them in a grid of `shape`."""
        patch_tokens = tokens[self._embedding.class_token_count :]
        return normalize_tokens(patch_tokens, self._config.epsilon).reshape(*shape, -1)

    def pool_tokens(self, tokens: FloatArray) -> FloatArray:
        """Compute the pooled output from the `tokens` after the last block."""
        norm = self._checkpoint.read_affine(self._prefix + self._family.output_norm)
        tokens = normalize_tokens(tokens, self._config.epsilon, norm)
        return tokens[0] if self._family.class_token else self._pooling.pool_tokens(tokens)

    def project_pooled(self, pooled: FloatArray) -> FloatArray:
        """Map a `pooled` output to the space that the model shares with its text encoder."""
        return project_pooled(pooled, self._checkpoint)

    @cached_property
    def _pooling(self) -> AttentionPooling:
        return AttentionPooling(self._checkpoint, self._prefix + "head.", self._config)
