import numpy as np
import pytest

from vasari.ingest.regions.postprocessing import merge_artefacts, smooth_boundaries, split_at_necks


def make_stripe_labels(*widths):
    return np.tile(np.repeat(np.arange(len(widths), dtype=np.int32), widths), (100, 1))


@pytest.mark.parametrize(
    ("width", "lightness", "expected_sizes"),
    [(4, 40, [44, 40]), (4, 70, [40, 44]), (4, 0, [40, 4, 40]), (20, 40, [40, 20, 40])],
)
def test_merge_artefacts_merges_only_narrow_halos(width, lightness, expected_sizes):
    labels = make_stripe_labels(40, width, 40)
    lab = np.array([[30.0, 0, 0], [lightness, 0, 0], [80, 0, 0]])[labels]
    assert np.bincount(merge_artefacts(labels, lab, 0)[0]).tolist() == expected_sizes


@pytest.mark.parametrize(
    ("side", "lightness", "is_preserved"), [(10, 34, 0), (10, 40, 1), (20, 34, 1)]
)
def test_merge_artefacts_merges_only_small_low_contrast_fragments(side, lightness, is_preserved):
    labels = make_stripe_labels(50, 50)
    labels[:side, :side] = 2
    lab = np.array([[30.0, 0, 0], [80, 0, 0], [lightness, 0, 0]])[labels]
    assert merge_artefacts(labels, lab, 5).max() == 1 + is_preserved


@pytest.mark.parametrize(("neck_width", "expected_count"), [(6, 3), (30, 2)])
def test_split_at_necks_splits_only_narrow_necks(neck_width, expected_count):
    labels = np.zeros((100, 100), dtype=np.int32)
    labels[neck_width:, 48:52] = 1
    split_labels = split_at_necks(labels)
    assert split_labels.max() + 1 == expected_count
    assert len(set(split_labels[:, :48].ravel())) == len(set(split_labels[:, 52:].ravel())) == 1


def test_split_at_necks_keeps_surrounding_ground_whole():
    labels = np.zeros((100, 100), dtype=np.int32)
    labels[20:80, 20:80] = 1
    np.testing.assert_array_equal(split_at_necks(labels), labels)


def test_smooth_boundaries_matches_reference():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 4, (6, 5), dtype=np.int32).repeat(3, axis=0).repeat(3, axis=1)
    lab, means = rng.random((18, 15, 3), dtype=np.float32), rng.random((4, 3))
    padded, expected = np.pad(labels, 2, constant_values=-1), labels.copy()
    for row, col in np.ndindex(labels.shape):
        window = padded[row : row + 5, col : col + 5]
        costs = {
            label: ((lab[row, col] - means[label]) ** 2).sum() - 0.03 * (window == label).sum()
            for label in {*window[2, 1:4], *window[1:4, 2]} - {-1}
        }
        expected[row, col] = min(costs, key=costs.get)
    assert (expected != labels).any()
    np.testing.assert_array_equal(smooth_boundaries(labels, lab, means, 0.03), expected)
