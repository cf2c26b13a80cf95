"""Data types that an analysis reads, fits and writes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from vasari.errors import VasariError
from vasari.records.arrays import BoolArray, FloatArray, IntArray
from vasari.records.image_features import RegionTable

DATE_RANGE_LIMIT_YEARS = 50
"""A work whose date range spans this many years or more gets no time-based score."""

_MAX_NEIGHBOURS = 1000
_MAX_ALPHA = 0.99


@dataclass(frozen=True)
class AnalysisSettings:
    """The parameters of an analysis. The field names are the keywords of `Workspace.analyze`.

    Parameters
    ----------
    neighbours : int
        Number of earlier works that each work is linked to in each layer (Elgammal and Saleh's K),
        from 1 to 1000.
    alpha : float
        Fraction of credit that follows the edges, in (0, 0.99]. The rest is spread evenly.
    balance : {"top-k", "ghsom"}
        The rule that chooses the edges and the balance values.
    temporal_prior : int, optional
        Consider only this many works that most closely precede a work in time. Requires
        ``balance="top-k"``.
    others_only : bool
        Exclude an artist's own earlier works from the candidates.
    palette : {"fixed", "fitted"}
        Use the fixed swatches, or fit them to the collection's colours.
    seed : int
        Non-negative seed of the random number generators.

    Raises
    ------
    VasariError
        If a parameter is out of range.
    """

    neighbours: int = 20
    alpha: float = 0.5
    balance: Literal["top-k", "ghsom"] = "top-k"
    temporal_prior: int | None = None
    others_only: bool = False
    palette: Literal["fixed", "fitted"] = "fixed"
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.neighbours <= _MAX_NEIGHBOURS:
            raise VasariError(
                f"`neighbours` must be between 1 and {_MAX_NEIGHBOURS}, got {self.neighbours}."
            )
        if not 0 < self.alpha <= _MAX_ALPHA:
            raise VasariError(
                f"`alpha` must be above 0 and at most {_MAX_ALPHA}, got {self.alpha}."
            )
        if self.balance not in ("top-k", "ghsom"):
            raise VasariError(f"`balance` must be top-k or ghsom, got {self.balance!r}.")
        if self.temporal_prior is not None and self.temporal_prior < 1:
            raise VasariError(f"`temporal_prior` must be at least 1, got {self.temporal_prior}.")
        if self.temporal_prior is not None and self.balance != "top-k":
            raise VasariError(
                f"`temporal_prior` requires `balance='top-k'`, got `balance={self.balance!r}`."
            )
        if self.palette not in ("fixed", "fitted"):
            raise VasariError(f"`palette` must be fixed or fitted, got {self.palette!r}.")
        if self.seed < 0:
            raise VasariError(f"`seed` must not be negative, got {self.seed}.")


@dataclass(frozen=True)
class AnalysisState:
    """The state of the stored analysis.

    Attributes
    ----------
    settings : AnalysisSettings
        The parameters that it used.
    is_complete : bool
        Whether all its results have been written.
    is_current : bool
        Whether no work, date, artist or layer has changed since.
    run_id : str, optional
        Its unique id, which also keys its cache. None if the workspace was never analysed.
    finished_at : str, optional
        When it finished, in ISO 8601.
    version, extractor : str, optional
        The versions of Vasari and of the feature extractor that it used.
    scored_count : int
        Number of scored works.
    unscored_reason : str, optional
        Why it has no scores, if it has none.
    stability_run_id : str, optional
        Id of the analysis for which rank intervals were stored.
    updated : bool
        Whether its scores come from an update, with values fitted to an earlier collection.
    has_approximate_neighbours : bool
        Whether an approximate index found the neighbours in some layer.
    score_version : int
        The `vasari.registry.scores.SCORE_VERSION` of its scores.
    """

    settings: AnalysisSettings
    is_complete: bool
    is_current: bool
    run_id: str | None = None
    finished_at: str | None = None
    version: str | None = None
    extractor: str | None = None
    scored_count: int = 0
    unscored_reason: str | None = None
    stability_run_id: str | None = None
    updated: bool = False
    has_approximate_neighbours: bool = False
    score_version: int = 1


@dataclass(frozen=True)
class Compositions:
    """The regions of several works, in one table.

    Attributes
    ----------
    table : RegionTable
        All the regions. Work i has the rows ``offsets[i]:offsets[i + 1]``, largest first.
    offsets : ndarray of shape (works + 1,)
        Index of each work's first row, followed by the row count.
    aspect_ratios : ndarray of shape (works,)
        Width over height of each work's image.
    """

    table: RegionTable
    offsets: IntArray
    aspect_ratios: FloatArray

    def __len__(self) -> int:
        return len(self.aspect_ratios)

    @property
    def work_indices(self) -> IntArray:
        """The index of the work that each row of `table` belongs to."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def get_row_indices(self, work_indices: IntArray) -> IntArray:
        """Return the indices in `table` of the regions of `work_indices`, in that order."""
        counts = np.diff(self.offsets)[work_indices]
        shifts = self.offsets[work_indices] - (np.cumsum(counts) - counts)
        return np.arange(counts.sum()) + np.repeat(shifts, counts)

    def take(self, work_indices: IntArray) -> Self:
        """Return a copy with only the works at `work_indices`, in that order."""
        offsets = np.concatenate([[0], np.cumsum(np.diff(self.offsets)[work_indices])])
        table = self.table[self.get_row_indices(work_indices)]
        return type(self)(table, offsets, self.aspect_ratios[work_indices])


@dataclass(frozen=True)
class RootedTree:
    """A tree in which a branch of length ``lengths[i]`` joins node i to ``parents[i]``.

    The leaves come first, and the root last.
    """

    parents: IntArray
    lengths: FloatArray


@dataclass(frozen=True)
class Vocabulary:
    """The colours and shape classes that are fitted to a collection's regions.

    Attributes
    ----------
    swatches : ndarray of shape (colours, 3)
        The palette, in CIELAB.
    fitted_palette : bool
        Whether `swatches` were fitted to the collection rather than fixed.
    shapes : ndarray of shape (classes, 13, 2)
        The mean outline of each shape class.
    tree : RootedTree
        A tree whose leaves are the shape classes.
    shape_axes : ndarray of shape (classes, axes)
        The axes that span the shape layer.
    """

    swatches: FloatArray
    fitted_palette: bool
    shapes: FloatArray
    tree: RootedTree
    shape_axes: FloatArray


@dataclass(frozen=True)
class Scaler:
    """The map from a layer's stored vectors to points: standardise, clip, multiply by `gain`.

    With a nonzero `prior`, a vector ends with the work's number of regions. The rest of it is first
    shrunk towards `mean`, as if the work had `prior` more regions of average measure.
    """

    mean: FloatArray
    standard_deviation: FloatArray
    gain: float
    prior: float = 0.0


@dataclass(frozen=True)
class Network:
    """One layer's implication network, with edges sorted by `later` and then by `earlier`.

    Attributes
    ----------
    size : int
        Number of works.
    earlier, later : ndarray of shape (edges,)
        Indices of the two works of each edge.
    similarity : ndarray of shape (edges,)
        Similarity of the two works.
    implication : ndarray of shape (edges,)
        The similarity minus the later work's balance value. Above 0 the later work echoes the
        earlier one, and below 0 it departs from it.
    """

    size: int
    earlier: IntArray
    later: IntArray
    similarity: FloatArray
    implication: FloatArray

    @classmethod
    def from_edges(
        cls,
        size: int,
        earlier: IntArray,
        later: IntArray,
        similarity: FloatArray,
        implication: FloatArray,
    ) -> Self:
        """Build a network from unsorted edges, dropping those whose `earlier` or `later` is -1."""
        edges = np.flatnonzero((earlier >= 0) & (later >= 0))
        sort_keys = later[edges].astype(np.int64) * size + earlier[edges]
        edges = edges[np.argsort(sort_keys, kind="stable")]
        return cls(
            size,
            earlier[edges].astype(np.int32),
            later[edges].astype(np.int32),
            similarity[edges],
            implication[edges],
        )

    @property
    def echoes(self) -> BoolArray:
        """Whether each edge is an echo."""
        return self.implication > 0

    def reindex(self, new_indices: IntArray, size: int) -> Self:
        """Return a network of `size` works in which work i is ``new_indices[i]``; -1 drops it."""
        earlier, later = new_indices[self.earlier], new_indices[self.later]
        return self.from_edges(size, earlier, later, self.similarity, self.implication)


@dataclass(frozen=True)
class Layer:
    """A layer as the graph stores it, with what the analysis fitted to it.

    Attributes
    ----------
    name : str
        The layer's name.
    kind : str
        region, relation, compression, vision or aggregate; for a custom layer, vectors or model.
    scaler : Scaler, optional
        Maps the layer's vectors to points. An aggregate has none.
    diameter : float, optional
        Similarity is 1 - distance / `diameter`.
    members : tuple of str
        The layers that an aggregate joins.
    weight : float, optional
        The MultiRank weight of a layer that is not an aggregate.
    member_weights : tuple of float
        Each member's relative share of an aggregate's variance. Empty if the shares are equal.
    """

    name: str
    kind: str
    scaler: Scaler | None = None
    diameter: float | None = None
    members: tuple[str, ...] = ()
    weight: float | None = None
    member_weights: tuple[float, ...] = ()


type LayerVectors = Mapping[str, FloatArray]
"""For each layer name, an array with one row for each work."""
