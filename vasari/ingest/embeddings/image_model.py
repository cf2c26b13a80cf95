"""The interface of a custom layer's image model, whichever library runs it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from vasari.records.arrays import FloatArray

_PROBE_RELATIVE_TOLERANCE = 0.02
"""Allows for differences in rounding between devices and libraries."""


class ImageModel(ABC):
    """A pretrained image encoder. Custom code distributed with a model is never executed.

    Attributes
    ----------
    revision : str or None
        The Hub commit that was loaded, or None for a local directory.
    device : str
        "cuda", "mps" or "cpu".
    probe : ndarray of shape (dimensions,)
        The embedding of `create_probe_image`, which identifies the weights.
    """

    revision: str | None
    device: str
    probe: FloatArray

    @abstractmethod
    def embed_images(self, images: Sequence[Path | IO[bytes]]) -> FloatArray:
        """Embed `images` into an array of shape (images, dimensions), each row independently."""

    def matches_probe(self, probe: FloatArray) -> bool:
        """Return whether `probe` came from the same weights as this model's probe."""
        return probe.shape == self.probe.shape and bool(
            np.linalg.norm(probe - self.probe) <= _PROBE_RELATIVE_TOLERANCE * np.linalg.norm(probe)
        )


def create_probe_image() -> Image.Image:
    """Create the fixed test image. Stored layers depend on its pixels."""
    rows, cols = np.mgrid[:256, :256]
    return Image.fromarray(np.dstack([rows, cols, rows ^ cols]).astype(np.uint8))
