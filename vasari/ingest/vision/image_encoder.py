"""The image half of a pretrained model, and the vision vector that it gives a thumbnail."""

from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vasari.errors import ModelError
from vasari.ingest.vision.compiled_blocks import CompiledBlockRunner
from vasari.ingest.vision.model_files import locate_model
from vasari.ingest.vision.patch_embedding import reduce_tokens
from vasari.ingest.vision.vision_transformer import VisionTransformer
from vasari.records.arrays import FloatArray
from vasari.records.patch_tokens import MAX_GRID_SIZE, serialize_tokens
from vasari.records.vision import VisionFeatures, VisionModel


@dataclass(frozen=True)
class ImageEncoding:
    """A model's outputs for one image.

    Attributes
    ----------
    pooled : ndarray of shape (width,)
        The pooled output, which mostly describes the subject.
    middle_tokens, late_tokens : ndarray of shape (rows, cols, width)
        The layer-normalized patch tokens after half and after three quarters of the blocks (6 and
        9 of 12), which mostly describe the handling.
    """

    pooled: FloatArray
    middle_tokens: FloatArray
    late_tokens: FloatArray

    def to_vector(self) -> FloatArray:
        """Concatenate `pooled` and the two token means, rounded to the stored float16."""
        means = (tokens.mean(axis=(0, 1)) for tokens in (self.middle_tokens, self.late_tokens))
        return np.concatenate([self.pooled, *means]).astype(np.float16)

    def to_stored_tokens(self) -> bytes:
        """Reduce and quantize `middle_tokens`, for detail search."""
        grid_size = min(len(self.middle_tokens), MAX_GRID_SIZE)
        return serialize_tokens(reduce_tokens(self.middle_tokens, (grid_size, grid_size)))


class ImageEncoder(VisionTransformer):
    """The image encoder of the model in `directory`, with compiled kernels. It is thread-safe.

    It encodes one image at a time, since matrix products run as fast on one image as on several.
    """

    def __init__(self, directory: Path) -> None:
        super().__init__(directory, CompiledBlockRunner)
        # One patch finds a missing or misshapen tensor now, before any image is blamed for it.
        patch_tokens = self.embed_image(Image.new("RGB", (1, 1)), (1, 1))
        self.pool_tokens(*self.apply_blocks([patch_tokens], range(self.block_count)))

    def encode_image(self, image: Image.Image) -> ImageEncoding:
        """Encode all of `image`, resized to the model's square input."""
        shape = self.grid_size, self.grid_size
        states = [self.embed_image(image, shape)]
        for index in range(self.block_count):
            states += self.apply_blocks(states[-1:], [index])
        middle_tokens, late_tokens = (
            self.normalize_patch_tokens(states[index], shape)
            for index in (self.block_count // 2, self.block_count * 3 // 4)
        )
        return ImageEncoding(self.pool_tokens(states[-1]), middle_tokens, late_tokens)


@lru_cache(maxsize=1)
def load_image_encoder(model: VisionModel) -> ImageEncoder:
    """Load the image encoder of `model`, once per process, downloading it if necessary."""
    directory = locate_model(model)
    try:
        return ImageEncoder(directory)
    except (cv2.error, ValueError, MemoryError) as error:
        raise ModelError(
            f"Cannot load the model {model.source} ({type(error).__name__}: {error})."
        ) from error


def compute_vision_features(thumbnail: bytes, model: VisionModel) -> VisionFeatures:
    """Compute the vision vector and the patch tokens of a work from its JPEG `thumbnail`.

    They always come from the stored thumbnail, never from the original, so they are the same
    whether an ingest computed them or a later ``analyze(model=...)``.
    """
    encoder = load_image_encoder(model)
    with Image.open(BytesIO(thumbnail)) as image:
        encoding = encoder.encode_image(image)
    vector = encoding.to_vector()
    if not np.isfinite(vector).all():
        raise ModelError(f"The model {model.source} returned values that are not finite.")
    return VisionFeatures(model.digest, vector, encoding.to_stored_tokens())


def compute_vision_vector(thumbnail: bytes, model: VisionModel) -> FloatArray:
    """Compute only the `vector` of `compute_vision_features`."""
    return compute_vision_features(thumbnail, model).vector
