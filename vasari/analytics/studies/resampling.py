"""Rank stability under subsampling of the works and resampling of their uncertain dates."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numba import njit

from vasari.analytics.neighbours import find_earlier_neighbours
from vasari.analytics.networks import build_balanced_network, compute_balance_values
from vasari.analytics.resemblance import (
    compute_neighbour_count,
    compute_resemblance_from_neighbours,
    find_cosine_neighbours,
)
from vasari.analytics.scaling import compute_similarities
from vasari.analytics.timeline import Timeline
from vasari.records.analysis import AnalysisSettings, Network
from vasari.records.arrays import FloatArray, IntArray

SAMPLE_FRACTION = 0.8
"""Fraction of the works in each subsample."""


def draw_subsample(timeline: Timeline, rng: np.random.Generator) -> tuple[IntArray, Timeline]:
    """Sample `SAMPLE_FRACTION` of the works, and one year from each work's date range.

    Sampling is without replacement, because a repeated work would echo itself.

    Returns
    -------
    work_indices : ndarray of int
        Sorted indices into `timeline`.
    sample_timeline : Timeline
        The timeline of those works, with the sampled years.
    """
    indices = np.sort(rng.permutation(len(timeline))[: round(SAMPLE_FRACTION * len(timeline))])
    sample = timeline.take(indices)
    extra_years = _count_extra_years(sample)
    offsets = rng.integers(extra_years + 1)
    start = sample.start + offsets
    time = np.where(extra_years > 0, start + 0.5, sample.time)
    return indices, replace(
        sample, start=start, end=sample.end - (extra_years - offsets), time=time
    )


class PredecessorCandidates:
    """Each work's nearest possibly earlier works, precomputed so that subsamples rarely search.

    The parameters are those of `build_implication_network` for the whole collection.
    """

    def __init__(
        self, points: FloatArray, timeline: Timeline, settings: AnalysisSettings, diameter: float
    ) -> None:
        self._points, self._settings, self._diameter = points, settings, diameter
        extra_years = _count_extra_years(timeline)
        # The latest start and the earliest end admit every order that a subsample can produce.
        permissive = replace(
            timeline, start=timeline.start + extra_years, end=timeline.end - extra_years
        )
        candidates, self._distances = find_earlier_neighbours(
            points, permissive, 2 * settings.neighbours + 10, others_only=settings.others_only
        )
        self._candidates = candidates.astype(np.int32)

    def build_network(self, work_indices: IntArray, timeline: Timeline) -> Network:
        """Build the network of the `work_indices` and `timeline` that `draw_subsample` returned.

        The result equals that of `build_implication_network` without a temporal prior.
        """
        k = self._settings.neighbours
        neighbours, distances = _filter_candidates(
            self._candidates, self._distances, work_indices, timeline.start, timeline.end, k
        )
        exhausted = np.flatnonzero(
            (neighbours[:, -1] < 0) & (self._candidates[work_indices, -1] >= 0)
        )
        if len(exhausted):
            points, others_only = self._points[work_indices], self._settings.others_only
            neighbours[exhausted], distances[exhausted] = find_earlier_neighbours(
                points, timeline, k, others_only=others_only, query_indices=exhausted
            )
        similarities = compute_similarities(distances, self._diameter)
        return build_balanced_network(
            neighbours, similarities, compute_balance_values(similarities, timeline)
        )


class NeighbourCandidates:
    """Each work's nearest works of any date by other artists, precomputed for temporal resemblance.

    The lists are long enough that a subsample has a negligible probability of exhausting one.
    """

    def __init__(self, points: FloatArray, artist_indices: IntArray) -> None:
        self._k = compute_neighbour_count(round(SAMPLE_FRACTION * len(points)))
        candidates, self._distances = find_cosine_neighbours(
            points, artist_indices, self._k * 3 // 2 + 20
        )
        self._candidates = candidates.astype(np.int32)

    def compute_resemblance(self, work_indices: IntArray, timeline: Timeline) -> pd.DataFrame:
        """Return the result of `compute_temporal_resemblance` for a result of `draw_subsample`."""
        start = np.full(len(work_indices), np.inf)  # disables the filter on dates
        neighbours, _ = _filter_candidates(
            self._candidates, self._distances, work_indices, start, timeline.end, self._k
        )
        return compute_resemblance_from_neighbours(neighbours, timeline)


def _count_extra_years(timeline: Timeline) -> IntArray:
    """Count the years after the first in each date range of `timeline`."""
    return np.floor(timeline.end - timeline.start).astype(int)


@njit(cache=True, nogil=True)
def _filter_candidates(
    candidates: IntArray,
    candidate_distances: FloatArray,
    work_indices: IntArray,
    start: FloatArray,
    end: FloatArray,
    k: int,
) -> tuple[IntArray, FloatArray]:
    """Select each sampled work's first `k` candidates that are sampled and end before its start.

    Return their positions in `work_indices` and their distances, padded with -1 and infinity.
    """
    positions = np.full(len(candidates) + 1, -1)  # the extra element maps the padding, -1, to -1
    for row in range(len(work_indices)):
        positions[work_indices[row]] = row
    neighbours = np.full((len(work_indices), k), -1)
    distances = np.full((len(work_indices), k), np.inf)
    for row in range(len(work_indices)):
        count = 0
        for slot in range(candidates.shape[1]):
            position = positions[candidates[work_indices[row], slot]]
            if position >= 0 and end[position] < start[row]:
                neighbours[row, count] = position
                distances[row, count] = candidate_distances[work_indices[row], slot]
                count += 1
                if count == k:
                    break
    return neighbours, distances
