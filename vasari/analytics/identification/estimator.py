"""Estimation of a picture's artist, year and style, and its calibration by cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vasari.analytics.identification.attribution import (
    ArtistProfiles,
    Shortlist,
    compute_probabilities,
    fit_logit_weights,
)
from vasari.analytics.identification.dating import YearDistribution, fit_tail_probability
from vasari.analytics.identification.whitening import fit_whitening, whiten_coordinates
from vasari.records.arrays import BoolArray, FloatArray, IntArray
from vasari.records.identification import MIN_CALIBRATION_ARTISTS, MIN_CALIBRATION_WORKS

ABSENT_ARTIST_PRIOR = 0.2
"""The assumed fraction of pictures whose artist has no work in the collection, at the least."""

_FOLD_COUNT = 10
_MAX_CALIBRATION_WORKS = 2500
_MIN_DOMINANT_FRACTION = 0.03  # of the works; such an artist's absence needs a refitted space
_QUERY_BATCH_SIZE = 128
_NEIGHBOUR_COUNT = 60
_NEIGHBOUR_TEMPERATURE = 0.06
_ARTIST_WEIGHT_FLOOR = 0.1
_ABSENT_BANDWIDTH = 0.6  # relative to the standard deviation of the collection's years


@dataclass(frozen=True)
class References:
    """The works that a picture is compared with.

    Attributes
    ----------
    coordinates : ndarray of shape (works, axes + 1)
        From `PrincipalBasis.reduce_vectors`.
    artist_indices : ndarray of shape (works, max_artists)
        Padded with -1.
    years : ndarray of shape (works,)
        NaN for a work without a precise date.
    style_indices : ndarray of shape (works,)
        -1 for a work without a style.
    """

    coordinates: FloatArray
    artist_indices: IntArray
    years: FloatArray
    style_indices: IntArray

    @cached_property
    def year_standard_deviation(self) -> float:
        """The standard deviation of the known `years`."""
        return float(np.nanstd(self.years))


@dataclass(frozen=True)
class Calibration:
    """What `fit_calibration` learns from the references.

    Attributes
    ----------
    whitenings : ndarray of shape (folds + 1, axes, axes)
        One matrix fitted without each fold, then one fitted to all works.
    logit_weights : ndarray of shape (FEATURE_COUNT,)
        Empty if the references have too few attributed works.
    tail_probability : float
        Cut from each end of a `YearDistribution`. NaN if too few works are dated.
    """

    whitenings: FloatArray
    logit_weights: FloatArray
    tail_probability: float


@dataclass(frozen=True)
class Estimate:
    """What one picture resembles.

    Attributes
    ----------
    artist_indices, artist_probabilities : ndarray of shape (candidates,)
        The likeliest artists first. The probabilities are NaN without a calibration.
    none_probability : float
        The probability of none of those artists.
    years : tuple of int, or None
        The median year, and the first and last year of its interval.
    style_index : int
        -1 if no reference has a style.
    cosines : ndarray of shape (works,)
        The picture's similarity to each reference, or -inf if that one was left out.
    year_distribution : YearDistribution or None
        The source of `years`.
    """

    artist_indices: IntArray
    artist_probabilities: FloatArray
    none_probability: float
    years: tuple[int, int, int] | None
    style_index: int
    cosines: FloatArray
    year_distribution: YearDistribution | None


class _Neighbours(NamedTuple):
    indices: IntArray
    cosines: FloatArray


class _Trial(NamedTuple):
    """A held-out work. If `is_absent`, every work by its artist was left out too."""

    work_index: int
    is_absent: bool
    shortlist: Shortlist
    dated_neighbours: _Neighbours


def estimate_pictures(
    references: References,
    calibration: Calibration,
    coordinates: FloatArray,
    left_out_indices: IntArray,
) -> Iterator[tuple[int, Estimate]]:
    """Estimate the artist, year and style of each row of `coordinates`.

    `left_out_indices` has, for each row, the reference that is the same painting, or -1. That
    reference has no part in the row's estimate, not even through the whitening.

    Yields
    ------
    tuple
        A row index and its estimate, in no set order.
    """
    is_attributed = (left_out_indices >= 0) & (references.artist_indices[left_out_indices, 0] >= 0)
    folds = np.where(is_attributed, _assign_folds(references)[left_out_indices], _FOLD_COUNT)
    for fold in np.unique(folds):
        rows, whitening = np.flatnonzero(folds == fold), calibration.whitenings[fold]
        points = whiten_coordinates(references.coordinates, whitening)
        profiles = ArtistProfiles(points, references.artist_indices)
        queries = whiten_coordinates(coordinates[rows], whitening)
        for row, cosines in zip(rows.tolist(), _iter_cosines(queries, points), strict=True):
            is_included = np.arange(len(points)) != left_out_indices[row]
            yield row, _build_estimate(references, calibration, profiles, cosines, is_included)


def fit_calibration(references: References) -> Calibration:
    """Fit the whitening, and calibrate the probabilities and the interval on held-out works.

    Each sampled work is estimated twice: from all other works, and from the works of other artists.
    The second trial has the weight `ABSENT_ARTIST_PRIOR`.
    """
    folds, labels = _assign_folds(references), references.artist_indices[:, 0]
    whitenings = np.array(
        [
            fit_whitening(references.coordinates, np.where(folds == fold, -1, labels))
            for fold in range(_FOLD_COUNT + 1)
        ]
    )
    is_dated = ~np.isnan(references.years)
    # Whole folds first, so that a large collection is whitened only once or twice.
    sample = np.lexsort((np.random.default_rng(1).random(len(folds)), folds))
    is_sampled = np.zeros(len(folds), bool)
    for is_labelled in (labels >= 0, is_dated):
        is_sampled[sample[is_labelled[sample]][:_MAX_CALIBRATION_WORKS]] = True
    trials = list(_iter_trials(references, whitenings, is_sampled))
    logit_weights = _calibrate_artists(references, trials)
    return Calibration(
        whitenings, logit_weights, _calibrate_years(references, trials, logit_weights)
    )


def _assign_folds(references: References) -> IntArray:
    return np.random.default_rng(0).permutation(len(references.years)) % _FOLD_COUNT


def _iter_cosines(queries: FloatArray, points: FloatArray) -> Iterator[FloatArray]:
    for start in range(0, len(queries), _QUERY_BATCH_SIZE):
        yield from queries[start : start + _QUERY_BATCH_SIZE] @ points.T


def _iter_trials(
    references: References, whitenings: FloatArray, is_sampled: BoolArray
) -> Iterator[_Trial]:
    """Yield the trials of the sampled works."""
    folds, coordinates = _assign_folds(references), references.coordinates
    labels = references.artist_indices[:, 0]
    work_counts = np.bincount(labels[labels >= 0])
    dominant_artists = np.flatnonzero(work_counts >= _MIN_DOMINANT_FRACTION * len(labels))
    is_maskable = (labels >= 0) & ~np.isin(labels, dominant_artists)
    for fold in np.unique(folds[is_sampled]):
        points = whiten_coordinates(coordinates, whitenings[fold])
        is_query = is_sampled & (folds == fold)
        yield from _run_trials(references, points, is_query, is_query & is_maskable)
    # A dominant artist pulls the centre away from all others, and so would be too easy to reject.
    for artist in dominant_artists:
        is_other = labels != artist
        if is_other.any() and (is_query := is_sampled & ~is_other).any():
            whitening = fit_whitening(coordinates, np.where(is_other, labels, -1))
            centre = coordinates.mean(axis=0, dtype=np.float32, where=is_other[:, None])
            points = whiten_coordinates(coordinates, whitening, centre)
            yield from _run_trials(references, points, np.zeros_like(is_query), is_query)


def _run_trials(
    references: References, points: FloatArray, is_present: BoolArray, is_absent: BoolArray
) -> Iterator[_Trial]:
    """Yield a trial for each work in the mask `is_present`, and one for each in `is_absent`."""
    artists, work_indices = references.artist_indices, np.flatnonzero(is_present | is_absent)
    profiles, is_dated = ArtistProfiles(points, artists), ~np.isnan(references.years)
    all_cosines = _iter_cosines(points[work_indices], points)
    for index, cosines in zip(work_indices.tolist(), all_cosines, strict=True):
        masks = {}
        if is_present[index]:
            masks[False] = np.arange(len(points)) != index
        if is_absent[index]:
            masks[True] = (artists != artists[index, 0]).all(axis=1)
        for is_artist_absent, is_included in masks.items():
            shortlist = profiles.build_shortlist(cosines, is_included)
            neighbours = _find_neighbours(cosines, is_included & is_dated)
            yield _Trial(index, is_artist_absent, shortlist, neighbours)


def _get_sample_weights(trials: list[_Trial]) -> FloatArray:
    is_absent = np.array([trial.is_absent for trial in trials])
    return np.where(is_absent, ABSENT_ARTIST_PRIOR, 1 - ABSENT_ARTIST_PRIOR)


def _calibrate_artists(references: References, trials: list[_Trial]) -> FloatArray:
    """Fit `Calibration.logit_weights`, given enough artists with several works."""
    labels = references.artist_indices[:, 0]
    work_counts = np.bincount(labels[labels >= 0])
    work_counts = work_counts[work_counts > 1]
    if len(work_counts) < MIN_CALIBRATION_ARTISTS or work_counts.sum() < MIN_CALIBRATION_WORKS:
        return np.empty(0)
    trials = [trial for trial in trials if labels[trial.work_index] >= 0]
    return fit_logit_weights(
        [trial.shortlist for trial in trials],
        labels[[trial.work_index for trial in trials]],
        _get_sample_weights(trials),
    )


def _calibrate_years(
    references: References, trials: list[_Trial], logit_weights: FloatArray
) -> float:
    """Fit `Calibration.tail_probability`, given enough dated works."""
    years = references.years
    if np.count_nonzero(~np.isnan(years)) < MIN_CALIBRATION_WORKS:
        return np.nan
    trials = [
        trial
        for trial in trials
        if not np.isnan(years[trial.work_index]) and len(trial.dated_neighbours.indices)
    ]
    tail_probabilities = [
        _build_year_distribution(
            references, trial.dated_neighbours, trial.shortlist, logit_weights
        ).compute_tail_probability(int(years[trial.work_index]))
        for trial in trials
    ]
    return fit_tail_probability(np.array(tail_probabilities), _get_sample_weights(trials))


def _build_estimate(
    references: References,
    calibration: Calibration,
    profiles: ArtistProfiles,
    cosines: FloatArray,
    is_included: BoolArray,
) -> Estimate:
    shortlist = profiles.build_shortlist(cosines, is_included)
    logit_weights = calibration.logit_weights
    probabilities = np.full(len(shortlist.features), np.nan)
    if len(logit_weights):
        probabilities = compute_probabilities(shortlist, logit_weights)
    order = np.argsort(-probabilities[:-1], kind="stable")
    order = order[shortlist.artist_indices[order] >= 0]

    years, distribution, tail = None, None, calibration.tail_probability
    if not np.isnan(tail):
        neighbours = _find_neighbours(cosines, is_included & ~np.isnan(references.years))
        distribution = _build_year_distribution(references, neighbours, shortlist, logit_weights)
        median, first, last = map(distribution.get_quantile, (0.5, tail, 1 - tail))
        years = median, first, last

    style_index = -1
    neighbours = _find_neighbours(cosines, is_included & (references.style_indices >= 0))
    if len(neighbours.indices):
        weights = _weight_neighbours(references, neighbours, shortlist, logit_weights)
        votes = np.bincount(references.style_indices[neighbours.indices], weights)
        style_index = int(votes.argmax())
    return Estimate(
        artist_indices=shortlist.artist_indices[order],
        artist_probabilities=probabilities[order],
        none_probability=float(probabilities[-1]),
        years=years,
        style_index=style_index,
        cosines=np.where(is_included, cosines, -np.inf),
        year_distribution=distribution,
    )


def _find_neighbours(cosines: FloatArray, is_included: BoolArray) -> _Neighbours:
    indices = np.flatnonzero(is_included)
    if len(indices) > _NEIGHBOUR_COUNT:
        indices = indices[np.argpartition(-cosines[indices], _NEIGHBOUR_COUNT)[:_NEIGHBOUR_COUNT]]
    return _Neighbours(indices, cosines[indices])


def _weight_neighbours(
    references: References, neighbours: _Neighbours, shortlist: Shortlist, logit_weights: FloatArray
) -> FloatArray:
    """Weight each of `neighbours` by its cosine, and by the probability of its artist."""
    weights = np.exp((neighbours.cosines - neighbours.cosines.max()) / _NEIGHBOUR_TEMPERATURE)
    if not len(logit_weights):
        return weights
    probabilities = compute_probabilities(shortlist, logit_weights)
    is_by_artist = references.artist_indices[neighbours.indices, :1] == shortlist.artist_indices
    return weights * (is_by_artist @ probabilities[:-1] + _ARTIST_WEIGHT_FLOOR)


def _build_year_distribution(
    references: References, neighbours: _Neighbours, shortlist: Shortlist, logit_weights: FloatArray
) -> YearDistribution:
    """Build the distribution of years, which is wider the likelier the artist is absent."""
    none_probability = 0.0
    if len(logit_weights):
        none_probability = compute_probabilities(shortlist, logit_weights)[-1]
    return YearDistribution.from_neighbours(
        references.years[neighbours.indices].astype(int),
        _weight_neighbours(references, neighbours, shortlist, logit_weights),
        wide_fraction=none_probability,
        wide_bandwidth=_ABSENT_BANDWIDTH * references.year_standard_deviation,
    )
