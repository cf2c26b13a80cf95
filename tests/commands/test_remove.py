import shutil

import pandas as pd
import pytest

from tests.assertions import (
    assert_snapshots_equal,
    edit_catalogue,
    get_ids_by_file,
    query_scalar,
    take_graph_snapshot,
)
from tests.museums import format_met_csv, make_met_row, write_file, write_images
from vasari.errors import NotFound, VasariError
from vasari.ingest.museums.builders import build_person

CATALOGUE = """\
file,artist,title,date,style
oak.png,Aleida Brink,The Herring Seller,1640,Baroque
cloak.png,Aleida Brink,Skaters at Dusk,1645,Baroque
0.png,Pieter Berg,Portrait of an unknown man,1650,Tonalism
1.png,Greta Lindberg,Untitled,1950,Modernism
2.png,Greta Lindberg,Untitled,1951,Modernism
3.png,Joris Veen,Ferry at Gouda,1665,Baroque
"""
FILES = [line.partition(",")[0] for line in CATALOGUE.splitlines()[1:]]
ANNOTATE_GRAPH = """
    MATCH (work:Artwork)
    CREATE (:Exhibition {name: work.file})-[:SHOWS {room: 4}]->(work)
    SET work:Favourite, work.seen = date('2020-02-03'), work.tags = ['a', 'b']
    WITH count(*) AS work_count
    MATCH (oak:Artwork {file: 'oak.png'}), (portrait:Artwork {file: '0.png'})
    CREATE (oak)-[:SIMILAR_TO]->(portrait), (oak)-[:MENTIONS]->(oak)
    WITH work_count
    MATCH ()-[edge:!IN_LAYER]->()
    SET edge.note = type(edge)
"""


@pytest.fixture
def directory(tmp_path):
    write_images(tmp_path / "images", FILES)
    return write_file(tmp_path / "images" / "catalogue.csv", CATALOGUE).parent


@pytest.fixture
def workspace(empty_workspace, directory):
    empty_workspace.ingest(directory)
    yield empty_workspace
    for table in empty_workspace.folder.glob("*.csv"):
        table.unlink()


def list_files(workspace):
    return sorted(get_ids_by_file(workspace))


def list_thumbnails(workspace):
    return sorted(path.name for path in workspace.folder.glob("thumbnails/*/*.jpg"))


def count_matches(workspace, pattern):
    return query_scalar(workspace, f"MATCH {pattern} RETURN count(*)")


def take_snapshot(workspace):
    snapshot = take_graph_snapshot(workspace)
    del snapshot["vasari:analysis",]
    return snapshot


def test_remove_requires_a_condition_and_dry_run_removes_nothing(workspace):
    with pytest.raises(VasariError, match="Name the works"):
        workspace.remove()
    with pytest.raises(VasariError, match="cannot be combined with `purge`"):
        workspace.remove(undo=True, purge=True)
    listed_works = workspace.remove(artist="Aleida Brink", dry_run=True)
    assert list(listed_works["file"]) == ["cloak.png", "oak.png"]
    assert workspace.remove(artist="aleida  brink").equals(listed_works)
    assert count_matches(workspace, "(:Artist {name: 'Aleida Brink'})") == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"works": "unknown.png"}, "full title.$"),
        ({"works": "herring"}, "Did you mean:\n.*The Herring Seller"),
        ({"works": "elsewhere/oak.png"}, "Did you mean:\n.*The Herring Seller"),
        ({"works": "Untitled"}, "any of 2 works"),
        ({"works": ["oak.png", "ferry"]}, "Ferry at Gouda"),
        ({"artist": "Berg"}, "Did you mean:\n  Pieter Berg\n  Greta Lindberg"),
        ({"artist": "Joris Ven"}, "Did you mean:\n  Joris Veen"),
    ],
)
def test_remove_suggests_inexact_names(workspace, arguments, message):
    with pytest.raises(NotFound, match=message):
        workspace.remove(**arguments)
    assert list_files(workspace) == sorted(FILES)


def test_remove_accepts_id_path_file_and_full_names(workspace, directory):
    names = [
        get_ids_by_file(workspace)["3.png"],
        str(directory / "0.png"),
        "oak.png",
        "skaters at dusk",
        "Greta Lindberg, Untitled, 1950",
    ]
    workspace.remove(names)
    assert list_files(workspace) == ["2.png"]


def test_repeated_remove_matches_nothing(workspace):
    workspace.remove("oak.png")
    with pytest.raises(NotFound, match="already been removed"):
        workspace.remove("oak.png")
    workspace.remove(artist="Pieter Berg")
    with pytest.raises(NotFound, match="No artist"):
        workspace.remove(artist="Pieter Berg")
    assert list_files(workspace) == ["1.png", "2.png", "3.png", "cloak.png"]


def test_lookup_never_splits_a_file_path_into_words(workspace):
    workspace.remove("oak.png")
    for name in ("unknown.png", "oak.png", "./unknown"):
        with pytest.raises(NotFound, match="has that file"):
            workspace.show(name)


@pytest.mark.parametrize("has_mount_point", [False, True])
def test_remove_missing_refuses_absent_directory(workspace, directory, has_mount_point):
    directory.rename(directory.with_name("unplugged"))
    if has_mount_point:
        write_file(directory / ".keep", "")
    with pytest.raises(VasariError, match="a drive may be disconnected"):
        workspace.remove(missing=True)
    assert list_files(workspace) == sorted(FILES)


def test_remove_missing_selects_deleted_files(workspace, directory):
    (directory / "oak.png").unlink()
    assert list(workspace.remove(missing=True)["file"]) == ["oak.png"]
    assert workspace.remove(missing=True).empty


def test_removed_work_is_hidden_and_undo_restores_the_graph(workspace, tmp_path):
    rows = [make_met_row(1, "The Herring Seller", 1640, Medium="Oil on wood")]
    workspace.link(write_file(tmp_path / "MetObjects.csv", format_met_csv(rows)))
    workspace.query(ANNOTATE_GRAPH, write=True)
    expected, thumbnails = take_snapshot(workspace), list_thumbnails(workspace)
    workspace.remove(artist="Aleida Brink")
    workspace.remove("0.png")

    for pattern in (
        "(:Artwork)",
        "(:Image)",
        "(:Favourite)",
        "()-[:SHOWS]->()",
        "()-[:CREATED]->()",
    ):
        assert count_matches(workspace, pattern) == 3
    assert count_matches(workspace, "(:Style {name: 'Tonalism'})") == 0
    assert count_matches(workspace, "(:!Region)-[:CONTRASTS_WITH]->()") == 0
    status = workspace.status().set_index("item")["value"]
    assert (status["works"], status["artists"], status["removed"]) == (3, 2, 3)
    assert status["regions"] == count_matches(workspace, "(:Artwork)-->(:Region)")
    workspace.export(tmp_path / "graph.graphml")
    assert "unknown man" not in (tmp_path / "graph.graphml").read_text(encoding="utf-8")

    assert list(workspace.remove(undo=True)["file"]) == ["0.png"]
    assert count_matches(workspace, "()-[:SIMILAR_TO]->()") == 0
    assert list(workspace.remove(undo=True)["file"]) == ["cloak.png", "oak.png"]
    assert workspace.remove(undo=True).empty
    assert_snapshots_equal(take_snapshot(workspace), expected)
    assert count_matches(workspace, "(:Exhibition)-[:SHOWS {room: 4}]->(:Favourite)") == 6
    assert list_thumbnails(workspace) == thumbnails


def test_undo_keeps_review_decision_on_artist(workspace):
    workspace.link_records([build_person("wikidata", ["Joris Veen"], uri="Q9003", birth=1630)])
    reject_link = "MATCH (a:Artist)-[link:SAME_AS]->(r) CREATE (a)-[:NOT_SAME_AS]->(r) DELETE link"
    workspace.query(reject_link, write=True)
    workspace.remove("3.png")
    workspace.remove(undo=True)
    assert count_matches(workspace, "(:Artist)-[:NOT_SAME_AS]->(:Record)") == 1
    assert count_matches(workspace, "(:Artist)-[:SAME_AS]->()") == 0


def test_undo_after_analysis_gives_the_earlier_scores(ingested_workspace):
    ingested_workspace.analyze()
    expected = ingested_workspace.rank("works", top=0)
    artist = expected["artist"][0]
    ingested_workspace.remove(artist=artist)
    ingested_workspace.analyze()
    assert artist not in set(ingested_workspace.rank("works", top=0)["artist"])
    ingested_workspace.remove(artist=artist, undo=True)
    ingested_workspace.analyze()
    pd.testing.assert_frame_equal(ingested_workspace.rank("works", top=0), expected)


def test_ingest_restores_removed_work(workspace, directory):
    workspace.query(ANNOTATE_GRAPH, write=True)
    expected = take_snapshot(workspace)
    workspace.remove("0.png")
    outcomes = workspace.ingest(directory).set_index("file")["outcome"]
    assert outcomes[outcomes != "unchanged"].to_dict() == {"0.png": "added"}
    assert_snapshots_equal(take_snapshot(workspace), expected)
    assert workspace.remove(undo=True).empty


def test_copy_of_removed_work_gets_another_id(workspace, directory, tmp_path):
    workspace.remove("0.png")
    (tmp_path / "other").mkdir()
    shutil.copy(directory / "0.png", tmp_path / "other" / "copy.png")
    workspace.ingest(tmp_path / "other")
    workspace.remove(undo=True)
    assert len(set(get_ids_by_file(workspace).values())) == 7


@pytest.mark.parametrize("removed_files", [["oak.png"], ["oak.png", "cloak.png"]])
def test_undo_follows_merged_artist(workspace, directory, tmp_path, removed_files):
    workspace.query("MATCH ()-[credit:CREATED]->(work) SET credit.note = work.file", write=True)
    workspace.remove(removed_files)
    for file in removed_files:
        (directory / file).unlink()
    overrides = write_file(tmp_path / "artists.csv", "spelling,artist\nAleida Brink,Joris Veen\n")
    workspace.ingest(directory, artists=overrides)
    workspace.remove(undo=True)
    rows = workspace.query(
        """
        MATCH (artist:Artist)-[credit]->(work:Artwork {file: 'oak.png'})
        RETURN artist.name, type(credit), credit.note, work.artist
        """
    )
    assert rows.to_numpy().tolist() == [["Joris Veen", "CREATED", "oak.png", "Joris Veen"]]
    assert count_matches(workspace, "(:Artist)") == 3


def test_undo_reuses_recreated_artist_and_style(workspace, directory):
    workspace.remove("0.png")
    (directory / "0.png").unlink()

    def reattribute_ferry(rows):
        rows.loc[rows["file"] == "3.png", ["artist", "style"]] = ["Pieter Berg", "Tonalism"]

    edit_catalogue(directory, reattribute_ferry)
    workspace.ingest(directory)
    workspace.remove(undo=True)
    pattern = (
        "(:Artist {id: 'pieter-berg'})-[:CREATED]->()-[:IN_STYLE]->(:Style {name: 'Tonalism'})"
    )
    assert count_matches(workspace, pattern) == 2
    assert count_matches(workspace, "(:VasariRemoved)") == 0


def test_purge_is_final_and_keeps_annotated_artist(workspace):
    workspace.query("MATCH (a:Artist {name: 'Joris Veen'}) SET a.note = 'mine'", write=True)
    workspace.remove("0.png")
    assert list(workspace.remove("3.png", purge=True)["file"]) == ["3.png"]
    assert list(workspace.remove(purge=True)["file"]) == ["0.png"]
    assert workspace.remove(undo=True).empty
    assert count_matches(workspace, "(:!Vasari)") == 0
    assert count_matches(workspace, "(:Artist {note: 'mine'})") == 1
    expected = sorted(f"{work_id}.jpg" for work_id in get_ids_by_file(workspace).values())
    assert list_thumbnails(workspace) == expected


def test_cli_removes_and_restores_without_prompt(workspace, run_cli):
    options = ("-w", workspace.folder, "--format", "csv")
    exit_code, _, stderr = run_cli("remove", "oak.png", *options)
    assert (exit_code, "vasari remove --undo" in stderr) == (0, True)
    exit_code, stdout, _ = run_cli("remove", "--undo", *options)
    assert (exit_code, "The Herring Seller" in stdout) == (0, True)
