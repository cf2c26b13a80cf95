"""Segmentation of images whose regions are unambiguous."""

import cv2
import numpy as np
import pytest

from tests.shared import SHARED, needs_shared
from vasari.ingest.regions.describe import find_regions
from vasari.ingest.regions.segment import MAX_SEGMENTS, prepare_working_image, segment_image


def add_grain(rgb, grain=3):
    noise = np.random.default_rng(0).normal(0, grain, rgb.shape[:2])[..., None]
    return (rgb + noise).clip(0, 255).astype(np.uint8)


def make_blurred_fields():
    rgb = np.full((500, 400, 3), (150, 40, 30), dtype=np.uint8)
    rgb[35:260, 35:365], rgb[300:465, 35:365] = (235, 160, 40), (40, 30, 70)
    return cv2.GaussianBlur(rgb, (0, 0), 5)


def find_region_areas(rgb):
    return find_regions(rgb).table["area"]


@pytest.mark.parametrize(("gain", "offset"), [(1, 0), (0.2, 5), (0.2, 200)], ids=str)
def test_segmentation_leaves_no_halos_at_any_contrast(gain, offset):
    actual = find_region_areas(add_grain(gain * make_blurred_fields() + offset, 1.5))
    assert actual == pytest.approx([0.371, 0.357, 0.272], abs=0.03)


@pytest.mark.parametrize(("scale", "quality"), [(0.5, 90), (1, 40), (2.5, 75)])
def test_segmentation_is_insensitive_to_size_and_jpeg_quality(scale, quality):
    rgb = add_grain(make_blurred_fields())
    resized = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(".jpg", resized, [cv2.IMWRITE_JPEG_QUALITY, quality])
    assert find_region_areas(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)) == pytest.approx(
        find_region_areas(rgb), abs=0.02
    )


@pytest.mark.parametrize("gap", [0, 10])
def test_segmentation_splits_grid_despite_gap_in_line(gap):
    rgb = np.full((400, 400, 3), 235, dtype=np.uint8)
    rgb[:120, 280:] = 200, 30, 30
    rgb[:, 274:280] = rgb[120:126, gap:] = 20
    expected = np.array([274 * 274, 274 * 120, 274 * 120, 120 * 120, 6 * 794]) / 400**2
    assert find_region_areas(add_grain(rgb)) == pytest.approx(expected, abs=0.005)


def test_segmentation_keeps_gradient_and_uniform_texture_whole():
    gradient = np.linspace((90, 130, 200), (200, 215, 235), 400)[:, None].repeat(400, axis=1)
    assert len(find_region_areas(add_grain(gradient))) == 1
    assert len(find_region_areas(add_grain(np.full((400, 400, 3), 128), 50))) == 1


def test_segmentation_separates_areas_by_texture():
    rgb = np.full((200, 200, 3), 128, dtype=np.uint8)
    rgb[140:] = add_grain(rgb[140:], 30)
    assert find_region_areas(rgb)[:2] == pytest.approx([0.7, 0.3], abs=0.03)


def test_segmentation_ignores_thin_frame():
    rgb = add_grain(make_blurred_fields())
    rgb[:, :3] = 255
    assert len(find_region_areas(rgb)) == 3


def test_segmentation_limits_segment_and_region_counts():
    tiles = np.random.default_rng(0).integers(0, 256, (10, 10, 3), np.uint8)
    rgb = tiles.repeat(40, axis=0).repeat(40, axis=1)
    assert 40 < segment_image(prepare_working_image(rgb)).max() + 1 <= MAX_SEGMENTS
    assert len(find_region_areas(rgb)) == 20


@needs_shared
def test_segmentation_finds_two_to_five_fields_in_late_rothkos():
    paths = (SHARED / "corpus" / "images").glob("mark-rothko_*_19[56]?.jpg")
    counts = np.array(
        [len(find_region_areas(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB))) for path in paths]
    )
    assert np.mean((counts >= 2) & (counts <= 5)) > 0.6
