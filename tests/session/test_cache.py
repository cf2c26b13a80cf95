import numpy as np
import pytest

from vasari.session.cache import ArrayCache


def test_get_or_compute_recomputes_only_missing_or_corrupt_entry(tmp_path):
    cache = ArrayCache(tmp_path, "run1")
    path = tmp_path / "analysis-run1/entry.npz"
    assert cache.get_or_compute("entry", lambda: {"value": np.array(1)})["value"] == 1
    assert cache.get_or_compute("entry", lambda: {"value": np.array(2)})["value"] == 1
    assert list(cache.directory.glob("*.npz")) == [path]
    path.write_bytes(b"corrupt")
    assert cache.get_or_compute("entry", lambda: {"value": np.array(3)})["value"] == 3


def test_save_ignores_unwritable_path(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "analysis-run1/entry.npz").mkdir(parents=True)
    for cache_directory in (tmp_path / "file", tmp_path):
        cache = ArrayCache(cache_directory, "run1")
        cache.save("entry", {"value": np.array(1)})
        assert cache.load("entry") is None


@pytest.mark.parametrize(
    "name",
    [
        "analysis-2025/results.txt",
        "analysis-2025/ids.npz",
        "analysis-202501011200/results.npz",
        "analysis-run1/notes.txt",
    ],
)
def test_delete_other_runs_deletes_only_caches(tmp_path, name):
    for run in ("run1", "run2", "current"):
        ArrayCache(tmp_path, run).save("entry", {"value": np.array(1)})
    for path in (
        tmp_path / name,
        tmp_path / "analysis-91f05f096920/ids.npz",
    ):  # the user's, 0.1.0's
        path.parent.mkdir(exist_ok=True)
        path.touch()
    ArrayCache(tmp_path, "current").delete_other_runs()
    remaining = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/[!.]*")}
    assert remaining == {name, "analysis-current/entry.npz"}
    assert not (tmp_path / "analysis-run2").exists()
