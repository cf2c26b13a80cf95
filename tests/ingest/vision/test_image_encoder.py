"""The image encoder against `transformers`, the reference implementation."""

from importlib.util import find_spec
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file, save_file

from tests.tiny_siglip import save_tiny_siglip
from vasari.errors import ModelError
from vasari.ingest.images.thumbnails import encode_thumbnail
from vasari.ingest.vision.image_encoder import ImageEncoder, compute_vision_vector
from vasari.ingest.vision.model_files import locate_model, resolve_model
from vasari.records.vision import DEFAULT_MODEL, DEFAULT_MODEL_REVISION

requires_transformers = pytest.mark.skipif(
    not find_spec("transformers"), reason="the learn extra is not installed"
)

_TINY_CONFIG = {
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_hidden_layers": 4,
    "num_attention_heads": 2,
}
_TINY_VISION_CONFIG = {**_TINY_CONFIG, "image_size": 32, "patch_size": 8}


def make_thumbnail(seed=0):
    colours = np.random.default_rng(seed).integers(0, 256, (9, 12, 3), dtype=np.uint8)
    return encode_thumbnail(np.asarray(Image.fromarray(colours).resize((400, 300))))


def compute_reference_vector(reference, pixel_values, class_token_count):
    import torch

    with torch.inference_mode():
        output = reference(pixel_values=pixel_values, output_hidden_states=True)
    block_count, parts = len(output.hidden_states) - 1, [output.pooler_output[0]]
    for index in (block_count // 2, block_count * 3 // 4):
        tokens = output.hidden_states[index][0, class_token_count:]
        epsilon = reference.config.layer_norm_eps
        parts.append(torch.nn.functional.layer_norm(tokens, tokens.shape[1:], eps=epsilon).mean(0))
    return torch.cat(parts).numpy()


def assert_parts_close(vector, expected):
    errors, norms = (
        np.linalg.norm(x.reshape(3, -1), axis=1) for x in (vector - expected, expected)
    )
    assert (errors < 0.002 * norms).all(), errors / norms


@requires_transformers
def test_default_model_matches_transformers():
    import transformers

    model, thumbnail = resolve_model(DEFAULT_MODEL), make_thumbnail()
    directory = locate_model(model)
    processor = transformers.AutoImageProcessor.from_pretrained(directory, backend="pil")
    pixel_values = processor(images=Image.open(BytesIO(thumbnail)), return_tensors="pt")
    expected = compute_reference_vector(
        transformers.SiglipVisionModel.from_pretrained(directory), pixel_values["pixel_values"], 0
    )
    assert (model.revision, model.width) == (DEFAULT_MODEL_REVISION, 768)
    assert_parts_close(compute_vision_vector(thumbnail, model), expected)


@requires_transformers
@pytest.mark.parametrize(
    ("class_name", "config"),
    [
        ("SiglipVisionModel", _TINY_VISION_CONFIG),
        ("CLIPModel", {"vision_config": _TINY_VISION_CONFIG, "text_config": _TINY_CONFIG}),
        ("Dinov2Model", _TINY_VISION_CONFIG | {"image_size": 56}),  # interpolated positions
        ("Dinov2ForImageClassification", _TINY_VISION_CONFIG | {"qkv_bias": False}),
    ],
)
def test_encoder_matches_transformers_for_each_family(class_name, config, tmp_path):
    import torch
    import transformers

    torch.manual_seed(0)
    model_class = getattr(transformers, class_name)
    reference = model_class(model_class.config_class(**config)).eval()
    for parameter in reference.parameters():  # zero biases and unit scales would hide errors
        parameter.data += 0.3 * torch.randn_like(parameter)
    reference.save_pretrained(tmp_path)
    transformers.ViTImageProcessor(size={"height": 32, "width": 32}).save_pretrained(tmp_path)

    encoder, image = ImageEncoder(tmp_path), Image.open(BytesIO(make_thumbnail()))
    pixel_values = torch.from_numpy(encoder.preprocessor.compute_pixel_values(image))
    expected = compute_reference_vector(
        getattr(reference, "vision_model", reference.base_model),
        pixel_values.permute(2, 0, 1)[None],
        0 if class_name == "SiglipVisionModel" else 1,
    )
    assert_parts_close(encoder.encode_image(image).to_vector(), expected)


def test_vision_vector_is_independent_of_earlier_images(tmp_path):
    model = resolve_model(str(save_tiny_siglip(tmp_path)))
    first, other, again = (compute_vision_vector(make_thumbnail(seed), model) for seed in (0, 1, 0))
    assert first.shape == (3 * model.width,)
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=0.01)


def test_encoder_reads_bfloat16_weights(tmp_path):
    image = Image.open(BytesIO(make_thumbnail()))
    expected = ImageEncoder(save_tiny_siglip(tmp_path)).encode_image(image).to_vector()
    path = tmp_path / "model.safetensors"
    save_file({name: tensor.astype("bfloat16") for name, tensor in load_file(path).items()}, path)
    actual = ImageEncoder(tmp_path).encode_image(image).to_vector()
    np.testing.assert_allclose(actual, expected, atol=0.05)


@pytest.mark.parametrize("name", ["encoder.layers.2.mlp.fc2", "encoder.layers.0.layer_norm1"])
def test_vision_vector_reports_misshapen_tensor(name, tmp_path):
    path = save_tiny_siglip(tmp_path) / "model.safetensors"
    tensors, name = load_file(path), f"vision_model.{name}.weight"
    save_file(tensors | {name: tensors[name][..., :8].copy()}, path)
    with pytest.raises(ModelError, match="Cannot load the model"):
        compute_vision_vector(make_thumbnail(), resolve_model(str(tmp_path)))


def test_vision_vector_reports_weight_that_is_not_finite(tmp_path):
    path = save_tiny_siglip(tmp_path) / "model.safetensors"
    tensors = load_file(path)
    tensors["vision_model.encoder.layers.1.self_attn.k_proj.weight"][3, 5] = np.nan
    save_file(tensors, path)
    with pytest.raises(ModelError, match="not finite"):
        compute_vision_vector(make_thumbnail(), resolve_model(str(tmp_path)))


def test_vision_vector_reports_missing_tensor(tmp_path):
    path = save_tiny_siglip(tmp_path) / "model.safetensors"
    save_file({name: x for name, x in load_file(path).items() if "3.mlp.fc2" not in name}, path)
    with pytest.raises(ModelError, match=r"layers\.3\.mlp\.fc2\.weight"):
        compute_vision_vector(make_thumbnail(), resolve_model(str(tmp_path)))
