import json
import shutil

import pytest

from tests.tiny_siglip import save_tiny_siglip
from vasari.errors import ModelError
from vasari.ingest.vision.model_files import locate_model, resolve_model
from vasari.records.vision import DEFAULT_MODEL


def test_digest_depends_on_weights_and_not_on_location(tmp_path):
    original = save_tiny_siglip(tmp_path / "original")
    copy = shutil.copytree(original, tmp_path / "copy")
    other = save_tiny_siglip(tmp_path / "other", seed=1)
    digests = [resolve_model(str(directory)).digest for directory in (original, copy, other)]
    assert digests[0] == digests[1] != digests[2]


def test_locate_model_rejects_changed_weights(tmp_path):
    model = resolve_model(str(save_tiny_siglip(tmp_path)))
    assert locate_model(model) == tmp_path
    save_tiny_siglip(tmp_path, seed=1)
    with pytest.raises(ModelError, match="not the one that computed"):
        locate_model(model)


@pytest.mark.parametrize("source", ["", "siglip", "./models/siglip", "/absent/model", "a/b/c"])
def test_resolve_model_rejects_invalid_source(source):
    with pytest.raises(ModelError, match="must be an existing directory"):
        resolve_model(source)


@pytest.mark.parametrize(
    ("filename", "content", "message"),
    [
        ("model.safetensors", None, r"has no model\.safetensors"),
        ("model.safetensors", "truncated", "Cannot read the weights"),
        ("config.json", "{", "Cannot read the model configuration"),
        ("config.json", json.dumps({"model_type": "resnet"}), "SigLIP, CLIP, DINOv2"),
        ("config.json", json.dumps({"model_type": "dinov2"}), "has no DINOv2 tensor"),
        ("preprocessor_config.json", "{}", "square input size"),
    ],
)
def test_resolve_model_names_the_faulty_file(filename, content, message, tmp_path):
    path = save_tiny_siglip(tmp_path) / filename
    path.unlink()
    if content:
        path.write_text(content, encoding="utf-8")
    with pytest.raises(ModelError, match=message):
        resolve_model(str(tmp_path))


def test_failed_download_lists_remedies(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(ModelError, match=r"cannot be reached.*into a directory.*`model='none'`"):
        resolve_model(DEFAULT_MODEL)
