"""Linking and unlinking keep the properties and relationships that the user added."""

import pytest

from tests.assertions import query_scalar
from tests.museums import format_met_csv, ingest_collection, make_met_row, write_file
from vasari.errors import NotFound

HEADER = "influencer,influenced\n"
BRINK_VEEN, VEEN_ROUX = "Aleida Brink,Joris Veen\n", "Joris Veen,Émile Roux\n"


@pytest.fixture
def workspace(empty_workspace, tmp_path):
    yield ingest_collection(empty_workspace, tmp_path / "images")
    for table in empty_workspace.folder.glob("*.csv"):
        table.unlink()


def query_rows(workspace, cypher):
    return sorted(workspace.query(cypher).to_numpy(dtype=object).tolist())


def read_influences(workspace):
    return query_rows(workspace, "MATCH (a)-[e:INFLUENCED]->(b) RETURN a.id, b.id, e.source")


def test_notes_survive_ingest_relink_and_unlink(workspace, tmp_path):
    rows = [make_met_row(1, "The Herring Seller", 1640, Medium="Oil")]
    met_path = write_file(tmp_path / "met.csv", format_met_csv(rows))
    table = write_file(tmp_path / "influences.csv", HEADER + BRINK_VEEN)
    workspace.link(met_path, table)
    workspace.query("MATCH ()-[e:SAME_AS|INFLUENCED]->() SET e.note = 'mine'", write=True)
    workspace.query("MATCH (r:Record) SET r.note = 'mine'", write=True)
    edge_query = "MATCH (a)-[e {note: 'mine'}]->(b) RETURN a.id, b.id, type(e), properties(e)"
    record_query = "MATCH (r:Record {note: 'mine'}) RETURN r.id, size(labels(r))"
    edges, records = query_rows(workspace, edge_query), query_rows(workspace, record_query)
    assert {row[2] for row in edges} == {"SAME_AS", "INFLUENCED"}

    workspace.ingest(tmp_path / "images")
    write_file(met_path, format_met_csv(rows).replace("Oil", "Tempera"))
    workspace.link(met_path, table)
    assert query_scalar(workspace, "MATCH (r:Record {kind: 'work'}) RETURN r.medium") == "Tempera"
    assert query_rows(workspace, edge_query) == edges
    assert query_rows(workspace, record_query) == records

    workspace.unlink("met")
    assert workspace.unlink(str(table)).sources.empty
    assert query_rows(workspace, edge_query) == [
        [start, end, f"FORMER_{edge_type}", properties]
        for start, end, edge_type, properties in edges
    ]
    assert not query_rows(workspace, record_query)

    workspace.link(met_path, table)
    assert query_rows(workspace, edge_query) == edges
    assert query_rows(workspace, record_query) == records


def test_user_edges_to_records_survive(workspace, tmp_path):
    table = write_file(tmp_path / "influences.csv", HEADER + BRINK_VEEN)
    workspace.link(table)
    workspace.query(
        "MATCH (a:Artist {id: 'emile-roux'}), (r:Record {name: 'Joris Veen'}) "
        "CREATE (a)-[:SAME_AS]->(r)<-[:CITES]-(:Letter)",
        write=True,
    )
    pattern = "(:Artist {id: 'emile-roux'})-[:SAME_AS]->()<-[:CITES]-(:Letter)"
    workspace.link(table)
    assert query_scalar(workspace, f"RETURN COUNT {{ {pattern} }}") == 1
    workspace.unlink("influences.csv")
    assert query_scalar(workspace, f"RETURN COUNT {{ {pattern} }}") == 1
    assert query_rows(workspace, "MATCH (r:Record|FormerRecord) RETURN r.name") == [["Joris Veen"]]


def test_citation_follows_table_until_user_edits_it(workspace, tmp_path):
    def link_citation(citation):
        text = f"influencer,influenced,source\nAleida Brink,Joris Veen,{citation}\n"
        workspace.link(write_file(tmp_path / "influences.csv", text))
        return query_scalar(workspace, "MATCH ()-[e:INFLUENCED]->() RETURN e.citation")

    assert link_citation("A; B") == "A; B"
    assert link_citation("C") == "C"
    workspace.query("MATCH ()-[e:INFLUENCED]->() SET e.citation = 'C; letter 12'", write=True)
    assert link_citation("C") == "C; letter 12"
    workspace.unlink("influences.csv")
    assert link_citation("") == "C; letter 12"


def test_notes_on_external_links_survive_unlink(workspace):
    workspace.query("CREATE (:Painting {number: '12.7'})", write=True)
    workspace.link_nodes("Painting", "number")
    workspace.query("MATCH ()-[e:SAME_AS]->(:Painting) SET e.note = 'mine'", write=True)
    edge_query = "MATCH ()-[e]->(:Painting) RETURN type(e), e.note"
    assert workspace.unlink("graph:Painting").sources.empty
    assert query_rows(workspace, edge_query) == [["FORMER_SAME_AS", "mine"]]
    workspace.link_nodes("Painting", "number")
    assert query_rows(workspace, edge_query) == [["SAME_AS", "mine"]]


@pytest.mark.parametrize("is_one_call", [False, True])
def test_files_of_one_name_are_separate_sources(workspace, tmp_path, is_one_call):
    first = write_file(tmp_path / "tables/one/influences.csv", HEADER + BRINK_VEEN)
    second = write_file(tmp_path / "tables/two/influences.csv", HEADER + VEEN_ROUX)
    for path in [tmp_path / "tables"] if is_one_call else [first, second]:
        workspace.link(path)
    expected = [
        ["aleida-brink", "joris-veen", "influences.csv"],
        ["joris-veen", "emile-roux", "two/influences.csv"],
    ]
    assert read_influences(workspace) == expected
    workspace.link(second)
    assert read_influences(workspace) == expected
    with pytest.raises(NotFound):
        workspace.unlink(str(tmp_path / "other/influences.csv"))
    workspace.unlink(str(second))
    assert read_influences(workspace) == expected[:1]


@pytest.mark.parametrize("has_stored_path", [True, False])
def test_moved_table_replaces_itself_but_no_other(workspace, tmp_path, has_stored_path):
    def link_and_delete(directory, rows):
        path = write_file(tmp_path / directory / "influences.csv", HEADER + rows)
        sources = workspace.link(path).sources
        path.unlink()
        if not has_stored_path:  # as in version 0.1.0
            workspace.query("MATCH (w:Workspace) REMOVE w.table_paths", write=True)
        return sources.set_index("source")["documented"].to_dict()

    assert link_and_delete("one", BRINK_VEEN) == {"influences.csv": 1}
    assert link_and_delete("moved", BRINK_VEEN + VEEN_ROUX) == {"influences.csv": 2}
    assert link_and_delete("other", "Aleida Brink,Émile Roux\n") == {
        "influences.csv": 2,
        "other/influences.csv": 1,
    }


@pytest.mark.parametrize("column", ["decision", "Verdict"])
def test_rejected_influences_are_not_documented(workspace, tmp_path, caplog, column):
    def link_verdict(verdict):
        text = f"influencer,influenced,{column}\nAleida Brink,Joris Veen,{verdict}\n"
        workspace.link(write_file(tmp_path / "influences.csv", text))
        return len(read_influences(workspace))

    verdicts = ["doubtful", "yes", "No", "", "Rejected", "accepted", "FALSE"]
    assert list(map(link_verdict, verdicts)) == [0, 1, 0, 1, 0, 1, 0]
    assert "got 'doubtful'" in caplog.text
