from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.analytics.influence.builders import (
    make_influence_model,
    make_style,
    make_unrelated_works,
    make_works,
)
from vasari.analytics.influence.pruning import MAX_SOURCES

MASTER_AND_PUPIL = [
    *make_works("master", make_style(1), 1880),
    *make_works("pupil", make_style(1) + 0.5 * make_style(2), 1930),
]
ROWS = [*make_unrelated_works(), *MASTER_AND_PUPIL]


def index_by_names(table, model):
    names = [model.space.artist_ids[table[column]] for column in ("source", "target")]
    return table.drop(columns=["source", "target"]).set_index(names).sort_index()


def score_pairs(rows, make_custom_vector=None, **life_dates):
    model = make_influence_model(rows, make_custom_vector, **life_dates)
    return index_by_names(model.score_pairs(), model)


def select_links(rows, **life_dates):
    model = make_influence_model(rows, **life_dates)
    return index_by_names(model.select_links(), model)


def make_prolific_works(batch_count, artist):
    return [
        row
        for seed in range(batch_count)
        for row in make_works(artist, make_style(3), 1920, seed=seed)
    ]


def test_score_pairs_ranks_true_source_above_prolific_artist():
    sources = score_pairs(ROWS + make_prolific_works(12, "prolific")).xs("pupil", level=1)
    assert sources["prior"].idxmax() == "prolific"
    assert sources["resemblance"].idxmax() == sources["score"].idxmax() == "master"
    assert sources["prior"].sum() < 1
    assert sources["score"].sum() < 1


def test_score_pairs_work_count_raises_prior_but_not_resemblance():
    few, many = (
        score_pairs(ROWS + make_prolific_works(batch_count, "other")).loc["other", "pupil"]
        for batch_count in (1, 9)
    )
    assert many["prior"] > 1.5 * few["prior"]
    assert many["resemblance"] < few["resemblance"] + 0.3


def test_select_links_is_sparse_and_reports_years_and_layers():
    links = select_links(ROWS)
    link = links.loc["master", "pupil"]
    assert link["score"] == links["score"].max()
    assert 1930 <= link["year_from"] <= link["year_to"] <= 1937
    assert len(link["layers"]) > 12
    assert (link["works"], link["direction"]) == (8, "clear")
    assert link["lift"] == pytest.approx(link["score"] / link["prior"])
    assert link["lift"] > 5
    assert links.groupby(level=1).size().max() <= sum(MAX_SOURCES.values())
    assert len(links) < 0.2 * len(score_pairs(ROWS))


def test_score_pairs_includes_only_chronologically_possible_pairs():
    twin = make_works("twin", make_style(1), 1884)
    vague = make_works("vague", make_style(1), 1880, 1)[0] | {"year_from": 1870, "year_to": 1890}
    pairs = score_pairs([*ROWS, *twin, vague]).index
    assert {("master", "twin"), ("twin", "master"), ("vague", "pupil")} <= set(pairs)
    assert not {("pupil", "master"), ("master", "vague"), ("vague", "master")} & set(pairs)
    assert ("master", "master") not in pairs


def test_select_links_marks_direction_of_overlapping_careers_unclear():
    links = select_links(ROWS + make_works("twin", make_style(1), 1881))
    assert links.loc["master", "twin"]["direction"] == "unclear"
    assert links.loc["twin", "master"]["direction"] == "unclear"
    assert links.loc["master", "pupil"]["direction"] == "clear"


def test_select_links_finds_source_of_one_phase_of_career():
    rows = [
        *make_unrelated_works(),
        *make_works("master", make_style(1), 1880),
        *make_works("pupil", make_style(1), 1930, 3),
        *make_works("pupil", make_style(2), 1933, 30),
    ]
    assert score_pairs(rows).xs("pupil", level=1)["score"].idxmax() == "master"
    assert select_links(rows).loc["master", "pupil"]["year_from"] == 1930


def test_shared_facts_raise_odds_but_neither_resemblance_nor_prior():
    model = make_influence_model(ROWS)
    facts = pd.DataFrame(
        {
            "nationalities": [("French",), ("french",), ("Dutch",)],
            "places": [("Zürich", "Rome"), ("Paris", "Zurich"), ("Paris",)],
        },
        ["master", "pupil", "crowd 3"],
    )
    informed = replace(model, artists=facts)
    before = index_by_names(model.score_pairs(), model).xs("pupil", level=1)
    after = index_by_names(informed.add_shared_facts(informed.score_pairs()), model)
    after = after.xs("pupil", level=1)
    ratios = after["score"] / before["score"]
    factors = ratios[["master", "crowd 3", "crowd 4"]] / ratios["crowd 5"]
    assert factors.tolist() == pytest.approx([np.e**2, np.e, 1])
    pd.testing.assert_frame_equal(after[["resemblance", "prior"]], before[["resemblance", "prior"]])
    shared = after[["shared_nationalities", "shared_places"]]
    assert shared.loc["master"].tolist() == [["french"], ["Zurich"]]
    assert shared.loc["crowd 3"].tolist() == [[], ["Paris"]]


def test_influence_model_ignores_work_dated_after_death():
    rows = ROWS + make_works("master", make_style(1), 1960, 1)
    assert ("pupil", "master") in select_links(rows).index
    assert ("pupil", "master") not in score_pairs(rows, master=(1850, 1890)).index
    assert ("master", "pupil") in select_links(rows, master=(1850, 1890), pupil=(1900, None)).index


def test_score_pairs_is_invariant_to_row_order():
    pd.testing.assert_frame_equal(score_pairs(ROWS), score_pairs(ROWS[::-1]), rtol=1e-3, atol=1e-4)


def test_score_pairs_finds_source_visible_only_in_custom_layer():
    rows = [
        *make_unrelated_works(),
        *make_works("master", make_style(1), 1880),
        *make_works("pupil", make_style(2), 1930),
    ]
    rng = np.random.default_rng(0)

    def make_custom_vector(row):
        artist = row["artists"][0].replace("pupil", "master")
        style = np.random.default_rng(list(artist.encode())).normal(size=30)
        return style + rng.normal(size=30) / 2

    without_layer, with_layer = score_pairs(rows), score_pairs(rows, make_custom_vector)
    assert without_layer.xs("pupil", level=1)["resemblance"].idxmax() != "master"
    assert with_layer.xs("pupil", level=1)["resemblance"].idxmax() == "master"


def test_score_pairs_gives_noise_layer_negligible_weight():
    rng = np.random.default_rng(0)
    without_noise, with_noise = score_pairs(ROWS), score_pairs(ROWS, lambda _: rng.normal(size=100))
    assert without_noise["resemblance"].corr(with_noise["resemblance"]) > 0.99


@pytest.mark.parametrize("artists", [[], ["solo"]])
def test_influence_model_has_no_pairs_without_two_artists(artists):
    model = make_influence_model([row | {"artists": artists} for row in make_unrelated_works(4)])
    assert model.score_pairs().empty
    assert model.select_links().empty


def test_score_pairs_ranks_artists_with_one_work_each():
    rows = [*MASTER_AND_PUPIL, *make_unrelated_works(6)]
    rows = [row | {"artists": [f"artist {index}"]} for index, row in enumerate(rows)]
    closest = score_pairs(rows).xs("artist 8", level=1)["resemblance"].idxmax()
    assert closest in {f"artist {index}" for index in range(8)}
