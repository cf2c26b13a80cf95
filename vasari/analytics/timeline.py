"""Date intervals and artists of works, their temporal order, and windows of contemporaries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vasari.errors import TooLittleData
from vasari.records.arrays import FloatArray, IntArray

MIN_DATED_WORKS = 20
MIN_SUCCESSORS = 5
"""Minimum number of works that are certainly later than some other work."""

_YEARS_PER_DAY = 1 / 366


@dataclass(frozen=True)
class Timeline:
    """The dates and artists of works. Times are in years, with fractions for days.

    Attributes
    ----------
    start, end : ndarray of shape (works,)
        Bounds of each date. Work i is earlier than work j only if ``end[i] < start[j]``.
    time : ndarray of shape (works,)
        Point estimate of each date.
    artist_indices : ndarray of shape (works, max_artists)
        The artists of each work, padded with -1. See `encode_artists`.
    """

    start: FloatArray
    end: FloatArray
    time: FloatArray
    artist_indices: IntArray

    @classmethod
    def from_works(cls, works: pd.DataFrame) -> Self:
        """Build a timeline from a table of dated works.

        `works` has the columns `year`, `year_from`, `year_to`, `day` (an ISO date, or null) and
        `artists` (lists of ids).
        """
        days = pd.to_datetime(works["day"], format="ISO8601").dt.day_of_year.to_numpy(float)
        year, year_from, year_to = (
            works[column].to_numpy(float) for column in ("year", "year_from", "year_to")
        )
        exact_time, has_day = year_from + (days - 0.5) * _YEARS_PER_DAY, ~np.isnan(days)
        return cls(
            np.where(has_day, exact_time, year_from),
            np.where(has_day, exact_time, year_to + 1 - _YEARS_PER_DAY / 4),
            np.where(has_day, exact_time, year + 0.5),
            encode_artists(works["artists"].tolist()),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Restore a timeline from the `arrays` that `to_arrays` returned."""
        return cls(arrays["start"], arrays["end"], arrays["time"], arrays["makers"])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return the arrays by their keys in cached ``.npz`` files. The keys must not change."""
        return {
            "start": self.start,
            "end": self.end,
            "time": self.time,
            "makers": self.artist_indices,
        }

    def __len__(self) -> int:
        return len(self.time)

    def take(self, indices: IntArray) -> Self:
        """Return the timeline of the works at `indices`, in that order."""
        return type(self)(
            self.start[indices], self.end[indices], self.time[indices], self.artist_indices[indices]
        )

    def append_work(self, year: int) -> Self:
        """Return a copy with one more work at the end, dated `year` and without an artist."""
        dates = dict.fromkeys(("year", "year_from", "year_to"), year)
        new_work = self.from_works(pd.DataFrame(dates | {"day": None, "artists": [[]]}))
        return type(self)(
            np.append(self.start, new_work.start),
            np.append(self.end, new_work.end),
            np.append(self.time, new_work.time),
            np.pad(self.artist_indices, ((0, 1), (0, 0)), constant_values=-1),
        )

    @cached_property
    def end_order(self) -> IntArray:
        """Work indices sorted by `end`. The predecessors of any work are a prefix of this order."""
        return np.argsort(self.end, kind="stable")

    @cached_property
    def predecessor_counts(self) -> IntArray:
        """For each work, the number of works that are certainly earlier."""
        return np.searchsorted(self.end[self.end_order], self.start)

    @cached_property
    def time_order(self) -> IntArray:
        """Work indices sorted by `time`."""
        return np.argsort(self.time, kind="stable")

    def check_scorable(self, *, others_only: bool = False) -> None:
        """Check that there is enough data for time-based scores.

        Raises
        ------
        TooLittleData
            If there are fewer than `MIN_DATED_WORKS` works, if fewer than `MIN_SUCCESSORS` have a
            predecessor, or if `others_only` is true and one artist made every work.
        """
        if len(self) < MIN_DATED_WORKS:
            raise TooLittleData(
                f"Scores need at least {MIN_DATED_WORKS} dated works, and there are {len(self)}."
            )
        if others_only and any(
            (self.artist_indices == artist).any(axis=1).all()
            for artist in self.artist_indices[0]
            if artist >= 0
        ):
            raise TooLittleData(
                "All the works are by one artist, so `others_only=True` leaves none to compare."
            )
        successor_count = np.count_nonzero(self.predecessor_counts)
        if successor_count < MIN_SUCCESSORS:
            raise TooLittleData(
                f"Scores compare later works with earlier ones, and {successor_count or 'none'} of "
                f"these {len(self)} works can be dated after another: they share a year, or their "
                "date ranges overlap."
            )

    def iter_contemporaries(self) -> Iterator[tuple[slice, slice]]:
        """Iterate over the distinct dates in ascending order.

        The contemporaries of a date are the 200 works nearest to it, including ties. In a
        collection of fewer than 1,000 works they are the nearest fifth, but at least 15.

        Yields
        ------
        same_date : slice
            The works of that date, as a slice of `time_order`.
        window : slice
            Their contemporaries, as a slice of `time_order`. It contains `same_date`.
        """
        for date_start, date_stop, window_start, window_stop in self._window_bounds.tolist():
            yield slice(date_start, date_stop), slice(window_start, window_stop)

    def adjust_scores(self, raw_scores: FloatArray) -> FloatArray:
        """Adjust scores for date.

        Parameters
        ----------
        raw_scores : ndarray of shape (works,)
            Positive scores.

        Returns
        -------
        ndarray of shape (works,)
            The z-score of each score's logarithm among the work's contemporaries, or 0 where
            their scores are all equal.
        """
        log_scores = np.log(raw_scores[self.time_order])
        z_scores = np.zeros(len(self))
        for same_date, window in self.iter_contemporaries():
            standard_deviation = log_scores[window].std()
            if standard_deviation > 1e-9:
                z_scores[self.time_order[same_date]] = (
                    log_scores[same_date] - log_scores[window].mean()
                ) / standard_deviation
        return z_scores

    @cached_property
    def _window_bounds(self) -> IntArray:
        """The bounds of the slices of `iter_contemporaries`, with shape (dates, 4)."""
        times = self.time[self.time_order]
        size = min(len(times), int(np.clip(len(times) // 5, 15, 200)))
        dates, starts = np.unique(times, return_index=True)
        radii = np.array(
            [
                np.sort(np.abs(times[max(start - size, 0) : start + size] - date))[size - 1]
                for date, start in zip(dates, starts, strict=True)
            ]
        )
        window_starts = np.searchsorted(times, dates - radii - 1e-9)
        window_stops = np.searchsorted(times, dates + radii + 1e-9)
        return np.column_stack(
            [starts, np.append(starts[1:], len(times)), window_starts, window_stops]
        )


def encode_artists(artist_ids: Sequence[Sequence[str]]) -> IntArray:
    """Replace each work's `artist_ids` with indices, numbered in order of first appearance.

    Returns
    -------
    ndarray of shape (works, max_artists)
        At least one column, padded with -1.

    Examples
    --------
    >>> encode_artists([["b"], ["a", "b"], []]).tolist()
    [[0, -1], [1, 0], [-1, -1]]
    """
    index_by_id: dict[str, int] = {}
    indices = np.full((len(artist_ids), max([1, *map(len, artist_ids)])), -1, dtype=np.int64)
    for row, ids in zip(indices, artist_ids, strict=True):
        row[: len(ids)] = [index_by_id.setdefault(artist_id, len(index_by_id)) for artist_id in ids]
    return indices
