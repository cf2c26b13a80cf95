"""The supported families of vision transformer: their tensor names and default settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vasari.errors import UnsupportedModel

ACTIVATIONS = ("gelu", "gelu_pytorch_tanh", "quick_gelu")


@dataclass(frozen=True, kw_only=True)
class BlockNames:
    """The names of the modules in one encoder block, relative to the block."""

    attention_norm: str
    query: str
    key: str
    value: str
    attention_output: str
    mlp_norm: str
    mlp_input: str
    mlp_output: str
    attention_scale: str | None = None
    mlp_scale: str | None = None


@dataclass(frozen=True, kw_only=True)
class Family:
    """The tensor names of one `model_type`, relative to the image encoder's prefix.

    `block` has a placeholder for the block's index. `defaults` are the values that `transformers`
    uses for the keys that a config.json omits.
    """

    name: str
    patch_embedding: str
    position_embedding: str
    class_token: str | None
    input_norm: str | None = None
    block: str
    block_names: BlockNames
    output_norm: str
    defaults: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class BlockConfig:
    """The settings that all blocks of an encoder share."""

    head_count: int
    epsilon: float
    activation: str


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """The structure of one model's image encoder or text encoder."""

    family: Family
    width: int
    block_count: int
    block_config: BlockConfig


_CLIP_BLOCK_NAMES = BlockNames(
    attention_norm="layer_norm1",
    query="self_attn.q_proj",
    key="self_attn.k_proj",
    value="self_attn.v_proj",
    attention_output="self_attn.out_proj",
    mlp_norm="layer_norm2",
    mlp_input="mlp.fc1",
    mlp_output="mlp.fc2",
)
"""The names in the image and text encoders of both CLIP and SigLIP."""

_COMMON_DEFAULTS = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12}
_CLIP_TEXT_DEFAULTS = {"hidden_size": 512, "num_attention_heads": 8}

_FAMILIES = {
    "siglip": Family(
        name="SigLIP",
        patch_embedding="embeddings.patch_embedding",
        position_embedding="embeddings.position_embedding.weight",
        class_token=None,
        block="encoder.layers.{}.",
        block_names=_CLIP_BLOCK_NAMES,
        output_norm="post_layernorm",
        defaults={"layer_norm_eps": 1e-6, "hidden_act": "gelu_pytorch_tanh"},
    ),
    "clip": Family(
        name="CLIP",
        patch_embedding="embeddings.patch_embedding",
        position_embedding="embeddings.position_embedding.weight",
        class_token="embeddings.class_embedding",
        input_norm="pre_layrnorm",  # misspelled in every checkpoint
        block="encoder.layers.{}.",
        block_names=_CLIP_BLOCK_NAMES,
        output_norm="post_layernorm",
        defaults={"layer_norm_eps": 1e-5, "hidden_act": "quick_gelu"},
    ),
    "dinov2": Family(
        name="DINOv2",
        patch_embedding="embeddings.patch_embeddings.projection",
        position_embedding="embeddings.position_embeddings",
        class_token="embeddings.cls_token",
        block="encoder.layer.{}.",
        block_names=BlockNames(
            attention_norm="norm1",
            query="attention.attention.query",
            key="attention.attention.key",
            value="attention.attention.value",
            attention_output="attention.output.dense",
            attention_scale="layer_scale1.lambda1",
            mlp_norm="norm2",
            mlp_input="mlp.fc1",
            mlp_output="mlp.fc2",
            mlp_scale="layer_scale2.lambda1",
        ),
        output_norm="layernorm",
        defaults={"layer_norm_eps": 1e-6, "hidden_act": "gelu"},
    ),
}


def parse_architecture(config: Mapping[str, Any], source: str) -> Architecture:
    """Describe the image encoder in `config`, the content of the config.json of `source`.

    Raises
    ------
    UnsupportedModel
        If the model is of another family, or uses a variant that is not implemented.
    """
    model_type = str(config.get("model_type"))
    family = _FAMILIES.get(model_type.removesuffix("_vision_model"))
    if family is None:
        supported = ", ".join(family.name for family in _FAMILIES.values())
        raise UnsupportedModel(
            f"{source} has model_type {model_type!r}, and the vision layer supports these "
            f"families: {supported}. Add any other model as a custom layer, with `layer.add()`."
        )
    settings = {**_COMMON_DEFAULTS, **family.defaults, **(config.get("vision_config") or config)}
    activation = "swiglu" if settings.get("use_swiglu_ffn") else settings["hidden_act"]
    if activation not in ACTIVATIONS:
        raise UnsupportedModel(
            f"{source} uses the activation {activation!r}, which the vision layer does not "
            "support. Add the model as a custom layer, with `layer.add()`."
        )
    return Architecture(
        family=family,
        width=settings["hidden_size"],
        block_count=settings["num_hidden_layers"],
        block_config=BlockConfig(
            head_count=settings["num_attention_heads"],
            epsilon=settings["layer_norm_eps"],
            activation=activation,
        ),
    )


def parse_text_architecture(config: Mapping[str, Any], source: str) -> Architecture:
    """Describe the text encoder in `config`, as `parse_architecture` does the image encoder."""
    defaults = _CLIP_TEXT_DEFAULTS if config.get("model_type") == "clip" else {}
    settings = {**defaults, **(config.get("text_config") or {})}
    return parse_architecture({**settings, "model_type": config.get("model_type")}, source)
