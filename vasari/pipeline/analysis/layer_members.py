"""The scores and vectors that an analysis stores on the works' `IN_LAYER` relationships."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Row
from vasari.records.arrays import BoolArray, FloatArray

_CONVERSION_BATCH_SIZE = 500  # works


@dataclass(frozen=True)
class LayerMembers:
    """The properties of every work in one layer.

    Attributes
    ----------
    score_columns : sequence of str
        The property key of each column of `scores`.
    scores : ndarray of shape (works, columns)
        NaN removes a property.
    vectors : ndarray of shape (works, dimensions) or None
        None if the analysis does not derive the layer's vectors.
    is_changed : ndarray of shape (works,)
        Mask of the works to write.
    is_new : ndarray of shape (works,)
        Mask of those whose vector is written too.
    """

    score_columns: Sequence[str]
    scores: FloatArray
    vectors: FloatArray | None
    is_changed: BoolArray
    is_new: BoolArray

    def build_properties(self, work_indices: Sequence[int]) -> Iterator[tuple[int, Row]]:
        """Yield the index and the properties of each changed work among `work_indices`."""
        indices = np.compress(self.is_changed[work_indices], work_indices)
        scores = self.scores[indices].astype(object)
        scores[np.isnan(self.scores[indices])] = None
        for index, values in zip(indices.tolist(), scores.tolist(), strict=True):
            properties = dict(zip(self.score_columns, values, strict=True))
            if self.vectors is not None and self.is_new[index]:
                properties["vector"] = self.vectors[index].tolist()
            yield index, properties


def group_members_by_work(
    members_by_layer: Mapping[str, LayerMembers], ids: Sequence[str], work_indices: Sequence[int]
) -> Iterator[tuple[str, dict[str, Row]]]:
    """Yield the id of each changed work among `work_indices`, and its properties by layer."""
    for batch in split_into_batches(work_indices, _CONVERSION_BATCH_SIZE):
        works: dict[str, dict[str, Row]] = {}
        for layer, members in members_by_layer.items():
            for index, properties in members.build_properties(batch):
                works.setdefault(ids[index], {})[layer] = properties
        yield from works.items()
