"""Construction and incremental update of one layer's creativity implication network.

References
----------
Elgammal and Saleh (2015), "Quantifying creativity in art networks", arXiv:1506.00711.
"""

from functools import partial

import numpy as np

from vasari.analytics.neighbours import find_earlier_neighbours
from vasari.analytics.scaling import compute_similarities, estimate_diameter
from vasari.analytics.timeline import Timeline
from vasari.records.analysis import AnalysisSettings, Network
from vasari.records.arrays import FloatArray, IntArray

# A smaller implication is rounding error. If it were a work's only edge of its sign, normalization
# would give it all of that work's credit.
_MIN_IMPLICATION = 1e-9


def build_implication_network(
    points: FloatArray,
    timeline: Timeline,
    settings: AnalysisSettings,
    *,
    diameter: float | None = None,
) -> Network:
    """Link each work to its most similar earlier works.

    Parameters
    ----------
    points : ndarray of shape (works, features)
        Points of one layer.
    timeline : Timeline
        Dates and artists of the works.
    settings : AnalysisSettings
        Supplies `neighbours`, `others_only` and `temporal_prior`.
    diameter : float, optional
        Distance at which similarity is 0. By default, it is estimated from `points`.

    Returns
    -------
    Network
        The implication of an edge is its similarity minus the balance value of its later work.
    """
    neighbours, distances = find_earlier_neighbours(
        points,
        timeline,
        settings.neighbours,
        others_only=settings.others_only,
        temporal_prior=settings.temporal_prior,
    )
    similarities = compute_similarities(distances, diameter or estimate_diameter(points))
    return build_balanced_network(
        neighbours, similarities, compute_balance_values(similarities, timeline)
    )


def compute_balance_values(
    similarities: FloatArray, timeline: Timeline, known_values: FloatArray | None = None
) -> FloatArray:
    """Compute, for each work, the median similarity of its contemporaries to their earlier works.

    Parameters
    ----------
    similarities : ndarray of shape (works, k)
        Similarity of each work to its earlier neighbours, padded with NaN.
    timeline : Timeline
        Defines the contemporaries.
    known_values : ndarray of shape (works,), optional
        Values to keep. Only those that are NaN are computed.

    Returns
    -------
    ndarray of shape (works,)
        0 where no contemporary has an edge.
    """
    chronological = similarities[timeline.time_order]
    balance_values = np.full(len(timeline), np.nan) if known_values is None else known_values.copy()
    is_unknown = np.isnan(balance_values)[timeline.time_order]
    for same_date, window in timeline.iter_contemporaries():
        if (indices := timeline.time_order[same_date][is_unknown[same_date]]).size:
            values = chronological[window][~np.isnan(chronological[window])]
            balance_values[indices] = np.median(values) if values.size else 0
    return balance_values


def build_balanced_network(
    neighbours: IntArray, similarities: FloatArray, balance_values: FloatArray
) -> Network:
    """Build a network from a table of neighbours.

    Parameters
    ----------
    neighbours : ndarray of shape (works, k)
        Row j holds the earlier works linked to work j, padded with -1.
    similarities : ndarray of shape (works, k)
        Similarity of each edge.
    balance_values : ndarray of shape (works,)
        Subtracted from each row of `similarities` to give the implications.
    """
    later = np.repeat(np.arange(len(neighbours)), neighbours.shape[1])
    implication = (similarities - balance_values[:, None]).ravel()
    implication[np.abs(implication) < _MIN_IMPLICATION] = 0
    return Network.from_edges(
        len(neighbours), neighbours.ravel(), later, similarities.ravel(), implication
    )


def extract_subnetwork(
    network: Network, timeline: Timeline, work_indices: IntArray, *, rebalance: bool
) -> Network:
    """Return the subnetwork induced by `work_indices`, renumbered in that order.

    `timeline` covers all works of `network`. If `rebalance` is true, the balance values are
    recomputed from the remaining works and edges; otherwise the implications are unchanged.
    """
    new_indices = np.full(network.size, -1)
    new_indices[work_indices] = np.arange(len(work_indices))
    subnetwork = network.reindex(new_indices, len(work_indices))
    if not rebalance:
        return subnetwork
    neighbours, similarities = _build_neighbour_table(subnetwork)
    return build_balanced_network(
        neighbours, similarities, compute_balance_values(similarities, timeline.take(work_indices))
    )


def update_network(
    previous: Network,
    points: FloatArray,
    timeline: Timeline,
    settings: AnalysisSettings,
    *,
    changed_indices: IntArray,
    diameter: float,
) -> Network:
    """Update a network incrementally after some works were added or changed.

    Parameters
    ----------
    previous : Network
        The previous network in the current numbering, without the edges of the changed works.
    points, timeline, settings, diameter
        As for `build_implication_network`, covering all current works.
    changed_indices : ndarray of int
        The new or changed works.

    Returns
    -------
    Network
        The same edges as a full search gives. A work that is the later end of an edge in
        `previous` keeps its balance value.
    """
    k = settings.neighbours
    find_neighbours = partial(
        find_earlier_neighbours,
        points,
        timeline,
        others_only=settings.others_only,
        temporal_prior=settings.temporal_prior,
    )
    neighbours, similarities = _build_neighbour_table(previous, k)
    # A work that lost an edge needs a full search. With a temporal prior every work does, because
    # its window of candidates may have moved.
    is_complete = (neighbours[:, -1] >= 0) & (settings.temporal_prior is None)
    complete, incomplete = np.flatnonzero(is_complete), np.flatnonzero(~is_complete)
    neighbours[incomplete], distances = find_neighbours(k, query_indices=incomplete)
    similarities[incomplete] = compute_similarities(distances, diameter)

    # Few works gain a neighbour, and a search for one candidate is the cheaper way to find them.
    find_changed_neighbours = partial(find_neighbours, candidate_indices=changed_indices)
    _, distances = find_changed_neighbours(1, query_indices=complete)
    max_similarities = compute_similarities(distances, diameter)[:, 0]
    affected = complete[max_similarities > similarities[complete].min(axis=1)]
    new_neighbours, distances = find_changed_neighbours(k, query_indices=affected)
    merged = np.hstack([similarities[affected], compute_similarities(distances, diameter)])
    top_k = np.argsort(-merged, axis=1, kind="stable")[:, :k]
    neighbours[affected] = np.take_along_axis(
        np.hstack([neighbours[affected], new_neighbours]), top_k, axis=1
    )
    similarities[affected] = np.take_along_axis(merged, top_k, axis=1)

    previous_values = np.full(len(timeline), np.nan)
    previous_values[previous.later] = previous.similarity - previous.implication
    balance_values = compute_balance_values(similarities, timeline, previous_values)
    return build_balanced_network(neighbours, similarities, balance_values)


def _build_neighbour_table(network: Network, min_width: int = 1) -> tuple[IntArray, FloatArray]:
    """Return each work's earlier neighbours and similarities, in rows padded with -1 and NaN."""
    slots = np.arange(len(network.later)) - np.searchsorted(network.later, network.later)
    shape = network.size, max(min_width, slots.max(initial=0) + 1)
    neighbours, similarities = np.full(shape, -1), np.full(shape, np.nan)
    neighbours[network.later, slots] = network.earlier
    similarities[network.later, slots] = network.similarity
    return neighbours, similarities
