import pytest

from vasari.errors import DatabaseError
from vasari.graph.connection import prepare_query_text


def get_cypher_version(workspace, query):
    with workspace._session.graph.open_session(write=False) as session:
        summary = session.run(prepare_query_text(f"EXPLAIN {query}")).consume()
    return summary.plan["args"]["version"]


def test_query_runs_as_cypher_5_unless_it_names_a_version(empty_workspace):
    if empty_workspace.db.status()["version"].item().startswith("5."):
        pytest.skip("Neo4j 5 has only Cypher 5")
    assert get_cypher_version(empty_workspace, "RETURN 1") == "5"
    assert get_cypher_version(empty_workspace, "CYPHER runtime=slotted RETURN 1") == "5"
    assert empty_workspace.query("// new\nCYPHER 25 LET x = 1 RETURN x")["x"].item() == 1
    with pytest.raises(DatabaseError):
        empty_workspace.query("LET x = 1 RETURN x")


def test_syntax_error_gives_position_in_users_text(empty_workspace):
    with pytest.raises(DatabaseError, match=r"\(line 2, column 1\)"):
        empty_workspace.query("MATCH (n)\nRETRUN n")
