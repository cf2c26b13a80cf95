import numpy as np
import pytest

from tests.analytics.test_artist_scores import compute_naive_artist_score
from vasari.demo.ground_truth import LINEAGE
from vasari.errors import VasariError
from vasari.registry.scores import SCORES


@pytest.mark.parametrize("by", [*SCORES, "creativity_raw"])
def test_rank_is_sorted_and_matches_recomputed_scores(demo_workspace, by):
    stored, recomputed = demo_workspace.rank(by=by), demo_workspace.rank(by=by, until=3000)
    assert stored[by].is_monotonic_decreasing
    assert len(stored) > (120 if by == "precocity" else 140)
    np.testing.assert_allclose(recomputed[by], stored[by], atol=1e-6)


@pytest.mark.parametrize("by", ["creativity", "creativity_raw"])
@pytest.mark.parametrize("options", [{}, {"years": "1900-"}, {"what": "artists"}])
def test_rank_top_is_prefix_of_full_recomputed_ranking(demo_workspace, by, options):
    full, top = (demo_workspace.rank(by=by, beta=0.2, top=top, **options) for top in (None, 5))
    assert top["id"].tolist() == full["id"].tolist()[:5]


def test_rank_beta_and_layer_select_scores(demo_workspace):
    stored = demo_workspace.rank(by="originality", layer="Hue contrast")
    recomputed = demo_workspace.rank(beta=0.9, layer="hue_contrast")
    np.testing.assert_allclose(recomputed["creativity"], stored["originality"], atol=1e-9)
    assert stored["id"].tolist() != demo_workspace.rank(by="originality")["id"].tolist()


def test_rank_filters_do_not_change_scores(demo_workspace):
    full = demo_workspace.rank().set_index("id")
    filtered = demo_workspace.rank(artist=LINEAGE[1], years="1920s").set_index("id")
    expected = full[(full["artist"] == LINEAGE[1]) & full["year"].between(1920, 1929)]
    assert len(filtered) > 0
    assert filtered["creativity"].equals(expected["creativity"])


@pytest.mark.parametrize("what", ["works", "artists"])
def test_rank_returns_no_rows_if_filter_selects_no_work(demo_workspace, what):
    assert demo_workspace.rank(what, years=1500).empty


def test_rank_until_excludes_later_works(demo_workspace):
    full, early = demo_workspace.rank(), demo_workspace.rank(until=1930)
    assert set(early["id"]) == set(full["id"][full["year"] <= 1930])
    assert early["creativity_raw"].mean() == pytest.approx(1)


@pytest.mark.parametrize("filters", [{}, {"years": "1920s"}, {"artist": LINEAGE[:2]}])
def test_rank_artists_scores_and_shows_best_five_years(demo_workspace, filters):
    works, artists = demo_workspace.rank(**filters), demo_workspace.rank("artists", **filters)
    assert set(artists["artist"]) == set(works["artist"].dropna())
    for artist in artists.itertuples():
        career = works[works["artist"] == artist.artist]
        best = career[career["year"].between(artist.best_from, artist.best_to)]
        assert (artist.works, artist.best_works) == (len(career), len(best))
        assert artist.best_to - artist.best_from < 5
        expected = compute_naive_artist_score(career["year"], career["creativity"])
        assert artist.creativity == pytest.approx(expected)


@pytest.mark.parametrize("options", [{}, {"by": "influence_raw"}, {"beta": 0.2}])
def test_rank_per_artist_keeps_each_artists_best_works(demo_workspace, options):
    full = demo_workspace.rank(**options)
    expected = full[full["artist"].isna() | (full.groupby("artist").cumcount() < 2)][:25]
    limited = demo_workspace.rank(per_artist=2, top=25, **options)
    assert limited["id"].tolist() == expected["id"].tolist()
    assert limited["rank"].tolist() == list(range(1, 26))


def test_rank_discounts_works_with_few_regions(demo_workspace, monkeypatch):
    region_counts = demo_workspace.query(
        "MATCH (work:Artwork) RETURN work.id AS id, COUNT { (work)-[:HAS_REGION]->() } AS regions"
    ).set_index("id")["regions"]
    limit = region_counts.median()  # No demo painting has as few regions as the real limit.
    monkeypatch.setattr("vasari.analytics.region_discount.FULL_DISCOUNT_REGION_COUNT", limit)
    monkeypatch.setattr("vasari.analytics.region_discount.NO_DISCOUNT_REGION_COUNT", limit + 1)
    scores = demo_workspace.rank(layer="relations", beta=0.5).set_index("id")["creativity"]
    assert scores[region_counts[scores.index] <= limit].max() == 0 < scores.max()


def test_rank_layers_returns_multirank_weights(demo_workspace):
    stored, early = demo_workspace.rank("layers"), demo_workspace.rank("layers", until=1930)
    assert len(stored) == 25
    assert (stored["weight"].sum(), early["weight"].sum()) == pytest.approx((1, 1))
    assert not np.allclose(stored["weight"], early["weight"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"what": "museums"}, "`what` .* got 'museums'"),
        ({"what": "layers", "years": 1920}, "whole collection"),
        ({"what": "layers", "beta": 0.3}, "leave out `beta=0.3`"),
        ({"what": "layers", "layer": "area"}, "leave out `layer='area'`"),
        ({"what": "layers", "by": "influence"}, "leave out `by='influence'`"),
        ({"per_artist": 0}, "`per_artist` must be at least 1, got 0"),
        ({"what": "artists", "per_artist": 2}, "only to a ranking of works"),
        ({"by": "beauty"}, "no score 'beauty'"),
        ({"layer": "nope"}, "The layers are"),
        ({"layer": "area", "by": "multirank"}, "no multirank"),
        ({"beta": 2}, "`beta` must be between 0 and 1, got 2"),
        ({"beta": 0.2, "by": "influence"}, "requires `by='creativity'`, got `by='influence'`"),
        ({"until": 1700}, "at least 20"),
        ({"years": "soon"}, "as years"),
        ({"style": "zzz"}, "No style"),
    ],
)
def test_rank_rejects_invalid_options(demo_workspace, options, message):
    with pytest.raises(VasariError, match=message):
        demo_workspace.rank(**options)
