"""Deletion of more edges than one transaction can hold."""

from typing import Any

from vasari.graph.connection import Graph

_DELETE_BATCH_SIZE = 10_000


def delete_edges(graph: Graph, relationship_type: str, required_key: str) -> None:
    """Delete the computed edges of `relationship_type`. A user's own lack `required_key`."""
    delete_in_batches(graph, "layers/delete_edges", TYPE=relationship_type, KEY=required_key)


def delete_in_batches(graph: Graph, query_name: str, **parameters: Any) -> None:
    """Repeat the query, one transaction per batch, until it deletes nothing."""
    while graph.write(query_name, batch_size=_DELETE_BATCH_SIZE, **parameters)[0]["deleted_count"]:
        pass
