import pytest

from tests.tiny_siglip import save_tiny_siglip
from vasari.ingest.vision import weight_cache
from vasari.ingest.vision.checkpoint import Checkpoint
from vasari.ingest.vision.integer_matrix import pack_matrix

MODULE_NAMES = [f"vision_model.encoder.layers.{index}.mlp.fc1" for index in range(2)]


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("VASARI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(weight_cache, "MIN_CACHED_BYTES", 0)
    return tmp_path / "cache"


def assert_loads_weights(directory):
    checkpoint = Checkpoint(directory)
    matrix_by_name = weight_cache.load_integer_matrices(checkpoint, MODULE_NAMES)
    for name in MODULE_NAMES:
        content = matrix_by_name[name].panels.tobytes() + matrix_by_name[name].scales.tobytes()
        assert content == pack_matrix(checkpoint.read_tensor(f"{name}.weight"))


def test_second_load_reads_cache_file(cache_directory, tmp_path, monkeypatch):
    assert_loads_weights(save_tiny_siglip(tmp_path))
    monkeypatch.delattr(weight_cache, "pack_matrix")
    assert_loads_weights(tmp_path)


@pytest.mark.parametrize("damage", [lambda x: x[:-9], lambda x: b"\xff" * 9 + x[9:]])
def test_load_replaces_damaged_cache_file(damage, cache_directory, tmp_path):
    assert_loads_weights(save_tiny_siglip(tmp_path))
    [path] = cache_directory.rglob("*.int16")
    content = path.read_bytes()
    path.write_bytes(damage(content))
    assert_loads_weights(tmp_path)
    assert path.read_bytes() == content


def test_load_notices_changed_model(cache_directory, tmp_path):
    assert_loads_weights(save_tiny_siglip(tmp_path))
    assert_loads_weights(save_tiny_siglip(tmp_path, seed=1))
    assert len(list(cache_directory.rglob("*.int16"))) == 2


def test_load_works_without_writable_cache(cache_directory, tmp_path):
    cache_directory.write_bytes(b"a file in place of the directory")
    assert_loads_weights(save_tiny_siglip(tmp_path))
