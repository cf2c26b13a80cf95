"""The workspace's format version, its id constraint and its singleton nodes."""

from vasari.errors import DatabaseError
from vasari.graph.connection import Graph, Row
from vasari.graph.statements import Statement, load_statement

FORMAT_VERSION = 2
"""Format 2 adds the model and its vectors. It is a superset of format 1, which opens unchanged."""


def has_workspace(graph: Graph) -> bool:
    """Return whether the database holds a Vasari workspace.

    Raises
    ------
    DatabaseError
        If the workspace's format is newer than `FORMAT_VERSION`.
    """
    rows = graph.read("schema/read_format_version")
    if rows and rows[0]["format"] > FORMAT_VERSION:
        raise DatabaseError(
            f"This workspace has format {rows[0]['format']}, and this version of Vasari reads "
            f"up to format {FORMAT_VERSION}. Upgrade Vasari to open it."
        )
    return bool(rows)


def create_workspace(graph: Graph) -> None:
    """Create the id constraint and the nodes that every workspace has. Idempotent."""
    graph.write("schema/create_constraint")
    graph.write("schema/create_workspace", format=FORMAT_VERSION)


def build_workspace_statement(properties: Row) -> Statement:
    """Build the statement that sets `properties` on the `Workspace` node. None removes one."""
    return load_statement("analysis/write_properties", nodes=[["vasari:workspace", properties]])
