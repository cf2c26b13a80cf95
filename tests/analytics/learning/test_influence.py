import numpy as np
import pytest

from vasari.analytics.learning.artist_features import ArtistFeatures

torch = pytest.importorskip("torch", reason="the learn extra is not installed")
influence = pytest.importorskip("vasari.analytics.learning.influence")

ARTIST_COUNT, SCHOOL_COUNT = 90, 6


@pytest.fixture(scope="module")
def artists():
    rng = np.random.default_rng(0)
    times = np.sort(rng.uniform(1850, 1950, ARTIST_COUNT))
    schools = np.arange(ARTIST_COUNT) % SCHOOL_COUNT
    centroids = np.eye(12)[schools] + rng.normal(size=(ARTIST_COUNT, 12)) / 8
    centroids[:SCHOOL_COUNT] = rng.normal(size=(SCHOOL_COUNT, 12))
    centroids /= np.linalg.norm(centroids, axis=1, keepdims=True)
    work_counts = rng.integers(1, 30, ARTIST_COUNT)
    return ArtistFeatures(times - 10, times + 10, times, work_counts, [centroids])


@pytest.fixture(scope="module")
def edges():
    """Members of a school resemble each other, and follow a master whom they do not resemble."""
    followers = np.arange(SCHOOL_COUNT, ARTIST_COUNT - SCHOOL_COUNT)
    return np.column_stack([[followers % SCHOOL_COUNT, followers], [10, 11], [11, 10]])


def test_split_edges_excludes_test_artists_from_training(edges):
    tested = []
    for train_edges, test_edges in influence.split_edges(edges, ARTIST_COUNT, seed=0):
        assert not {*test_edges[1]} & {*train_edges.ravel()}
        tested += map(tuple, test_edges.T)
    assert sorted(tested) == sorted(map(tuple, edges.T))


def test_source_ranker_ignores_edges_into_target(artists, edges):
    def score_sources(documented_edges):
        ranker = influence.SourceRanker(artists, documented_edges, "network").requires_grad_(False)
        ranker.message_weights += 1
        return ranker(torch.tensor([40]))

    torch.testing.assert_close(score_sources(edges), score_sources(edges[:, edges[1] != 40]))
    assert not torch.allclose(score_sources(edges), score_sources(edges[:, edges[1] != 46]))


def test_evaluate_split_network_beats_models_without_attention(artists, edges):
    split = next(influence.split_edges(edges, ARTIST_COUNT, seed=0))
    scores = influence.evaluate_split(artists, *split, seed=0).mean()
    assert scores["network"] > 0.85
    assert scores["network"] > 1.3 * scores[["blind", "linear", "linear with fame"]].max()


def test_predict_links_returns_undocumented_possible_pairs(artists, edges):
    links = influence.predict_links(artists, edges, seed=0)
    pairs = links[["source", "target"]].to_numpy()
    assert not {*map(tuple, pairs)} & {*map(tuple, edges.T)}
    assert artists.can_influence(*pairs.T).all()
    assert links.groupby("target")["score"].sum().max() <= 1 + 1e-6
    undocumented = links[(links["target"] >= ARTIST_COUNT - SCHOOL_COUNT) & (links["rank"] == 1)]
    assert undocumented["source"].tolist() == list(range(SCHOOL_COUNT))
