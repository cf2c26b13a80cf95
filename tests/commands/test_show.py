import pytest

from vasari.commands.show import read_work_details
from vasari.demo.ground_truth import LINEAGE
from vasari.errors import NotFound
from vasari.session.lookup import find_artist


@pytest.fixture(scope="module")
def top_work(demo_workspace):
    return demo_workspace.rank(top=1).iloc[0]


def test_show_accepts_id_file_path_or_words(demo_workspace, top_work):
    words = f"{top_work['title']} {top_work['artist'].split()[-1]} {top_work['year']}".upper()
    path = str(demo_workspace.folder / "demo-paintings" / top_work["file"])
    for name in (top_work["id"], top_work["file"], path, words):
        assert set(demo_workspace.show(name)["id"]) == {top_work["id"]}


def test_show_rejects_ambiguous_or_unknown_name(demo_workspace, top_work):
    with pytest.raises(NotFound, match=r"could be any of \d+ works(.|\n)*  w[0-9a-f]{11}"):
        demo_workspace.show(f"{top_work['artist']} No.")
    with pytest.raises(NotFound, match="No work"):
        demo_workspace.show("'}) DETACH DELETE work //")


def test_find_artist_accepts_partial_name_and_suggests_spelling(demo_workspace):
    graph, name = demo_workspace._session.graph, LINEAGE[0]
    assert find_artist(graph, name.split()[-1].lower())["name"] == name
    with pytest.raises(NotFound, match=f"Did you mean {name}"):
        find_artist(graph, name.replace("Generated", "Genrated"))


def test_show_hides_only_rank_intervals_among_stability_properties(empty_workspace):
    empty_workspace.query(
        "CREATE (:Vasari:Artwork {id: 'w1', file: 'a.jpg', pigment_stability_rating: 'low', "
        "stability_creativity: [1, 2]})-[:HAS_IMAGE]->(:Vasari:Image {path: '/a.jpg'})",
        write=True,
    )
    properties, _ = read_work_details(empty_workspace._session, "w1")
    assert [name for name in properties if "stability" in name] == ["pigment_stability_rating"]


def test_show_keeps_catalogue_column_named_region(empty_workspace):
    empty_workspace.query(
        "CREATE (w:Vasari:Artwork {id: 'w1', file: 'a.jpg', region: 'Flanders'})"
        "-[:HAS_IMAGE]->(:Vasari:Image {path: '/a.jpg'}), "
        "(w)-[:HAS_REGION]->(:Vasari:Region {rank: 1})",
        write=True,
    )
    rows = empty_workspace.show("w1")
    assert rows[["catalogue_region", "region"]].to_numpy().tolist() == [["Flanders", 1]]
