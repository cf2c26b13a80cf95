from dataclasses import replace

import numpy as np
import pytest

from tests.tiny_siglip import save_tiny_siglip
from vasari.ingest.vision import compiled_blocks
from vasari.ingest.vision.architectures import ACTIVATIONS
from vasari.ingest.vision.checkpoint import Checkpoint
from vasari.ingest.vision.compiled_blocks import CompiledBlockRunner
from vasari.ingest.vision.model_files import read_architecture
from vasari.ingest.vision.numpy_blocks import BlockRunner, apply_activation, apply_softmax


def create_runner(runner_type, directory, activation="gelu"):
    architecture = read_architecture(save_tiny_siglip(directory, width=22))
    config = replace(architecture.block_config, activation=activation)
    architecture = replace(architecture, block_config=config)
    return runner_type(Checkpoint(directory), "vision_model.", architecture)


@pytest.mark.parametrize("allows_integers", [False, True])
def test_compiled_block_matches_numpy_block(allows_integers, tmp_path, monkeypatch):
    if not allows_integers:
        monkeypatch.setattr(compiled_blocks, "HAS_INTEGER_PRODUCT", False)
    rng = np.random.default_rng(0)
    sequences = [rng.standard_normal((count, 22), dtype=np.float32) for count in (37, 1)]
    actual, expected = (
        np.vstack(create_runner(x, tmp_path / x.__name__).apply_block(sequences, 1))
        for x in (CompiledBlockRunner, BlockRunner)
    )
    np.testing.assert_allclose(actual, expected, atol=2e-3 if allows_integers else 1e-5)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_compiled_activation_matches_numpy(activation, tmp_path):
    values = np.r_[np.linspace(-12, 12, 999), -1e4, -200, 200, 1e4].astype(np.float32)
    actual = create_runner(CompiledBlockRunner, tmp_path, activation)._apply_activation(+values)
    np.testing.assert_allclose(
        actual, apply_activation(values.astype(float), activation), 1e-6, 1e-6
    )


def test_compiled_softmax_matches_numpy(tmp_path):
    logits = np.random.default_rng(0).normal(size=(3, 41)) * [[1], [20], [1e4]] - 500
    logits = logits.astype(np.float32)
    actual = create_runner(CompiledBlockRunner, tmp_path)._apply_softmax(+logits)
    np.testing.assert_allclose(actual, apply_softmax(logits.astype(float)), atol=1e-6)
