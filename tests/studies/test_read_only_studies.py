"""The studies that store nothing, on the demo collection, whose history is known."""

import numpy as np
import pytest

from tests.studies.assertions import check_study
from vasari.errors import NotFound, TooLittleData, VasariError
from vasari.pipeline.layer_layout import get_layer_layout
from vasari.session.stored_analysis import StoredAnalysis

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def workspace(demo_workspace):
    return demo_workspace


def index_by_id(table, column):
    return table.set_index("id")[column].dropna().to_dict()


def test_network_matches_stored_scores_and_edges(workspace):
    study = check_study(workspace.study.network(layer="Colour", beta=[0.1, 0.9], style="divisions"))
    for beta, score in ((0.1, "influence"), (0.9, "originality")):
        expected = index_by_id(workspace.rank(by=score, layer="colour", style="divisions"), score)
        actual = index_by_id(study.table[study.table["beta"] == beta], "score")
        assert actual == pytest.approx(expected)
    stored = workspace.query("MATCH (a)-[e:SIMILAR_COLOUR]->(b) RETURN a.id, b.id, e.implication")
    plotted = study.details["edges"][["earlier", "later", "implication"]]
    assert 0 < len(plotted) < len(stored)
    assert set(plotted.itertuples(index=False)) <= set(stored.itertuples(index=False))


def test_context_scales_both_scores_to_mean_one(workspace):
    table = check_study(workspace.study.context("hills")).table
    assert table[["alone", "in_context"]].mean().tolist() == pytest.approx([1, 1])
    expected = index_by_id(workspace.rank(artist="hills"), "creativity_raw")
    assert index_by_id(table, "in_context_raw") == pytest.approx(expected)
    filtered_table = workspace.study.context("hills", artist="gardens").table
    assert filtered_table["alone"].equals(table["alone"])
    assert not np.allclose(filtered_table["in_context"], table["in_context"])


def test_evolution_matches_rank_until(workspace):
    table = check_study(workspace.study.evolution(step=20, by="influence", raw=True)).table
    slice_columns = [column for column in table if column.startswith("until_")]
    for column in (slice_columns[0], slice_columns[-1]):
        ranking = workspace.rank(by="influence", until=int(column.removeprefix("until_")))
        assert index_by_id(table, column) == pytest.approx(index_by_id(ranking, "influence_raw"))


@pytest.mark.parametrize("until", [None, 1935])
def test_multirank_matches_rank_at_default_setting(workspace, until):
    study = check_study(workspace.study.multirank(until=until))
    default_setting = "s == 1 and a == 0 and gamma == 1"
    weights = study.table.query(default_setting).set_index("layer")["weight"].to_dict()
    expected = workspace.rank("layers", until=until).set_index("layer")["weight"].to_dict()
    assert weights == pytest.approx(expected, abs=1e-6)
    top_ids = workspace.rank(by="multirank", until=until, top=5)["id"].tolist()
    assert study.details["works"].query(default_setting)["id"][:5].tolist() == top_ids


@pytest.mark.parametrize(("name", "key"), [("palette", "swatch"), ("shapes", "shape_class")])
def test_palette_and_shapes_count_selected_regions(workspace, name, key):
    regions = workspace.query(
        "MATCH ({style: 'Orbits'})-[:HAS_REGION]->(r) "
        "RETURN r.swatch AS swatch, r.shape_class AS shape_class, r.area AS area"
    )
    study = check_study(getattr(workspace.study, name)(style="orbits"))
    table = study.table.set_index(key).query("regions > 0")
    expected_shares = regions.groupby(key)["area"].sum() / regions["area"].sum()
    assert table["share"].to_dict() == pytest.approx(expected_shares.to_dict())
    assert table["regions"].to_dict() == regions[key].value_counts().to_dict()


def test_trends_projects_groups_into_one_space(workspace):
    study = check_study(workspace.study.trends(by="style", components=3, heat="style=Divisions"))
    assert study.table["group"].nunique() == 6
    assert (study.details["loadings"].set_index("feature").loc["compress_gif_x1"] > 0).all()
    works = study.details["works"]
    assert works["PC1"].equals(workspace.study.trends().details["works"]["PC1"])
    cells = study.details["heat"].query("component == 'PC2'")
    assert cells["mean"] @ cells["works"] == pytest.approx((works["style"] == "Divisions").sum())


def test_careers_matches_stored_resemblance(workspace):
    study = check_study(workspace.study.careers(min_works=12))
    ranking = workspace.rank("artists", by="resemblance").set_index("id").query("works >= 12")
    career_means = workspace.rank(by="resemblance").groupby("artist")["resemblance"].mean()
    expected = ranking["artist"].map(career_means)
    actual = study.table.set_index("artist_id")["resemblance"]
    assert actual.to_dict() == pytest.approx(expected.to_dict())
    assert study.details["curves"].eval("low <= resemblance <= high").all()


def test_map_groups_styles_and_caches_layout(workspace, monkeypatch):
    table = check_study(workspace.study.map()).table
    originals = table[table["style"] != "Copies"]
    points, styles = originals[["x", "y"]].to_numpy(), originals["style"].to_numpy()
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    assert (styles[nearest] == styles).mean() > 0.9
    monkeypatch.delattr("vasari.analytics.studies.umap.compute_umap_layout")
    analysis = StoredAnalysis(workspace._session)
    cached_x = dict(zip(analysis.ids, get_layer_layout(analysis, "combined")[:, 0], strict=True))
    assert index_by_id(table, "x").items() <= cached_x.items()


def test_predict_classifies_style_of_unseen_artists(workspace):
    study = check_study(workspace.study.predict("Style", layer="combined"))
    [scores] = study.details["scores"].to_dict("records")
    assert scores["balanced_accuracy"] > 3 * scores["chance"]
    assert (study.table.groupby("artist")["fold"].nunique() == 1).all()
    assert study.details["confusion"].iloc[:, 1:].sum(axis=None) == len(study.table)
    assert set(study.details["features"]["feature"]) == set(workspace.rank("layers")["layer"])


def test_predict_with_seen_artists_inflates_r2(workspace):
    unseen = workspace.study.predict("year")
    seen = check_study(workspace.study.predict("year", seen_artists=True))
    assert seen.highlights["r2"][0] > unseen.highlights["r2"][0] + 0.1
    assert "shared between folds" in workspace.study.predict("artist").summary


def test_timemachine_raises_influence_of_earlier_date_and_stores_nothing(workspace):
    ranking = workspace.rank()
    study = check_study(workspace.study.timemachine(artist="kites", to=1880))
    assert study.highlights.set_index("score")["share_gained"]["influence_raw"] > 0.7
    stored_scores = index_by_id(ranking, "creativity")
    expected = {work_id: stored_scores[work_id] for work_id in study.table["id"]}
    assert index_by_id(study.table, "creativity_before") == pytest.approx(expected)
    assert workspace.rank().equals(ranking)


def test_timemachine_to_same_year_preserves_score(workspace):
    work_id, year = workspace.query(
        "MATCH (w:Artwork) WHERE w.year_from = w.year_to RETURN w.id, w.year LIMIT 1"
    ).iloc[0]
    [row] = check_study(workspace.study.timemachine(work_id, to=year)).table.to_dict("records")
    assert row["creativity_after"] == pytest.approx(row["creativity_before"])


@pytest.mark.parametrize(
    ("name", "options", "error_class", "message"),
    [
        ("network", {"years": 1500}, TooLittleData, "the filters leave none"),
        ("network", {"beta": 2}, VasariError, "`beta` must be between 0 and 1, got 2"),
        ("network", {"beta": []}, VasariError, "`beta` must have 1 to 5 values, got 0"),
        ("network", {"colour": "stile"}, NotFound, "Did you mean .*style"),
        ("context", {"name": "discs"}, TooLittleData, "needs 10 dated works"),
        ("context", {"name": "hills", "artist": "hills"}, TooLittleData, "anyone else"),
        ("evolution", {"step": 500}, TooLittleData, "fewer than two slices"),
        ("evolution", {"step": 0}, VasariError, "`step` must cut .* got 0"),
        ("evolution", {"by": "multirank"}, VasariError, "`by` must be one of .* got 'multirank'"),
        ("multirank", {"until": 1875}, TooLittleData, "at least 20"),
        ("microstyles", {"artist": "discs"}, TooLittleData, "at least 20 works"),
        ("microstyles", {"within": 99}, NotFound, "microstyle with parts, got 99"),
        ("microstyles", {"tau2": 2}, VasariError, "`tau2` must be between 0 and 1, got 2"),
        ("trends", {"unit": "days"}, TooLittleData, "0 with a day"),
        ("trends", {"heat": "style"}, VasariError, "such as style="),
        ("trends", {"components": 7}, VasariError, "`components` must be between 1 and 6, got 7"),
        ("careers", {"min_works": 90}, TooLittleData, r"Try `min_works=\d+`"),
        ("map", {"layer": "nonesuch"}, NotFound, "no layer"),
        ("map", {"seed": -1}, VasariError, "`seed` must be"),
        ("predict", {"column": "title"}, TooLittleData, "needs two classes"),
        ("predict", {"column": "style", "log": True}, VasariError, "not a column of numbers"),
        ("predict", {"column": "year", "style": "divisions"}, TooLittleData, "needs 5 artists"),
        ("timemachine", {"to": 1900}, VasariError, "Name the works"),
        ("stability", {"draws": 1}, VasariError, "`draws` must be between 10 and 1000, got 1"),
    ],
)
def test_study_rejects_invalid_options_and_insufficient_data(
    workspace, name, options, error_class, message
):
    with pytest.raises(error_class, match=message):
        getattr(workspace.study, name)(**options)
