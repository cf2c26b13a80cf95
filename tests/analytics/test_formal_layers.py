from dataclasses import replace

import numpy as np
import pytest

from tests.analytics.builders import make_compositions
from vasari.analytics.formal_layers import BAND_COUNT, compute_band_means, compute_formal_vectors
from vasari.analytics.scaling import apply_scaler, fit_scaler
from vasari.analytics.vocabulary import fit_vocabulary
from vasari.registry.layers import RELATION_LAYERS


@pytest.fixture(scope="module")
def compositions():
    return make_compositions(60)


@pytest.fixture(scope="module")
def vocabulary(compositions):
    return fit_vocabulary(compositions.table)


@pytest.fixture(scope="module")
def vectors(compositions, vocabulary):
    return compute_formal_vectors(compositions, vocabulary)


def test_band_means_match_repeating_each_value_by_its_weight():
    rng = np.random.default_rng(0)
    values, weights = rng.normal(size=12), rng.integers(1, 9, 12)
    expected = [
        np.sort(np.repeat(values[group], weights[group] * BAND_COUNT))
        .reshape(BAND_COUNT, -1)
        .mean(axis=1)
        for group in (slice(0, 1), slice(1, 12))
    ]
    actual = compute_band_means(values, weights, np.array([0, 1, 1, 12]))
    np.testing.assert_allclose(actual, [expected[0], np.zeros(BAND_COUNT), expected[1]])


def test_formal_vectors_are_invariant_to_region_order(compositions, vocabulary, vectors):
    random_keys = np.random.default_rng(0).random(len(compositions.table))
    order = np.lexsort((random_keys, compositions.work_indices))
    shuffled = replace(compositions, table=compositions.table[order])
    actual = compute_formal_vectors(shuffled, vocabulary)
    for name, expected in vectors.items():
        np.testing.assert_allclose(actual[name], expected, atol=1e-6, err_msg=name)


def test_relation_vectors_are_zero_for_single_region(compositions, vectors):
    has_one_region = np.diff(compositions.offsets) == 1
    assert has_one_region.any()
    for name in RELATION_LAYERS:
        assert not vectors[name][has_one_region, :-1].any()
        assert vectors[name][~has_one_region, :-1].any()


def test_scaled_relation_vectors_of_few_regions_are_not_outliers(compositions, vectors):
    has_few_regions = np.diff(compositions.offsets) <= 2
    points = np.hstack(
        [apply_scaler(vectors[name], fit_scaler(name, vectors[name])) for name in RELATION_LAYERS]
    )
    norms = np.linalg.norm(points, axis=1)
    assert norms[has_few_regions].mean() < 1.1 * norms[~has_few_regions].mean()


def test_fitted_palette_changes_only_palette_layers(compositions, vectors):
    vocabulary = fit_vocabulary(compositions.table, fitted_palette=True)
    fitted = compute_formal_vectors(compositions, vocabulary)
    changed = {name for name in vectors if not np.array_equal(vectors[name], fitted[name])}
    assert changed == {name for name in vectors if name.startswith("palette")}
