"""Helpers that inspect, edit and compare workspaces in tests."""

import pandas as pd

# Properties that depend on the location of the files or the time of the analysis.
_VOLATILE_KEYS = {
    "path",
    "modified",
    "run",
    "finished",
    "choices",
    "collection",
    "entry",
    "baseline",
}


def query_scalar(workspace, cypher, **parameters):
    """Return the first value of the first row of a query."""
    return workspace.query(cypher, parameters).iloc[0, 0]


def get_ids_by_file(workspace):
    return dict(workspace.query("MATCH (w:Vasari:Artwork) RETURN w.file, w.id").to_numpy())


def get_analysis_status(workspace):
    return workspace.status().set_index("item")["value"]["analysis"]


def edit_catalogue(image_directory, edit_rows):
    """Apply `edit_rows`, which modifies a DataFrame in place, to the directory's catalogue."""
    rows = pd.read_csv(image_directory / "catalogue.csv", dtype=str)
    edit_rows(rows)
    rows.to_csv(image_directory / "catalogue.csv", index=False)
    return rows


def take_graph_snapshot(workspace):
    """Return the properties of every node and edge, except collections and volatile properties."""
    nodes = workspace.query(
        """
        MATCH (n:Vasari&!Collection)
        OPTIONAL MATCH (owner)-[:HAS_REGION|HAS_IMAGE]->(n)
        RETURN elementId(n), coalesce(n.id, owner.id + '/' + coalesce(n.rank, 0)), properties(n)
        """
    ).to_numpy()
    edges = workspace.query(
        """
        MATCH (a:Vasari)-[r]->(b:Vasari&!Collection)
        RETURN elementId(a), type(r), elementId(b), properties(r)
        """
    ).to_numpy()
    names = {element_id: name for element_id, name, _ in nodes}
    snapshot = {
        (name,): {key: value for key, value in properties.items() if key not in _VOLATILE_KEYS}
        for _, name, properties in nodes
    }
    snapshot |= {
        (names[start], edge_type, names[end]): properties
        for start, edge_type, end, properties in edges
    }
    assert len(snapshot) == len(nodes) + len(edges), "a node or an edge is duplicated"
    return snapshot


def assert_snapshots_equal(actual, expected):
    differing_keys = [key for key in actual | expected if actual.get(key) != expected.get(key)]
    assert not differing_keys, [
        (key, actual.get(key), expected.get(key)) for key in differing_keys[:2]
    ]
