"""Influence between works: an earlier and a later work that are unusually close for their dates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vasari.analytics.authorship import has_shared_artist
from vasari.analytics.influence.discriminant_space import DiscriminantSpace
from vasari.analytics.influence.period_baseline import PeriodBaseline, compute_pair_distances
from vasari.analytics.influence.pruning import MIN_LIFT
from vasari.analytics.neighbours import find_earlier_neighbours
from vasari.records.arrays import FloatArray, IntArray

WORK_LAYER_THRESHOLD = 0.95
"""A layer supports a link if the pair is closer there than this fraction of its periods' pairs."""

MIN_OVERALL_PERCENTILE = 0.9
MIN_SUPPORTING_LAYERS = 5
MAX_SOURCES = 3

_TARGET_BATCH_SIZE = 512


def find_work_links(space: DiscriminantSpace) -> pd.DataFrame:
    """Link each work to the earlier works that may have influenced it.

    The candidates are its `MAX_SOURCES` nearest earlier works by other artists. One is kept if the
    pair reaches `MIN_OVERALL_PERCENTILE` and `MIN_LIFT` in `space`, relative to its periods, and
    `WORK_LAYER_THRESHOLD` in at least `MIN_SUPPORTING_LAYERS` layers.

    Returns
    -------
    DataFrame
        One row per link, with the work indices `source` (earlier) and `target` (later), `score` in
        (0, 1], `lift` (see `PeriodBaseline.compute_lifts`), and `layers`: the supporting layers,
        strongest first.
    """
    baseline = PeriodBaseline(space.timeline)
    nearest, _ = find_earlier_neighbours(
        space.points, space.timeline, MAX_SOURCES, others_only=True
    )
    earlier, later = nearest[nearest >= 0], np.nonzero(nearest >= 0)[0]
    percentiles, closeness = baseline.compare_pairs(space.points, earlier, later)
    layer_percentiles = compute_layer_percentiles(space, baseline, earlier, later)
    scores = compute_link_scores(closeness, layer_percentiles)
    layers = list_supporting_layers(layer_percentiles, WORK_LAYER_THRESHOLD)
    is_supported = np.array([len(names) >= MIN_SUPPORTING_LAYERS for names in layers], dtype=bool)
    lifts = baseline.compute_lifts(space.points, earlier, later)
    links = pd.DataFrame(
        {"source": earlier, "target": later, "score": scores, "lift": lifts, "layers": layers}
    )
    is_unusual = (percentiles >= MIN_OVERALL_PERCENTILE) & (lifts >= MIN_LIFT)
    return links[is_unusual & is_supported & (scores > 0)]


def compute_link_scores(closeness: FloatArray, layer_percentiles: pd.DataFrame) -> FloatArray:
    """Compute the geometric mean of each pair's overall closeness and its breadth across layers.

    Closeness alone would rank works with a single region first, such as two all-over textures.

    Parameters
    ----------
    closeness : ndarray of shape (pairs,)
        From `PeriodBaseline.compare_pairs`.
    layer_percentiles : DataFrame
        From `compute_layer_percentiles`. Breadth is the row mean, rescaled from 0.5-1 to 0-1.

    Returns
    -------
    ndarray of shape (pairs,)
        Scores from 0 to 1.
    """
    breadth = 2 * layer_percentiles.to_numpy().mean(axis=1) - 1
    return np.sqrt(np.maximum(closeness, 0) * np.maximum(breadth, 0))


def compute_layer_percentiles(
    space: DiscriminantSpace, baseline: PeriodBaseline, earlier: IntArray, later: IntArray
) -> pd.DataFrame:
    """Compare the works ``earlier[i]`` and ``later[i]`` with `baseline` in each layer of `space`.

    Two paintings are identical in a layer only if it has nothing to measure, as with the contrasts
    of a single region. That is no evidence either way, so the result there is 0.5.

    Returns
    -------
    DataFrame
        One row per pair and one column per base layer: the fraction, from 0 to 1, of the periods'
        pairs that are farther apart.
    """
    columns = {}
    for name in space.layer_names:
        percentiles, closeness = baseline.compare_pairs(
            space.get_layer_points(name), earlier, later
        )
        columns[name] = np.where(closeness > 1 - 1e-5, 0.5, percentiles)
    return pd.DataFrame(columns)


def rank_source_work(space: DiscriminantSpace, earlier: int, later: int) -> tuple[int, int]:
    """Rank the work `earlier` by distance to `later`, among all earlier works by other artists.

    Returns
    -------
    rank : int
        1 for the nearest.
    candidate_count : int
        The number of works ranked.
    """
    timeline = space.timeline
    candidates = np.flatnonzero(timeline.end < timeline.start[later])
    is_related = has_shared_artist(
        timeline.artist_indices, candidates, np.full_like(candidates, later)
    )
    candidates = candidates[~is_related]
    distances = compute_pair_distances(space.points, candidates, np.full_like(candidates, later))
    return int((distances < distances[candidates == earlier]).sum()) + 1, len(candidates)


def find_best_matches(
    space: DiscriminantSpace, sources: IntArray, targets: IntArray, *, require_earlier: bool = True
) -> tuple[IntArray, IntArray]:
    """Find the nearest source work for each target work.

    Parameters
    ----------
    space : DiscriminantSpace
        Supplies the points and the dates.
    sources, targets : ndarray of int
        Work indices.
    require_earlier : bool
        Consider only sources that are certainly earlier, and omit a target that has none.

    Returns
    -------
    matched_sources, matched_targets : ndarray of shape (pairs,)
        Work indices of the pairs, nearest pair first.
    """
    nearest = _find_nearest_sources(space, sources, targets, require_earlier=require_earlier)
    earlier, later = nearest[nearest >= 0], targets[nearest >= 0]
    order = np.argsort(compute_pair_distances(space.points, earlier, later), kind="stable")
    return earlier[order], later[order]


def match_artist_pairs(
    space: DiscriminantSpace,
    works_by_artist: Sequence[IntArray],
    sources: IntArray,
    targets: IntArray,
) -> tuple[IntArray, IntArray, IntArray]:
    """Apply `find_best_matches` to the works of the artists ``sources[i]`` and ``targets[i]``.

    All the targets of one source are searched together.

    Returns
    -------
    pair_indices, earlier, later : ndarray of shape (matches,)
        The index i and the two work indices of each match, sorted by i and then nearest first.
    """
    target_works = [works_by_artist[target] for target in targets.tolist()]
    later = np.concatenate([np.empty(0, int), *target_works])
    pair_indices = np.repeat(np.arange(len(targets)), list(map(len, target_works)))
    earlier = np.empty_like(later)
    for source, rows in pd.Series(later).groupby(sources[pair_indices]).indices.items():
        earlier[rows] = _find_nearest_sources(space, works_by_artist[source], later[rows])
    pair_indices, earlier, later = np.array([pair_indices, earlier, later])[:, earlier >= 0]
    order = np.lexsort((compute_pair_distances(space.points, earlier, later), pair_indices))
    return pair_indices[order], earlier[order], later[order]


def _find_nearest_sources(
    space: DiscriminantSpace, sources: IntArray, targets: IntArray, *, require_earlier: bool = True
) -> IntArray:
    """Return the nearest of the works `sources` to each of `targets`, or -1 if none is allowed."""
    timeline, points = space.timeline, space.points
    candidates, nearest = points[sources], np.empty(len(targets), int)
    half_squared_norms = np.square(candidates).sum(axis=1) / 2
    for start in range(0, len(targets), _TARGET_BATCH_SIZE):
        rows = slice(start, start + _TARGET_BATCH_SIZE)
        batch = targets[rows]
        is_allowed = (timeline.end[sources] < timeline.start[batch, None]) | (not require_earlier)
        keys = np.where(is_allowed, half_squared_norms - points[batch] @ candidates.T, np.inf)
        nearest[rows] = np.where(is_allowed.any(axis=1), sources[keys.argmin(axis=1)], -1)
    return nearest


def list_supporting_layers(layer_percentiles: pd.DataFrame, threshold: float) -> list[list[str]]:
    """List, per row of `layer_percentiles`, the columns that reach `threshold`, highest first."""
    values = layer_percentiles.to_numpy()
    names = layer_percentiles.columns.to_numpy(object)[np.argsort(-values, axis=1, kind="stable")]
    counts = (values >= threshold).sum(axis=1)
    return [row[:count] for row, count in zip(names.tolist(), counts.tolist(), strict=True)]
