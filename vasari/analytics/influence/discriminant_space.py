"""The feature space for influence, weighted towards the directions that separate artists."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from vasari.analytics.authorship import build_authorship_matrix
from vasari.analytics.discriminant_axes import fit_discriminant_axes
from vasari.analytics.multiplex import Multiplex
from vasari.analytics.scaling import concatenate_layers, normalize_rows
from vasari.analytics.timeline import Timeline
from vasari.records.arrays import FloatArray, IntArray
from vasari.registry.layers import COMBINED_LAYER, CUSTOM_LAYER_KINDS


@dataclass(frozen=True)
class DiscriminantSpace:
    """The scored works, projected onto axes that separate artists.

    Attributes
    ----------
    timeline : Timeline
        Dates and artists of the scored works.
    artist_ids : Index
        The id of each artist index in `timeline`.
    points : ndarray of shape (works, axes)
        Unit vector of each work in `timeline`.
    layer_names : sequence of str
        The base layers.
    get_layer_points : callable
        Maps a name in `layer_names` to that layer's points, with the scored works first.
    """

    timeline: Timeline
    artist_ids: pd.Index
    points: FloatArray
    layer_names: Sequence[str]
    get_layer_points: Callable[[str], FloatArray]

    @classmethod
    def from_multiplex(cls, multiplex: Multiplex) -> Self:
        """Fit the space with one view for the papers' layers, and one for each other layer."""
        timeline, layers = multiplex.timeline, multiplex.layers
        artist_ids = multiplex.works["artists"][: len(timeline)].explode().dropna().unique()
        embedding_layers = sorted(
            name for name, layer in layers.items() if layer.kind in ("vision", *CUSTOM_LAYER_KINDS)
        )
        paper_layers = [
            name for name in layers[COMBINED_LAYER].members if name not in embedding_layers
        ]
        views = (
            concatenate_layers([multiplex.compute_points(name)[: len(timeline)] for name in names])
            for names in (paper_layers, *([name] for name in embedding_layers))
        )
        is_projected = [False, *(layers[name].kind == "vision" for name in embedding_layers)]
        points = project_views(views, timeline.artist_indices[:, 0], is_projected)
        return cls(
            timeline, pd.Index(artist_ids), points, multiplex.base_layers, multiplex.compute_points
        )

    @cached_property
    def authorship_matrix(self) -> sparse.csr_array:
        """The incidence matrix of shape (artists, works)."""
        return build_authorship_matrix(self.timeline.artist_indices)

    def get_work_indices(self, artist: int) -> IntArray:
        """Return the indices of the works by the artist with index `artist`."""
        matrix = self.authorship_matrix
        return matrix.indices[matrix.indptr[artist] : matrix.indptr[artist + 1]]


def project_views(
    views: Iterable[FloatArray], artist_labels: IntArray, is_projected: Iterable[bool]
) -> FloatArray:
    """Project each view onto its discriminant axes, and concatenate the projections.

    Each view is weighted by the fraction of its variance that lies between artists.

    Parameters
    ----------
    views : iterable of ndarray of shape (works, features)
        Sets of points for the same works.
    artist_labels : ndarray of shape (works,)
        One artist index per work, or -1 for none.
    is_projected : iterable of bool
        Whether each view is on discriminant axes already, as the vision layer is.

    Returns
    -------
    ndarray of shape (works, axes)
        Unit vectors.
    """
    projections, weights = zip(
        *(
            _project_view(points, artist_labels, flag)
            for points, flag in zip(views, is_projected, strict=True)
        ),
        strict=True,
    )
    return np.hstack(
        [
            projection * sqrt(weight / sum(weights))
            for projection, weight in zip(projections, weights, strict=True)
        ]
    )


def _project_view(
    points: FloatArray, artist_labels: IntArray, is_projected: bool
) -> tuple[FloatArray, float]:
    """Return the projected `points` as unit vectors, and their between-artist variance ratio."""
    points = points - points.mean(axis=0, dtype=float).astype(np.float32)
    axes, between_ratio = fit_discriminant_axes(points, artist_labels)
    return normalize_rows(points if is_projected else points @ axes), between_ratio
