"""Region properties against analytic values, for shapes at the working size of 200 by 200."""

import cv2
import numpy as np
import pytest

from vasari.concepts.relations import fold_orientation
from vasari.ingest.regions.describe import describe_segments, find_regions
from vasari.records.image_features import REGION_DTYPE

Y, X = np.mgrid[:200, :200] + 0.5
RADIUS = np.hypot(X - 100, Y - 100)


def make_bar_mask(length, width, degrees=0):
    rotated = (X - 100 - 1j * (Y - 100)) * np.exp(-1j * np.radians(degrees))
    return (np.abs(rotated.real) < length / 2) & (np.abs(rotated.imag) < width / 2)


def measure_with_segmentation(mask):
    """Return the record, outline and spine of `mask`, drawn white on black."""
    regions = find_regions(np.dstack([mask.astype(np.uint8) * 255] * 3))
    index = regions.table["lab"][:, 0].argmax()
    return regions.table[index], regions.outlines[index] * 200, regions.spines[index] * 200


def measure_without_segmentation(mask):
    """Return the record of `mask`, used directly as a label image."""
    table = describe_segments(mask.astype(np.int32), np.dstack([mask * 100.0] * 3)).table
    return table[table["lab"][:, 0].argmax()]


def test_properties_of_rectangle():
    record, outline, spine = measure_with_segmentation(make_bar_mask(120, 40))
    assert record["area"] == pytest.approx(0.12)
    assert (record["centre_x"], record["centre_y"]) == pytest.approx((0.5, 0.5), abs=0.005)
    assert record["perimeter"] == pytest.approx(1.6)
    assert record["solidity"] == pytest.approx(1)
    assert (record["major_axis"], record["minor_axis"]) == pytest.approx(
        np.array([1.2, 0.4]) / 3**0.5
    )
    assert record["eccentricity"] == pytest.approx((8 / 9) ** 0.5)
    assert record["aspect_ratio"] == pytest.approx(2 * 120 * 40 / (120**2 + 40**2))
    assert sorted(outline.round().tolist()) == [[40, 80], [40, 120], [160, 80], [160, 120]]
    assert np.linalg.norm(spine[0] - spine[-1]) == pytest.approx(np.hypot(120, 40))
    # The skeleton runs 80 along the middle, and 20 * sqrt(2) into each of two corners.
    horizontal, rising, falling = fold_orientation(record["orientation"])[[0, 3, 9]]
    assert horizontal == pytest.approx(80 / (80 + 40 * 2**0.5), abs=0.06)
    assert (rising, falling) == pytest.approx(((1 - horizontal) / 2,) * 2, abs=0.02)


def test_orientation_weights_diagonals_equally_despite_chipped_corner():
    chipped = make_bar_mask(100, 100)
    chipped[50, 50] = False
    assert measure_without_segmentation(chipped)["orientation"][[3, 9]] == pytest.approx(
        (0.5, 0.5), abs=0.1
    )


def test_properties_of_disc():
    record, _, _ = measure_with_segmentation(RADIUS < 60)
    assert record["area"] == pytest.approx(np.pi * 0.3**2, rel=0.01)
    assert (record["centre_x"], record["centre_y"]) == pytest.approx((0.5, 0.5), abs=0.005)
    assert record["perimeter"] == pytest.approx(2 * np.pi * 0.3, rel=0.02)
    assert (record["major_axis"], record["minor_axis"]) == pytest.approx((0.6, 0.6), rel=0.01)
    assert record["aspect_ratio"] == pytest.approx(1, abs=0.02)
    assert fold_orientation(record["orientation"]).max() < 0.2


def test_spine_follows_corner_of_l_shape():
    record, _, spine = measure_with_segmentation(make_bar_mask(160, 160) & ((X < 50) | (Y > 150)))
    assert (200 * record["centre_x"], 200 * record["centre_y"]) == pytest.approx(
        (37.5, 162.5), abs=3
    )
    assert record["solidity"] == pytest.approx((160**2 - 130**2) / (160**2 - 130**2 / 2), rel=0.01)
    assert sorted(spine[[0, -1]].round().tolist()) == [[20, 20], [180, 180]]
    assert fold_orientation(record["orientation"])[[0, 6]].min() > 0.35


def test_spine_avoids_hole_of_ring():
    record, _, spine = measure_with_segmentation((RADIUS < 80) & (RADIUS > 50))
    assert np.hypot(record["centre_x"] - 0.5, record["centre_y"] - 0.5) == pytest.approx(
        0.325, abs=0.01
    )
    assert record["perimeter"] == pytest.approx(2 * np.pi * 0.65, rel=0.02)
    assert record["solidity"] == pytest.approx(1 - (50 / 80) ** 2, abs=0.02)
    assert np.linalg.norm((spine[1:] + spine[:-1]) / 2 - 100, axis=1).min() > 50


@pytest.mark.parametrize("degrees", [15, 30, 45, 90, 120, 165])
def test_properties_except_orientation_are_rotation_invariant(degrees):
    horizontal, rotated = (
        measure_without_segmentation(make_bar_mask(150, 24)),
        measure_without_segmentation(make_bar_mask(150, 24, degrees)),
    )
    for name in ("area", "major_axis", "minor_axis", "perimeter", "eccentricity"):
        assert rotated[name] == pytest.approx(horizontal[name], rel=0.08), name
    assert rotated["aspect_ratio"] == pytest.approx(horizontal["aspect_ratio"], abs=0.04)
    assert fold_orientation(rotated["orientation"]).argmax() == degrees // 15


def test_lengths_preserve_image_aspect_ratio():
    record = find_regions(np.zeros((100, 400, 3), dtype=np.uint8)).table[0]
    assert record["perimeter"] == pytest.approx(5)
    assert record["shape"].max(axis=0) == pytest.approx((2, 0.5))
    assert record["shape"][:2].tolist() == [[0, 0], [pytest.approx(0.4), 0]]


def assert_valid_regions(regions):
    table = regions.table
    assert 1 <= len(table) == len(regions.outlines) == len(regions.spines) <= 20
    assert all(np.isfinite(table[name]).all() for name in REGION_DTYPE.names)
    assert (np.diff(table["area"]) <= 0).all()
    assert table["area"].sum() <= 1 + 1e-9
    assert ((table["solidity"] > 0) & (table["solidity"] <= 1)).all()
    np.testing.assert_allclose(table["orientation"].sum(axis=1), 1)
    for outline, spine, shape in zip(regions.outlines, regions.spines, table["shape"], strict=True):
        assert 3 <= len(outline) <= 96
        assert all(points.min() >= 0 and points.max() <= 1 for points in (outline, spine))
        assert cv2.contourArea(shape.astype(np.float32), oriented=True) > 0  # clockwise on screen


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (1, 900), (50_000, 1), (7, 3000), (300, 400)])
def test_find_regions_accepts_any_size(size):
    assert_valid_regions(
        find_regions(np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8))
    )


@pytest.mark.parametrize("seed", range(8))
def test_find_regions_handles_crossing_thin_lines(seed):
    rng = np.random.default_rng(seed)
    rgb = np.zeros((200, 200, 3), dtype=np.uint8)
    for _ in range(4 * seed + 1):
        points, colour = rng.integers(-20, 220, (3, 2)), rng.integers(0, 256, 3).tolist()
        cv2.polylines(rgb, [points], False, colour, int(rng.integers(1, 6)), cv2.LINE_4)
    assert_valid_regions(find_regions(rgb))


@pytest.mark.parametrize(
    "mask", [make_bar_mask(1.5, 1.5), make_bar_mask(150, 1.5), RADIUS == 0, (X == 0.5) & (Y < 1)]
)
def test_describe_segments_handles_tiny_segments(mask):
    assert_valid_regions(describe_segments(mask.astype(np.int32), np.zeros((200, 200, 3))))


@pytest.mark.parametrize(
    "rgb", [np.zeros((9, 9, 3)), np.zeros((9, 9), "u1"), np.zeros((0, 9, 3), "u1")]
)
def test_find_regions_rejects_invalid_arrays(rgb):
    with pytest.raises(ValueError, match="uint8 RGB"):
        find_regions(rgb)
