import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest

from tests.ingest.compression.scenes import make_scene
from tests.shared import SHARED, needs_shared
from vasari.errors import VasariError
from vasari.ingest.compression.definitions import VERSION, get_feature_names
from vasari.ingest.compression.features import compute_compression_features
from vasari.ingest.images.decode import load_image

SNAPSHOT_PATH = Path(__file__).with_name(f"version-{VERSION}.json")


def compute_feature_series(rgb, ensemble="full"):
    values = compute_compression_features(rgb, ensemble=ensemble)
    return pd.Series(values, get_feature_names(ensemble))


@pytest.fixture(scope="module")
def scene_features():
    return compute_feature_series(make_scene())


def test_features_match_snapshot_of_version(scene_features):
    """Features are comparable only within a version. Never edit a snapshot: increment `VERSION`."""
    if not SNAPSHOT_PATH.exists():
        snapshot = {"quick": get_feature_names("quick"), "values": scene_features.to_dict()}
        SNAPSHOT_PATH.write_text(json.dumps(snapshot, indent=1) + "\n")
        pytest.fail(f"Wrote {SNAPSHOT_PATH.name}. Commit it, and delete the previous snapshot.")
    snapshot = json.loads(SNAPSHOT_PATH.read_text())
    assert list(get_feature_names("quick")) == snapshot["quick"]
    assert list(scene_features.index) == list(snapshot["values"])
    # Floating-point rounding and libjpeg's code paths differ between processors.
    for name, expected in snapshot["values"].items():
        tolerance = 0.03 if "png" in name or "fft" in name else 0.005
        assert scene_features[name] == pytest.approx(expected, rel=tolerance), name


def test_quick_ensemble_is_subset_of_full(scene_features):
    quick_features = compute_feature_series(make_scene(), "quick")
    assert 0 < len(quick_features) < len(scene_features)
    assert quick_features.equals(scene_features[quick_features.index])


def test_features_are_deterministic_without_side_effects(scene_features):
    rgb = np.asfortranarray(make_scene())
    rgb.flags.writeable = False
    thread_count = cv2.getNumThreads()
    assert compute_feature_series(rgb).equals(scene_features)
    assert cv2.getNumThreads() == thread_count


def test_size_features_rise_with_noise_and_fall_with_blur(scene_features):
    noiseless_features = compute_feature_series(make_scene(grain=0))
    size_names = scene_features.filter(regex=r"compress_.*_x1").index
    assert (scene_features[size_names] > 1.2 * noiseless_features[size_names]).all()
    assert scene_features.blur30_gif_x1 < 1 < scene_features.fx_scramble_gif_x1


def test_features_are_insensitive_to_input_size():
    large = cv2.GaussianBlur(make_scene(900, 1200, grain=60), (0, 0), 5)
    small = cv2.resize(large, (400, 300), interpolation=cv2.INTER_AREA)
    assert np.median(abs(compute_feature_series(small) / compute_feature_series(large) - 1)) < 0.04


@pytest.mark.parametrize(
    "rgb",
    [
        np.zeros((300, 300, 3)),
        np.full((1, 1, 3), 255),
        make_scene()[..., :1].repeat(3, axis=2),
        255 * (make_scene()[..., :1] > 128).repeat(3, axis=2),
        make_scene(32, 9000),
        make_scene(9000, 2),
    ],
    ids=["black", "one white pixel", "grey", "two colours", "very wide", "very tall"],
)
@pytest.mark.filterwarnings("error")
def test_features_are_finite_for_degenerate_images(rgb):
    assert np.isfinite(compute_feature_series(rgb.astype(np.uint8))).all()


@pytest.mark.parametrize(
    "rgb", [np.zeros((9, 9, 3)), np.zeros((9, 9), "u1"), np.zeros((0, 9, 3), "u1")]
)
def test_features_reject_invalid_arrays(rgb):
    with pytest.raises(ValueError, match="uint8 RGB"):
        compute_compression_features(rgb)


def test_get_feature_names_rejects_unknown_ensemble():
    with pytest.raises(VasariError, match="`ensemble` must be full or quick, got 'fast'"):
        get_feature_names("fast")


def test_definitions_do_not_import_numeric_libraries():
    code = "import sys, vasari.ingest.compression.definitions; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "vasari.ingest.compression.definitions" in modules
    assert not modules & {"numpy", "numba", "cv2"}


@needs_shared
def test_features_correlate_with_authors_program():
    reference_path = SHARED / "golden/compression-reference.csv"
    expected = pd.read_csv(reference_path, index_col="file").iloc[::7]
    assert tuple(expected.columns) == get_feature_names()
    actual = {
        file: compute_feature_series(load_image(SHARED / "corpus/images" / file).rgb)
        for file in expected.index
    }
    assert pd.DataFrame(actual).T.corrwith(expected, method="spearman").median() > 0.85
