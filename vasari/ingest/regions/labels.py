"""Operations on label images, in which each pixel holds the index of its segment."""

import numpy as np

from vasari.records.arrays import FloatArray, IntArray


def compute_segment_means(labels: IntArray, image: FloatArray) -> FloatArray:
    """Average `image` over each label, giving shape (labels, channels). An unused label gives 0."""
    flat_labels = labels.ravel().astype(np.intp)
    sums = [np.bincount(flat_labels, channel) for channel in image.reshape(len(flat_labels), -1).T]
    return np.stack(sums, axis=1) / np.maximum(np.bincount(flat_labels), 1)[:, None]


def relabel_segments(labels: IntArray, group_ids: IntArray) -> IntArray:
    """Merge the segments that have equal `group_ids`, and renumber them consecutively from 0."""
    return np.unique(group_ids, return_inverse=True)[1].astype(np.int32)[labels]


def get_adjacent_pairs(image: IntArray) -> tuple[IntArray, IntArray]:
    """Return the values of each pair of 4-adjacent pixels of `image`, horizontal pairs first."""
    return (
        np.concatenate([image[:, :-1].ravel(), image[:-1].ravel()]),
        np.concatenate([image[:, 1:].ravel(), image[1:].ravel()]),
    )


def compute_border_lengths(labels: IntArray) -> IntArray:
    """Return the symmetric matrix of the number of pixel edges that each two segments share."""
    segment_count = int(labels.max()) + 1
    first, second = get_adjacent_pairs(labels)
    is_border = first != second
    pair_keys = first[is_border] * segment_count + second[is_border]
    counts = np.bincount(pair_keys, minlength=segment_count**2)
    directed_lengths = counts.reshape(segment_count, segment_count)
    return directed_lengths + directed_lengths.T
