import pytest

from vasari.errors import DatabaseError


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Note)",
        "MATCH (work:Artwork) CALL (work) { SET work.title = '' } IN TRANSACTIONS",
        "CREATE INDEX FOR (note:Note) ON note.text",
        "CREATE USER guest SET PASSWORD 'guest-password'",
    ],
)
def test_query_is_read_only_by_default(demo_workspace, cypher):
    with pytest.raises(DatabaseError, match=r"read-only|not allowed"):
        demo_workspace.query(cypher)


def test_query_converts_graph_values_to_plain_values(demo_workspace):
    row = demo_workspace.query(
        "MATCH path = (:Artwork)<-[:CREATED]-(artist) "
        "RETURN path, artist, date('2020-02-03') AS day LIMIT 1"
    ).iloc[0]
    assert str(row["path"]).endswith(f")<-[:CREATED]-({row['artist']['name']})")
    assert (row["artist"]["_labels"], row["day"]) == (["Artist"], "2020-02-03")


def test_query_limit_truncates_rows(demo_workspace):
    assert len(demo_workspace.query("UNWIND range(1, 100000) AS n RETURN n", limit=3)) == 3
