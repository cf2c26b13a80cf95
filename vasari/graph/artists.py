"""Storage of changes to artists, and to the credits of works that are already stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vasari.graph.analysis import build_invalidation_statement
from vasari.graph.batching import split_into_batches
from vasari.graph.catalogue_edges import EdgeChanges, list_credit_edges, read_stored_edges
from vasari.graph.connection import Graph, Row
from vasari.graph.entry_serialization import format_byline, serialize_credits
from vasari.graph.statements import Statement, load_statement
from vasari.records.links import REVIEW_METHOD
from vasari.records.works import Credits

_BATCH_SIZE = 1000
_TEMPORARY_ID_PREFIX = "renaming:"


@dataclass(frozen=True)
class ArtistChange:
    """Turns the artist nodes `node_ids` into one node, which is the first of them.

    Attributes
    ----------
    new_id
        Its id afterwards.
    properties
        The properties to set on it. None removes one.
    """

    node_ids: Sequence[str]
    new_id: str
    properties: Row


@dataclass(frozen=True)
class CreditChange:
    """The credits of the work `work_id` before and after a change."""

    work_id: str
    previous: Credits
    present: Credits


def update_artists(
    graph: Graph, changes: Sequence[ArtistChange], credit_changes: Sequence[CreditChange]
) -> None:
    """Rename, merge and update artists, and the stored credits that name them, in one transaction.

    Edges follow their artist, so `credit_changes` creates and deletes none.
    """
    if not changes and not credit_changes:
        return
    # One artist's new id can be another's old one, so every node first gets a temporary id.
    temporary_ids = [
        [node_id, _TEMPORARY_ID_PREFIX + node_id]
        for change in changes
        for node_id in change.node_ids
    ]
    new_ids = [[_TEMPORARY_ID_PREFIX + change.node_ids[0], change.new_id] for change in changes]
    merges = [
        [_TEMPORARY_ID_PREFIX + node_id, change.new_id]
        for change in changes
        for node_id in change.node_ids[1:]
    ]
    graph.run_transaction(
        build_invalidation_statement(permanent=False),
        load_statement("works/rename_artists", id_pairs=temporary_ids),
        load_statement("works/rename_artists", id_pairs=new_ids),
        load_statement("works/merge_artists", id_pairs=merges),
        load_statement(
            "works/merge_duplicate_links",
            ids=sorted({new_id for _, new_id in merges}),
            review_method=REVIEW_METHOD,
        ),
        load_statement(
            "analysis/write_properties",
            nodes=[[change.new_id, change.properties] for change in changes],
        ),
        _build_credits_statement(credit_changes),
    )


def update_credits(graph: Graph, changes: Sequence[CreditChange]) -> None:
    """Apply `changes` to the credits, the bylines and the credit edges of their works."""
    for batch in split_into_batches(changes, _BATCH_SIZE):
        stored_edges = read_stored_edges(graph, (change.work_id for change in batch))
        edge_changes = EdgeChanges()
        for change in batch:
            edge_changes.add_difference(
                change.work_id,
                list_credit_edges(change.previous),
                list_credit_edges(change.present),
                stored_edges[change.work_id],
            )
        graph.run_transaction(
            build_invalidation_statement(permanent=False),
            _build_credits_statement(batch),
            *edge_changes.build_statements(),
        )


def build_new_credits_statement(credits_by_id: Mapping[str, Credits]) -> Statement:
    """Build the statement that stores the credits and bylines of works that have none yet."""
    return _build_credits_statement(
        [CreditChange(work_id, (), present) for work_id, present in credits_by_id.items()]
    )


def _build_credits_statement(changes: Sequence[CreditChange]) -> Statement:
    rows = [
        {
            "id": change.work_id,
            "previous_byline": format_byline(change.previous),
            "byline": format_byline(change.present),
            "credits": serialize_credits(change.present),
        }
        for change in changes
    ]
    return load_statement("works/write_credits", works=rows)
