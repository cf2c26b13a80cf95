import cv2
import numpy as np
import pytest
from PIL import Image

from vasari.ingest.compression.resample import AREA, LANCZOS, MITCHELL, resize_planes


@pytest.mark.parametrize("shape", [(9, 13), (50, 40)])
def test_lanczos_filter_matches_pillow(planes, shape):
    expected = Image.fromarray(planes[0]).resize(shape[::-1], Image.Resampling.LANCZOS)
    np.testing.assert_allclose(
        resize_planes(planes, *shape, LANCZOS)[0], np.clip(expected, 0, 1), atol=1e-5
    )


def test_area_filter_matches_opencv(planes):
    expected = cv2.resize(planes[0], (7, 5), interpolation=cv2.INTER_AREA)
    np.testing.assert_allclose(resize_planes(planes, 5, 7, AREA)[0], expected, atol=1e-5)


def test_mitchell_filter_blurs_at_unchanged_size():
    impulse = np.zeros((1, 1, 7), np.float32)
    impulse[..., 3] = 1
    response = resize_planes(impulse, 1, 7, MITCHELL)
    np.testing.assert_allclose(response[0, 0, 2:5], np.divide([1, 16, 1], 18))
