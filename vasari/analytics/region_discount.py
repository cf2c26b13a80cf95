"""The discount on the scores of a picture with few regions, where many layers measure those.

One or two regions give one or two facts, which 23 layers repeat. That makes such a picture an
outlier, and so original. Shrinking its vectors further only moves it to the centre, where it is
like every work, and so influential. The discount therefore applies to the score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vasari.records.analysis import Layer, LayerVectors
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.layers import REGION_COUNT_LAYERS

FULL_DISCOUNT_REGION_COUNT = 2
NO_DISCOUNT_REGION_COUNT = 5


@dataclass(frozen=True)
class RegionDiscount:
    """The discount for works with `region_counts`, in a multiplex of `layers`."""

    layers: Mapping[str, Layer]
    region_counts: FloatArray

    def take(self, work_indices: IntArray) -> Self:
        """Return the discount for the works at `work_indices`, in that order."""
        return replace(self, region_counts=self.region_counts[work_indices])

    def apply(self, z_scores: FloatArray, layer_names: Sequence[str]) -> FloatArray:
        """Discount the works' `z_scores`, which the layers `layer_names` give together.

        With at most two regions, a positive score loses the share that region and relation layers
        have in `layer_names`. The loss falls linearly to nothing at five regions. A score in one
        base layer counts the regions once, and is unchanged.
        """
        if len(layer_names) == 1 and not self.layers[layer_names[0]].members:
            return z_scores
        discounts = np.interp(
            self.region_counts,
            [FULL_DISCOUNT_REGION_COUNT, NO_DISCOUNT_REGION_COUNT],
            [self._compute_region_share(layer_names), 0],
        )
        return z_scores - np.maximum(z_scores, 0) * discounts

    def _compute_region_share(self, names: Sequence[str], weights: Sequence[float] = ()) -> float:
        """Compute the share of region and relation layers in `names`, given their `weights`."""
        shares = [
            self._compute_region_share(layer.members, layer.member_weights)
            if layer.members
            else float(layer.kind in ("region", "relation"))
            for layer in map(self.layers.__getitem__, names)
        ]
        return float(np.average(shares, weights=weights or None))


def get_region_counts(vectors: LayerVectors) -> FloatArray:
    """Return each work's number of regions, from the `vectors` of the formal layers."""
    return vectors[REGION_COUNT_LAYERS[0]][:, -1]
