"""The cached two-dimensional layout of a layer, which the `map` study and the explorer share."""

import numpy as np

from vasari.records.arrays import FloatArray
from vasari.session.cache import NamedArrays
from vasari.session.stored_analysis import StoredAnalysis

_COORDINATES_KEY = "places"  # the array's name in existing cache files


def get_layer_layout(analysis: StoredAnalysis, layer: str, *, seed: int = 0) -> FloatArray:
    """Return the UMAP coordinates in `layer` of each of `analysis.ids`, with shape (works, 2).

    The layout is computed once per analysis and `seed`, and then read from the cache.
    """

    def compute_layout() -> NamedArrays:
        from vasari.analytics.studies.umap import compute_umap_layout

        points = analysis.compute_layer_points(layer)
        if len(points) < 3:
            return {_COORDINATES_KEY: np.eye(len(points), 2)}
        return {_COORDINATES_KEY: compute_umap_layout(points, seed=seed)}

    return analysis.cache.get_or_compute(f"layout-{seed}-{layer}", compute_layout)[_COORDINATES_KEY]
