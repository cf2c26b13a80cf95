"""What a workspace holds, read only through calls that Vasari 0.1.0 documented."""

import hashlib
import json

NODE_QUERY = """
MATCH (node) UNWIND labels(node) AS label UNWIND keys(node) AS key
RETURN label + '.' + key AS name, collect(node[key]) AS values
"""
RELATIONSHIP_QUERY = """
MATCH (source)-[edge]->(target) UNWIND keys(edge) + [''] AS key
RETURN type(edge) + '.' + key AS name, collect([source.id, target.id, edge[key]]) AS values
"""


def take_snapshot(workspace):
    """Return a digest of each stored property's values, and the rows of the main commands."""
    digests = {
        name: hashlib.sha256(repr(sorted(map(repr, values))).encode()).hexdigest()[:12]
        for query in (NODE_QUERY, RELATIONSHIP_QUERY)
        for name, values in workspace.query(query).itertuples(index=False)
    }
    tables = {
        "works": workspace.rank("works")[["id", "file", "artist", "year", "creativity"]],
        "layers": workspace.rank("layers")[["layer", "kind", "weight"]],
        "influences": workspace.influences()[["influencer", "influenced", "score", "documented"]],
        "links": workspace.links()[["id", "artist", "source", "method"]],
    }
    rows = {name: json.loads(table.to_json(orient="values")) for name, table in tables.items()}
    return {"digests": digests, "rows": rows}
