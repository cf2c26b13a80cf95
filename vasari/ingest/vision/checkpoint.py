"""Read a model's configuration and weights from a directory in the Hugging Face layout."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import ml_dtypes  # noqa: F401  # Registers bfloat16 with NumPy.
import numpy as np
from safetensors import SafetensorError, safe_open

from vasari.errors import ModelError
from vasari.records.arrays import FloatArray

CONFIG_FILENAME = "config.json"
PREPROCESSOR_FILENAME = "preprocessor_config.json"
TOKENIZER_FILENAME = "tokenizer.json"
WEIGHTS_FILENAME = "model.safetensors"

# Older CLIP checkpoints include their position ids, which are I64.
_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "bfloat16", "I64": "<i8"}
_HEADER_LENGTH_BYTES = 8


class Affine(NamedTuple):
    """The parameters of a linear layer, (outputs, inputs) and (outputs,), or of a normalization."""

    weight: FloatArray
    bias: FloatArray


class Checkpoint:
    """The tensors of one safetensors file, which is memory-mapped so that processes share it."""

    def __init__(self, directory: Path) -> None:
        self.path = directory / WEIGHTS_FILENAME
        try:
            with safe_open(self.path, framework="numpy") as file:  # validates the header
                self.names = frozenset(file.keys())
            content = np.asarray(np.memmap(self.path, np.uint8, "r"))
        except (OSError, SafetensorError) as error:
            raise ModelError(
                f"Cannot read the weights in {self.path}: {error}. If the file is damaged, "
                "delete it and download it again."
            ) from error
        data_offset = _HEADER_LENGTH_BYTES + int(content[:_HEADER_LENGTH_BYTES].view("<u8")[0])
        self._header = json.loads(content[_HEADER_LENGTH_BYTES:data_offset].tobytes())
        self._data = content[data_offset:]

    def get_shape(self, name: str) -> tuple[int, ...]:
        """Return the shape of the tensor `name`, without reading it."""
        return self._map_tensor(name).shape

    def read_tensor(self, name: str) -> FloatArray:
        """Read the tensor `name` as float32: a read-only view, unless it must be converted."""
        return np.require(self._map_tensor(name), np.float32, "A")

    def read_rows(self, name: str, indices: list[int]) -> FloatArray:
        """Read only the rows `indices` of the tensor `name`."""
        return self._map_tensor(name)[indices].astype(np.float32)

    def read_affine(self, name: str) -> Affine:
        """Read the weight and bias of the module `name`."""
        return Affine(self.read_tensor(f"{name}.weight"), self.read_bias(name))

    def read_bias(self, name: str) -> FloatArray:
        """Read the bias of the module `name`. An absent bias is zero."""
        if f"{name}.bias" in self.names:
            return self.read_tensor(f"{name}.bias")
        return np.zeros(self.get_shape(f"{name}.weight")[0], dtype=np.float32)

    def _map_tensor(self, name: str) -> FloatArray:
        entry = self._header.get(name)
        if entry is None or entry["dtype"] not in _DTYPES:
            raise ModelError(f"{self.path} has no numeric tensor {name}.")
        start, stop = entry["data_offsets"]
        return self._data[start:stop].view(_DTYPES[entry["dtype"]]).reshape(entry["shape"])


def read_json_file(path: Path) -> dict[str, Any]:
    """Read the JSON object in the configuration file at `path`."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot read the model configuration {path}: {error}.") from error
    if not isinstance(content, dict):
        raise ModelError(f"The model configuration {path} is not a JSON object.")
    return content
