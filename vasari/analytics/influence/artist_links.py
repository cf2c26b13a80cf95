"""Influence between artists: a prior from dates, weighted by resemblance and shared facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from vasari.analytics.influence.best_match import BestMatcher, sample_careers
from vasari.analytics.influence.discriminant_space import DiscriminantSpace
from vasari.analytics.influence.period_baseline import PeriodBaseline
from vasari.analytics.influence.pruning import (
    MIN_RESEMBLANCE,
    has_enough_evidence,
    remove_transitive_links,
    select_strongest_pairs,
)
from vasari.analytics.influence.shared_facts import (
    SHARED_FACT_COLUMNS,
    SHARED_FACT_ODDS,
    FactIndex,
)
from vasari.analytics.influence.work_links import list_supporting_layers, match_artist_pairs
from vasari.analytics.scaling import normalize_rows
from vasari.records.arrays import BoolArray, FloatArray, IntArray

ARTIST_LAYER_THRESHOLD = 0.9
"""A layer supports a link if the source is closer there than this fraction of the other sources."""

MIN_CLEAR_PRECEDENCE = 0.8
"""A direction is clear if the source's work is the earlier in this fraction of pairs of works."""

# Maximum-likelihood weights for the documented sources of half of a test collection's artists,
# rounded to quarters. `benchmarks/influence.py` reports on both halves.
RESEMBLANCE_WEIGHT = 0.75
PRECEDENCE_EXPONENT = 1.5
WORK_COUNT_EXPONENT = 0.25

UNOBSERVED_SOURCE_COUNT = 5
"""Prior weight of the sources missing from the collection, in units of its average artist."""

_SUPPORT_THRESHOLD_RANGE = 0.9, 0.995
_DIRECTIONS = np.array(["unclear", "clear"], dtype=object)
_MIN_BASELINE_SOURCES = 20
_MIN_STANDARD_DEVIATION = 0.1
_MAD_TO_STANDARD_DEVIATION = 1.4826
_MAX_LAYER_ALTERNATIVES = 1000
_ARTIST_BATCH_SIZE = 128


@dataclass(frozen=True)
class ArtistInfluenceModel:
    """Score every chronologically possible (source, target) pair of artists.

    The scores of one target sum to less than 1. Artists are indices into ``space.artist_ids``. In
    each matrix, a row is a target (the influenced artist) and a column is a source.

    Attributes
    ----------
    space : DiscriminantSpace
        The scored works.
    artists : DataFrame
        The years `birth` and `death`, and the tuples `nationalities` and `places`, indexed by
        artist id. Rows, columns and values may be missing.
    """

    space: DiscriminantSpace
    artists: pd.DataFrame

    def score_pairs(self, targets: IntArray | None = None) -> pd.DataFrame:
        """Score every possible source of `targets`, or of all artists by default.

        Returns
        -------
        DataFrame
            One row per pair, with `source`, `target`, `score` (0 to 1), `lift` (`score` divided by
            `prior`), `direction` ("clear" or "unclear"), `resemblance` (a z-score) and `prior`
            (the score from dates and work counts alone).
        """
        return pd.concat(map(self._score_batch, self._split_batches(targets)), ignore_index=True)

    def select_links(self) -> pd.DataFrame:
        """Select the pairs that are stored as links, with the columns of `add_evidence`."""
        batches = (self._score_batch(batch, MIN_RESEMBLANCE) for batch in self._split_batches(None))
        pairs, _ = self.add_evidence(pd.concat(map(select_strongest_pairs, batches)))
        return remove_transitive_links(pairs[has_enough_evidence(pairs)])

    def add_shared_facts(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Add the lists `shared_nationalities` and `shared_places` to rows of `score_pairs`."""
        sources, targets = pairs["source"].to_numpy(), pairs["target"].to_numpy()
        return pairs.assign(
            **{
                column: pd.Series(facts.list_shared_names(sources, targets), pairs.index, object)
                for column, facts in self._fact_indexes.items()
            }
        )

    def add_evidence(self, pairs: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Match the works of each of `pairs`, which are rows of `score_pairs`.

        Returns
        -------
        pairs : DataFrame
            With the columns of `add_shared_facts`; `works`, the number of the target's works whose
            best match reaches `compute_support_thresholds`; `year_from` and `year_to`, the span of
            the closer half of the target's matched works; and `layers`, the supporting layers,
            strongest first.
        layer_percentiles : DataFrame
            The result of `compute_layer_percentiles` for that closer half.
        """
        space, works = self.space, self._lifetime_works
        sources, targets = pairs["source"].to_numpy(), pairs["target"].to_numpy()
        pair_indices, earlier, later = match_artist_pairs(space, works, sources, targets)
        closer_than, _ = PeriodBaseline(space.timeline).compare_pairs(space.points, earlier, later)
        is_supporting = closer_than >= self.compute_support_thresholds(sources)[pair_indices]
        work_counts = np.bincount(pair_indices[is_supporting], None, len(pairs))
        bounds = np.searchsorted(pair_indices, np.arange(len(pairs) + 1)).tolist()
        receiving_works = [
            later[start : (start + stop + 1) // 2] for start, stop in pairwise(bounds)
        ]
        years = [np.floor(space.timeline.time[indices]) for indices in receiving_works]
        percentiles = self.compute_layer_percentiles(sources, targets, receiving_works)
        pairs = self.add_shared_facts(pairs).assign(
            works=work_counts,
            year_from=np.array([values.min() for values in years], int),
            year_to=np.array([values.max() for values in years], int),
            layers=pd.Series(
                list_supporting_layers(percentiles, ARTIST_LAYER_THRESHOLD), pairs.index, object
            ),
        )
        return pairs, percentiles

    def compute_support_thresholds(self, sources: IntArray) -> FloatArray:
        """Compute the fraction of its periods' pairs that a match with each of `sources` must beat.

        The best of n works beats all but about one in n pairs by chance, so a prolific source has a
        higher threshold. The range is 0.9 to 0.995.
        """
        work_counts = np.diff(self.space.authorship_matrix.indptr)[sources]
        return np.clip(1 - 1 / work_counts, *_SUPPORT_THRESHOLD_RANGE)

    def compute_layer_percentiles(
        self, sources: IntArray, targets: IntArray, receiving_works: Sequence[IntArray]
    ) -> pd.DataFrame:
        """Compare ``sources[i]`` with the other possible sources of ``targets[i]`` in each layer.

        A source is its mean work, and the target is the mean of ``receiving_works[i]``. Of more
        than 1,000 artists, an evenly spaced sample supplies the other sources.

        Returns
        -------
        DataFrame
            One row per pair and one column per base layer: the fraction, from 0 to 1, of the other
            possible sources that are less similar to the target.
        """
        space, artist_count = self.space, len(self.space.artist_ids)
        indices = np.concatenate([np.empty(0, int), *receiving_works])
        offsets = np.cumsum([0, *map(len, receiving_works)])
        receiving_matrix = sparse.csr_array(
            (np.ones(len(indices), np.float32), indices, offsets),
            shape=(len(sources), len(space.timeline)),
        )
        alternatives = np.arange(0, artist_count, artist_count // _MAX_LAYER_ALTERNATIVES + 1)
        first_end, last_start = self._career_bounds
        is_alternative = first_end[alternatives] < last_start[targets, None]
        is_alternative &= (alternatives != sources[:, None]) & (alternatives != targets[:, None])
        farther_counts = np.zeros((len(sources), len(space.layer_names)))
        for column, name in enumerate(space.layer_names):
            points = space.get_layer_points(name)[: len(space.timeline)]
            points = points - points.mean(axis=0)
            centroids = normalize_rows(space.authorship_matrix @ points)
            receivers = normalize_rows(receiving_matrix @ points)
            alternative_centroids = centroids[alternatives].T
            limits = np.sum(receivers * centroids[sources], axis=1, keepdims=True) - 1e-6
            for start in range(0, len(sources), _ARTIST_BATCH_SIZE):
                batch = slice(start, start + _ARTIST_BATCH_SIZE)
                is_farther = (
                    receivers[batch] @ alternative_centroids < limits[batch]
                ) & is_alternative[batch]
                farther_counts[batch, column] = np.count_nonzero(is_farther, axis=1)
        percentiles = farther_counts / np.maximum(is_alternative.sum(axis=1, keepdims=True), 1)
        return pd.DataFrame(percentiles, columns=list(space.layer_names))

    def compute_precedence(self, targets: IntArray) -> FloatArray:
        """Compute the fraction of pairs of works in which the source's is certainly the earlier."""
        end_times, end_distribution = self._end_time_distribution
        later_fractions = np.zeros((len(targets), len(end_times)))
        for row, target in zip(later_fractions, targets, strict=True):
            starts = np.sort(self.space.timeline.start[self._lifetime_works[target]])
            later_counts = len(starts) - np.searchsorted(starts, end_times, "right")
            row[:] = later_counts / max(len(starts), 1)
        return (end_distribution @ later_fractions.T).T * self._get_candidate_mask(targets)

    def _split_batches(self, targets: IntArray | None) -> list[IntArray]:
        """Split `targets`, or all artists if it is None, into at least one batch."""
        targets = np.arange(len(self.space.artist_ids)) if targets is None else targets
        return np.array_split(targets, len(targets) // _ARTIST_BATCH_SIZE + 1)

    def _score_batch(self, targets: IntArray, min_resemblance: float = -np.inf) -> pd.DataFrame:
        """Return the rows of `score_pairs` that reach `min_resemblance`, for some `targets`."""
        productivity = np.diff(self.space.authorship_matrix.indptr) ** WORK_COUNT_EXPONENT
        unobserved = UNOBSERVED_SOURCE_COUNT * productivity.sum() / max(len(productivity), 1)
        precedence = self.compute_precedence(targets)
        is_candidate = self._get_candidate_mask(targets)
        prior_odds = precedence**PRECEDENCE_EXPONENT * productivity
        resemblance = self._compute_resemblance(targets, is_candidate)
        odds = prior_odds * np.exp(RESEMBLANCE_WEIGHT * resemblance)
        for facts in self._fact_indexes.values():
            odds[facts.compute_shared_mask(targets)] *= SHARED_FACT_ODDS
        rows, sources = np.nonzero(is_candidate & (resemblance >= min_resemblance))
        score = odds[rows, sources] / (odds.sum(axis=1) + unobserved)[rows]
        prior = prior_odds[rows, sources] / (prior_odds.sum(axis=1) + unobserved)[rows]
        is_clear = precedence[rows, sources] >= MIN_CLEAR_PRECEDENCE - 1e-9
        return pd.DataFrame(
            {
                "source": sources,
                "target": targets[rows],
                "score": score,
                "lift": score / prior,
                "direction": pd.Series(_DIRECTIONS[is_clear.astype(int)], dtype=object),
                "resemblance": resemblance[rows, sources],
                "prior": prior,
            }
        )

    def _compute_resemblance(self, targets: IntArray, is_candidate: BoolArray) -> FloatArray:
        """Compute the robust z-score of each similarity among those of the target's candidates.

        A target with few candidates is compared with all other artists instead, ignoring dates. The
        median and the median absolute deviation keep a few true sources out of the baseline.
        """
        similarities = self._compute_similarities(targets, require_earlier=True)
        samples = [row[mask] for row, mask in zip(similarities, is_candidate, strict=True)]
        rows = np.flatnonzero(is_candidate.sum(axis=1) < _MIN_BASELINE_SOURCES)
        undated = self._compute_similarities(targets[rows], require_earlier=False)
        for row, values in zip(rows.tolist(), undated, strict=True):
            samples[row] = np.delete(values, targets[row])
        resemblance = np.zeros(similarities.shape)
        for row, sample in enumerate(samples):
            if len(sample):
                median = np.median(sample)
                std = _MAD_TO_STANDARD_DEVIATION * np.median(np.abs(sample - median))
                resemblance[row] = (similarities[row] - median) / max(std, _MIN_STANDARD_DEVIATION)
        return resemblance

    def _compute_similarities(self, targets: IntArray, *, require_earlier: bool) -> FloatArray:
        """Average the best-match similarity of each pair and the cosine of their mean works.

        Best matches detect influence on one phase of a career, and the less noisy means detect it
        on a whole career. A pair whose sampled works have no match gets the cosine alone.
        """
        cosines = self._centroids[targets] @ self._centroids.T
        matches = self._matcher.compute_similarities(targets, require_earlier=require_earlier)
        return np.where(np.isnan(matches), cosines, (matches + cosines) / 2)

    def _get_candidate_mask(self, targets: IntArray) -> BoolArray:
        """Mask the other artists with a work that is certainly earlier than one of each target."""
        first_end, last_start = self._career_bounds
        is_other = np.arange(len(first_end)) != targets[:, None]
        return (first_end < last_start[targets, None]) & is_other

    @cached_property
    def _matcher(self) -> BestMatcher:
        """The best-match search over a bounded sample of each artist's works."""
        timeline = self.space.timeline
        works_by_artist = sample_careers(self._lifetime_works, timeline.time)
        return BestMatcher(self.space.points, timeline, works_by_artist)

    @cached_property
    def _fact_indexes(self) -> dict[str, FactIndex]:
        """The index of each kind of fact, by the column that lists the shared values."""
        facts = self.artists.reindex(self.space.artist_ids, columns=list(SHARED_FACT_COLUMNS))
        return {
            column: FactIndex([names if isinstance(names, tuple) else () for names in facts[kind]])
            for kind, column in SHARED_FACT_COLUMNS.items()
        }

    @cached_property
    def _centroids(self) -> FloatArray:
        """The unit direction of each artist's mean in the discriminant space."""
        return normalize_rows(self.space.authorship_matrix @ self.space.points.astype(float))

    @cached_property
    def _lifetime_works(self) -> list[IntArray]:
        """Each artist's work indices, without any dated before the birth or after the death."""
        years = self.artists.reindex(self.space.artist_ids, columns=["birth", "death"]).astype(
            float
        )
        start, end = self.space.timeline.start, self.space.timeline.end
        works_by_artist = map(self.space.get_work_indices, range(len(years)))
        return [
            works[~((end[works] < birth) | (start[works] >= death + 1))]
            for works, (birth, death) in zip(works_by_artist, years.to_numpy(), strict=True)
        ]

    @cached_property
    def _end_time_distribution(self) -> tuple[FloatArray, sparse.csr_array]:
        """The distinct end times, and the fraction of each artist's works that ends at each."""
        end_times, inverse = np.unique(self.space.timeline.end, return_inverse=True)
        counts = np.array([len(works) for works in self._lifetime_works], dtype=int)
        artists = np.repeat(np.arange(len(counts)), counts)
        coordinates = artists, inverse[np.concatenate([np.empty(0, int), *self._lifetime_works])]
        return end_times, sparse.csr_array(
            (1 / counts[artists], coordinates), (len(counts), len(end_times))
        )

    @cached_property
    def _career_bounds(self) -> FloatArray:
        """Each artist's earliest end time and latest start time, with shape (2, artists)."""
        timeline = self.space.timeline
        first_end = [timeline.end[works].min(initial=np.inf) for works in self._lifetime_works]
        last_start = [timeline.start[works].max(initial=-np.inf) for works in self._lifetime_works]
        return np.array([first_end, last_start])
