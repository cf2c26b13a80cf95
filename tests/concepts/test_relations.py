import colorsys
import math

import numpy as np
import pytest

from vasari.concepts.colour import (
    compute_colour_heat,
    compute_colour_weight,
    lab_to_rgb,
    rgb_to_lab,
)
from vasari.concepts.palette import SWATCHES, find_nearest_swatch
from vasari.concepts.relations import binary_relations, fold_orientation
from vasari.records.image_features import REGION_DTYPE, RELATIONS

RED, GREEN, BLUE, CYAN = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1)
BLACK, GREY, WHITE = (0, 0, 0), (0.5, 0.5, 0.5), (1, 1, 1)
ONE_HOT_BINS = np.eye(13)


def compute_pair_relations(rgb=(GREY, GREY), **columns):
    table = np.zeros(2, dtype=REGION_DTYPE)
    table["lab"] = rgb_to_lab(rgb)
    table["swatch"] = find_nearest_swatch(table["lab"])
    for name, values in columns.items():
        table[name] = values
    return dict(
        zip(RELATIONS, binary_relations(table, np.array([0]), np.array([1]))[0], strict=True)
    )


def make_random_table(count):
    rng = np.random.default_rng(0)
    table = np.zeros(count, dtype=REGION_DTYPE)
    table["area"], table["aspect_ratio"] = rng.random(count), rng.uniform(0, 1.1, count)
    table["orientation"] = rng.dirichlet(np.full(13, 0.2), count)
    table["lab"] = rgb_to_lab(rng.random((count, 3)))
    table["swatch"] = find_nearest_swatch(table["lab"])
    return table


@pytest.mark.parametrize(
    ("relation", "pair", "expected"),
    [
        ("area_contrast", {"area": (0.3, 0.3)}, 0),
        ("area_contrast", {"area": (0.01, 0.99)}, 0.98),
        ("aspect_ratio_contrast", {"aspect_ratio": (0, 1.4)}, 1),
        ("aspect_ratio_contrast", {"aspect_ratio": (1, 1.4)}, 0),
        ("orientation_agreement", {"orientation": ONE_HOT_BINS[[3, 3]]}, 1),
        ("orientation_agreement", {"orientation": ONE_HOT_BINS[[0, 12]]}, 1),
        ("orientation_agreement", {"orientation": ONE_HOT_BINS[[0, 6]]}, 0),
        ("hue_contrast", {"rgb": (RED, CYAN)}, 1),
        ("hue_contrast", {"rgb": (RED, BLUE)}, 2 / 3),
        ("hue_contrast", {"rgb": (RED, (0.4, 0.5, 0.5))}, 0.5),
        ("hue_contrast", {"rgb": (GREEN, GREY)}, 0),
        ("lightness_contrast", {"rgb": (BLACK, WHITE)}, 1),
        ("lightness_contrast", {"rgb": (RED, GREY)}, 0),
        ("temperature_contrast", {"rgb": (BLACK, WHITE)}, 0),
        ("saturation_contrast", {"rgb": (RED, GREY)}, 1),
        ("saturation_contrast", {"rgb": (RED, BLUE)}, 0),
    ],
)
def test_relations_have_expected_limits(relation, pair, expected):
    assert compute_pair_relations(**pair)[relation] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("relation", "compute_score"),
    [("temperature", compute_colour_heat), ("weight", compute_colour_weight)],
)
def test_relations_reach_full_contrast_at_srgb_extremes(relation, compute_score):
    rgb = np.random.default_rng(0).uniform(-0.2, 1.2, (50_000, 3)).clip(0, 1)
    values = compute_score(rgb_to_lab(rgb))
    extremes = compute_pair_relations(rgb[[values.argmin(), values.argmax()]])
    assert extremes[f"{relation}_contrast"] == pytest.approx(1, abs=0.02)


def test_relations_of_region_with_itself():
    rows = np.arange(50)
    expected = [name == "orientation_agreement" for name in RELATIONS]
    relations = binary_relations(make_random_table(50), rows, rows)
    np.testing.assert_allclose(relations, np.tile(expected, (50, 1)), atol=1e-12)


def test_relations_are_symmetric_and_independent_of_batching():
    table = make_random_table(200)
    first, second = np.triu_indices(200, 1)
    relations = binary_relations(table, first, second)
    np.testing.assert_array_equal(relations, binary_relations(table, second, first))
    np.testing.assert_array_equal(relations[-9:], binary_relations(table, first[-9:], second[-9:]))


def compute_reference_contrasts(first_lab, second_lab):
    rgbs = lab_to_rgb([first_lab, second_lab])
    (first_hue, first_lightness, _), (second_hue, second_lightness, _) = (
        colorsys.rgb_to_hls(*rgb) for rgb in rgbs
    )
    angle = math.acos(math.cos(2 * math.pi * (first_hue - second_hue))) / math.pi
    return angle * min(1, *((max(rgb) - min(rgb)) / 0.2 for rgb in rgbs)), abs(
        first_lightness - second_lightness
    )


@pytest.mark.parametrize("swatches", [SWATCHES, SWATCHES[::-1]])
def test_colour_relations_match_reference(swatches):
    table = make_random_table(12)
    first, second = np.triu_indices(12, 1)
    relations = binary_relations(table, first, second, swatches=swatches)
    for lab, column in ((table["lab"], 3), (swatches[table["swatch"]], 8)):
        expected = list(map(compute_reference_contrasts, lab[first], lab[second], strict=True))
        np.testing.assert_allclose(relations[:, column : column + 2], expected, atol=1e-6)


def test_relations_are_empty_for_single_region():
    assert binary_relations(make_random_table(1), *np.triu_indices(1, 1)).shape == (0, 13)


def test_fold_orientation_does_not_modify_input():
    histogram = np.arange(1.0, 14)
    assert fold_orientation(histogram).tolist() == [14, *range(2, 13)]
    assert histogram[0] == 1
