import cv2
import numpy as np
import pytest

from vasari.ingest.regions.superpixels import compute_superpixels, label_connected_components


def compute_superpixels_reference(lab, min_size):
    labels = np.arange(lab[..., 0].size).reshape(lab.shape[:2])
    size_limit = 1
    while (sizes := np.bincount(labels.ravel()))[labels].min() < min_size:
        size_limit = min(2 * size_limit, min_size)
        means = {label: lab[labels == label].mean(axis=0) for label in np.unique(labels)}
        previous_labels = labels.copy()
        for label, mean in means.items():
            dilated = cv2.dilate(
                (previous_labels == label).view(np.uint8), np.uint8([[0, 1, 0], [1] * 3, [0, 1, 0]])
            )
            neighbours = set(previous_labels[dilated > 0]) - {label}
            nearest = min(neighbours, key=lambda neighbour: np.linalg.norm(means[neighbour] - mean))
            if sizes[label] < size_limit and (labels == label).sum() < size_limit:
                low, high = sorted(
                    [labels[previous_labels == label][0], labels[previous_labels == nearest][0]]
                )
                labels[labels == high] = low
    return np.unique(labels, return_inverse=True)[1].reshape(labels.shape)


@pytest.mark.parametrize("seed", range(3))
def test_superpixels_match_reference(seed):
    lab = np.random.default_rng(seed).random((14, 19, 3), dtype=np.float32)
    np.testing.assert_array_equal(
        compute_superpixels(lab, 7), compute_superpixels_reference(lab, 7)
    )


def test_superpixels_preserve_one_pixel_line():
    line = np.zeros((40, 40), dtype=bool)
    line[17] = True
    lab = 50 * line[..., None] + np.random.default_rng(0).random((40, 40, 3), dtype=np.float32)
    labels = compute_superpixels(lab, 20)
    assert not set(labels[line]) & set(labels[~line])


def test_connected_components_match_opencv():
    labels = np.random.default_rng(0).integers(0, 2, (40, 50), dtype=np.int32)
    ones, zeros = (
        cv2.connectedComponents(np.uint8(mask), connectivity=4)[1] for mask in (labels, 1 - labels)
    )
    actual, expected = label_connected_components(labels).ravel(), (ones - zeros).ravel()
    assert len(set(zip(actual, expected, strict=True))) == actual.max() + 1 == len(set(expected))
