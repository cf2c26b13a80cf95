from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.learn_extra import requires_learn_extra, save_tiny_model
from vasari.ingest.embeddings.builtin_model import BuiltinImageModel


@requires_learn_extra
@pytest.mark.parametrize("architecture", ["CLIPModel", "Dinov2Model", "SiglipVisionModel"])
def test_builtin_model_continues_layer_of_torch_model(architecture, tmp_path):
    import transformers

    from vasari.ingest.embeddings.pretrained import TorchImageModel

    directory = save_tiny_model(tmp_path, architecture)
    cropping = transformers.CLIPImageProcessor(size={"shortest_edge": 40}, crop_size=32)
    cropping.save_pretrained(directory)
    colours = np.random.default_rng(0).integers(0, 256, (5, 7, 3), dtype=np.uint8)
    file = BytesIO()
    Image.fromarray(colours).resize((150, 90)).save(file, "PNG")

    actual, expected = BuiltinImageModel(directory), TorchImageModel(directory)
    assert actual.matches_probe(expected.probe)
    np.testing.assert_allclose(
        actual.embed_images([file]), expected.embed_images([file]), atol=0.02
    )
