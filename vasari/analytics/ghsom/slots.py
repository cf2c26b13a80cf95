"""The GHSOM input of Gutiérrez and Pinto (2021): a work's regions in slots, largest first."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vasari.analytics.ghsom.attributes import Attributes, CategoricalAttributes
from vasari.analytics.multiplex import Multiplex
from vasari.analytics.neighbour_joining import compute_tree_distances
from vasari.analytics.vocabulary import assign_swatches, classify_regions
from vasari.concepts.palette import COLOUR_GROUPS, classify_colour
from vasari.concepts.relations import binary_relations, fold_orientation
from vasari.records.analysis import Compositions, Vocabulary
from vasari.records.arrays import FloatArray, IntArray
from vasari.records.image_features import RELATIONS
from vasari.registry.layers import REGION_LAYERS

_MEASURES_BY_LAYER = {
    "area": ("area",),
    "aspect_ratio": ("aspect_ratio",),
    "centre": ("centre_x", "centre_y"),
    "axes": ("major_axis", "minor_axis"),
    "solidity": ("solidity", "eccentricity"),
    "perimeter": ("perimeter",),
    "colour": ("lab",),
}
_WORK_BATCH_SIZE = 2000


@dataclass(frozen=True)
class SlotEncoder:
    """Encode layers as GHSOM attributes, with one slot per region or pair of regions.

    Numeric region measures are scaled to 0-1, and an empty slot holds 0. In a categorical
    attribute, an empty slot is an extra value at distance 1 from all the others. Arrays are float16
    so that the 3,000 columns of a large collection fit in memory.

    Attributes
    ----------
    multiplex : Multiplex
        The analyzed collection.
    work_indices : ndarray of int
        The rows of ``multiplex.works`` to encode.
    compositions : Compositions
        The regions of those works, in the same order.
    vocabulary : Vocabulary
        The collection's swatches and shape classes.
    shape_classes : ndarray of int, optional
        The class of each region in `vocabulary`. By default, the outlines are classified.
    """

    multiplex: Multiplex
    work_indices: IntArray
    compositions: Compositions
    vocabulary: Vocabulary
    shape_classes: IntArray | None = None

    def encode_layer(self, layer: str) -> Attributes:
        """Encode `layer`. One without slots, such as compression, is encoded by its points."""
        if members := self.multiplex.layers[layer].members:
            weights = self.multiplex.layers[layer].member_weights or [1.0] * len(members)
            parts = [
                self.encode_layer(member).normalize_variance(weight)
                for member, weight in zip(members, weights, strict=True)
            ]
            return Attributes.concatenate(parts)
        if layer in RELATIONS:
            return Attributes(self._relation_slots[RELATIONS.index(layer)])
        if layer in REGION_LAYERS:
            return self._encode_region_layer(layer)
        points = self.multiplex.compute_points(layer)
        return Attributes(points[self.work_indices].astype(np.float16))

    def _encode_region_layer(self, layer: str) -> Attributes:
        """Encode one of `REGION_LAYERS`: `shape` and `palette` as categories, others as numbers."""
        table, work_count = self.compositions.table, len(self.compositions)
        no_numeric = np.empty((work_count, 0), np.float16)
        if layer == "shape":
            shape_classes, _ = self._region_classes
            distances = compute_tree_distances(self.vocabulary.tree)
            shapes = self._encode_categories(shape_classes, distances / (distances.max() or 1))
            return Attributes(no_numeric, (shapes,))
        if layer == "palette":
            _, swatch_indices = self._region_classes
            swatch_groups = classify_colour(self.vocabulary.swatches)
            swatches = self._encode_categories(swatch_indices, 1 - np.eye(len(swatch_groups)))
            groups = self._encode_categories(
                swatch_groups[swatch_indices], 1 - np.eye(len(COLOUR_GROUPS))
            )
            return Attributes(no_numeric, (swatches, groups))
        if layer == "orientation":
            values = fold_orientation(table["orientation"])
        else:
            values = np.column_stack([table[measure] for measure in _MEASURES_BY_LAYER[layer]])
        ranges = np.ptp(values, axis=0)
        values = (values - values.min(axis=0)) / np.where(ranges > 0, ranges, 1)
        slots = np.zeros((work_count, self._slot_count, values.shape[1]), dtype=np.float16)
        slots[self._slot_indices] = values
        return Attributes(slots.reshape(len(slots), -1))

    def _encode_categories(self, values: IntArray, distances: FloatArray) -> CategoricalAttributes:
        """Put each region's value in its slot, and extend `distances` with the empty value."""
        codes = np.full((len(self.compositions), self._slot_count), len(distances), dtype=np.int16)
        codes[self._slot_indices] = values
        squared_distances = np.pad(distances**2, (0, 1), constant_values=1).astype(np.float32)
        np.fill_diagonal(squared_distances, 0)
        return CategoricalAttributes(codes, squared_distances)

    @cached_property
    def _region_classes(self) -> tuple[IntArray, IntArray]:
        """The shape class and the swatch of each region."""
        if self.shape_classes is None:
            return classify_regions(self.compositions, self.vocabulary)
        return self.shape_classes, assign_swatches(self.compositions.table, self.vocabulary)

    @cached_property
    def _slot_count(self) -> int:
        """The maximum number of regions in a work."""
        return int(np.diff(self.compositions.offsets).max())

    @cached_property
    def _slot_indices(self) -> tuple[IntArray, IntArray]:
        """The work index and the slot index of each region."""
        rows = self.compositions.work_indices
        return rows, np.arange(len(rows)) - self.compositions.offsets[rows]

    @cached_property
    def _relation_slots(self) -> FloatArray:
        """The binary relations, with shape (relations, works, pairs of slots)."""
        first, second = np.triu_indices(self._slot_count, 1)
        slots = np.zeros((len(RELATIONS), len(self.compositions), len(first)), dtype=np.float16)
        for start in range(0, len(self.compositions), _WORK_BATCH_SIZE):
            indices = np.arange(start, min(start + _WORK_BATCH_SIZE, len(self.compositions)))
            batch = self.compositions.take(indices)
            region_rows = self.compositions.get_row_indices(indices)
            batch.table["swatch"] = self._region_classes[1][region_rows]
            rows, pairs = np.nonzero(second < np.diff(batch.offsets)[:, None])
            regions = batch.offsets[rows] + first[pairs], batch.offsets[rows] + second[pairs]
            values = binary_relations(batch.table, *regions, swatches=self.vocabulary.swatches)
            slots[:, indices[rows], pairs] = values.T
        return slots
