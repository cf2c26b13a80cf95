"""The features of an image do not depend on its file format."""

import numpy as np
import pytest

from tests.ingest.images import encoders
from tests.ingest.images.samples import add_padding, encode_image, make_painting
from tests.shared import SHARED, needs_shared
from vasari.ingest.compression.features import compute_compression_features
from vasari.ingest.images.decode import load_image


def load_features(source):
    return compute_compression_features(load_image(source).rgb)


@pytest.mark.parametrize("name", ["16-bit TIFF", "CMYK TIFF", "rotated PNG", "float TIFF"])
def test_features_are_identical_across_lossless_formats(name):
    rgb = make_painting()
    assert np.array_equal(
        load_features(encoders.LOSSLESS_ENCODERS[name](rgb)), compute_compression_features(rgb)
    )


def test_features_are_unaffected_by_padding():
    rgb = make_painting()
    assert np.array_equal(
        load_features(encode_image(add_padding(rgb, 0, 45, 0, 45))),
        compute_compression_features(rgb),
    )


@needs_shared
def test_features_are_close_across_lossy_formats():
    paths = sorted((SHARED / "corpus/images").glob("*.jpg"))[::250]
    feature_matrix = np.array([load_features(path) for path in paths])
    scale = feature_matrix.std(axis=0) + 1e-9
    distances = np.linalg.norm((feature_matrix[1:] - feature_matrix[0]) / scale, axis=1)
    rgb = load_image(paths[0]).rgb
    for name, encode in encoders.LOSSY_ENCODERS.items():
        assert (
            np.linalg.norm((load_features(encode(rgb)) - feature_matrix[0]) / scale)
            < distances.min() / 3
        ), name
