"""A repeated ingest applies what changed in the catalogue, and keeps what changed in the graph."""

import json

import pytest

from vasari.errors import CatalogueError, VasariError
from vasari.graph.entry_serialization import compute_format_1_digest
from vasari.graph.works import read_stored_works

HEADER = "file,artist,title,date,style,shelf"
ROW = "a.jpg,Ida Elm,Ferry,1900,Realism,s1"
READ_WORK = "MATCH (w:Artwork) RETURN w.artist, w.title, w.year, w.style, w.shelf"
READ_STYLES = "MATCH (:Artwork)-[e]->(s:Style) RETURN type(e), s.name, e.note ORDER BY s.name"


@pytest.fixture(params=["current format", "format 1"])
def ingest_rows(request, empty_workspace, write_directory, run_query):
    """A function that ingests a catalogue of one work, and returns the row of its outcome."""

    def convert_to_format_1():
        [stored] = read_stored_works(empty_workspace._session.graph)
        [[baseline]] = run_query("MATCH (i:Image) RETURN i.baseline")
        work_credits = [credit for credit, _ in stored.credits]
        digest = compute_format_1_digest(json.loads(baseline), True, work_credits)
        run_query("MATCH (i:Image) SET i.entry = $text REMOVE i.baseline, i.fields", text=digest)

    def ingest(*lines, **options):
        directory = write_directory("images", *lines, pictures={"a.jpg": 0})
        outcome = empty_workspace.ingest(directory, **options).iloc[0].dropna()
        if request.param == "format 1" and outcome["outcome"] == "added":
            convert_to_format_1()
        return outcome

    return ingest


def test_ingest_keeps_corrections_when_other_cells_change(ingest_rows, run_query):
    ingest_rows(HEADER, ROW)
    run_query("MATCH (w:Artwork) SET w.title = 'Mine', w.artist = 'I. Elm' REMOVE w.shelf")
    outcome = ingest_rows(HEADER, "a.jpg,Ida Elm,Ferry,1905,Cubism,s1")
    assert outcome["outcome"] == "updated"
    assert "problem" not in outcome
    assert run_query(READ_WORK) == [["I. Elm", "Mine", 1905, "Cubism", None]]
    assert run_query(READ_STYLES) == [["IN_STYLE", "Cubism", None]]


def test_ingest_reports_conflict_until_both_sides_agree(ingest_rows, run_query):
    ingest_rows(HEADER, ROW)
    run_query("MATCH (w:Artwork) SET w.title = 'Mine'")
    edited_row = "a.jpg,Ida Elm,Barge,1905,Cubism,s1"
    for _ in range(2):
        problem = ingest_rows(HEADER, edited_row)["problem"]
        assert problem.count("conflict") == 1
        assert "title is 'Mine'" in problem
        assert "'Barge'" in problem
        assert run_query(READ_WORK) == [["Ida Elm", "Mine", 1905, "Cubism", "s1"]]
    run_query("MATCH (w:Artwork) SET w.title = 'Barge'")
    assert "problem" not in ingest_rows(HEADER, edited_row)
    ingest_rows(HEADER, ROW)
    assert run_query(READ_WORK) == [["Ida Elm", "Ferry", 1900, "Realism", "s1"]]


def test_ingest_keeps_whole_date_on_conflict(ingest_rows, run_query):
    ingest_rows("file,date", "a.jpg,1900-1910")
    run_query("MATCH (w:Artwork) SET w.year = 1902")
    assert "conflict" in ingest_rows("file,date", "a.jpg,1950")["problem"]
    read_date = "MATCH (w:Artwork) RETURN w.date, w.year_from, w.year, w.year_to"
    assert run_query(read_date) == [["1900-1910", 1900, 1902, 1910]]


def test_ingest_keeps_values_of_absent_columns(ingest_rows, run_query):
    ingest_rows(
        f"{HEADER},year,artist bio,qualifier,exclude,crop",
        "a.jpg,Ida Elm,Ferry,1900-1910,Realism,s1,1902,1860-1930,workshop of,yes,0 0 0.9 0.9",
    )
    read_all = (
        "MATCH (a:Artist)-[credit]->(w)-[:IN_STYLE]->(s), (w)-[:HAS_IMAGE]->(i) "
        "RETURN properties(a), type(credit), properties(w), s.name, i.crop"
    )
    expected = run_query(read_all)
    for lines in (
        ("file,artist,year", "a.jpg,Ida Elm,1902"),
        ("file,title", "a.jpg,Ferry"),
        ("file,artist,date", "a.jpg,Ida Elm,1900-1910"),
        ("file,exclude", "a.jpg,yes"),
    ):
        assert ingest_rows(*lines)["outcome"] == "unchanged"
        assert run_query(read_all) == expected


def test_ingest_clears_values_of_empty_cells(ingest_rows, run_query):
    ingest_rows(HEADER, ROW)
    ingest_rows(HEADER, "a.jpg,,Ferry,,,")
    assert run_query(READ_WORK) == [[None, "Ferry", None, None, None]]
    assert run_query("MATCH (node:Artist|Style) RETURN node") == []


def test_ingest_applies_qualifier_removed_from_artist_cell(ingest_rows, run_query):
    ingest_rows("file,artist", "a.jpg,Workshop of Ida Elm")
    run_query("MATCH ()-[credit:ASSOCIATED_WITH]->() SET credit.note = 'mine'")
    ingest_rows("file,artist", "a.jpg,Ida Elm")
    read_credits = "MATCH (:Artist)-[credit]->() RETURN type(credit), properties(credit)"
    assert run_query(read_credits) == [["CREATED", {"note": "mine"}]]


def test_ingest_keeps_annotated_style_and_its_edge(ingest_rows, run_query):
    ingest_rows(HEADER, ROW)
    run_query(
        "MATCH (w)-[edge:IN_STYLE]->() SET edge.note = 'early' "
        "CREATE (w)-[:IN_STYLE]->(:Vasari:Style {id: 'style:Tonal', name: 'Tonal'})"
    )
    ingest_rows(HEADER, ROW.replace("Realism", "Cubism"))
    assert run_query(READ_STYLES) == [
        ["IN_STYLE", "Cubism", None],
        ["FORMER_IN_STYLE", "Realism", "early"],
        ["IN_STYLE", "Tonal", None],
    ]
    run_query("MATCH (style:Style {name: 'Cubism'}) SET style.note = 'mine'")
    ingest_rows(HEADER, ROW)
    assert run_query(READ_STYLES) == [["IN_STYLE", "Realism", "early"], ["IN_STYLE", "Tonal", None]]
    assert run_query("MATCH (style:Style {name: 'Cubism'}) RETURN style.note") == [["mine"]]


def test_ingest_stores_oversized_values(ingest_rows, run_query):
    text, number = "long " * 4000 + "end", str(10**30)
    lines = (f"file,title,style,collection,size,{text}", f"a.jpg,{text},{text},{text},{number},x")
    assert ingest_rows(*lines)["outcome"] == "added"
    assert ingest_rows(*lines)["outcome"] == "unchanged"
    assert run_query(
        "MATCH (s:Style)<--(w)-->(c:Collection) RETURN w.style, s.name, c.name, w.size"
    ) == [[text, text, text, number]]


def test_ingest_keeps_columns_and_catalogue_of_renamed_directory(
    empty_workspace, write_directory, run_query
):
    directory = write_directory("project/images", pictures={"a.jpg": 0})
    catalogue = write_directory("project", "file,Xa,Xd", "a.jpg,Ida Elm,1900") / "catalogue.csv"
    empty_workspace.ingest(directory, catalogue, columns={"artist": "Xa", "date": "Xd"})
    moved = directory.parent.rename(directory.parent.with_name("moved"))
    write_directory("moved", "file,Xa,Xd", "a.jpg,Ida Elm,1905")
    empty_workspace.ingest(moved / "images")
    read_work = "MATCH (w:Artwork) RETURN w.artist, w.year, w.Xa"
    assert run_query(read_work) == [["Ida Elm", 1905, None]]
    write_directory("moved", "file,Xa", "a.jpg,Oda Fir")
    empty_workspace.ingest(moved / "images")
    assert run_query(read_work) == [["Oda Fir", 1905, None]]
    with pytest.raises(CatalogueError, match="no column 'Xd'"):
        empty_workspace.ingest(moved / "images", columns={"date": "Xd"})


@pytest.mark.parametrize(
    ("year", "message"), [(1800, "1800, outside its range"), ("c. 1800", "must be an integer")]
)
def test_invalid_year_gives_one_line_that_names_work(
    empty_workspace, write_directory, run_query, caplog, year, message
):
    directory = write_directory("images", HEADER, ROW, pictures={"a.jpg": 0})
    empty_workspace.ingest(directory)
    run_query("MATCH (w:Artwork) SET w.year = $year", year=year)
    assert message in caplog.text
    assert empty_workspace.ingest(directory)["outcome"].tolist() == ["unchanged"]
    assert not empty_workspace.status().empty
    with pytest.raises(VasariError, match=rf"^a\.jpg \(w\w+\) .*{message}.*\.$"):
        empty_workspace.analyze()
