"""A skip marker and a model factory for tests that need the `learn` extra."""

from copy import deepcopy
from importlib.util import find_spec

import pytest

requires_learn_extra = pytest.mark.skipif(
    not find_spec("torch_geometric"), reason="the learn extra is not installed"
)

_TRANSFORMER_CONFIG = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
_VISION_CONFIG = {**_TRANSFORMER_CONFIG, "image_size": 32, "patch_size": 8}
_CONFIG_BY_ARCHITECTURE = {
    "CLIPModel": {
        "vision_config": _VISION_CONFIG,
        "text_config": _TRANSFORMER_CONFIG,
        "projection_dim": 16,
    },
    "VisionEncoderDecoderModel": {
        "encoder": {"model_type": "vit", **_VISION_CONFIG},
        "decoder": {
            "model_type": "bert",
            "is_decoder": True,
            "vocab_size": 8,
            **_TRANSFORMER_CONFIG,
        },
    },
    "ResNetModel": {"embedding_size": 4, "hidden_sizes": [8, 16], "depths": [1, 1]},
}


def save_tiny_model(directory, architecture="ViTModel", seed=0):
    """Save a model with random weights to `directory`, and return that path as a string."""
    import torch
    import transformers

    torch.manual_seed(seed)
    model_class = getattr(transformers, architecture)
    config = deepcopy(_CONFIG_BY_ARCHITECTURE.get(architecture, _VISION_CONFIG))
    model_class(model_class.config_class(**config)).save_pretrained(directory)
    processor = transformers.ViTImageProcessor(
        size={"height": 32, "width": 32}, do_resize=architecture != "ResNetModel"
    )
    processor.save_pretrained(directory)
    return str(directory)
