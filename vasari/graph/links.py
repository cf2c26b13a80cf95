"""Read and write museum records, the links to them, and the data that the links add."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vasari.graph.connection import Graph, Row
from vasari.graph.link_edges import EdgeKey, build_edge_statements, read_link_edges
from vasari.graph.record_serialization import (
    RECORD_KEYS,
    compute_record_id,
    deserialize_record,
    serialize_record,
)
from vasari.graph.schema import build_workspace_statement
from vasari.graph.statements import Statement, load_statement
from vasari.graph.works import build_prune_statement
from vasari.records.links import LinkageResult, RecordKey, ReviewDecisions
from vasari.records.museums import Record


@dataclass(frozen=True)
class WorkNode:
    """A work's properties and image path. `makers` maps artist ids to autograph status."""

    properties: Row
    image_path: str
    makers: dict[str, bool]


@dataclass(frozen=True)
class ExternalNode:
    """A node that Vasari did not create. `key_value` is None if it lacks the key property."""

    element_id: str
    key_value: object


@dataclass(frozen=True)
class ExternalLink:
    """A ``SAME_AS`` edge from the work or artist `subject_id` to an external node."""

    subject_id: str
    element_id: str
    method: str
    confidence: float


@dataclass(frozen=True)
class ExternalLinkCount:
    """The numbers of works and artists that are linked to the external nodes of `source`."""

    source: str
    work_count: int
    artist_count: int


def read_work_nodes(graph: Graph) -> list[WorkNode]:
    """Read every work, ordered by id."""
    return [
        WorkNode(row["properties"], row["image_path"], dict(row["makers"]))
        for row in graph.read("links/read_works")
    ]


def read_artist_properties(graph: Graph) -> list[Row]:
    """Read all properties of every artist, ordered by id."""
    return [row["properties"] for row in graph.read("links/read_artists")]


def has_records(graph: Graph) -> bool:
    """Check whether any museum record is stored."""
    return bool(graph.read("links/has_records")[0]["has_records"])


def read_records(graph: Graph) -> dict[RecordKey, Record]:
    """Read the stored candidate records."""
    records = (deserialize_record(content) for [content] in graph.stream("links/read_records"))
    return {record.key: record for record in records}


def read_table_paths(graph: Graph) -> dict[str, Path]:
    """Read the file of each linked user table, by source name. Version 0.1.0 stored none."""
    [row] = graph.read("links/read_table_paths")
    return {source: Path(path) for source, path in json.loads(row["table_paths"] or "{}").items()}


def write_linkage_result(
    graph: Graph,
    result: LinkageResult,
    *,
    stored_records: Mapping[RecordKey, Record],
    records: Mapping[RecordKey, Record],
    decisions: ReviewDecisions,
    decision_statements: Sequence[Statement],
    property_changes: Mapping[str, Row],
    table_paths: Mapping[str, Path],
) -> None:
    """Replace the stored records, links and documented relations in one transaction.

    What a user added to a record or an edge is kept: see `vasari.graph.link_edges`. A record that
    is no longer linked but has such additions is relabelled ``FormerRecord``.

    Parameters
    ----------
    graph : Graph
        The connection to write to.
    result : LinkageResult
        The links and the documented relations to store.
    stored_records, records : mapping of RecordKey to Record
        The records that are in the graph now, and those that replace them. Only differences are
        written.
    decisions : ReviewDecisions
        Each rejection becomes a ``NOT_SAME_AS`` edge. Acceptances are among the links of `result`.
    decision_statements : sequence of Statement
        The changes to the `Decision` nodes behind `decisions`.
    property_changes : mapping of str to dict
        The properties to set on each work or artist, by id. None removes a property.
    table_paths : mapping of str to Path
        The file of each user table, by source name.
    """
    citations = {
        relation.citation
        for record in stored_records.values()
        for relation in record.relations
        if relation.citation
    }
    stored_edges = [edge for edge in read_link_edges(graph, citations) if not edge.is_external]
    changed_records = [
        _serialize_changes(stored_records.get(key), record)
        for key, record in records.items()
        if stored_records.get(key) != record
    ]
    deleted_ids = [compute_record_id(key) for key in stored_records if key not in records]
    paths = {source: str(path) for source, path in sorted(table_paths.items())}
    graph.run_transaction(
        *decision_statements,
        load_statement("links/write_records", records=changed_records),
        *build_edge_statements(stored_edges, _list_edges(result, decisions), is_external=False),
        load_statement("links/delete_records", ids=deleted_ids, record_keys=RECORD_KEYS),
        load_statement("analysis/write_properties", nodes=list(property_changes.items())),
        build_workspace_statement({"table_paths": json.dumps(paths) if paths else None}),
        build_prune_statement(),
    )


def read_external_nodes(graph: Graph, label: str, key: str) -> list[ExternalNode]:
    """Read the property `key` of every node with `label` that Vasari did not create."""
    return [
        ExternalNode(row["element_id"], row["key_value"])
        for row in graph.read("links/read_external_nodes", LABEL=label, KEY=key)
    ]


def write_external_links(graph: Graph, source: str, links: Sequence[ExternalLink]) -> None:
    """Replace the edges to the external nodes of `source` with `links`."""
    stored_edges = [
        edge for edge in read_link_edges(graph) if edge.is_external and edge.key.source == source
    ]
    edges: dict[EdgeKey, Row] = {
        EdgeKey("SAME_AS", link.subject_id, link.element_id, source): {
            "method": link.method,
            "confidence": link.confidence,
            "source": source,
            "linked": True,
        }
        for link in links
    }
    graph.run_transaction(*build_edge_statements(stored_edges, edges, is_external=True))


def count_external_links(graph: Graph) -> list[ExternalLinkCount]:
    """Count the works and artists that are linked to external nodes, for each source."""
    return [
        ExternalLinkCount(row["source"], row["work_count"], row["artist_count"])
        for row in graph.read("links/count_external_links")
    ]


def _serialize_changes(stored_record: Record | None, record: Record) -> Row:
    """Return the `id` of `record`, and the properties that differ from those of `stored_record`."""
    properties = serialize_record(record)
    if stored_record is None:
        return properties
    stored = serialize_record(stored_record)
    return {key: value for key, value in properties.items() if key == "id" or value != stored[key]}


def _list_edges(result: LinkageResult, decisions: ReviewDecisions) -> dict[EdgeKey, Row]:
    """Return the properties of each edge that stores `result` and the rejections in `decisions`."""
    edges: dict[EdgeKey, Row] = {}
    for link in result.links:
        edges[EdgeKey("SAME_AS", link.subject_id, compute_record_id(link.record_key))] = {
            "method": link.method,
            "confidence": link.confidence,
            "source": link.source,
        }
    for (subject_id, record_key), is_match in decisions.items():
        if not is_match:
            edges[EdgeKey("NOT_SAME_AS", subject_id, compute_record_id(record_key))] = {}
    for relation in result.documented_relations:
        source = relation.source
        edges[EdgeKey(relation.type, relation.from_artist_id, relation.to_artist_id, source)] = {
            "source": source,
            "linked": True,
            "citation": relation.citation or None,
        }
    return edges
