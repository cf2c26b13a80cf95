"""Holdings are stored by `link`, listed by `holdings` and removed by `unlink`."""

import json

import pandas as pd
import pytest

from tests.assertions import query_scalar
from tests.commands.artist_graph import create_artist_graph
from tests.museums import ingest_collection, write_file
from vasari.errors import VasariError
from vasari.graph.cookbook import load_recipes
from vasari.graph.user_queries import run_user_query
from vasari.ingest.museums.builders import build_maker, build_person, build_work

HEADER = "id,title,artist,date,medium,subjects,institution,url\n"
BRINK = "Aleida Brink (1610-1672)"
ROWS = [
    f"1,The Herring Seller,{BRINK},1640,Oil,fish|market,Town Hall,https://example.org/1\n",
    f"2,Dunes,{BRINK},1650,Chalk,Sea,Town Hall,https://example.org/2\n",
    f"3,Mill,{BRINK},1655,Oil,,Castle,\n",
    "4,Dunes,Follower of Aleida Brink,1690,Oil,sea,Town Hall,\n",
    "5,Quay,Veen (1630-1690),1660,Oil,sea,Town Hall,\n",
    "6,Teapot,Jan Ander,1800,Silver,,Town Hall,\n",
]
COUNT_QUERY = """
MATCH (i:Institution)-[:HOLDS]->(r:Record)-[c:CREDITED_TO]->(a:Artist)
RETURN i.name, a.name, coalesce(c.qualifier, ''), count(r)
"""
BRINK_COUNTS = [
    ["Castle", "Aleida Brink", "", 1],
    ["Town Hall", "Aleida Brink", "", 2],
    ["Town Hall", "Aleida Brink", "follower of", 1],
]


@pytest.fixture
def workspace(empty_workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("vasari.graph.holdings._BATCH_SIZE", 2)
    yield ingest_collection(empty_workspace, tmp_path / "images")
    for table in empty_workspace.folder.glob("*.csv"):
        table.unlink()


@pytest.fixture
def table_path(tmp_path):
    return write_file(tmp_path / "town.csv", HEADER + "".join(ROWS))


def query_rows(workspace, cypher):
    return sorted(workspace.query(cypher).to_numpy(dtype=object).tolist())


def count_elements(workspace):
    return query_rows(workspace, "RETURN COUNT { () }, COUNT { ()-->() }")


def test_holdings_follow_links_decisions_and_unlink(workspace, table_path, run_cli, tmp_path):
    initial_counts = count_elements(workspace)
    truncated = json.dumps([{"id": 7, "title": "Bay", "artist": BRINK}] * 3000)[:-9]
    report = workspace.link(write_file(tmp_path / "cut.json", truncated), table_path)
    assert len(report.failures) == 1
    assert report.sources[["source", "holdings"]].to_numpy().tolist() == [["town.csv", 4]]
    assert query_rows(workspace, COUNT_QUERY) == BRINK_COUNTS

    options = ("-w", workspace.folder, "--format", "json")
    _, stdout, stderr = run_cli("holdings", "brink", "veen", *options)
    rows = json.loads(stdout)
    assert [row["title"] for row in rows] == ["Mill", "The Herring Seller", "Dunes"]
    assert [bool(row["work_id"]) for row in rows] == [False, True, False]
    assert (rows[1]["subjects"], rows[1]["url"]) == (["fish", "market"], "https://example.org/1")
    assert "Not listed: 1 " in stderr
    assert "credited to Joris Veen" in stderr
    counts = workspace.holdings("brink", subject="SEA", counts=True)
    assert counts[["works", "associated"]].to_numpy().tolist() == [[1, 1]]
    assert len(workspace.holdings(associated=True)) == 4
    assert len(workspace.holdings(where={"title": "The Herring Seller"})) == 3
    assert workspace.holdings("brink", where={"artist": "Joris Veen"}).empty

    doubts = report.doubts[report.doubts["their_name"] == "Veen"]
    assert doubts["date"].tolist() == ["works of 1665"]
    for decision, titles in (("yes", ["Quay"]), ("no", [])):
        doubts.assign(decision=decision).to_csv(tmp_path / "decided.csv", index=False)
        workspace.link(tmp_path / "decided.csv")
        assert workspace.holdings("veen")["title"].tolist() == titles

    write_file(table_path, HEADER + "".join(ROWS).replace(f"Mill,{BRINK}", "Mill,Jan Ander"))
    workspace.link(table_path)
    assert query_rows(workspace, COUNT_QUERY) == BRINK_COUNTS[1:]
    assert query_scalar(workspace, "RETURN COUNT { ({name: 'Mill'}) }") == 0
    assert workspace.unlink("town.csv").sources.empty
    # Only the user's two decisions remain, each with its edge to the artist.
    assert query_scalar(workspace, "RETURN COUNT { (:Decision)--(:Artist) }") == 2
    assert count_elements(workspace) == [[count + 2 for count in initial_counts[0]]]


def test_holdings_keep_user_notes(workspace, table_path):
    workspace.link(table_path)
    workspace.query(
        "MATCH (i:Institution)-[h:HOLDS]->(r {title: 'Mill'})-[c:CREDITED_TO]->() "
        "MATCH (other:Record {uri: 'object/2'}) "
        "SET i.note = 'a', h.note = 'b', c.note = 'c', other.note = 'd', other.medium = 'Ink'",
        write=True,
    )
    notes_query = (
        "MATCH (n WHERE n.note IS NOT NULL) RETURN n.note AS note, "
        "[label IN labels(n) WHERE label <> 'Vasari'][0] AS kind "
        "UNION MATCH ()-[e WHERE e.note IS NOT NULL]->() RETURN e.note AS note, type(e) AS kind"
    )
    notes = [["a", "Institution"], ["b", "HOLDS"], ["c", "CREDITED_TO"], ["d", "Record"]]
    workspace.link(table_path)
    assert query_rows(workspace, notes_query) == notes
    assert "Ink" in set(workspace.holdings()["medium"])

    assert workspace.unlink("town.csv").sources.empty
    former_kinds = [kind for _, kind in query_rows(workspace, notes_query)]
    assert former_kinds == [
        *("FormerInstitution", "FORMER_HOLDS", "FORMER_CREDITED_TO", "FormerRecord")
    ]
    assert workspace.holdings().empty

    workspace.link(table_path)
    assert query_rows(workspace, notes_query) == notes
    assert query_rows(workspace, COUNT_QUERY) == BRINK_COUNTS


def test_link_prints_each_conflict_once(workspace, run_cli, tmp_path):
    text = "id,accession number,title,artist,medium,shelf\n1,12.7,Skaters,Aleida Brink,Chalk,4\n"
    paths = [write_file(tmp_path / name, text) for name in ("a.csv", "b.csv")]
    _, _, stderr = run_cli("link", *paths, "-w", workspace.folder)
    assert stderr.count("Conflict:") == 1
    assert "not Chalk (a.csv, b.csv)" in stderr
    assert "Columns of a.csv that were not used: shelf." in stderr
    _, _, stderr = run_cli("link", paths[0], "-w", workspace.folder)
    assert "Conflict:" not in stderr
    assert "All conflicts (2)" in stderr


def test_holdings_join_paths(empty_workspace):
    graph = empty_workspace._session.graph
    create_artist_graph(graph)
    subjects = {"Ada": ["sea"], "Bea": ["sea", "sky"], "Cy": ["Sea", "sky"], "Ed": ["ice"]}
    artist_ids = {name: [f"ulan:50000000{index}"] for index, name in enumerate(subjects)}
    works = [
        build_work(
            "hall",
            name,
            ["Bay"],
            makers=[build_maker(build_person("hall", [name], ids=artist_ids[name]))],
            institution="Hall",
            subjects=terms,
        )
        for name, terms in subjects.items()
    ]
    for index, name in enumerate(subjects):
        run_user_query(
            graph,
            "MATCH (a:Vasari {id: $name}) SET a.ulan_id = $ulan "
            "CREATE (a)-[:CREATED]->(:Vasari:Artwork {id: 'x' + $name})-[:HAS_IMAGE]->"
            "(:Vasari:Image {path: $name})",
            {"name": name, "ulan": f"50000000{index}"},
            write=True,
        )
    empty_workspace.link_records(works)
    empty_workspace.query(  # A user's own edges are not computed links.
        "MATCH (ada:Vasari {id: 'Ada'}), (other:Vasari) WHERE other.id IN ['Cy', 'Ed'] "
        "CREATE (ada)-[:MAY_HAVE_INFLUENCED {note: 'mine'}]->(other)",
        write=True,
    )

    def read_rows(name, *columns, **parameters):
        rows = run_user_query(graph, load_recipes()[name].cypher, {"top": 9} | parameters)
        return rows[list(columns)].to_numpy().tolist()

    to_ed = {"from": "Ada", "to": "Ed"}
    assert read_rows("holdings", "institution", "works", artist="Cy") == [["Hall", 1]]
    assert read_rows("path-holdings", "artist", **to_ed) == [["Ada"], ["Cy"], ["Ed"]]
    assert read_rows("path-subjects", "subject", "artists", **to_ed) == [["sea", ["Ada", "Cy"]]]
    shared = read_rows("shared-subjects", "source", "subject", artist="Cy")
    assert sorted(shared) == [["Ada", "sea"], ["Bea", "sea"], ["Bea", "sky"]]

    rows = empty_workspace.holdings(path=("Ada", "Cy"), documented=True)
    pd.testing.assert_series_equal(
        rows["artist"], pd.Series(["Ada", "Bea", "Ed", "Cy"], name="artist"), check_dtype=False
    )
    with pytest.raises(VasariError, match="require `path`"):
        empty_workspace.holdings("Ada", documented=True)
