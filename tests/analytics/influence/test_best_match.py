import numpy as np
import pytest

from vasari.analytics.influence.best_match import TEMPERATURE, BestMatcher, sample_careers
from vasari.analytics.scaling import normalize_rows
from vasari.analytics.timeline import Timeline


def compute_naive_similarity(points, timeline, sources, targets, require_earlier):
    best_cosines = []
    for target in targets:
        cosines = [
            float(points[source] @ points[target])
            for source in sources
            if not require_earlier or timeline.end[source] < timeline.start[target]
        ]
        best_cosines += [max(cosines)] if cosines else []
    if not best_cosines:
        return np.nan
    return TEMPERATURE * np.log(np.mean(np.exp(np.array(best_cosines) / TEMPERATURE)))


@pytest.mark.parametrize("require_earlier", [True, False])
def test_similarities_match_naive_reference(require_earlier):
    rng = np.random.default_rng(0)
    work_counts = [3, 150, 0, 1, 40, 7, 7]
    artists = np.repeat(np.arange(len(work_counts)), work_counts)
    starts = rng.integers(0, 15, len(artists)) + 10.0 * artists
    timeline = Timeline(starts, starts + rng.integers(0, 3, len(artists)), starts, artists[:, None])
    points = normalize_rows(rng.normal(size=(len(artists), 6))).astype(np.float32)
    works = [np.flatnonzero(artists == artist) for artist in range(len(work_counts))]
    targets = np.array([4, 1, 2, 0, 6])
    expected = [
        [
            compute_naive_similarity(points, timeline, sources, works[target], require_earlier)
            for sources in works
        ]
        for target in targets
    ]
    matcher = BestMatcher(points, timeline, works)
    actual = matcher.compute_similarities(targets, require_earlier=require_earlier)
    np.testing.assert_allclose(actual, expected, atol=1e-5)


def test_sample_careers_thins_only_prolific_artists_evenly_in_time():
    times = -np.arange(104.0)
    samples = sample_careers([np.arange(101), np.arange(101, 104)], times, max_total=8)
    assert [works.tolist() for works in samples] == [[100, 75, 50, 25, 0], [103, 102, 101]]
