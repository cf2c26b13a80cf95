"""Readers and writers of `Decision` nodes.

A decision refers to its works and artists by ``CONCERNS`` edges and not by id, so it follows them
through a renaming, a merge and a removal. The property keys are part of the workspace format.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vasari.graph.catalogue_edges import build_artist_properties
from vasari.graph.connection import Graph, Row
from vasari.graph.edge_types import REJECTED_PREFIX
from vasari.graph.entry_serialization import deserialize_credits, serialize_credits
from vasari.graph.record_serialization import compute_record_id, deserialize_record
from vasari.graph.statements import Statement, load_statement
from vasari.records.catalogue import Artist
from vasari.records.decisions import Decision, DecisionKind, DecisionSubject, select_active
from vasari.records.links import REVIEW_METHOD

type IdPair = tuple[str, str]
"""The ids of the source and the target of a link."""


class Period(NamedTuple):
    """The years of a work or of an artist's dated works, and the artist's life dates."""

    first_year: int | None
    last_year: int | None
    birth: int | None
    death: int | None


def read_decisions(graph: Graph, kind: DecisionKind | None = None) -> list[Decision]:
    """Read all decisions, or those of one `kind`, oldest first and whatever their status.

    The review decisions that version 0.1.0 stored as edges come first, with `is_stored` false.
    """
    decisions = [_deserialize_decision(row) for row in graph.read("decisions/read", kind=kind)]
    if kind not in (None, "record"):
        return decisions
    rows = graph.read("decisions/read_review_edges", review_method=REVIEW_METHOD)
    return [*map(_convert_review_edge, rows), *decisions]


def read_active_decisions(graph: Graph, kind: DecisionKind | None = None) -> list[Decision]:
    """Read the decisions that are in effect, or those of one `kind`, oldest first."""
    return select_active(read_decisions(graph, kind))


def build_decision_statements(
    *,
    added: Iterable[Decision],
    amended: Iterable[Decision],
    undone_ids: Iterable[str],
    new_artists: Iterable[Artist],
) -> list[Statement]:
    """Build the statements that store changes to the decisions.

    Parameters
    ----------
    added, amended
        The decisions to write with their subjects, and those of which only properties changed.
    undone_ids
        The decisions to delete. One that the user has annotated becomes a `FormerDecision`.
    new_artists
        The subjects of `added` that have no node yet.
    """
    rows: list[Row] = [
        {
            "properties": _serialize_decision(decision),
            "subjects": [[position, node.id] for position, node in decision.subjects.items()],
        }
        for decision in added
    ]
    rows += [
        {"properties": _serialize_decision(decision), "subjects": None} for decision in amended
    ]
    artists = [{"id": artist.id, **build_artist_properties(artist)} for artist in new_artists]
    keys = list(_serialize_decision(Decision("link", "", {})))
    return [
        load_statement("decisions/create_artists", artists=artists),
        load_statement("decisions/delete", ids=list(undone_ids), decision_keys=keys),
        load_statement("decisions/write", decisions=rows),
    ]


def write_decisions(graph: Graph, statements: Sequence[Statement]) -> None:
    """Run the `statements` of `build_decision_statements` in one transaction, if there are any."""
    if statements:
        graph.run_transaction(*statements)


def write_rejected_links(
    graph: Graph,
    pairs: Sequence[IdPair],
    artist_pairs: Sequence[IdPair],
    confirmed_pairs: Sequence[IdPair],
) -> None:
    """Give the prefix ``REJECTED_`` to the types of exactly the computed edges that are rejected.

    An edge keeps its properties, so an undo restores it with the user's notes.

    Parameters
    ----------
    graph
        The connection.
    pairs
        The rejected links.
    artist_pairs
        Those of `pairs` that join artists. They also reject the links between the artists' works.
    confirmed_pairs
        The links between works that are exempt from `artist_pairs`.
    """
    rejected = dict(graph.stream("decisions/read_rejected_edges"))
    expected: dict[str, str] = {}
    if pairs:
        expected |= graph.stream(
            "decisions/read_rejectable_edges",
            pairs=list(pairs),
            artist_pairs=list(artist_pairs),
            confirmed_pairs=list(confirmed_pairs),
        )
    new_types = {key: REJECTED_PREFIX + expected[key] for key in expected.keys() - rejected}
    new_types |= {
        key: rejected[key].removeprefix(REJECTED_PREFIX) for key in rejected.keys() - expected
    }
    if new_types:
        graph.run_transaction(*build_retype_statements(new_types))


def build_retype_statements(new_types: dict[str, str]) -> list[Statement]:
    """Build the statements that give each edge, by element id, its type in `new_types`."""
    return [
        load_statement(
            "links/retype_edges",
            TYPE=edge_type,
            edges=[[key, {}] for key, value in new_types.items() if value == edge_type],
        )
        for edge_type in sorted(set(new_types.values()))
    ]


def read_creators(graph: Graph, artist_ids: Iterable[str]) -> dict[str, frozenset[str]]:
    """Map the id of each work by one of `artist_ids` to the ids of all who created it."""
    rows = graph.stream("decisions/read_creators", artist_ids=list(artist_ids))
    return {work_id: frozenset(creator_ids) for work_id, creator_ids in rows}


def read_periods(graph: Graph, ids: Iterable[str]) -> dict[str, Period]:
    """Read the period of each work or artist in `ids`."""
    rows = graph.stream("decisions/read_periods", ids=list(ids))
    return {node_id: Period(*years) for node_id, *years in rows}


def build_subject(node: Row, *, is_artist: bool) -> DecisionSubject:
    """Build the subject that stands for the work or artist with the properties `node`."""
    is_removed = bool(node.get("is_removed"))
    if is_artist:
        name = str(node.get("name") or node["id"])
        return DecisionSubject("artist", node["id"], name, name, is_removed=is_removed)
    parts = node.get("artist"), node.get("title") or node["file"], node.get("year")
    description = ", ".join(str(part) for part in parts if part is not None)
    return DecisionSubject(
        "work", node["id"], str(node["file"]), description, node.get("duplicate_of"), is_removed
    )


def _serialize_decision(decision: Decision) -> Row:
    record_source, record_uri = decision.record_key or (None, None)
    work_credits = tuple((credit, None) for credit in decision.credits)
    return {
        "id": decision.id,
        "number": decision.number,
        "kind": decision.kind,
        "value": decision.value,
        "reason": decision.reason,
        "source": decision.source,
        "author": decision.author,
        "time": decision.time,
        "credits": serialize_credits(work_credits) if work_credits else None,
        "record_id": decision.record_key and compute_record_id(decision.record_key),
        "record_source": record_source,
        "record_uri": record_uri,
    }


def _deserialize_decision(row: Row) -> Decision:
    node = row["properties"]
    texts = {key: str(node[key]) for key in ("reason", "source", "author", "time") if key in node}
    return Decision(
        kind=node["kind"],
        value=str(node["value"]),
        subjects={
            subject["position"]: build_subject(subject, is_artist=subject["is_artist"])
            for subject in row["subjects"]
        },
        credits=tuple(credit for credit, _ in deserialize_credits(node.get("credits", "[]"))),
        record_key=(node["record_source"], node["record_uri"]) if "record_id" in node else None,
        is_record_linked=row["is_record_linked"],
        reason=texts.get("reason"),
        source=texts.get("source"),
        author=texts.get("author"),
        time=texts.get("time"),
        id=node["id"],
        number=node["number"],
        is_stored=True,
    )


def _convert_review_edge(row: Row) -> Decision:
    """Convert a review edge to a decision whose id is the same at every reading."""
    subject = build_subject(row["subject"], is_artist=row["subject"]["is_artist"])
    record_key = deserialize_record(row["content"]).key
    digest = hashlib.sha256(json.dumps([subject.id, record_key]).encode()).hexdigest()
    value = "yes" if row["is_match"] else "no"
    return Decision("record", value, {0: subject}, record_key=record_key, id=f"d{digest[:10]}")
