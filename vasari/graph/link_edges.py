"""Reconciliation of the edges that linking creates, without loss of the user's properties.

An edge that no longer holds is deleted, unless the user has set a property on it. It then gets the
type ``FORMER_<TYPE>``, which no command reads, and gets its type back if it holds again.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vasari.graph.connection import Graph, Row
from vasari.graph.edge_types import FORMER_PREFIX
from vasari.graph.statements import Statement, load_statement
from vasari.records.links import REVIEW_METHOD

_OWN_KEYS = {
    "SAME_AS": {"method", "confidence", "source", "linked"},
    "NOT_SAME_AS": set[str](),
    "INFLUENCED": {"source", "linked", "citation"},
    "TAUGHT": {"source", "linked", "citation"},
}


class EdgeKey(NamedTuple):
    """The identity of an edge. `source` is None for an edge to a record, which has one source."""

    edge_type: str
    start_id: str
    end_id: str
    source: str | None = None


@dataclass(frozen=True)
class StoredEdge:
    """An edge that linking created.

    Attributes
    ----------
    element_id : str
        The server's id of the edge.
    key : EdgeKey
        Its identity, with the type that it has when it is current.
    is_former, is_external : bool
        Whether it no longer holds, and whether it ends at a node that Vasari did not create.
    values : dict
        The properties that linking writes, with None for an absent one.
    user_keys : frozenset of str
        The properties that the user set.
    """

    element_id: str
    key: EdgeKey
    is_former: bool
    is_external: bool
    values: Row
    user_keys: frozenset[str]


def read_link_edges(graph: Graph, known_citations: Collection[str] = ()) -> list[StoredEdge]:
    """Read the edges that linking created, those with most properties first.

    A `citation` counts as the user's unless it joins some of `known_citations` with "; ".
    """
    known_parts = {part for citation in known_citations for part in citation.split("; ")}
    edges = []
    for row in graph.read("links/read_edges", review_method=REVIEW_METHOD):
        edge_type, values = row["edge_type"].removeprefix(FORMER_PREFIX), row["edge_values"]
        is_former, citation = edge_type != row["edge_type"], values["citation"]
        user_keys = set(row["property_keys"]) - _OWN_KEYS[edge_type]
        if citation is not None and (is_former or set(str(citation).split("; ")) - known_parts):
            user_keys.add("citation")
        has_source_key = row["is_external"] or edge_type in ("INFLUENCED", "TAUGHT")
        source = str(values["source"]) if has_source_key else None
        key = EdgeKey(edge_type, row["start_id"], row["end_id"], source)
        edges.append(
            StoredEdge(
                row["element_id"], key, is_former, row["is_external"], values, frozenset(user_keys)
            )
        )
    return edges


def build_edge_statements(
    stored_edges: Sequence[StoredEdge], expected: Mapping[EdgeKey, Row], *, is_external: bool
) -> list[Statement]:
    """Build the statements that turn `stored_edges` into the `expected` edges and their properties.

    `is_external` tells whether each `end_id` of `expected` is the element id of a non-Vasari node.
    """
    missing = dict(expected)
    deleted_ids: list[str] = []
    updated: list[tuple[str, Row]] = []
    retyped: defaultdict[str, list[tuple[str, Row]]] = defaultdict(list)
    for edge in sorted(stored_edges, key=lambda edge: edge.is_former):
        if (properties := missing.pop(edge.key, None)) is not None:
            changes = {
                name: value
                for name, value in properties.items()
                if name not in edge.user_keys and edge.values[name] != value
            }
            if edge.is_former:
                retyped[edge.key.edge_type].append((edge.element_id, changes))
            elif changes:
                updated.append((edge.element_id, changes))
        elif not edge.user_keys:
            deleted_ids.append(edge.element_id)
        elif not edge.is_former:
            # A former edge holds only a citation of the user's, since the source's may be deleted.
            changes = {} if "citation" in edge.user_keys else {"citation": None}
            retyped[FORMER_PREFIX + edge.key.edge_type].append((edge.element_id, changes))
    created: defaultdict[str, list[tuple[str, str, Row]]] = defaultdict(list)
    for key, properties in missing.items():
        created[key.edge_type].append((key.start_id, key.end_id, properties))
    create_query = "links/create_external_edges" if is_external else "links/create_edges"
    return [
        load_statement("links/update_edges", edges=updated),
        *(
            load_statement("links/retype_edges", TYPE=edge_type, edges=rows)
            for edge_type, rows in retyped.items()
        ),
        load_statement("links/delete_edges", element_ids=deleted_ids),
        *(
            load_statement(create_query, TYPE=edge_type, edges=rows)
            for edge_type, rows in created.items()
        ),
    ]
