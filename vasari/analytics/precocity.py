"""Precocity: how much more a work resembles other artists' later works than their earlier works.

References
----------
Griebel et al. (2024), "Locating the leading edge of cultural change", for the name, and Karjus et
al. (2023), doi:10.1140/epjds/s13688-023-00397-3, for the idea. The kernel, windows and weights
are our own.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vasari.analytics.scaling import normalize_rows
from vasari.analytics.timeline import Timeline
from vasari.records.arrays import BoolArray, FloatArray, IntArray

PAST_YEARS = (8, 35)
"""The past window, in years before a work. The gap keeps co-founders from being its precedent."""

FUTURE_YEARS = (5, 30)
"""The future window, in years after a work."""

TEMPERATURE = 0.2
"""The likeness of two works is ``exp(cosine / TEMPERATURE)``."""

_MAX_WINDOW_SAMPLE = 2000  # Makes the cost linear in the number of works.
_QUERY_BATCH_SIZE = 1000


@dataclass(frozen=True)
class _YearWindows:
    """The works of one year, and their two windows, as slices of `Timeline.time_order`."""

    works: slice
    past: slice
    future: slice


class PrecocityWindows:
    """The past and the future of each work of `timeline`, and the precocity that they give.

    A window that is too small grows away from the work's date, to twice `min_count` works.

    Attributes
    ----------
    min_count : int
        The number of works by other artists that each window must hold: a fortieth of the
        collection, from 5 to 30.
    """

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._order = timeline, timeline.time_order
        self._artists = timeline.artist_indices[self._order]
        self._artist_count = int(self._artists.max(initial=-1)) + 1
        self.min_count = int(np.clip(len(timeline) // 40, 5, 30))

    @cached_property
    def has_past(self) -> BoolArray:
        """Whether each work's past window holds `min_count` works by other artists."""
        return self._check_windows([windows.past for windows in self._years])

    @cached_property
    def has_future(self) -> BoolArray:
        """Whether each work's future window holds `min_count` works by other artists."""
        return self._check_windows([windows.future for windows in self._years])

    def compute_precocity(
        self, points: FloatArray, work_indices: IntArray | None = None
    ) -> tuple[FloatArray, FloatArray]:
        """Compute the precocity of the works at `work_indices`, or of all works.

        Parameters
        ----------
        points : ndarray of shape (works, features)
            Centred points, compared by cosine.
        work_indices : ndarray of int, optional
            Only these works and their contemporaries are compared with their windows.

        Returns
        -------
        z_scores, ratios : ndarray of shape (works,)
            A ratio is the work's mean likeness to its future divided by that to its past, and a
            z-score is its logarithm among contemporaries. Both are NaN for a work that lacks a
            past or a future, or is not in `work_indices`.
        """
        z_scores, ratios = np.full((2, len(self._timeline)), np.nan)
        scorable = np.flatnonzero(self.has_past & self.has_future)
        is_requested = np.isin(scorable, scorable if work_indices is None else work_indices)
        if not is_requested.any():
            return z_scores, ratios
        timeline = self._timeline.take(scorable)
        is_required = np.zeros(len(self._timeline), dtype=bool)
        for same_date, contemporaries in timeline.iter_contemporaries():
            if is_requested[timeline.time_order[same_date]].any():
                is_required[scorable[timeline.time_order[contemporaries]]] = True
        scorable_ratios = self._compute_ratios(points, is_required)[scorable]
        z_scores[scorable[is_requested]] = timeline.adjust_scores(scorable_ratios)[is_requested]
        ratios[scorable[is_requested]] = scorable_ratios[is_requested]
        return z_scores, ratios

    def find_nearest_works(
        self, points: FloatArray, work_index: int, max_count: int
    ) -> tuple[IntArray, IntArray]:
        """Return the `max_count` works most like one work in its past, and those in its future."""
        position = int(np.flatnonzero(self._order == work_index)[0])
        windows = next(windows for windows in self._years if position < windows.works.stop)

        def search_window(window: slice) -> IntArray:
            candidates = self._order[window][self._is_by_other_artists(position, window)]
            cosines = (
                normalize_rows(points[candidates].astype(np.float32, copy=False))
                @ points[work_index]
            )
            return candidates[np.argsort(-cosines, kind="stable")[:max_count]]

        return search_window(windows.past), search_window(windows.future)

    @cached_property
    def _years(self) -> list[_YearWindows]:
        """The windows of each distinct year, in ascending order."""
        years, min_size = np.floor(self._timeline.time[self._order]), 2 * self.min_count

        def slice_years(first_year: float, last_year: float) -> slice:
            return slice(*np.searchsorted(years, [first_year, last_year + 1]).tolist())

        year_windows = []
        for year in np.unique(years).tolist():
            past_end, future_start = year - PAST_YEARS[0], year + FUTURE_YEARS[0]
            earliest = years[max(slice_years(year, past_end).stop - min_size, 0)]
            latest = years[min(slice_years(future_start, year).start + min_size, len(years)) - 1]
            past = slice_years(min(year - PAST_YEARS[1], earliest), past_end)
            future = slice_years(future_start, max(year + FUTURE_YEARS[1], latest))
            year_windows.append(_YearWindows(slice_years(year, year), past, future))
        return year_windows

    def _check_windows(self, windows: list[slice]) -> BoolArray:
        """Return whether each work has enough works by others in its year's one of `windows`."""
        is_enough = np.zeros(len(self._order), dtype=bool)
        for year, window in zip(self._years, windows, strict=True):
            artists, size = self._artists[year.works], window.stop - window.start
            work_counts = np.bincount(
                self._artists[window].ravel() + 1, minlength=self._artist_count + 1
            )
            work_counts[0] = 0  # the padding
            other_counts = size - work_counts[artists + 1].sum(axis=1)
            # The sum counts a joint work once for each artist that it shares.
            is_uncertain = (other_counts < self.min_count) & ((artists >= 0).sum(axis=1) > 1)
            for row in np.flatnonzero(is_uncertain):
                other_counts[row] = self._is_by_other_artists(year.works.start + row, window).sum()
            is_enough[self._order[year.works]] = other_counts >= self.min_count
        return is_enough

    def _is_by_other_artists(self, position: int, window: slice) -> BoolArray:
        """Return whether each work of `window` shares no artist with the work at `position`."""
        artists = self._artists[position]
        return np.asarray(~np.isin(self._artists[window], artists[artists >= 0]).any(axis=1))

    def _compute_ratios(self, points: FloatArray, is_required: BoolArray) -> FloatArray:
        """Compute the ratio of each work that `is_required`. The other ratios are NaN."""
        unit_points = normalize_rows(points[self._order].astype(np.float32, copy=False))
        ratios = np.full(len(self._order), np.nan)
        for windows, queries in self._iter_query_batches(is_required[self._order]):
            future = self._compute_mean_likeness(unit_points, queries, windows.future)
            past = self._compute_mean_likeness(unit_points, queries, windows.past)
            ratios[self._order[queries]] = future / past
        return ratios

    def _iter_query_batches(self, is_query: BoolArray) -> Iterator[tuple[_YearWindows, IntArray]]:
        for windows in self._years:
            positions = windows.works.start + np.flatnonzero(is_query[windows.works])
            for start in range(0, len(positions), _QUERY_BATCH_SIZE):
                yield windows, positions[start : start + _QUERY_BATCH_SIZE]

    def _compute_mean_likeness(
        self, unit_points: FloatArray, queries: IntArray, window: slice
    ) -> FloatArray:
        """Compute the weighted mean likeness of each of `queries` to others' works in `window`."""
        sample, sample_weights = self._sample_window(window)
        weights = np.tile(sample_weights, (len(queries), 1))
        for sample_artists in self._artists[sample].T:
            columns = np.flatnonzero(sample_artists >= 0)
            for query_artists in self._artists[queries].T:
                rows = np.flatnonzero(query_artists >= 0)
                row_matches, column_matches = np.nonzero(
                    query_artists[rows, None] == sample_artists[columns]
                )
                weights[rows[row_matches], columns[column_matches]] = 0
        likeness = np.exp(unit_points[queries] @ unit_points[sample].T / np.float32(TEMPERATURE))
        # If a sample has no work by others, the mean is 1: the likeness of unrelated works.
        totals = (likeness * weights).sum(axis=1, dtype=float) + 1e-12
        return np.asarray(totals / (weights.sum(axis=1, dtype=float) + 1e-12))

    def _sample_window(self, window: slice) -> tuple[slice | IntArray, FloatArray]:
        """Return the positions of the works that stand for `window`, and their weights.

        A work weighs 1 / √(its first artist's works in the window), so that a prolific artist does
        not stand for a period. A large window is sampled systematically, in proportion to weight.
        """
        first_artists = self._artists[window, 0]
        work_counts = np.bincount(first_artists + 1)
        work_counts[0] = 1  # Anonymous works are taken to be by different artists.
        weights = 1 / np.sqrt(work_counts[first_artists + 1])
        if len(weights) <= _MAX_WINDOW_SAMPLE:
            return window, weights.astype(np.float32)
        cumulative = np.cumsum(weights)
        targets = (np.arange(_MAX_WINDOW_SAMPLE) + 0.5) * cumulative[-1] / _MAX_WINDOW_SAMPLE
        offsets, counts = np.unique(np.searchsorted(cumulative, targets), return_counts=True)
        return window.start + offsets, counts.astype(np.float32)


def explain_missing_precocity(timeline: Timeline) -> list[str | None]:
    """Return, for each work of `timeline`, why it has no precocity, or None if it has one."""
    windows = PrecocityWindows(timeline)
    shortage = f"fewer than {windows.min_count} works by other artists to compare with"
    no_past = f"too little past ({shortage}, {PAST_YEARS[0]} or more years earlier)"
    no_future = f"too little future ({shortage}, {FUTURE_YEARS[0]} or more years later)"
    no_past_or_future = f"too little past and future ({shortage}, on either side)"
    reasons = (no_past_or_future, no_future, no_past, None)
    return [reasons[index] for index in (windows.has_past + 2 * windows.has_future).tolist()]
