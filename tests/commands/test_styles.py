"""Questions about styles, and the figure and the constraints of `path`, on the demo."""

import io

import pandas as pd
import pytest
from matplotlib.text import Text

from scripts.api_reference import parse_docstring
from vasari.demo.ground_truth import LINEAGE, PAINTERS
from vasari.errors import NotFound, TooLittleData, VasariError

GRIDS, WINDOWS, TILES, VEILS = LINEAGE


def assert_columns_documented(method, rows):
    returns = parse_docstring(method)[1]["Returns"]
    assert [column for column in rows if f"`{column}`" not in returns] == []


def test_rank_styles_groups_the_scores_of_works(demo_workspace):
    styles, works = demo_workspace.rank("styles"), demo_workspace.rank("works")
    assert_columns_documented(demo_workspace.rank, styles)
    assert styles["creativity"].is_monotonic_decreasing
    styles = styles.set_index("style")
    assert styles["works"].to_dict() == works["style"].value_counts().to_dict()
    assert styles.loc["Divisions", ["artists", "leading_artist"]].tolist() == [4, GRIDS]
    assert styles.loc["Gesture", "creativity"] > styles.loc["Copies", "creativity"]
    early = demo_workspace.rank("styles", years="-1920", by="influence_raw", top=2)
    assert len(early) == 2
    assert early["year_to"].max() <= 1920
    assert early["influence_raw"].between(early["low"], early["high"]).all()
    assert demo_workspace.rank("styles", years=1200).empty


def test_influences_of_style_count_stored_links_and_find_copied_styles(demo_workspace):
    rows = demo_workspace.influences(style="copies")
    assert_columns_documented(demo_workspace.influences, rows)
    stored = demo_workspace.query(
        "MATCH (a:Artwork)-[:MAY_HAVE_INFLUENCED]->(b) WHERE (a.style = 'Copies') <> "
        "(b.style = 'Copies') RETURN a.style, b.style, count(*)"
    )
    linked = rows.loc[rows["links"] > 0, ["influencer", "influenced", "links"]]
    assert set(linked.itertuples(index=False)) == set(stored.itertuples(index=False))
    copied = {painter.style for painter in PAINTERS if painter.name in PAINTERS[-1].follows}
    late = demo_workspace.influences(style="copies", years="1948-", top=2)
    assert set(late.query("relation == 'source'")["influencer"]) == copied


@pytest.mark.parametrize(
    ("options", "error_class", "message"),
    [
        ({"style": "Copis"}, NotFound, "Did you mean Copies"),
        ({"style": "copies", "years": 1800}, TooLittleData, "No scored work of Copies"),
        ({"style": "copies", "all_pairs": True}, VasariError, "leave out it or `style`"),
        ({"style": ["copies", "flight"]}, VasariError, "must name one style"),
    ],
)
def test_influences_of_style_rejects_invalid_options(demo_workspace, options, error_class, message):
    with pytest.raises(error_class, match=message):
        demo_workspace.influences(**options)


def test_path_between_styles_joins_their_works_of_given_years(demo_workspace):
    styles = demo_workspace.rank("works").set_index("id")["style"]
    steps = demo_workspace.path("orbits", "style:cop", years="-1960")
    paths = steps.groupby("path")
    assert len(paths) == 3
    assert set(styles[paths["influencer_id"].first()]) == {"Orbits"}
    assert set(styles[paths["influenced_id"].last()]) == {"Copies"}
    assert steps["influenced_year"].max() <= 1960


@pytest.mark.parametrize("target", [VEILS, "Veil No. 3"])
def test_path_passes_through_via_and_not_through_avoid(demo_workspace, target):
    column = "influenced" if target == VEILS else "influenced_artist"
    steps = demo_workspace.path(GRIDS, target, via=["windows", "tiles"])
    assert len(steps)
    for _, artists in steps.groupby("path")[column]:
        assert artists.tolist().index(WINDOWS) < artists.tolist().index(TILES)
    assert TILES not in set(demo_workspace.path(GRIDS, target, avoid="tiles")[column])


@pytest.mark.parametrize("target", [VEILS, "Veil No. 3"])
def test_path_stays_among_filtered_works(demo_workspace, target):
    where = [f"artist!={TILES}", "title!=Veil No. 3"]  # A work that is named as an end is exempt.
    expected = demo_workspace.path(GRIDS, target, avoid="tiles")
    assert not expected.equals(demo_workspace.path(GRIDS, target))
    assert demo_workspace.path(GRIDS, target, where=where).equals(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"via": "tiles", "avoid": "tiles"}, "`via` and `avoid` both name"),
        ({"avoid": "grids"}, "`avoid` names .*Grids, who is at one end"),
        ({"via": "veils"}, "`via` names .*Veils, who is at one end"),
        ({"via": "nobody"}, "No artist matches 'nobody'"),
        ({"years": 1950}, "neither end is a style"),
        ({"out": "lineage.gif"}, r"end its name in \.png"),
    ],
)
def test_path_rejects_invalid_constraints(demo_workspace, options, message):
    with pytest.raises(VasariError, match=message):
        demo_workspace.path(GRIDS, VEILS, **options)


def test_plot_path_draws_a_picture_and_a_name_for_each_artist(demo_workspace):
    steps = demo_workspace.path(GRIDS, VEILS, k=1)
    figure = demo_workspace.plot_path(steps)
    texts = {text.get_text().replace("\n", " ") for text in figure.findobj(Text)}
    assert len(figure.axes[0].images) == len(LINEAGE)
    assert {*LINEAGE, "computed resemblance"} <= texts
    with pytest.raises(VasariError, match="at least one row"):
        demo_workspace.plot_path(steps[:0])


def test_path_out_writes_figure_but_keeps_foreign_file(demo_workspace, run_cli, tmp_path):
    out, options = tmp_path / "lineage.svg", ("-k", 1, "-w", demo_workspace.folder)
    assert run_cli("path", VEILS, GRIDS, "--out", out, *options)[0] == 0
    assert not out.exists()
    out.write_text("notes")
    assert run_cli("path", GRIDS, VEILS, "--out", out, *options)[0] == 1
    assert out.read_text() == "notes"
    assert run_cli("path", GRIDS, VEILS, "--out", out, "--overwrite", *options)[0] == 0
    assert f"From {GRIDS} to {VEILS}" in out.read_text()


def test_show_artist_agrees_with_rank_and_influences(demo_workspace):
    rows = demo_workspace.show("windows")
    ranked = demo_workspace.rank("artists").set_index("artist").loc[WINDOWS]
    assert set(rows["id"]) == set(demo_workspace.rank(artist=WINDOWS)["id"])
    artist = rows.iloc[0]
    assert artist["artist_creativity"] == ranked["creativity"]
    assert artist["artist_creativity_rank"] == ranked["rank"]
    assert artist["artist_computed_sources"][0] == GRIDS
    assert TILES in artist["artist_computed_heirs"]
    assert "region" in demo_workspace.show(artist["title"])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("rank", "styles"), "90% interval"),
        (("influences", "--style", "copies"), "most from"),
        (("show", "windows"), "computed sources"),
    ],
)
def test_cli_prints_table_and_csv(demo_workspace, run_cli, arguments, expected):
    arguments = (*arguments, "-w", demo_workspace.folder)
    assert expected in run_cli(*arguments)[1]
    assert len(pd.read_csv(io.StringIO(run_cli(*arguments, "--format", "csv")[1]))) > 1
