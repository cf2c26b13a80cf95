"""The image half of a model in NumPy, for the one detail that a search encodes at many sizes."""

from collections.abc import Sequence

from PIL import Image

from vasari.ingest.vision.model_files import locate_model
from vasari.ingest.vision.patch_embedding import reduce_tokens
from vasari.ingest.vision.vision_transformer import VisionTransformer
from vasari.records.arrays import FloatArray
from vasari.records.patch_tokens import MAX_GRID_SIZE
from vasari.records.vision import VisionModel


class DetailEncoder:
    """Encodes `image` with the memory-mapped weights of `model`."""

    def __init__(self, image: Image.Image, model: VisionModel) -> None:
        self._image, self._transformer = image, VisionTransformer(locate_model(model))

    def compute_tokens(self, shapes: Sequence[tuple[int, int]]) -> list[FloatArray]:
        """Compute the middle block's tokens, as they would be inside a whole picture.

        Parameters
        ----------
        shapes
            Rows and columns that the image covers in the stored grid of a work.

        Returns
        -------
        list of float32 ndarray of shape (rows, cols, channels)
        """
        transformer = self._transformer
        scale = transformer.grid_size / min(transformer.grid_size, MAX_GRID_SIZE)
        input_shapes = [(round(rows * scale), round(cols * scale)) for rows, cols in shapes]
        sequences = self._run_blocks(input_shapes, transformer.block_count // 2)
        return [
            reduce_tokens(transformer.normalize_patch_tokens(tokens, input_shape), shape)
            for tokens, input_shape, shape in zip(sequences, input_shapes, shapes, strict=True)
        ]

    def compute_pooled(self) -> FloatArray:
        """Compute the pooled output for the image as a whole picture, after `project_pooled`."""
        transformer = self._transformer
        [tokens] = self._run_blocks([(transformer.grid_size,) * 2], transformer.block_count)
        return transformer.project_pooled(transformer.pool_tokens(tokens))

    def _run_blocks(self, shapes: Sequence[tuple[int, int]], block_count: int) -> list[FloatArray]:
        sequences = [self._transformer.embed_image(self._image, shape) for shape in shapes]
        return self._transformer.apply_blocks(sequences, range(block_count))
