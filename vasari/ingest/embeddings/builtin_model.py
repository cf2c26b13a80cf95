"""Embed images for a custom layer with the vision layer's encoder, which needs no PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from vasari.ingest.embeddings.image_model import ImageModel, create_probe_image
from vasari.ingest.vision.image_encoder import load_image_encoder
from vasari.ingest.vision.model_files import resolve_model
from vasari.records.arrays import FloatArray


class BuiltinImageModel(ImageModel):
    """The model with the Hub id or directory `name`, at the Hub commit `revision` if given.

    It applies the publisher's preprocessing and returns the pooled output, as `TorchImageModel`
    does, so either can continue a layer that the other began.

    Raises
    ------
    UnsupportedModel
        If only `TorchImageModel` can run the model.
    """

    def __init__(self, name: str, revision: str | None = None) -> None:
        model = resolve_model(name, revision)
        self._encoder = load_image_encoder(model)
        self.revision, self.device = model.revision, "cpu"
        self.probe = self._embed_image(create_probe_image())

    def embed_images(self, images: Sequence[Path | IO[bytes]]) -> FloatArray:
        vectors = []
        for file in images:
            with Image.open(file) as image:
                vectors.append(self._embed_image(image))
        return np.stack(vectors)

    def _embed_image(self, image: Image.Image) -> FloatArray:
        encoding = self._encoder.encode_image(self._encoder.preprocessor.crop_centre(image))
        return self._encoder.project_pooled(encoding.pooled)
