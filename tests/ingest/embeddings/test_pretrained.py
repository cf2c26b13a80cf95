import json
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.learn_extra import requires_learn_extra, save_tiny_model
from vasari.errors import VasariError

pytestmark = requires_learn_extra


def load_model(name, revision=None):
    from vasari.ingest.embeddings.pretrained import TorchImageModel

    return TorchImageModel(name, revision)


def encode_png(pixels):
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file


def make_images(count):
    rng = np.random.default_rng(0)
    shapes = [(40 + 8 * (index % 3), 48, 3) for index in range(count)]
    return [encode_png(rng.integers(0, 256, shape, dtype=np.uint8)) for shape in shapes]


@pytest.mark.parametrize(
    "architecture",
    [
        "ViTModel",
        "ViTForImageClassification",
        "ViTMAEModel",
        "CLIPModel",
        "ResNetModel",
        "VisionEncoderDecoderModel",
    ],
)
def test_embed_images_depends_only_on_each_image(architecture, tmp_path):
    """Batching, a missing pooler and an autoencoder's random mask must not affect a vector."""
    directory, files = save_tiny_model(tmp_path, architecture), make_images(11)
    first, second = load_model(directory), load_model(directory)
    batch_vectors = first.embed_images(files)
    single_vectors = np.vstack([second.embed_images([file]) for file in files])
    assert batch_vectors.shape == (11, 16)
    assert len(np.unique(batch_vectors, axis=0)) == 11
    np.testing.assert_allclose(batch_vectors, single_vectors, atol=2e-3)
    assert second.matches_probe(first.probe)


def test_matches_probe_rejects_other_weights(tmp_path):
    model, other_model = (
        load_model(save_tiny_model(tmp_path / str(seed), seed=seed)) for seed in (0, 1)
    )
    assert not other_model.matches_probe(model.probe)
    assert not other_model.matches_probe(np.ones(3))


def test_image_model_never_runs_custom_code(tmp_path):
    save_tiny_model(tmp_path)
    (tmp_path / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", encoding="utf-8")
    auto_map = {"AutoConfig": "custom.Config", "AutoModel": "custom.Model"}
    (tmp_path / "config.json").write_text(
        json.dumps({"model_type": "custom", "auto_map": auto_map})
    )
    with pytest.raises(VasariError, match="requires custom code"):
        load_model(str(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_image_model_rejects_missing_weights(tmp_path):
    save_tiny_model(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 2}))
    with pytest.raises(VasariError, match="lacks some of its weights"):
        load_model(str(tmp_path))


def test_image_model_rejects_directory_without_model(tmp_path):
    with pytest.raises(VasariError, match=r"Cannot use .* as an image model"):
        load_model(str(tmp_path))


def download_model_or_skip(name):
    """Download `name`, and skip the test only if it is not cached and the Hub is unreachable."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

    try:
        snapshot_download(name, allow_patterns=["*.json", "*.safetensors"])
    except LocalEntryNotFoundError as error:
        if isinstance(error.__cause__, HfHubHTTPError):  # the Hub responded, with an error
            raise
        pytest.skip(f"The Hugging Face Hub is unreachable: {error.__cause__!r}")


def test_dinov2_embedding_is_more_sensitive_to_shape_than_colour():
    name = "facebook/dinov2-small"
    download_model_or_skip(name)
    rows, cols = np.mgrid[:200, :200] - 100
    rings, stripes = np.hypot(rows, cols) // 12 % 2, cols // 12 % 2
    red, blue = (
        np.array([[240, 240, 230], colour], np.uint8) for colour in ([200, 0, 0], [0, 0, 200])
    )
    model = load_model(name)
    images = red[rings.astype(int)], blue[rings.astype(int)], red[stripes]
    vectors = model.embed_images([encode_png(pixels) for pixels in images])
    colour_distance, shape_distance = np.linalg.norm(vectors[1:] - vectors[0], axis=1)
    assert vectors.shape == (3, 384)
    assert colour_distance < shape_distance
    assert len(model.revision) == 40
